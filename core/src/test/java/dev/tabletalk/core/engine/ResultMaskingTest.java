package dev.tabletalk.core.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tabletalk.core.error.ProblemCode;
import dev.tabletalk.core.query.checks.CaveatCode;
import dev.tabletalk.core.schema.DataAccessPolicy;
import dev.tabletalk.core.schema.SamplingLevel;
import dev.tabletalk.testkit.TemporaryDatabase;
import dev.tabletalk.testkit.TestDatabaseFactory;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ResultMaskingTest {
    private static final TemporaryDatabase DATABASE =
            TestDatabaseFactory.createDatabase(SensitiveDataFixture.readScript("must-protect.sql") + """
            CREATE TABLE charges AS SELECT 4111111111111111 AS instrument, (4111111111111100 + n)::text AS reference,
                '100-20-' || (3000 + n) AS sku, 4111111111111111::numeric AS total FROM generate_series(1, 20) n;
            CREATE VIEW renamed AS SELECT sku AS thing, username AS who, username || ' ' || ref AS mixed
                FROM charges, logins, late;
            """);
    private static final SensitiveDataFixture FIXTURE = SensitiveDataFixture.of(DATABASE);
    private static final String NOTES_SQL = "SELECT notes FROM employees WHERE id < 3";
    private static final String MASKED_NOTE = "call on [masked] or [masked], ssn [masked]";

    @AfterAll
    static void closeFixture() {
        FIXTURE.close();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "cc FROM employees",
                "acct FROM employees",
                "home FROM employees",
                "social FROM employees",
                "reach FROM employees",
                "base_amount FROM employees",
                "endpoint FROM integrations",
                "instrument FROM charges"
            })
    void hidesColumnByContentRegardlessOfName(String selection) {
        assertThat(FIXTURE.captureRefusalProblem("SELECT " + selection).code()).isEqualTo(ProblemCode.HIDDEN_COLUMN);
    }

    @Test
    void masksIdentifiersInFreeTextAndAddsCaveat() {
        assertThat(FIXTURE.queryCells(NOTES_SQL)).containsExactly(MASKED_NOTE, MASKED_NOTE);
        assertThat(FIXTURE.queryCaveatCodes(NOTES_SQL)).containsOnly(CaveatCode.VALUES_MASKED);
    }

    @Test
    void masksExports() {
        List<@Nullable String> cells = new ArrayList<>();
        FIXTURE.exportCells(NOTES_SQL, cells);
        assertThat(cells).containsExactly(MASKED_NOTE, MASKED_NOTE);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT to_jsonb(l) FROM logins l",
                "SELECT array_agg(upper(username)) FROM logins",
                "SELECT l FROM logins l",
                "SELECT username, sum(id) AS total FROM logins WHERE id < 10 GROUP BY 1",
                "SELECT who FROM renamed WHERE who LIKE '%3@%'",
                "SELECT sku FROM charges UNION SELECT username FROM logins",
                "SELECT id FROM logins WHERE username = 'user3@exampel.com'"
            })
    void masksDerivedValuesAndProbedValues(String sql) {
        assertThat(FIXTURE.runSql(sql).toString()).doesNotContainIgnoringCase("@example.com");
    }

    @Test
    void masksCardNumbersAddedToVisibleColumn() {
        assertThat(FIXTURE.queryCells("SELECT ref FROM late WHERE id = 1")).containsExactly("r1");
        DATABASE.executeSql("UPDATE late SET ref = '5555555555554444' WHERE id = 1");
        assertThat(FIXTURE.queryCells("SELECT ref FROM late WHERE id = 1")).containsExactly("[masked]");
    }

    @Test
    void keepsNumbersIdsAndSkusThatResembleSensitiveValues() {
        String sql = "SELECT reference, sku, total, total::text FROM charges WHERE sku LIKE '%3011'";
        assertThat(FIXTURE.queryCells(sql))
                .containsExactly("4111111111111111", "100-20-3011", "4111111111111111", "4111111111111111");
        assertThat(FIXTURE.queryCaveatCodes(sql)).isEmpty();
        assertThat(FIXTURE.queryCells("SELECT min(thing) FROM renamed")).containsExactly("100-20-3001");
    }

    @Test
    void showsOnlyValuesThatDeriveFromAllowedColumns() {
        try (var fixture = SensitiveDataFixture.of(DATABASE, "logins.username")) {
            assertThat(fixture.queryCells("SELECT upper(username) FROM logins WHERE id = 3"))
                    .containsExactly("USER3@EXAMPLE.COM");
            assertThat(fixture.queryCells("SELECT min(who) FROM renamed WHERE who LIKE 'user3@%'"))
                    .containsExactly("user3@example.com");
            assertThat(
                            fixture.queryCells(
                                    "SELECT min(mixed), min(who || ' ' || ref) FROM renamed, late WHERE id = 1 AND who LIKE '%@%'"))
                    .noneMatch(cell -> String.valueOf(cell).contains("@example.com"));
        }
    }

    @Test
    void masksErrorMessageThatQuotesValue() {
        var policy = new DataAccessPolicy(SamplingLevel.FULL, List.of(), List.of(), List.of(), List.of());
        try (var fixture = SensitiveDataFixture.of(DATABASE, policy)) {
            assertThat(fixture.runSql("SELECT notes::int FROM employees").toString())
                    .contains(MASKED_NOTE)
                    .doesNotContain("@example.com");
        }
    }
}
