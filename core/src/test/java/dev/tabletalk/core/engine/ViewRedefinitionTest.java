package dev.tabletalk.core.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.tabletalk.core.engine.Outcome.RefusedOutcome;
import dev.tabletalk.core.error.ProblemCode;
import dev.tabletalk.core.execution.QueryExecutionResult.QueryExecutionFailure;
import dev.tabletalk.testkit.TemporaryDatabase;
import dev.tabletalk.testkit.TestDatabaseFactory;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ViewRedefinitionTest {
    private static final String QUERY = "SELECT figure FROM staff_list";
    private static final String REDEFINITION =
            "CREATE OR REPLACE VIEW staff_list AS SELECT id, salary AS figure FROM employees";

    private final TemporaryDatabase database = TestDatabaseFactory.createDatabase("""
            CREATE TABLE employees AS SELECT 1 AS id, 91000 AS salary;
            CREATE VIEW staff_list AS SELECT id, id AS figure FROM employees;
            """);
    private final SensitiveDataFixture fixture = SensitiveDataFixture.of(database);

    @BeforeEach
    void populateSchemaProfileCache() {
        assertThat(fixture.queryCells(QUERY)).containsExactly("1");
    }

    @AfterEach
    void closeFixture() {
        fixture.close();
    }

    @Test
    void refusesRedefinedViewImmediately() {
        database.executeSql(REDEFINITION);
        assertThat(fixture.captureRefusalProblem(QUERY).code()).isEqualTo(ProblemCode.HIDDEN_COLUMN);
    }

    @Test
    void exportsNoRowOfRedefinedView() {
        database.executeSql(REDEFINITION);
        List<@Nullable String> cells = new ArrayList<>();
        assertThat(fixture.exportCells(QUERY, cells)).isInstanceOf(QueryExecutionFailure.class);
        assertThat(cells).isEmpty();
    }

    @Test
    void discardsResultIfViewIsRedefinedWhileQueryWaitsForItsLock() throws SQLException {
        try (Connection migration = database.connectAsOwner();
                Statement statement = migration.createStatement()) {
            statement.execute("BEGIN; " + REDEFINITION);
            CompletableFuture<OutcomePart> outcome =
                    CompletableFuture.supplyAsync(() -> fixture.runSql(QUERY), Thread::startVirtualThread);
            await().until(() -> isQueryWaitingForView(statement));
            statement.execute("COMMIT");

            assertThat(outcome.join()).isInstanceOf(RefusedOutcome.class);
        }
    }

    private static boolean isQueryWaitingForView(Statement statement) throws SQLException {
        try (ResultSet locks = statement.executeQuery(
                "SELECT FROM pg_locks WHERE relation = 'staff_list'::regclass AND NOT granted")) {
            return locks.next();
        }
    }
}
