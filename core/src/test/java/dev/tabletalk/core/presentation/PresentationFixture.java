package dev.tabletalk.core.presentation;

import dev.tabletalk.core.execution.DatabaseLogin;
import dev.tabletalk.core.execution.QueryExecutionResult.QueryExecutionSuccess;
import dev.tabletalk.core.execution.QueryExecutor;
import dev.tabletalk.core.execution.ReadOnlyDatabase;
import dev.tabletalk.core.execution.ResultTable;
import dev.tabletalk.core.guard.SqlGuard;
import dev.tabletalk.core.guard.ValidatedQuery;
import dev.tabletalk.core.guard.ValidationResult.ValidationSuccess;
import dev.tabletalk.core.profiling.SchemaProfiler;
import dev.tabletalk.core.query.Asker;
import dev.tabletalk.core.query.QueryContext;
import dev.tabletalk.core.query.QueryRunner;
import dev.tabletalk.core.query.checks.runner.ResultChecker;
import dev.tabletalk.core.schema.DataAccessPolicy;
import dev.tabletalk.core.schema.SamplingLevel;
import dev.tabletalk.core.schema.Schema;
import dev.tabletalk.testkit.TemporaryDatabase;
import dev.tabletalk.testkit.TestDatabaseFactory;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.ZonedDateTime;
import java.util.Objects;
import java.util.Optional;

/// Runs queries on a small PostgreSQL database through the guard, the executor and the result checks, and presents
/// their results.
final class PresentationFixture implements AutoCloseable {
    static final ZonedDateTime NOW = ZonedDateTime.parse("2027-01-02T10:00-05:00[America/New_York]");

    private final ReadOnlyDatabase database;
    private final SchemaProfiler profiler;
    private final SqlGuard guard;
    private final QueryExecutor executor;
    private final ResultChecker checker;

    PresentationFixture() {
        this(TestDatabaseFactory.createDatabase(readResource("shop.sql")));
    }

    PresentationFixture(TemporaryDatabase scratch) {
        database = new ReadOnlyDatabase(DatabaseLogin.parse(scratch.getReaderUrl()), 2);
        profiler = new SchemaProfiler(database, DataAccessPolicy.DEFAULT);
        Schema schema = profiler.getCurrentSchema();
        guard = new SqlGuard(schema, DataAccessPolicy.DEFAULT);
        executor = new QueryExecutor(database, schema, SamplingLevel.SAFE, Duration.ofSeconds(15));
        checker = new ResultChecker(
                new QueryRunner(guard, executor, QueryContext.of(Asker.ANONYMOUS, NOW, Duration.ofMinutes(1))));
    }

    /// Runs `sql` and presents its result. Returns empty if the guard rejects the query or its execution fails.
    Optional<ResultPresentation> presentQuery(String sql, ResultLabels labels, int maxRows) {
        if (guard.validateSql(sql) instanceof ValidationSuccess(ValidatedQuery query)
                && executor.executeQuery(query, NOW, maxRows) instanceof QueryExecutionSuccess(ResultTable result)) {
            return Optional.of(
                    ResultPresenter.presentResult(query, result, checker.checkResult(query, result), labels, NOW));
        }
        return Optional.empty();
    }

    static String readResource(String name) {
        try (var stream = Objects.requireNonNull(PresentationFixture.class.getResourceAsStream(name))) {
            return new String(stream.readAllBytes(), StandardCharsets.UTF_8);
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    @Override
    public void close() {
        profiler.close();
        database.close();
    }
}
