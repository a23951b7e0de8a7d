package dev.tabletalk.core.semantic.compiler;

import static dev.tabletalk.core.semantic.compiler.DateSqlFormatter.formatPoint;
import static dev.tabletalk.core.semantic.compiler.DateSqlFormatter.formatYear;

import dev.tabletalk.core.schema.TypeFamily;
import dev.tabletalk.core.semantic.catalog.MetricExpression.AggregatedRows;
import dev.tabletalk.core.semantic.catalog.MetricExpression.CumulativeWindow;
import dev.tabletalk.core.semantic.compiler.TimePoint.ComputedTimePoint;
import dev.tabletalk.core.semantic.model.MetricCalculation.CumulativeCutoff;
import dev.tabletalk.core.text.period.PeriodUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/// Writes the conditions on the time of one set of aggregated rows. Each leaves the time column bare,
/// so that an index can serve it.
///
/// @param time the SQL of the rows' time
record TimeConditionBuilder(
        MetricQueryPlan plan, QueryTimeRange range, DateSqlFormatter dates, AggregatedRows rows, String time) {
    private static final TimePoint TOMORROW = DateSqlFormatter.TODAY.addShift(TimePoint.ONE_DAY);

    /// Returns the period of the query's grain that contains a row.
    String formatPeriod() {
        if (plan.hasIntegerYears()) {
            return rows.hasIntegerYear() ? time : formatYear(new ComputedTimePoint(time, PeriodUnit.HOUR));
        }
        return dates.formatPeriodStart(time, getFamily(), plan.query().grain().orElseThrow());
    }

    /// Returns the snapshot to which a row of a balance belongs: its date, or its hour in an hourly
    /// series.
    String formatSnapshot() {
        return rows.hasIntegerYear()
                ? time
                : dates.formatPeriodStart(
                        time,
                        getFamily(),
                        plan.query().grain().filter(PeriodUnit.HOUR::equals).orElse(PeriodUnit.DAY));
    }

    /// Returns the conditions that limit the rows to the query's period.
    List<String> formatRangeConditions() {
        if (rows.window().isPresent()) {
            return plan.query().grain().isPresent() ? List.of() : formatWindowConditions(getCumulativeEnd());
        }
        List<String> conditions = new ArrayList<>();
        range.from().ifPresent(from -> conditions.add(formatLowerBound(from.addShift(getShift()))));
        if (!joinsByRange()) {
            getRangeEnds().forEach(end -> conditions.add(formatUpperBound(end)));
        }
        return conditions;
    }

    private List<TimePoint> getRangeEnds() {
        List<TimePoint> ends = new ArrayList<>();
        boolean isShifted = !rows.offsets().isEmpty();
        boolean endsToday = range.isCurrent()
                && (isShifted || rows.isBalance() || plan.comparisonOffset().isPresent());
        (endsToday && !range.hourly() ? range.findFixedEnd() : range.until())
                .map(this::shiftEnd)
                .ifPresent(ends::add);
        if (endsToday) {
            // The current period has rows only up to now, so an earlier one ends at the same time of day.
            boolean endsNow = isShifted && getFamily() != TypeFamily.DATE && !rows.hasIntegerYear();
            ends.add(endsNow ? DateSqlFormatter.NOW.addShift(getShift()) : shiftEnd(getCurrentEnd()));
        }
        return ends;
    }

    /// Returns whether the shift does not map periods one to one, as for days a month earlier.
    private boolean joinsByRange() {
        return !rows.isBalance()
                && plan.query()
                        .grain()
                        .filter(grain -> !getShift().isMultipleOf(grain)
                                || (grain == PeriodUnit.DAY && getShift().months() % 12 != 0))
                        .isPresent();
    }

    /// Returns the conditions that assign shifted or cumulative rows to the period in the column
    /// `period`.
    List<String> formatCalendarConditions(String period) {
        PeriodUnit grain = plan.query().grain().orElseThrow();
        TimePoint start =
                plan.hasIntegerYears() ? DateSqlFormatter.getYearStart(period) : new ComputedTimePoint(period, grain);
        TimePoint end = shiftEnd(start.addShift(TimeShift.of(1, grain)));
        if (rows.window().isPresent()) {
            boolean endsWithFirstDay = rows.window().get().cutoff() == CumulativeCutoff.FIRST_DAY;
            return formatWindowConditions(selectEarlier(
                    endsWithFirstDay ? shiftEnd(start.addShift(TimePoint.ONE_DAY)) : end, getCumulativeEnd()));
        }
        if (joinsByRange()) {
            return List.of(
                    formatLowerBound(start.addShift(getShift())),
                    formatUpperBound(getRangeEnds().stream().reduce(end, TimeConditionBuilder::selectEarlier)));
        }
        if (plan.hasIntegerYears()) {
            return List.of(formatPeriod() + " = " + period
                    + DateSqlFormatter.formatAddend(getShift().months() / 12));
        }
        TimePoint rowPeriod = dates.truncatePoint(new ComputedTimePoint(time, PeriodUnit.HOUR), grain);
        return List.of((grain == PeriodUnit.HOUR ? formatPeriod() : formatPoint(rowPeriod)) + " = "
                + formatPoint(start.addShift(getShift())));
    }

    private List<String> formatWindowConditions(TimePoint end) {
        CumulativeWindow window = rows.window().orElseThrow();
        boolean isDaily = window.cutoff() != CumulativeCutoff.PERIOD_END
                || plan.query().grain().equals(Optional.of(PeriodUnit.DAY));
        List<String> conditions = new ArrayList<>();
        window.length()
                .map(length -> TimeShift.ofEarlier(List.of(length)))
                .map(shift -> isDaily ? end.shiftRangeEnd(shift) : end.addShift(shift))
                .or(() -> window.resetUnit()
                        .map(unit -> dates.truncatePoint(end.addShift(TimePoint.ONE_DAY_EARLIER), unit)))
                .or(() -> range.from().filter(_ -> window.sinceQueryStart()).map(from -> from.addShift(getShift())))
                .ifPresent(start -> conditions.add(formatLowerBound(start)));
        conditions.add(formatUpperBound(end));
        return conditions;
    }

    /// Returns the end of the query's period, or of today if that is earlier.
    private TimePoint getCumulativeEnd() {
        if (!range.isCurrent()) {
            return shiftEnd(range.until().orElseGet(this::getCurrentEnd));
        }
        TimePoint currentEnd = shiftEnd(getCurrentEnd());
        return range.findFixedEnd()
                .map(until -> selectEarlier(shiftEnd(until), currentEnd))
                .orElse(currentEnd);
    }

    private TimePoint getCurrentEnd() {
        return rows.hasIntegerYear()
                ? DateSqlFormatter.CURRENT_YEAR_START.addShift(TimeShift.of(1, PeriodUnit.YEAR))
                : TOMORROW;
    }

    private TimePoint shiftEnd(TimePoint end) {
        return range.hourly() ? end.addShift(getShift()) : end.shiftRangeEnd(getShift());
    }

    private static TimePoint selectEarlier(TimePoint first, TimePoint second) {
        return new ComputedTimePoint("least(" + formatPoint(first) + ", " + formatPoint(second) + ")", PeriodUnit.DAY);
    }

    private String formatLowerBound(TimePoint start) {
        return time + " >= " + (rows.hasIntegerYear() ? formatYear(start) : formatPoint(start));
    }

    private String formatUpperBound(TimePoint end) {
        return rows.hasIntegerYear()
                ? time + " <= " + formatYear(end.addShift(TimePoint.ONE_DAY_EARLIER))
                : time + " < " + formatPoint(end);
    }

    private TimeShift getShift() {
        return TimeShift.ofEarlier(rows.offsets());
    }

    private TypeFamily getFamily() {
        return rows.time().orElseThrow().family();
    }
}
