package dev.tabletalk.core.query;

import dev.tabletalk.core.execution.QueryExecutionResult;
import dev.tabletalk.core.execution.QueryExecutor;
import dev.tabletalk.core.execution.RowSink;
import dev.tabletalk.core.guard.SqlGuard;
import dev.tabletalk.core.guard.StoredTimestampZone;
import dev.tabletalk.core.guard.TableFilterComments;
import dev.tabletalk.core.guard.ValidatedQuery;
import dev.tabletalk.core.guard.ValidationResult;
import dev.tabletalk.core.masking.ResultMasker;
import dev.tabletalk.core.schema.Schema;
import java.time.Duration;
import java.time.ZonedDateTime;
import java.util.List;

/// Validates and executes statements against one schema profile, under one [QueryContext]. Nothing else calls
/// the executor, so a rule that is applied here holds for answers, exports and probes alike. Thread-safe.
public final class QueryRunner {
    private final SqlGuard guard;
    private final QueryExecutor executor;
    private final QueryContext context;
    private final DateOnlyColumnDetector dateOnlyDetector;
    private final List<String> liftedTables;

    public QueryRunner(SqlGuard guard, QueryExecutor executor, QueryContext context) {
        this(guard, executor, new DateOnlyColumnDetector(guard, executor), context);
    }

    public QueryRunner(
            SqlGuard guard, QueryExecutor executor, DateOnlyColumnDetector dateOnlyDetector, QueryContext context) {
        this(guard, executor, dateOnlyDetector, context, List.of());
    }

    private QueryRunner(
            SqlGuard guard,
            QueryExecutor executor,
            DateOnlyColumnDetector dateOnlyDetector,
            QueryContext context,
            List<String> liftedTables) {
        this.dateOnlyDetector = dateOnlyDetector;
        this.liftedTables = liftedTables;
        this.guard = guard;
        this.executor = executor;
        this.context = context;
    }

    public QueryContext getContext() {
        return context;
    }

    public Schema getSchema() {
        return guard.getSchema();
    }

    /// Returns a runner whose statements are cancelled after `timeout`, or sooner if this runner's are.
    public QueryRunner withTimeout(Duration timeout) {
        return new QueryRunner(guard, executor.withTimeout(timeout), dateOnlyDetector, context, liftedTables);
    }

    /// Returns a runner that lifts the same table filters as `query`, so that its probes read the same
    /// rows.
    public QueryRunner withLiftedFiltersOf(ValidatedQuery query) {
        return new QueryRunner(
                guard, executor, dateOnlyDetector, context, TableFilterComments.parseLiftedTables(query.getSql()));
    }

    public ValidationResult validateSql(String sql) {
        ZonedDateTime now = context.now();
        return guard.validateSql(
                TableFilterComments.appendLiftedTables(sql, liftedTables),
                context.timestampZone()
                        .filter(zone -> !zone.getRules().equals(now.getZone().getRules()))
                        .map(zone -> new StoredTimestampZone(
                                zone, column -> dateOnlyDetector.probeForOnlyDates(column, now))));
    }

    /// Executes `query` and returns at most `maxRows` rows, with sensitive values masked.
    public QueryExecutionResult executeQuery(ValidatedQuery query, int maxRows) {
        return new ResultMasker(getSchema(), query).maskResult(executor.executeQuery(query, context.now(), maxRows));
    }

    /// Executes `query` and passes at most `maxRows` rows to `sink`, with sensitive values masked.
    public QueryExecutionResult streamQuery(ValidatedQuery query, int maxRows, RowSink sink) {
        var masker = new ResultMasker(getSchema(), query);
        return masker.maskResult(executor.streamQuery(query, context.now(), maxRows, masker.wrapSink(sink)));
    }
}
