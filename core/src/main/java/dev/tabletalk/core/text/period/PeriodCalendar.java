package dev.tabletalk.core.text.period;

import dev.tabletalk.core.text.period.PeriodReference.FixedPeriod;
import dev.tabletalk.core.text.period.PeriodReference.PeriodToDate;
import dev.tabletalk.core.text.period.PeriodReference.RelativePeriod;
import java.time.DayOfWeek;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.Month;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.Optional;

/// Resolves and describes periods as of the local time `now`.
public record PeriodCalendar(LocalDateTime now, Month fiscalYearStart) {
    private static final DateTimeFormatter DAY_FORMAT = DateTimeFormatter.ofPattern("d MMMM uuuu", Locale.ENGLISH);
    private static final DateTimeFormatter MONTH_FORMAT = DateTimeFormatter.ofPattern("MMMM uuuu", Locale.ENGLISH);

    /// Returns the unit that an unqualified "quarter" means: fiscal unless the fiscal year starts in
    /// January.
    public PeriodUnit getQuarterUnit() {
        return fiscalYearStart == Month.JANUARY ? PeriodUnit.QUARTER : PeriodUnit.FISCAL_QUARTER;
    }

    public PeriodBounds resolveBounds(PeriodReference period) {
        return switch (period) {
            case RelativePeriod(PeriodUnit unit, int offset, int count) -> {
                LocalDateTime from = addUnits(truncateTime(now, unit), unit, offset);
                yield new PeriodBounds(Optional.of(from), Optional.of(addUnits(from, unit, count)));
            }
            case PeriodToDate(PeriodUnit unit) ->
                new PeriodBounds(
                        Optional.of(truncateTime(now, unit)),
                        Optional.of(now.toLocalDate().plusDays(1).atStartOfDay()));
            case FixedPeriod(Optional<LocalDate> from, Optional<LocalDate> until) ->
                new PeriodBounds(from.map(LocalDate::atStartOfDay), until.map(LocalDate::atStartOfDay));
        };
    }

    /// Returns the start of the `unit` that contains `time`.
    public LocalDateTime truncateTime(LocalDateTime time, PeriodUnit unit) {
        LocalDateTime day = time.truncatedTo(ChronoUnit.DAYS);
        LocalDateTime month = day.withDayOfMonth(1);
        int fiscalMonthIndex = Math.floorMod(time.getMonthValue() - fiscalYearStart.getValue(), 12);
        return switch (unit) {
            case HOUR -> time.truncatedTo(ChronoUnit.HOURS);
            case DAY -> day;
            case WEEK -> day.with(DayOfWeek.MONDAY);
            case MONTH -> month;
            case QUARTER -> month.minusMonths((time.getMonthValue() - 1) % 3);
            case FISCAL_QUARTER -> month.minusMonths(fiscalMonthIndex % 3);
            case YEAR -> month.withMonth(1);
            case FISCAL_YEAR -> month.minusMonths(fiscalMonthIndex);
        };
    }

    public static LocalDateTime addUnits(LocalDateTime time, PeriodUnit unit, long count) {
        return switch (unit) {
            case HOUR -> time.plusHours(count);
            case DAY -> time.plusDays(count);
            case WEEK -> time.plusWeeks(count);
            case MONTH -> time.plusMonths(count);
            case QUARTER, FISCAL_QUARTER -> time.plusMonths(3 * count);
            case YEAR, FISCAL_YEAR -> time.plusYears(count);
        };
    }

    /// Returns the dates of `period` in English, with the last one included: "2026", "March 2026",
    /// "October 2026 to December 2026", "since 5 March 2026".
    public String describeDates(PeriodReference period) {
        PeriodBounds bounds = resolveBounds(period);
        DateTimeFormatter format = selectDateFormat(bounds);
        Optional<String> first = bounds.from().map(format::format);
        if (first.isEmpty()) {
            return bounds.until().map(until -> "before " + format.format(until)).orElse("all time");
        }
        return bounds.until()
                .map(until -> format.format(until.minusMinutes(1)))
                .map(last -> last.equals(first.get()) ? last : first.get() + " to " + last)
                .orElse("since " + first.get());
    }

    /// Returns a phrase that [PeriodPhraseParser] parses to the same bounds, and that stays true on
    /// other days if the period has a relative name: "last month", "the last 7 days", "year to date",
    /// "2026".
    public String describePeriod(PeriodReference period) {
        return switch (period) {
            case RelativePeriod(PeriodUnit unit, int offset, int count)
            when count == 1 && Math.abs(offset) <= 1 ->
                unit == PeriodUnit.DAY
                        ? (offset < 0 ? "yesterday" : offset == 0 ? "today" : "tomorrow")
                        : (offset < 0 ? "last " : offset == 0 ? "this " : "next ") + getUnitName(unit);
            case RelativePeriod(PeriodUnit unit, int offset, int count)
            when offset == -count -> "the last %d %ss".formatted(count, getUnitName(unit));
            case PeriodToDate(PeriodUnit unit) -> getUnitName(unit) + " to date";
            case RelativePeriod _, FixedPeriod _ -> describeDates(period);
        };
    }

    /// Returns the singular English name of `unit`, such as "month" or "fiscal year".
    public String getUnitName(PeriodUnit unit) {
        if (unit == getQuarterUnit()) {
            return "quarter";
        }
        return unit == PeriodUnit.QUARTER
                ? "calendar quarter"
                : unit.name().toLowerCase(Locale.ROOT).replace('_', ' ');
    }

    private DateTimeFormatter selectDateFormat(PeriodBounds bounds) {
        if (isAligned(bounds, PeriodUnit.YEAR)) {
            return DateTimeFormatter.ofPattern("uuuu", Locale.ENGLISH);
        }
        if (isAligned(bounds, PeriodUnit.MONTH)) {
            return MONTH_FORMAT;
        }
        return isAligned(bounds, PeriodUnit.DAY)
                ? DAY_FORMAT
                : DateTimeFormatter.ofPattern("d MMMM uuuu HH:mm", Locale.ENGLISH);
    }

    /// Returns whether each closed bound is the start of a `unit`.
    public boolean isAligned(PeriodBounds bounds, PeriodUnit unit) {
        return bounds.from().map(time -> truncateTime(time, unit).equals(time)).orElse(true)
                && bounds.until()
                        .map(time -> truncateTime(time, unit).equals(time))
                        .orElse(true);
    }
}
