package dev.tabletalk.core.query.checks;

import static dev.tabletalk.core.query.checks.ResultCheckFixture.NOW;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tabletalk.core.execution.QueryExecutor;
import dev.tabletalk.core.execution.ResultColumn;
import dev.tabletalk.core.execution.ResultTable;
import dev.tabletalk.core.guard.ValidatedQuery;
import dev.tabletalk.core.query.checks.runner.ResultChecker;
import dev.tabletalk.core.query.values.FilterValueMatchResult.ResolvedValueMatch;
import dev.tabletalk.core.query.values.FilterValueMatcher;
import dev.tabletalk.core.schema.ColumnType;
import dev.tabletalk.core.schema.DataAccessPolicy;
import dev.tabletalk.core.schema.TypeFamily;
import dev.tabletalk.testkit.TemporaryDatabase;
import dev.tabletalk.testkit.TestDatabaseFactory;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;

/// Tests probe timeouts. A row security policy that sleeps on one row makes a full scan of a small table as slow as
/// that of a very large one.
class ProbeTimeoutTest {
    private static final ResultCheckFixture SLOW_DATABASE = createSlowDatabase();
    private static final QueryExecutor SHORT_TIMEOUT_EXECUTOR =
            SLOW_DATABASE.executor.withTimeout(Duration.ofSeconds(1));

    private static ResultCheckFixture createSlowDatabase() {
        TemporaryDatabase scratch = TestDatabaseFactory.createDatabase("""
                CREATE TABLE sales (id int PRIMARY KEY, shop text, sold_on date);
                INSERT INTO sales SELECT n, 'Shop ' || n, DATE '2026-12-20' - (n < 20000)::int FROM generate_series(1, 20000) AS n;
                ANALYZE sales""");
        var database = new ResultCheckFixture(scratch, DataAccessPolicy.DEFAULT);
        scratch.executeSql("""
                ALTER TABLE sales ENABLE ROW LEVEL SECURITY;
                CREATE POLICY slow ON sales USING (id <> 100 OR pg_sleep(60) IS NOT NULL)""");
        return database;
    }

    @AfterAll
    static void closeDatabase() {
        SLOW_DATABASE.close();
    }

    @Test
    void estimatesDataAgeFromLatestRows() {
        ValidatedQuery query = SLOW_DATABASE.validateSql("SELECT id FROM sales WHERE sold_on = '2027-01-02'");
        var empty = new ResultTable(
                List.of(new ResultColumn("id", new ColumnType("integer", TypeFamily.INTEGER))), List.of(), false);
        assertThat(new ResultChecker(SLOW_DATABASE.createQueryRunner(SHORT_TIMEOUT_EXECUTOR, NOW))
                        .checkResult(query, empty)
                        .caveats()
                        .getFirst()
                        .message())
                .endsWith("the newest row in sales that I could find is from 20 December 2026 (13 days ago).");
    }

    @Test
    void addsCaveatWhenValueLookupTimesOut() {
        ValidatedQuery query = SLOW_DATABASE.validateSql("SELECT id FROM sales WHERE lower(shop) = 'shop 15000'");
        assertThat(new FilterValueMatcher(SLOW_DATABASE.createQueryRunner(SHORT_TIMEOUT_EXECUTOR, NOW))
                        .matchLiterals(query))
                .isInstanceOfSatisfying(ResolvedValueMatch.class, resolved -> {
                    assertThat(resolved.query()).isSameAs(query);
                    assertThat(resolved.caveats().getFirst().message()).startsWith("I could not confirm");
                });
    }
}
