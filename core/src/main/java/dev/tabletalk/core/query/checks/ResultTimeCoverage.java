package dev.tabletalk.core.query.checks;

import java.time.LocalDateTime;
import java.util.List;
import java.util.Optional;

/// The time range that a result covers. A period that contains any of these timestamps is covered only partially.
///
/// @param filterBoundaries the starts and ends of the query's date filters
/// @param dataStart present if the data starts significantly after the start of the first period
/// @param dataEnd present if the data may end before the last period ends
public record ResultTimeCoverage(
        List<LocalDateTime> filterBoundaries, Optional<LocalDateTime> dataStart, Optional<LocalDateTime> dataEnd) {
    public static final ResultTimeCoverage UNBOUNDED =
            new ResultTimeCoverage(List.of(), Optional.empty(), Optional.empty());
}
