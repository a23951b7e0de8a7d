package dev.tabletalk.core.query;

import dev.tabletalk.core.execution.QueryExecutionResult.QueryExecutionSuccess;
import dev.tabletalk.core.execution.QueryExecutor;
import dev.tabletalk.core.execution.ResultTable;
import dev.tabletalk.core.guard.SqlGuard;
import dev.tabletalk.core.guard.ValidatedQuery;
import dev.tabletalk.core.guard.ValidationResult.ValidationSuccess;
import dev.tabletalk.core.sql.analyzer.SourceColumn;
import dev.tabletalk.core.sql.lexer.SqlQuoter;
import dev.tabletalk.core.trace.Deadline;
import java.time.Duration;
import java.time.ZonedDateTime;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/// Finds, on first use, the timestamp columns that hold only midnights or a day's last second. They
/// are dates, which a time zone conversion would move to another day. Thread-safe.
public final class DateOnlyColumnDetector {
    private static final Duration PROBE_TIMEOUT = Duration.ofSeconds(1);
    private static final int SAMPLE_ROW_COUNT = 10_000;

    /// A later row can disprove that a column holds only dates, so the probe is repeated after this
    /// multiple of its own duration: soon for a small table, rarely for a large one.
    private static final int EXPIRY_FACTOR = 1_000;

    private final SqlGuard guard;
    private final QueryExecutor executor;
    private final Set<SourceColumn> columnsWithTimeOfDay = ConcurrentHashMap.newKeySet();
    private final Map<SourceColumn, ExpiringDateOnlyResult> expiringResults = new ConcurrentHashMap<>();

    private record ExpiringDateOnlyResult(boolean holdsOnlyDates, Deadline expiry) {}

    public DateOnlyColumnDetector(SqlGuard guard, QueryExecutor executor) {
        this.guard = guard;
        this.executor = executor.withTimeout(PROBE_TIMEOUT);
    }

    /// Returns whether `column` holds only dates, or false if it cannot be read. A table that is
    /// too large to scan is judged by its first rows.
    boolean probeForOnlyDates(SourceColumn column, ZonedDateTime now) {
        if (columnsWithTimeOfDay.contains(column)) {
            return false;
        }
        ExpiringDateOnlyResult cached = expiringResults.get(column);
        if (cached != null && !cached.expiry().isExpired()) {
            return cached.holdsOnlyDates();
        }
        long startNanos = System.nanoTime();
        Optional<Boolean> hasTimeOfDay =
                probeTimeOfDay(column, "ALL", now).or(() -> probeTimeOfDay(column, "" + SAMPLE_ROW_COUNT, now));
        if (hasTimeOfDay.orElse(false)) {
            columnsWithTimeOfDay.add(column);
            return false;
        }
        Duration elapsed = Duration.ofNanos(System.nanoTime() - startNanos);
        boolean holdsOnlyDates = hasTimeOfDay.isPresent();
        expiringResults.put(
                column,
                new ExpiringDateOnlyResult(
                        holdsOnlyDates, new Deadline(elapsed.multipliedBy(holdsOnlyDates ? EXPIRY_FACTOR : 10))));
        return holdsOnlyDates;
    }

    /// Returns whether one of the first `limit` values has a time of day, or empty if the probe failed.
    private Optional<Boolean> probeTimeOfDay(SourceColumn column, String limit, ZonedDateTime now) {
        String sql = """
                SELECT 1 FROM (SELECT %1$s FROM %2$s WHERE %1$s IS NOT NULL LIMIT %3$s) AS sample (value)
                WHERE value > date_trunc('day', value)
                    AND value < date_trunc('day', value) + interval '23:59:59' LIMIT 1""".formatted(
                        SqlQuoter.quoteIdentifier(column.column()), SqlQuoter.quoteTableName(column.table()), limit);
        var queryRunner = new QueryRunner(guard, executor, this, QueryContext.of(Asker.ANONYMOUS, now, PROBE_TIMEOUT));
        return queryRunner.validateSql(sql) instanceof ValidationSuccess(ValidatedQuery probe)
                        && queryRunner.executeQuery(probe, 1) instanceof QueryExecutionSuccess(ResultTable result)
                ? Optional.of(!result.rows().isEmpty())
                : Optional.empty();
    }
}
