package dev.tabletalk.core.query.checks;

import static dev.tabletalk.core.query.checks.ResultCheckFixture.NOW;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tabletalk.core.execution.DatabaseLogin;
import dev.tabletalk.core.execution.QueryExecutor;
import dev.tabletalk.core.execution.ReadOnlyDatabase;
import dev.tabletalk.core.guard.ValidatedQuery;
import dev.tabletalk.core.query.checks.runner.ResultChecker;
import dev.tabletalk.core.query.facts.TableFactCache;
import dev.tabletalk.core.schema.SamplingLevel;
import dev.tabletalk.testkit.TestDatabaseFactory;
import java.time.Duration;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ResultCheckerTest {
    private static final ResultCheckFixture SHOP = ResultCheckFixture.createShopFixture(SamplingLevel.SAFE);

    @AfterAll
    static void closeDatabase() {
        SHOP.close();
    }

    @TestFactory
    Stream<DynamicTest> createFixtureTests() {
        return SHOP.createDynamicTests("repeated-rows.sql", "results.sql", "dates.sql");
    }

    @Test
    void evaluatesDateFiltersInUserTimeZone() {
        ZonedDateTime lateInNewYork =
                ZonedDateTime.parse("2027-01-01T03:00Z").withZoneSameInstant(ZoneId.of("America/New_York"));
        ResultCheckReport report = SHOP.checkQuery(
                "SELECT count(*) FROM orders WHERE placed_at >= date_trunc('month', now())", lateInNewYork);
        assertThat(report.dateRanges())
                .map(ResultCheckFixture::formatDateRange)
                .containsExactly("2026-12-01T00:00 to open");
    }

    @Test
    void warnsOfPossibleFanOutWhenProbeFails() {
        assertThat(checkQueryWithFailingProbes(
                        "SELECT sum(o.amount) FROM orders o JOIN shipments s ON s.order_id = o.id"))
                .singleElement()
                .satisfies(caveat -> assertThat(caveat.message()).contains("may be too high", "could not check"));
    }

    @ParameterizedTest
    @CsvSource({
        "SELECT sum(amount) FROM payments, mixed currencies",
        "SELECT name FROM customers ORDER BY rating DESC LIMIT 1, blank values ranked first",
        "SELECT name FROM customers WHERE id NOT IN (SELECT customer_id FROM tickets) OR id = 2, rows lost to blank values"
    })
    void reportsWhichCheckHadProbeFailure(String sql, String expectedFault) {
        assertThat(checkQueryWithFailingProbes(sql))
                .extracting(Caveat::message)
                .singleElement()
                .asString()
                .startsWith("I could not finish checking for " + expectedFault);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT c.name, sum(l.quantity * p.price) FROM orders o JOIN order_lines l ON l.order_id = o.id LEFT JOIN customers c ON o.customer_id = c.id LEFT JOIN products p ON p.id = l.product_id GROUP BY 1",
                "SELECT sum(amount) FROM orders JOIN (SELECT order_id AS id, count(*) FROM order_lines GROUP BY order_id) AS l USING (id)",
                "SELECT sum(amount) FROM orders o LEFT JOIN order_lines l ON l.order_id = o.id AND l.line = 1"
            })
    void acceptsCorrectJoinFromKeysWithoutProbes(String sql) {
        assertThat(checkQueryWithFailingProbes(sql)).isEmpty();
    }

    @Test
    void omitsStoredValuesFromRepairHint() {
        ResultCheckReport report = SHOP.checkQuery(
                "SELECT count(*) FROM visits WHERE seen_at <= (SELECT max(seen_at)::date FROM visits)", NOW);
        assertThat(report.caveats()).singleElement().satisfies(caveat -> {
            assertThat(caveat.message()).contains("10 December 2026");
            assertThat(caveat.repair().orElseThrow()).doesNotContain("2026");
        });
    }

    @Test
    void reportsNotCheckedForUnresolvedQuery() {
        assertThat(SHOP.checkQuery("SELECT (r).f1 FROM (SELECT ROW(id, amount) AS r FROM orders) AS o", NOW)
                        .hasCaveat(CaveatCode.NOT_CHECKED))
                .isTrue();
    }

    @Test
    void reportsUnreadSample() {
        assertThat(checkQueryWithFailingProbes("SELECT count(*) FROM orders", new TableFactCache()))
                .extracting(Caveat::message)
                .containsExactly("I could not finish checking for rows that should be left out.");
    }

    private static List<Caveat> checkQueryWithFailingProbes(String sql) {
        SHOP.validateSql(sql)
                .findCompleteAnalysis()
                .orElseThrow()
                .getQuery()
                .getReferencedTables()
                .forEach(table -> SHOP.factCache.getFacts(table, SHOP.createQueryRunner(SHOP.executor, NOW)));
        return checkQueryWithFailingProbes(sql, SHOP.factCache);
    }

    /// Runs `sql`, then checks the result with an executor for an empty database, so that every probe fails.
    private static List<Caveat> checkQueryWithFailingProbes(String sql, TableFactCache factCache) {
        ValidatedQuery query = SHOP.validateSql(sql);
        var emptyDatabase = new ReadOnlyDatabase(
                DatabaseLogin.parse(TestDatabaseFactory.createDatabase("").getReaderUrl()), 1);
        try (emptyDatabase) {
            var failingExecutor =
                    new QueryExecutor(emptyDatabase, SHOP.schema, SamplingLevel.SAFE, Duration.ofSeconds(5));
            return new ResultChecker(SHOP.createQueryRunner(failingExecutor, NOW), factCache, Optional.empty())
                    .checkResult(query, SHOP.executeQuery(query, NOW))
                    .caveats();
        }
    }
}
