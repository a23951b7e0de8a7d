package dev.tabletalk.core.text.period;

import java.time.LocalDateTime;
import java.util.Optional;

/// Local times from `from`, inclusive, to `until`, exclusive. An empty bound is open. Both are at
/// midnight unless the period is counted in hours.
public record PeriodBounds(Optional<LocalDateTime> from, Optional<LocalDateTime> until) {}
