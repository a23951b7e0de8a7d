package dev.tabletalk.core.semantic.compiler;

import static dev.tabletalk.core.semantic.compiler.CompilationAbortedException.forInvalidQuery;

import dev.tabletalk.core.schema.TypeFamily;
import dev.tabletalk.core.semantic.catalog.MetricExpression.AggregatedRows;
import dev.tabletalk.core.semantic.query.MetricQuery;
import dev.tabletalk.core.semantic.query.MetricQuery.PeriodComparison;
import dev.tabletalk.core.text.period.PeriodCalendar;
import dev.tabletalk.core.text.period.PeriodLength;
import dev.tabletalk.core.text.period.PeriodReference;
import dev.tabletalk.core.text.period.PeriodReference.FixedPeriod;
import dev.tabletalk.core.text.period.PeriodReference.PeriodToDate;
import dev.tabletalk.core.text.period.PeriodReference.RelativePeriod;
import dev.tabletalk.core.text.period.PeriodUnit;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.util.Optional;
import java.util.stream.Stream;

/// Checks that the period, grain and comparison of a query have a meaning for its metrics.
record MetricTimeValidator(MetricQuery query, PeriodCalendar calendar) {
    private static final int MAX_RELATIVE_UNITS = 100_000;

    void validatePeriod() {
        switch (query.period().orElse(null)) {
            case RelativePeriod(var _, var offset, var count)
            when count < 1 || count > MAX_RELATIVE_UNITS || Math.abs((long) offset) > MAX_RELATIVE_UNITS ->
                throw forInvalidQuery(
                        "Invalid period: expected a count from 1 to %d and an offset within it, got %d and %d."
                                .formatted(MAX_RELATIVE_UNITS, count, offset));
            case FixedPeriod(var from, var until) -> {
                if (from.isPresent() && until.isPresent() && !from.get().isBefore(until.get())) {
                    throw forInvalidQuery("Invalid period: its start, %s, is not before its end, %s."
                            .formatted(from.get(), until.get()));
                }
                if (Stream.concat(from.stream(), until.stream())
                        .anyMatch(date -> date.getYear() < 1 || date.getYear() > 9999)) {
                    throw forInvalidQuery("Invalid period: expected years from 1 to 9999.");
                }
            }
            case null, default -> {}
        }
    }

    /// Returns how much earlier the compared values are: one grain, the length of the period, or a
    /// year.
    Optional<PeriodLength> findComparisonOffset() {
        return query.comparison().map(comparison -> {
            if (query.grain().isEmpty() && query.period().isEmpty()) {
                throw forInvalidQuery("A comparison needs a period, such as this month, or a grain, such as by month.");
            }
            if (comparison == PeriodComparison.PREVIOUS_YEAR) {
                // Weeks are compared with weeks, which do not start on the same dates in each year.
                return query.grain().equals(Optional.of(PeriodUnit.WEEK))
                        ? new PeriodLength(52, PeriodUnit.WEEK)
                        : new PeriodLength(1, PeriodUnit.YEAR);
            }
            return query.grain()
                    .map(grain -> new PeriodLength(1, grain))
                    .orElseGet(() -> getPeriodLength(query.period().orElseThrow()));
        });
    }

    /// Checks the rows that one aggregate of the column `label` reads.
    void validateRows(String label, AggregatedRows rows) {
        if (query.period().isEmpty() && query.grain().isEmpty()) {
            if (!rows.offsets().isEmpty()) {
                throw forInvalidQuery(label + " reads an earlier period, so it needs a period or a grain.");
            }
            return;
        }
        if (rows.time().isEmpty()) {
            throw forInvalidQuery(label + " has no date, so it cannot be limited to a period or shown over time.");
        }
        TimeShift shift = TimeShift.ofEarlier(rows.offsets());
        if (rows.hasIntegerYear()
                && !(query.grain().orElse(PeriodUnit.YEAR) == PeriodUnit.YEAR
                        && query.period().map(this::coversWholeYears).orElse(true))) {
            throw forInvalidQuery(label + " is recorded only for whole calendar years.");
        }
        boolean hasHours = query.grain().equals(Optional.of(PeriodUnit.HOUR))
                || (query.period().orElse(null) instanceof RelativePeriod(var unit, var _, var _)
                        && unit == PeriodUnit.HOUR)
                || query.period().equals(Optional.of(new PeriodToDate(PeriodUnit.HOUR)));
        if (hasHours
                && (rows.time().get().family() == TypeFamily.DATE
                        || rows.window().isPresent())) {
            throw forInvalidQuery(label + " is known only for whole days, not for hours.");
        }
        if (rows.isBalance() && !query.grain().map(shift::isMultipleOf).orElse(true)) {
            throw forInvalidQuery("%s reads an earlier balance, and its offset is not a whole number of %ss."
                    .formatted(label, calendar.getUnitName(query.grain().orElseThrow())));
        }
    }

    private boolean coversWholeYears(PeriodReference period) {
        PeriodReference wholePeriod =
                period instanceof PeriodToDate(var unit) ? new RelativePeriod(unit, 0, 1) : period;
        // A relative period in other units is aligned only on some days.
        return !(wholePeriod instanceof RelativePeriod(var unit, var _, var _) && unit.compareTo(PeriodUnit.YEAR) < 0)
                && calendar.isAligned(calendar.resolveBounds(wholePeriod), PeriodUnit.YEAR);
    }

    private static PeriodLength getPeriodLength(PeriodReference period) {
        return switch (period) {
            case RelativePeriod(var unit, var _, var count) -> new PeriodLength(count, unit);
            case PeriodToDate(var unit) -> new PeriodLength(1, unit);
            case FixedPeriod(var from, var until) -> {
                if (from.isEmpty() || until.isEmpty()) {
                    throw forInvalidQuery("A period with no start or no end has no previous period.");
                }
                yield measurePeriod(from.get(), until.get());
            }
        };
    }

    private static PeriodLength measurePeriod(LocalDate from, LocalDate until) {
        if (from.getDayOfMonth() != 1 || until.getDayOfMonth() != 1) {
            return new PeriodLength((int) ChronoUnit.DAYS.between(from, until), PeriodUnit.DAY);
        }
        int months = (int) ChronoUnit.MONTHS.between(from, until);
        return months % 12 == 0
                ? new PeriodLength(months / 12, PeriodUnit.YEAR)
                : new PeriodLength(months, PeriodUnit.MONTH);
    }
}
