package dev.tabletalk.core.query.facts;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.Expiry;
import com.github.benmanes.caffeine.cache.Ticker;
import dev.tabletalk.core.execution.QueryExecutionResult.QueryExecutionSuccess;
import dev.tabletalk.core.execution.ResultTable;
import dev.tabletalk.core.guard.ValidatedQuery;
import dev.tabletalk.core.guard.ValidationResult.ValidationSuccess;
import dev.tabletalk.core.query.QueryRunner;
import dev.tabletalk.core.schema.Table;
import dev.tabletalk.core.schema.TableName;
import dev.tabletalk.core.sql.lexer.SqlQuoter;
import dev.tabletalk.core.trace.Deadline;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/// Learns and caches the facts about the tables of one schema profile. Thread-safe.
///
/// Entries are keyed by the statement that the guard would execute, so askers whose filters differ
/// share nothing.
public final class TableFactCache {
    private static final Duration FACT_EXPIRY = Duration.ofHours(1);
    private static final Duration PROBE_EXPIRY = Duration.ofMinutes(2);
    private static final Duration STATEMENT_TIMEOUT = Duration.ofSeconds(2);
    private static final Duration DESCRIPTION_TIMEOUT = Duration.ofSeconds(1);
    private static final int MAX_ENTRY_COUNT = 10_000;
    private static final int MAX_BACKGROUND_STATEMENT_COUNT = 2;
    private static final long LARGE_TABLE_ROW_COUNT = 100_000;

    private final Cache<String, FutureTask<List<TableFact>>> factsByStatement;
    private final Cache<String, FutureTask<Optional<ResultTable>>> resultsByStatement;
    private final Semaphore backgroundPermits = new Semaphore(MAX_BACKGROUND_STATEMENT_COUNT, true);

    public TableFactCache() {
        this(Ticker.systemTicker());
    }

    TableFactCache(Ticker ticker) {
        factsByStatement = createCache(ticker, FACT_EXPIRY);
        resultsByStatement = createCache(ticker, PROBE_EXPIRY);
    }

    /// Returns whether scanning `table` for each question would be a noticeable load.
    public static boolean isLargeTable(Table table) {
        return table.estimatedRows().orElse(0) > LARGE_TABLE_ROW_COUNT;
    }

    /// Returns the facts about `table`, learning them on this thread if necessary.
    public List<TableFact> getFacts(Table table, QueryRunner queryRunner) {
        return runOrAwait(getLearningTask(table, queryRunner));
    }

    /// Returns the prompt notes of each of `tables`, in their order. A table that is not learned within
    /// `DESCRIPTION_TIMEOUT` is described from its names and comments, and its learning continues.
    public Map<TableName, TableNotes> describeTables(List<Table> tables, QueryRunner queryRunner) {
        return describeTables(tables, queryRunner, DESCRIPTION_TIMEOUT);
    }

    Map<TableName, TableNotes> describeTables(List<Table> tables, QueryRunner queryRunner, Duration timeout) {
        List<FutureTask<List<TableFact>>> tasks = tables.stream()
                .map(table -> getLearningTask(table, queryRunner))
                .toList();
        tasks.stream().filter(task -> !task.isDone()).forEach(this::runInBackground);
        var deadline = new Deadline(timeout);
        Map<TableName, TableNotes> notesByTable = new LinkedHashMap<>();
        for (int index = 0; index < tables.size(); index++) {
            Table table = tables.get(index);
            List<TableFact> facts = awaitResult(tasks.get(index), deadline.getRemainingTime())
                    .orElseGet(
                            () -> TableFactLearner.learnFacts(table, queryRunner.getSchema(), _ -> Optional.empty()));
            notesByTable.put(table.name(), TableNoteFormatter.formatNotes(facts));
        }
        return notesByTable;
    }

    /// Runs a probe of a whole table, or returns its result from the last `PROBE_EXPIRY`. Returns empty
    /// if the probe failed or timed out.
    public Optional<ResultTable> runCachedProbe(String sql, int maxRows, QueryRunner queryRunner) {
        return validateSql(sql, queryRunner)
                .flatMap(probe -> runOrAwait(resultsByStatement.get(
                        formatCacheKey(probe),
                        _ -> new FutureTask<>(() -> executeQuery(probe, maxRows, queryRunner)))));
    }

    private FutureTask<List<TableFact>> getLearningTask(Table table, QueryRunner queryRunner) {
        String key = validateSql("SELECT 1 FROM " + SqlQuoter.quoteTableName(table.name()), queryRunner)
                .map(TableFactCache::formatCacheKey)
                .orElse(table.name().toString());
        return factsByStatement.get(
                key,
                _ -> new FutureTask<>(() -> TableFactLearner.learnFacts(
                        table, queryRunner.getSchema(), sql -> readSample(key, sql, queryRunner))));
    }

    /// Runs the sample statement `sql`. If it fails, the facts under `key` are learned again soon.
    private Optional<ResultTable> readSample(String key, String sql, QueryRunner queryRunner) {
        Optional<ResultTable> sample =
                validateSql(sql, queryRunner).flatMap(query -> executeQuery(query, RowSample.MAX_ROWS, queryRunner));
        if (sample.isEmpty()) {
            factsByStatement.policy().expireVariably().orElseThrow().setExpiresAfter(key, PROBE_EXPIRY);
        }
        return sample;
    }

    private void runInBackground(FutureTask<?> task) {
        Thread.ofVirtual().name("table-facts").start(() -> {
            backgroundPermits.acquireUninterruptibly();
            try {
                task.run();
            } finally {
                backgroundPermits.release();
            }
        });
    }

    /// Runs `task` unless another thread has started it, and returns its result.
    private static <T> T runOrAwait(FutureTask<T> task) {
        task.run();
        return awaitResult(task, Duration.ofNanos(Long.MAX_VALUE)).orElseThrow();
    }

    private static <T> Optional<T> awaitResult(FutureTask<T> task, Duration timeout) {
        try {
            return Optional.of(task.get(timeout.toNanos(), TimeUnit.NANOSECONDS));
        } catch (TimeoutException _) {
            return Optional.empty();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException("Interrupted while waiting for table facts", e);
        } catch (ExecutionException e) {
            throw new IllegalStateException("Could not learn table facts", e);
        }
    }

    private static Optional<ValidatedQuery> validateSql(String sql, QueryRunner queryRunner) {
        return queryRunner.validateSql(sql) instanceof ValidationSuccess success
                ? Optional.of(success.query())
                : Optional.empty();
    }

    private static Optional<ResultTable> executeQuery(ValidatedQuery query, int maxRows, QueryRunner queryRunner) {
        return queryRunner.withTimeout(STATEMENT_TIMEOUT).executeQuery(query, maxRows)
                        instanceof QueryExecutionSuccess success
                ? Optional.of(success.result())
                : Optional.empty();
    }

    private static String formatCacheKey(ValidatedQuery query) {
        return query.renderExecutableSql(Instant.EPOCH.atZone(ZoneOffset.UTC));
    }

    private static <V> Cache<String, V> createCache(Ticker ticker, Duration expiry) {
        return Caffeine.newBuilder()
                .ticker(ticker)
                .expireAfter(Expiry.<String, V>creating((_, _) -> expiry))
                .maximumSize(MAX_ENTRY_COUNT)
                .build();
    }
}
