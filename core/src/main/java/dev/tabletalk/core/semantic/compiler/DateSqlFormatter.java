package dev.tabletalk.core.semantic.compiler;

import dev.tabletalk.core.schema.TypeFamily;
import dev.tabletalk.core.semantic.compiler.TimePoint.ComputedTimePoint;
import dev.tabletalk.core.semantic.compiler.TimePoint.FixedTimePoint;
import dev.tabletalk.core.text.period.PeriodUnit;
import java.time.LocalTime;
import java.time.Month;
import java.util.Locale;

/// Writes date expressions in PostgreSQL's syntax. No other class of the compiler contains any.
final class DateSqlFormatter {
    static final TimePoint TODAY = new ComputedTimePoint("CURRENT_DATE", PeriodUnit.DAY);
    static final TimePoint NOW = new ComputedTimePoint("now()", PeriodUnit.HOUR);
    static final TimePoint CURRENT_YEAR_START =
            new ComputedTimePoint("date_trunc('year', CURRENT_DATE)", PeriodUnit.YEAR);

    private final int fiscalShiftMonths;

    DateSqlFormatter(Month fiscalYearStart) {
        fiscalShiftMonths = fiscalYearStart.getValue() - 1;
    }

    static String formatPoint(TimePoint point) {
        return switch (point) {
            case FixedTimePoint(var time) ->
                time.toLocalTime().equals(LocalTime.MIDNIGHT)
                        ? "DATE '" + time.toLocalDate() + "'"
                        : "TIMESTAMP '" + time.toLocalDate() + " " + time.toLocalTime() + "'";
            case ComputedTimePoint(var anchor, var _, var shift) -> anchor + formatShift(shift);
        };
    }

    /// Returns the calendar year of `point` as an integer.
    static String formatYear(TimePoint point) {
        if (point instanceof FixedTimePoint(var time)) {
            return String.valueOf(time.getYear());
        }
        if (point instanceof ComputedTimePoint(var anchor, var unit, var shift)
                && new ComputedTimePoint(anchor, unit).equals(CURRENT_YEAR_START)
                && shift.months() % 12 == 0
                && (shift.days() == 0 || shift.days() == -1)) {
            return formatYear(TODAY) + formatAddend(shift.months() / 12 + shift.days());
        }
        return "extract(year FROM " + formatPoint(point) + ")::integer";
    }

    /// Returns ` + n` or ` - n`, or an empty string for 0.
    static String formatAddend(int addend) {
        return addend == 0 ? "" : (addend < 0 ? " - " : " + ") + Math.abs(addend);
    }

    static TimePoint getYearStart(String integerYear) {
        return new ComputedTimePoint("make_date(" + integerYear + ", 1, 1)", PeriodUnit.YEAR);
    }

    /// Returns the start of the `unit` that contains `point`.
    TimePoint truncatePoint(TimePoint point, PeriodUnit unit) {
        if (point instanceof ComputedTimePoint(var _, var anchorUnit, var shift)
                && (anchorUnit == unit || (unit == PeriodUnit.DAY && anchorUnit != PeriodUnit.HOUR))
                && unit != PeriodUnit.HOUR
                && shift.isMultipleOf(unit)) {
            return point;
        }
        int shiftMonths = switch (unit) {
            case FISCAL_YEAR -> fiscalShiftMonths;
            case FISCAL_QUARTER -> fiscalShiftMonths % 3;
            default -> 0;
        };
        String unitName = unit.name().toLowerCase(Locale.ROOT).replace("fiscal_", "");
        return new ComputedTimePoint(
                "date_trunc('%s', %s%s)%s"
                        .formatted(
                                unitName,
                                formatPoint(point),
                                formatShift(new TimeShift(-shiftMonths, 0, 0)),
                                formatShift(new TimeShift(shiftMonths, 0, 0))),
                unit);
    }

    /// Returns the start of the `grain` that contains `time`: a timestamp for hours, and otherwise a
    /// date.
    String formatPeriodStart(String time, TypeFamily family, PeriodUnit grain) {
        if (grain == PeriodUnit.DAY) {
            return family == TypeFamily.DATE ? time : time + "::date";
        }
        // A local time occurs twice when the clocks go back, whereas an instant does not.
        String instant =
                grain == PeriodUnit.HOUR && family == TypeFamily.TIMESTAMP ? formatCast(time, "timestamptz") : time;
        String start = formatPoint(truncatePoint(new ComputedTimePoint(instant, PeriodUnit.HOUR), grain));
        return grain == PeriodUnit.HOUR ? start : formatCast(start, "date");
    }

    /// Returns a set-returning expression for the start of each `grain` from `first` to `last`.
    static String formatPeriodSeries(String first, String last, PeriodUnit grain) {
        String step = formatShift(TimeShift.of(1, grain)).substring(" + ".length());
        // Without a time zone, a step always ends at midnight, even on a day on which the clocks skip it.
        return grain == PeriodUnit.HOUR
                ? "generate_series(%s, %s, %s)"
                        .formatted(formatCast(first, "timestamptz"), formatCast(last, "timestamptz"), step)
                : "generate_series(%s, %s, %s)::date"
                        .formatted(formatCast(first, "timestamp"), formatCast(last, "timestamp"), step);
    }

    static String formatYearSeries(String first, String last) {
        return "generate_series(" + first + ", " + last + ")";
    }

    private static String formatCast(String sql, String type) {
        return (sql.endsWith("'") && sql.contains("INTERVAL") ? "(" + sql + ")" : sql) + "::" + type;
    }

    private static String formatShift(TimeShift shift) {
        return (shift.months() % 12 == 0
                        ? formatInterval(shift.months() / 12, "year")
                        : formatInterval(shift.months(), "month"))
                + formatInterval(shift.days(), "day")
                + formatInterval(shift.hours(), "hour");
    }

    private static String formatInterval(int count, String unitName) {
        return count == 0
                ? ""
                : (count < 0 ? " - " : " + ") + "INTERVAL '" + Math.abs(count) + " " + unitName
                        + (Math.abs(count) == 1 ? "'" : "s'");
    }
}
