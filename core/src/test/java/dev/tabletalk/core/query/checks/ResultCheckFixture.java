package dev.tabletalk.core.query.checks;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tabletalk.core.execution.DatabaseLogin;
import dev.tabletalk.core.execution.QueryExecutionResult.QueryExecutionFailure;
import dev.tabletalk.core.execution.QueryExecutionResult.QueryExecutionSuccess;
import dev.tabletalk.core.execution.QueryExecutor;
import dev.tabletalk.core.execution.ReadOnlyDatabase;
import dev.tabletalk.core.execution.ResultTable;
import dev.tabletalk.core.guard.SqlGuard;
import dev.tabletalk.core.guard.ValidatedQuery;
import dev.tabletalk.core.guard.ValidationResult.ValidationFailure;
import dev.tabletalk.core.guard.ValidationResult.ValidationSuccess;
import dev.tabletalk.core.profiling.SchemaProfiler;
import dev.tabletalk.core.query.Asker;
import dev.tabletalk.core.query.QueryContext;
import dev.tabletalk.core.query.QueryRunner;
import dev.tabletalk.core.query.checks.runner.ResultChecker;
import dev.tabletalk.core.query.facts.TableFactCache;
import dev.tabletalk.core.query.values.FilterValueMatcher;
import dev.tabletalk.core.schema.DataAccessPolicy;
import dev.tabletalk.core.schema.SamplingLevel;
import dev.tabletalk.core.schema.Schema;
import dev.tabletalk.testkit.TemporaryDatabase;
import dev.tabletalk.testkit.TestDatabaseFactory;
import java.time.Duration;
import java.time.ZonedDateTime;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;

/// A profiled test database with the guard and executor that the result checks need.
final class ResultCheckFixture implements AutoCloseable {
    static final ZonedDateTime NOW = ZonedDateTime.parse("2027-01-02T14:30Z");
    private static final int MAX_ROWS = 100;

    final Schema schema;
    final SqlGuard guard;
    final QueryExecutor executor;
    final TableFactCache factCache = new TableFactCache();
    private final ReadOnlyDatabase database;

    ResultCheckFixture(TemporaryDatabase scratch, DataAccessPolicy policy) {
        database = new ReadOnlyDatabase(DatabaseLogin.parse(scratch.getReaderUrl()), 2);
        try (var profiler = new SchemaProfiler(database, policy)) {
            schema = profiler.getCurrentSchema();
        }
        guard = new SqlGuard(schema, policy);
        executor = new QueryExecutor(database, schema, policy.sampling(), Duration.ofSeconds(30));
    }

    static ResultCheckFixture createShopFixture(SamplingLevel samplingLevel) {
        var policy = new DataAccessPolicy(samplingLevel, List.of(), List.of("customers.ransom"), List.of(), List.of());
        return new ResultCheckFixture(
                TestDatabaseFactory.createDatabase(SqlFixtureCase.readResource("schema.sql")), policy);
    }

    /// Creates a fixture with default settings for the script `schemaFile` in the `checks` resource
    /// directory.
    static ResultCheckFixture createFixture(String schemaFile) {
        return new ResultCheckFixture(
                TestDatabaseFactory.createDatabase(SqlFixtureCase.readResource(schemaFile)), DataAccessPolicy.DEFAULT);
    }

    /// Returns one test for each case of `caseFiles`, which runs at [#NOW]. A case's `alternative` line
    /// has the cells of the first alternative reading, or `none`.
    Stream<DynamicTest> createDynamicTests(String... caseFiles) {
        return Stream.of(caseFiles).flatMap(file -> SqlFixtureCase.createDynamicTests(file, this::assertCase));
    }

    private void assertCase(SqlFixtureCase fixtureCase) {
        ResultCheckReport report = checkQuery(fixtureCase.sql(), NOW, fixtureCase.findQuestion());
        fixtureCase.assertExpectedCaveats(report.caveats());
        fixtureCase.assertExpectedValue("rows", queryCellsAsText(validateSql(fixtureCase.sql())));
        fixtureCase.assertExpectedValue(
                "period",
                report.dateRanges().stream()
                        .map(ResultCheckFixture::formatDateRange)
                        .collect(Collectors.joining(", ")));
        fixtureCase.assertExpectedValue(
                "alternative",
                report.caveats().stream()
                        .flatMap(caveat -> caveat.alternative().stream())
                        .map(alternative -> queryCellsAsText(validateSql(alternative.sql())))
                        .findFirst()
                        .orElse("none"));
        assertThat(report.caveats()).noneMatch(caveat -> caveat.message().contains("could not check"));
    }

    static String formatDateRange(FilterDateRange dateRange) {
        return dateRange.from().map(Object::toString).orElse("open") + " to "
                + dateRange.until().map(Object::toString).orElse("open");
    }

    ValidatedQuery validateSql(String sql) {
        return switch (guard.validateSql(sql)) {
            case ValidationSuccess validationSuccess -> validationSuccess.query();
            case ValidationFailure validationFailure -> throw new AssertionError(validationFailure.problem());
        };
    }

    ResultTable executeQuery(ValidatedQuery query, ZonedDateTime now) {
        return switch (executor.executeQuery(query, now, MAX_ROWS)) {
            case QueryExecutionSuccess executionSuccess -> executionSuccess.result();
            case QueryExecutionFailure executionFailure -> throw new AssertionError(executionFailure.problem());
        };
    }

    /// Runs `query` and returns all cells separated by spaces.
    String queryCellsAsText(ValidatedQuery query) {
        return executeQuery(query, NOW).rows().stream().flatMap(List::stream).collect(Collectors.joining(" "));
    }

    ResultCheckReport checkQuery(String sql, ZonedDateTime now) {
        return checkQuery(sql, now, Optional.empty());
    }

    ResultCheckReport checkQuery(String sql, ZonedDateTime now, Optional<AskedQuestion> question) {
        var checker = new ResultChecker(createQueryRunner(executor, now), factCache, question);
        LookaheadQuery lookahead = checker.createLookaheadQuery(validateSql(sql), MAX_ROWS);
        return checker.checkResult(lookahead, executeQuery(lookahead.getExecutableQuery(), now));
    }

    FilterValueMatcher createValueMatcher() {
        return new FilterValueMatcher(createQueryRunner(executor, NOW));
    }

    QueryRunner createQueryRunner(QueryExecutor queryExecutor, ZonedDateTime now) {
        return new QueryRunner(guard, queryExecutor, QueryContext.of(Asker.ANONYMOUS, now, Duration.ofMinutes(1)));
    }

    @Override
    public void close() {
        database.close();
    }
}
