package dev.tabletalk.core.semantic.compiler;

import dev.tabletalk.core.text.period.PeriodLength;
import dev.tabletalk.core.text.period.PeriodUnit;
import java.util.List;

/// A signed length of time in the units that do not convert to each other.
record TimeShift(int months, int days, int hours) {
    static final TimeShift ZERO = new TimeShift(0, 0, 0);

    static TimeShift of(int count, PeriodUnit unit) {
        return switch (unit) {
            case HOUR -> new TimeShift(0, 0, count);
            case DAY -> new TimeShift(0, count, 0);
            case WEEK -> new TimeShift(0, 7 * count, 0);
            case MONTH -> new TimeShift(count, 0, 0);
            case QUARTER, FISCAL_QUARTER -> new TimeShift(3 * count, 0, 0);
            case YEAR, FISCAL_YEAR -> new TimeShift(12 * count, 0, 0);
        };
    }

    /// Returns the shift that goes back by all of `lengths`.
    static TimeShift ofEarlier(List<PeriodLength> lengths) {
        return lengths.stream()
                .map(length -> of(-length.count(), length.unit()))
                .reduce(ZERO, TimeShift::addShift);
    }

    TimeShift addShift(TimeShift other) {
        return new TimeShift(months + other.months, days + other.days, hours + other.hours);
    }

    /// Returns whether this shift moves the start of each `grain` to the start of another.
    boolean isMultipleOf(PeriodUnit grain) {
        return switch (grain) {
            case HOUR -> true;
            case DAY -> hours == 0;
            case WEEK -> hours == 0 && months == 0 && days % 7 == 0;
            default -> hours == 0 && days == 0 && months % of(1, grain).months == 0;
        };
    }
}
