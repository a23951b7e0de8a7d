package dev.tabletalk.evaluation.bench;

import dev.tabletalk.core.engine.Outcome.Answered;
import dev.tabletalk.core.engine.OutcomePart;
import dev.tabletalk.core.engine.QueryEngine;
import dev.tabletalk.core.engine.QueryLimits;
import dev.tabletalk.core.engine.ReplayableQuery;
import dev.tabletalk.core.error.Problem;
import dev.tabletalk.core.execution.DatabaseLogin;
import dev.tabletalk.core.query.Asker;
import dev.tabletalk.core.schema.DataAccessPolicy;
import dev.tabletalk.core.schema.SamplingLevel;
import dev.tabletalk.core.semantic.dbt.DbtProjectImporter;
import dev.tabletalk.evaluation.bench.MetricFlowRowComparer.DeliberateDifference;
import java.nio.file.Path;
import java.time.Duration;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/// The result of running recorded MetricFlow queries through the compiler, the guard and the database.
///
/// @param identicalCount the queries whose rows have no difference at all
/// @param queryCountsByDifference the queries that have each deliberate difference
/// @param mismatches one text for each query that has another difference
record MetricFlowComparison(
        int identicalCount, Map<DeliberateDifference, Integer> queryCountsByDifference, List<String> mismatches) {
    /// A time after the last row of the dbt project.
    static final ZonedDateTime NOW = ZonedDateTime.parse("2026-06-15T12:00:00Z");

    private static final int MAX_REPORTED_CELLS = 3;

    /// Returns an engine for the database of `login`, with the dbt artifacts in `targetDirectory`.
    static QueryEngine createEngine(DatabaseLogin login, Path targetDirectory) {
        return new QueryEngine(
                        login,
                        new DataAccessPolicy(SamplingLevel.SAFE, List.of(), List.of(), List.of(), List.of()),
                        new QueryLimits(5000, 25, 2, 1, 4, Duration.ofSeconds(30), Duration.ofMinutes(2)),
                        Optional.empty())
                .withSemanticModel(
                        DbtProjectImporter.importProject(targetDirectory).model());
    }

    static MetricFlowComparison compareCases(List<MetricFlowCase> cases, QueryEngine engine) {
        int identicalCount = 0;
        Map<DeliberateDifference, Integer> queryCounts = new EnumMap<>(DeliberateDifference.class);
        List<String> mismatches = new ArrayList<>();
        for (MetricFlowCase expected : cases) {
            OutcomePart outcome = engine.runQuery(ReplayableQuery.of(expected.query()), Asker.ANONYMOUS, NOW);
            if (!(outcome instanceof Answered answered)) {
                String cause = outcome.findProblem().map(Problem::message).orElse("The query returned no result.");
                if (cause.contains("offset is not a whole number")
                        && MetricFlowRowComparer.findOffsetDifference(expected.query())
                                .isPresent()) {
                    queryCounts.merge(DeliberateDifference.UNALIGNED_OFFSET, 1, Integer::sum);
                } else {
                    mismatches.add(expected.query() + ": " + cause);
                }
                continue;
            }
            var comparer = new MetricFlowRowComparer(expected, answered.result().rows());
            comparer.getDifferences().forEach(difference -> queryCounts.merge(difference, 1, Integer::sum));
            if (!comparer.getMismatches().isEmpty()) {
                mismatches.add(expected.query() + ": "
                        + comparer.getMismatches().stream()
                                .limit(MAX_REPORTED_CELLS)
                                .collect(Collectors.joining(" ")));
            } else if (comparer.getDifferences().isEmpty()) {
                identicalCount++;
            }
        }
        return new MetricFlowComparison(identicalCount, queryCounts, mismatches);
    }
}
