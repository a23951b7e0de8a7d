package dev.tabletalk.core.query.checks;

import static dev.tabletalk.core.query.checks.ResultCheckFixture.NOW;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tabletalk.core.execution.ResultTable;
import dev.tabletalk.core.guard.ValidatedQuery;
import dev.tabletalk.core.query.checks.runner.ResultChecker;
import dev.tabletalk.core.schema.DataAccessPolicy;
import dev.tabletalk.testkit.TemporaryDatabase;
import dev.tabletalk.testkit.TestDatabaseFactory;
import java.time.Duration;
import org.junit.jupiter.api.Test;

/// Tests tables that are large enough for the cached and the shortened probes.
class MixedCurrencyCheckTest {
    private static final String SCHEMA = """
            CREATE TABLE orders AS SELECT n AS id, n % 3 AS channel, 10 AS total,
                CASE WHEN n > 119400 THEN 'JPY' ELSE 'USD' END AS currency FROM generate_series(1, 120000) AS n;
            CREATE TABLE domestic_orders AS SELECT * FROM orders WHERE currency = 'USD';
            ANALYZE""";

    private final TemporaryDatabase scratch = TestDatabaseFactory.createDatabase(SCHEMA);

    @Test
    void findsRareCurrencyInNewestRowsOrReportsTimeout() {
        try (var fixture = new ResultCheckFixture(scratch, DataAccessPolicy.DEFAULT)) {
            ValidatedQuery query = fixture.validateSql("SELECT channel, sum(total) FROM orders GROUP BY 1");
            ResultTable result = fixture.executeQuery(query, NOW);
            var checker = new ResultChecker(fixture.createQueryRunner(fixture.executor, NOW));
            assertThat(checker.checkResult(query, result).caveats())
                    .extracting(Caveat::code)
                    .containsExactly(CaveatCode.MIXED_CURRENCIES);

            scratch.executeSql("""
                    ALTER TABLE orders ENABLE ROW LEVEL SECURITY;
                    CREATE POLICY slow ON orders USING (id <> 50000 OR pg_sleep(60) IS NOT NULL)""");
            var timedChecker = new ResultChecker(
                    fixture.createQueryRunner(fixture.executor.withTimeout(Duration.ofMillis(500)), NOW));
            assertThat(timedChecker.checkResult(query, result).caveats())
                    .extracting(Caveat::message)
                    .containsExactly("I could not finish checking for mixed currencies.");
        }
    }

    @Test
    void scansSingleCurrencyTableOnlyOnce() {
        try (var fixture = new ResultCheckFixture(scratch, DataAccessPolicy.DEFAULT)) {
            ValidatedQuery query = fixture.validateSql("SELECT channel, sum(total) FROM domestic_orders GROUP BY 1");
            ResultTable result = fixture.executeQuery(query, NOW);
            var checker = new ResultChecker(fixture.createQueryRunner(fixture.executor, NOW));
            assertThat(checker.checkResult(query, result).caveats()).isEmpty();

            // Another probe would fail, and so add a caveat.
            scratch.executeSql("DROP TABLE domestic_orders");
            assertThat(checker.checkResult(query, result).caveats()).isEmpty();
        }
    }
}
