package dev.tabletalk.core.text.period;

import java.time.LocalDate;
import java.util.Optional;

/// A period that a question names. Only [FixedPeriod] is independent of the current time.
public sealed interface PeriodReference {
    /// `count` whole units, the first of which is `offset` units from the current one. "This month" has
    /// offset 0 and count 1, and "the last 3 months" has offset -3 and count 3.
    record RelativePeriod(PeriodUnit unit, int offset, int count) implements PeriodReference {}

    /// From the start of the current `unit` to the end of today.
    record PeriodToDate(PeriodUnit unit) implements PeriodReference {}

    /// From `from`, inclusive, to `until`, exclusive. An empty bound is open.
    record FixedPeriod(Optional<LocalDate> from, Optional<LocalDate> until) implements PeriodReference {}
}
