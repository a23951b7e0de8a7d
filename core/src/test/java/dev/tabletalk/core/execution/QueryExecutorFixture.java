package dev.tabletalk.core.execution;

import dev.tabletalk.core.error.Problem;
import dev.tabletalk.core.execution.QueryExecutionResult.QueryExecutionFailure;
import dev.tabletalk.core.execution.QueryExecutionResult.QueryExecutionSuccess;
import dev.tabletalk.core.profiling.SchemaProfiler;
import dev.tabletalk.core.schema.DataAccessPolicy;
import dev.tabletalk.core.schema.SamplingLevel;
import dev.tabletalk.core.schema.Schema;
import java.time.Duration;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/// A database and an executor. SQL bypasses the guard, so that the executor is tested in isolation.
final class QueryExecutorFixture implements AutoCloseable {
    final ReadOnlyDatabase database;
    private final Schema schema;

    QueryExecutorFixture(String url, DataAccessPolicy policy, int concurrentQueries) {
        database = new ReadOnlyDatabase(DatabaseLogin.parse(url), concurrentQueries);
        try (var profiler = new SchemaProfiler(database, policy)) {
            schema = profiler.getCurrentSchema();
        }
    }

    QueryExecutorFixture(String url) {
        this(url, DataAccessPolicy.DEFAULT, 4);
    }

    QueryExecutor createExecutor(SamplingLevel samplingLevel, Duration timeout) {
        return new QueryExecutor(database, schema, samplingLevel, timeout);
    }

    QueryExecutionResult executeSql(String sql, ZoneId zone, int maxRows) {
        return createExecutor(SamplingLevel.SAFE, Duration.ofMinutes(1))
                .executeSql(sql, zone, maxRows, new BufferingResultRowHandler());
    }

    QueryExecutionResult executeSql(String sql) {
        return executeSql(sql, ZoneOffset.UTC, 1000);
    }

    QueryExecutionResult executeSql(String sql, Duration timeout) {
        return createExecutor(SamplingLevel.SAFE, timeout)
                .executeSql(sql, ZoneOffset.UTC, 1000, new BufferingResultRowHandler());
    }

    QueryExecutionResult exportRows(String sql, Duration timeout, Consumer<List<@Nullable String>> rowConsumer) {
        return createExecutor(SamplingLevel.SAFE, timeout)
                .executeSql(sql, ZoneOffset.UTC, 1_000_000, new StreamingResultRowHandler(new RowSink() {
                    @Override
                    public void acceptColumns(List<ResultColumn> columns) {}

                    @Override
                    public void acceptRow(List<@Nullable String> cells) {
                        rowConsumer.accept(cells);
                    }
                }));
    }

    static ResultTable getResultTable(QueryExecutionResult execution) {
        if (execution instanceof QueryExecutionSuccess(ResultTable result)) {
            return result;
        }
        throw new AssertionError(execution);
    }

    static @Nullable String getFirstCell(QueryExecutionResult execution) {
        return getResultTable(execution).rows().getFirst().getFirst();
    }

    static Problem getProblem(QueryExecutionResult execution) {
        if (execution instanceof QueryExecutionFailure(Problem problem)) {
            return problem;
        }
        throw new AssertionError(execution);
    }

    @Override
    public void close() {
        database.close();
    }
}
