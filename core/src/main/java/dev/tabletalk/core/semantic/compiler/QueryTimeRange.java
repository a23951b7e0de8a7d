package dev.tabletalk.core.semantic.compiler;

import dev.tabletalk.core.semantic.compiler.TimePoint.FixedTimePoint;
import dev.tabletalk.core.text.period.PeriodBounds;
import dev.tabletalk.core.text.period.PeriodCalendar;
import dev.tabletalk.core.text.period.PeriodReference;
import dev.tabletalk.core.text.period.PeriodReference.FixedPeriod;
import dev.tabletalk.core.text.period.PeriodReference.PeriodToDate;
import dev.tabletalk.core.text.period.PeriodReference.RelativePeriod;
import dev.tabletalk.core.text.period.PeriodUnit;
import java.util.Optional;

/// The period of a query, from `from`, inclusive, to `until`, exclusive. An empty bound is open.
///
/// @param hourly whether the bounds are hours instead of days
record QueryTimeRange(Optional<TimePoint> from, Optional<TimePoint> until, RangePosition position, boolean hourly) {
    static final QueryTimeRange ALL_TIME =
            new QueryTimeRange(Optional.empty(), Optional.empty(), RangePosition.CURRENT, false);

    /// Where a range is in relation to the current time.
    enum RangePosition {
        PAST,
        CURRENT,
        FUTURE
    }

    static QueryTimeRange of(PeriodReference period, PeriodCalendar calendar, DateSqlFormatter dates) {
        PeriodBounds bounds = calendar.resolveBounds(period);
        RangePosition position = bounds.from().filter(calendar.now()::isBefore).isPresent()
                ? RangePosition.FUTURE
                : bounds.until().filter(until -> !until.isAfter(calendar.now())).isPresent()
                        ? RangePosition.PAST
                        : RangePosition.CURRENT;
        return switch (period) {
            case RelativePeriod(var unit, var offset, var count) -> {
                TimePoint start = getCurrentStart(unit, dates);
                yield new QueryTimeRange(
                        Optional.of(start.addShift(TimeShift.of(offset, unit))),
                        Optional.of(start.addShift(TimeShift.of(offset + count, unit))),
                        position,
                        unit == PeriodUnit.HOUR);
            }
            case PeriodToDate(var unit) ->
                new QueryTimeRange(
                        Optional.of(getCurrentStart(unit, dates)),
                        Optional.of(DateSqlFormatter.TODAY.addShift(TimePoint.ONE_DAY)),
                        position,
                        unit == PeriodUnit.HOUR);
            case FixedPeriod _ ->
                new QueryTimeRange(
                        bounds.from().map(FixedTimePoint::new),
                        bounds.until().map(FixedTimePoint::new),
                        position,
                        false);
        };
    }

    boolean isCurrent() {
        return position == RangePosition.CURRENT;
    }

    /// Returns `until` if the clock can pass it, so that it remains a bound beside the current time.
    Optional<TimePoint> findFixedEnd() {
        return until.filter(FixedTimePoint.class::isInstance);
    }

    private static TimePoint getCurrentStart(PeriodUnit unit, DateSqlFormatter dates) {
        return dates.truncatePoint(unit == PeriodUnit.HOUR ? DateSqlFormatter.NOW : DateSqlFormatter.TODAY, unit);
    }
}
