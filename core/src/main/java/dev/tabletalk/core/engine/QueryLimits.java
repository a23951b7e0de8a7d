package dev.tabletalk.core.engine;

import java.time.Duration;

/// The resource limits for one question.
///
/// @param candidates the number of drafts generated concurrently; the majority result is used
public record QueryLimits(
        int maxRows,
        int maxTables,
        int maxRepairs,
        int candidates,
        int concurrentQueries,
        Duration queryTimeout,
        Duration questionTimeout) {
    public static final QueryLimits DEFAULT =
            new QueryLimits(1000, 25, 2, 1, 8, Duration.ofSeconds(15), Duration.ofSeconds(120));
}
