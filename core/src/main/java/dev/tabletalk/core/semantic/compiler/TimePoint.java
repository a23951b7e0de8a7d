package dev.tabletalk.core.semantic.compiler;

import dev.tabletalk.core.text.period.PeriodUnit;
import java.time.LocalDateTime;

/// A point in time that SQL can compute.
sealed interface TimePoint {
    TimeShift ONE_DAY = new TimeShift(0, 1, 0);
    TimeShift ONE_DAY_EARLIER = new TimeShift(0, -1, 0);

    TimePoint addShift(TimeShift shift);

    /// Returns whether this point is known to be the start of a month.
    boolean isMonthStart();

    /// Shifts the exclusive end of a range of days. The last day is shifted, so a range that ends with
    /// 30 March ends with 28 February a month earlier, while whole months remain whole months.
    default TimePoint shiftRangeEnd(TimeShift shift) {
        return shift.months() == 0 || isMonthStart()
                ? addShift(shift)
                : addShift(ONE_DAY_EARLIER).addShift(shift).addShift(ONE_DAY);
    }

    /// A constant in the asker's time zone.
    record FixedTimePoint(LocalDateTime time) implements TimePoint {
        @Override
        public TimePoint addShift(TimeShift shift) {
            return new FixedTimePoint(
                    time.plusMonths(shift.months()).plusDays(shift.days()).plusHours(shift.hours()));
        }

        @Override
        public boolean isMonthStart() {
            return time.equals(time.toLocalDate().withDayOfMonth(1).atStartOfDay());
        }
    }

    /// The value of the SQL `anchor`, which is the start of an `anchorUnit`, plus `shift`.
    record ComputedTimePoint(String anchor, PeriodUnit anchorUnit, TimeShift shift) implements TimePoint {
        ComputedTimePoint(String anchor, PeriodUnit anchorUnit) {
            this(anchor, anchorUnit, TimeShift.ZERO);
        }

        @Override
        public TimePoint addShift(TimeShift other) {
            // Months are added first, and adding them is not associative at the end of a month.
            return other.months() == 0 || isMonthStart() || shift.equals(TimeShift.ZERO)
                    ? new ComputedTimePoint(anchor, anchorUnit, shift.addShift(other))
                    : new ComputedTimePoint(DateSqlFormatter.formatPoint(this), PeriodUnit.HOUR, other);
        }

        @Override
        public boolean isMonthStart() {
            return anchorUnit.compareTo(PeriodUnit.MONTH) >= 0 && shift.days() == 0 && shift.hours() == 0;
        }
    }
}
