package dev.tabletalk.core.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.tabletalk.core.engine.Outcome.FailedOutcome;
import dev.tabletalk.core.error.Problem;
import dev.tabletalk.core.error.ProblemCode;
import dev.tabletalk.core.execution.QueryExecutionResult.QueryExecutionFailure;
import dev.tabletalk.testkit.TemporaryDatabase;
import dev.tabletalk.testkit.TestDatabaseFactory;
import java.util.ArrayList;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RowSecurityTest {
    private static final TemporaryDatabase DATABASE = TestDatabaseFactory.createDatabase("""
            CREATE TABLE plain AS SELECT generate_series(1, 4) AS id;
            CREATE TABLE no_policy AS TABLE plain;
            CREATE TABLE repaired AS TABLE plain;
            CREATE TABLE other_role AS TABLE plain;
            CREATE TABLE own_rows AS TABLE plain;
            CREATE TABLE denied AS TABLE plain;
            CREATE TABLE some_rows AS TABLE plain;
            CREATE TABLE open_and_empty (id int);
            ALTER TABLE no_policy ENABLE ROW LEVEL SECURITY;
            ALTER TABLE repaired ENABLE ROW LEVEL SECURITY;
            ALTER TABLE other_role ENABLE ROW LEVEL SECURITY;
            ALTER TABLE own_rows ENABLE ROW LEVEL SECURITY;
            ALTER TABLE denied ENABLE ROW LEVEL SECURITY;
            ALTER TABLE some_rows ENABLE ROW LEVEL SECURITY;
            ALTER TABLE open_and_empty ENABLE ROW LEVEL SECURITY;
            CREATE POLICY p ON other_role TO pg_monitor USING (true);
            CREATE POLICY p ON own_rows USING (id::text = current_setting('app.user_id', true));
            CREATE POLICY p ON denied USING (false);
            CREATE POLICY p ON some_rows USING (id > 1);
            CREATE POLICY p ON open_and_empty FOR SELECT USING (true);
            CREATE TABLE filled_later (id int);
            CREATE TABLE partitioned (id int) PARTITION BY LIST (id);
            CREATE TABLE partitioned_1 PARTITION OF partitioned DEFAULT;
            INSERT INTO partitioned VALUES (1);
            ALTER TABLE filled_later ENABLE ROW LEVEL SECURITY;
            ALTER TABLE partitioned ENABLE ROW LEVEL SECURITY;
            CREATE POLICY p ON filled_later USING (id > 1);
            CREATE POLICY p ON partitioned USING (id > 1);
            CREATE VIEW as_owner AS TABLE no_policy;
            CREATE VIEW as_invoker WITH (security_invoker) AS TABLE no_policy;
            CREATE VIEW nested AS TABLE as_invoker;
            """);
    private static final SensitiveDataFixture FIXTURE = SensitiveDataFixture.of(DATABASE);

    @AfterAll
    static void closeFixture() {
        FIXTURE.close();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "no_policy",
                "other_role",
                "own_rows",
                "denied",
                "partitioned",
                "as_invoker",
                "nested",
                "plain LEFT JOIN no_policy USING (id)"
            })
    void reportsRowsNotVisibleWhenPoliciesExcludeAllRows(String source) {
        Problem problem = captureFailureProblem("SELECT count(*) FROM " + source);
        assertThat(problem.code()).isEqualTo(ProblemCode.ROWS_NOT_VISIBLE);
        assertThat(problem.message()).contains("Row-level security", "CREATE POLICY", DATABASE.getReaderRole());
    }

    @ParameterizedTest
    @CsvSource({"plain, 4", "some_rows, 3", "open_and_empty, 0", "as_owner, 4"})
    void returnsCountOfVisibleRows(String table, String expectedCount) {
        assertThat(FIXTURE.queryCells("SELECT count(*) FROM " + table)).containsExactly(expectedCount);
    }

    @Test
    void answersFromEmptyTableUntilPolicyWithholdsRow() {
        String sql = "SELECT count(*) FROM filled_later";
        assertThat(FIXTURE.queryCells(sql)).containsExactly("0");

        DATABASE.executeSql("INSERT INTO filled_later VALUES (1)");

        await().until(() -> FIXTURE.runSql(sql) instanceof FailedOutcome);
        assertThat(captureFailureProblem(sql).code()).isEqualTo(ProblemCode.ROWS_NOT_VISIBLE);
    }

    @Test
    void failsExportOfTableWithoutPolicy() {
        assertThat(FIXTURE.exportCells("TABLE no_policy", new ArrayList<>())).isInstanceOf(QueryExecutionFailure.class);
    }

    @Test
    void answersImmediatelyAfterSuggestedPolicyIsCreated() {
        String message = captureFailureProblem("SELECT count(*) FROM repaired").message();
        DATABASE.executeSql(message.substring(message.indexOf("CREATE POLICY")));
        assertThat(FIXTURE.queryCells("SELECT count(*) FROM repaired")).containsExactly("4");
    }

    private static Problem captureFailureProblem(String sql) {
        OutcomePart outcome = FIXTURE.runSql(sql);
        assertThat(outcome).isInstanceOf(FailedOutcome.class);
        return ((FailedOutcome) outcome).problem();
    }
}
