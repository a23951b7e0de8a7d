package dev.tabletalk.core.query;

import dev.tabletalk.core.error.Problem;
import dev.tabletalk.core.execution.QueryExecutionResult.QueryExecutionFailure;
import dev.tabletalk.core.execution.QueryExecutionResult.QueryExecutionSuccess;
import dev.tabletalk.core.execution.ResultTable;
import dev.tabletalk.core.guard.ValidatedQuery;
import dev.tabletalk.core.guard.ValidationResult.ValidationFailure;
import dev.tabletalk.core.guard.ValidationResult.ValidationSuccess;
import dev.tabletalk.core.schema.Table;
import dev.tabletalk.core.schema.Table.TableKind;
import dev.tabletalk.core.trace.Deadline;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// Runs the probe queries for checking one query, within the context's probe budget. Not thread-safe.
public final class ProbeQueryRunner {
    private static final Logger LOG = LoggerFactory.getLogger(ProbeQueryRunner.class);

    private static final Duration PROBE_TIMEOUT = Duration.ofSeconds(3);
    private static final Duration SHORT_PROBE_TIMEOUT = Duration.ofMillis(200);
    private static final long LARGE_TABLE_ROW_COUNT = 500_000;

    /// Whether a probe confirmed the condition that it tested.
    public enum ProbeQueryResult {
        CONFIRMED,
        RULED_OUT,
        UNKNOWN
    }

    private record ProbeQueryCacheKey(String sql, int maxRows, Duration timeout) {}

    private final QueryRunner queryRunner;
    private final Deadline deadline;
    private final Map<ProbeQueryCacheKey, Optional<ResultTable>> resultCache = new HashMap<>();
    private int failureCount;

    public ProbeQueryRunner(QueryRunner queryRunner) {
        this.queryRunner = queryRunner;
        this.deadline = new Deadline(queryRunner.getContext().probeBudget());
    }

    public Optional<ValidatedQuery> validateSql(String sql) {
        return switch (queryRunner.validateSql(sql)) {
            case ValidationSuccess validationSuccess -> Optional.of(validationSuccess.query());
            case ValidationFailure validationFailure -> logProbeFailure(validationFailure.problem());
        };
    }

    /// Returns at most `maxRows` rows, or empty if the probe was rejected, failed or timed out.
    public Optional<ResultTable> runProbe(String sql, int maxRows) {
        return runProbeWithTimeout(sql, maxRows, PROBE_TIMEOUT);
    }

    /// Runs a one-row probe that correct queries also incur. If one of `tables` may be large, it uses
    /// `SHORT_PROBE_TIMEOUT`, so it succeeds only with an index.
    public Optional<ResultTable> runProbeWithAdaptiveTimeout(String sql, List<Table> tables) {
        boolean mayBeLarge = tables.stream()
                .anyMatch(table -> table.estimatedRows().orElse(table.kind() == TableKind.TABLE ? 0 : Long.MAX_VALUE)
                        > LARGE_TABLE_ROW_COUNT);
        return runProbeWithTimeout(sql, 1, mayBeLarge ? SHORT_PROBE_TIMEOUT : PROBE_TIMEOUT);
    }

    /// Runs `sql`, which must return a row only if the tested condition is true.
    public ProbeQueryResult probeRowExistence(String sql) {
        return runProbe(sql, 1)
                .map(result -> result.rows().isEmpty() ? ProbeQueryResult.RULED_OUT : ProbeQueryResult.CONFIRMED)
                .orElse(ProbeQueryResult.UNKNOWN);
    }

    /// Returns how many calls have had no result, because the probe was rejected, failed or timed out.
    public int getFailureCount() {
        return failureCount;
    }

    public static Optional<String> findFirstCell(ResultTable result) {
        return result.rows().stream().findFirst().map(List::getFirst);
    }

    private Optional<ResultTable> runProbeWithTimeout(String sql, int maxRows, Duration timeout) {
        Optional<ResultTable> result = executeProbeBeforeDeadline(sql, maxRows, timeout);
        if (result.isEmpty()) {
            failureCount++;
        }
        return result;
    }

    private Optional<ResultTable> executeProbeBeforeDeadline(String sql, int maxRows, Duration timeout) {
        Duration remainingTime = deadline.getRemainingTime();
        if (remainingTime.compareTo(SHORT_PROBE_TIMEOUT) < 0) {
            return Optional.empty();
        }
        QueryRunner boundedRunner = queryRunner.withTimeout(timeout).withTimeout(remainingTime);
        return resultCache.computeIfAbsent(
                new ProbeQueryCacheKey(sql, maxRows, timeout),
                _ -> validateSql(sql).flatMap(probe -> switch (boundedRunner.executeQuery(probe, maxRows)) {
                    case QueryExecutionSuccess executionSuccess -> Optional.of(executionSuccess.result());
                    case QueryExecutionFailure executionFailure -> logProbeFailure(executionFailure.problem());
                }));
    }

    private static <T> Optional<T> logProbeFailure(Problem problem) {
        LOG.debug("Probe failed with problem code {}", problem.code());
        return Optional.empty();
    }
}
