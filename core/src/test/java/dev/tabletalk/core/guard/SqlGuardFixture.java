package dev.tabletalk.core.guard;

import static java.util.Objects.requireNonNull;

import dev.tabletalk.core.error.Problem;
import dev.tabletalk.core.execution.DatabaseLogin;
import dev.tabletalk.core.execution.QueryExecutionResult.QueryExecutionFailure;
import dev.tabletalk.core.execution.QueryExecutionResult.QueryExecutionSuccess;
import dev.tabletalk.core.execution.QueryExecutor;
import dev.tabletalk.core.execution.ReadOnlyDatabase;
import dev.tabletalk.core.execution.ResultTable;
import dev.tabletalk.core.guard.ValidationResult.ValidationFailure;
import dev.tabletalk.core.guard.ValidationResult.ValidationSuccess;
import dev.tabletalk.core.profiling.SchemaProfiler;
import dev.tabletalk.core.schema.DataAccessPolicy;
import dev.tabletalk.core.schema.SamplingLevel;
import dev.tabletalk.core.schema.Schema;
import dev.tabletalk.testkit.TemporaryDatabase;
import dev.tabletalk.testkit.TestDatabaseFactory;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.ZonedDateTime;
import java.util.List;

/// A real test database with its schema and guard.
record SqlGuardFixture(TemporaryDatabase scratchDatabase, ReadOnlyDatabase database, Schema schema, SqlGuard guard) {
    /// The evening of 2026-12-31 in New York, which is already 2027 in UTC.
    static final ZonedDateTime NOW = ZonedDateTime.parse("2026-12-31T22:30:00.5-05:00[America/New_York]");

    static final SqlGuardFixture SHOP = createShopFixture();

    private static SqlGuardFixture createShopFixture() {
        var policy = new DataAccessPolicy(
                SamplingLevel.OFF,
                List.of("vault"),
                List.of("customers.secret_note"),
                List.of(),
                List.of("with_tax", "pg_sleep"));
        TemporaryDatabase scratchDatabase = TestDatabaseFactory.createDatabase(readResource("shop.sql"));
        var database = new ReadOnlyDatabase(DatabaseLogin.parse(scratchDatabase.getReaderUrl()), 2);
        try (var profiler = new SchemaProfiler(database, policy)) {
            Schema schema = profiler.getCurrentSchema();
            return new SqlGuardFixture(scratchDatabase, database, schema, new SqlGuard(schema, policy));
        }
    }

    ValidatedQuery assertSqlAccepted(String sql) {
        return switch (guard.validateSql(sql)) {
            case ValidationSuccess validationSuccess -> validationSuccess.query();
            case ValidationFailure validationFailure ->
                throw new AssertionError(validationFailure.problem() + " for " + sql);
        };
    }

    Problem assertSqlRejected(String sql) {
        return switch (guard.validateSql(sql)) {
            case ValidationSuccess _ ->
                throw new AssertionError("Expected a rejection, but the guard accepted: " + sql);
            case ValidationFailure validationFailure -> validationFailure.problem();
        };
    }

    ResultTable executeQuery(String sql) {
        ValidatedQuery query = assertSqlAccepted(sql);
        return switch (new QueryExecutor(database, schema, SamplingLevel.FULL, Duration.ofSeconds(30))
                .executeQuery(query, NOW, 1000)) {
            case QueryExecutionSuccess executionSuccess -> executionSuccess.result();
            case QueryExecutionFailure executionFailure ->
                throw new AssertionError(executionFailure.problem() + " for " + query.renderExecutableSql(NOW));
        };
    }

    static String readResource(String name) {
        try (InputStream input = requireNonNull(SqlGuardFixture.class.getResourceAsStream(name))) {
            return new String(input.readAllBytes(), StandardCharsets.UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
