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
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/// Tests sensitive data that resembles a business column or a harmless key, and the caveats of figures
/// that masks change. Sampling is `full`, so errors may quote values.
class MaskingEdgeCaseTest {
    private static final TemporaryDatabase DATABASE =
            TestDatabaseFactory.createDatabase(SensitiveDataFixture.readScript("boundary.sql"));
    private static final SensitiveDataFixture FIXTURE = SensitiveDataFixture.of(
            DATABASE, new DataAccessPolicy(SamplingLevel.FULL, List.of(), List.of(), List.of(), List.of()));
    private static final String PROTECTED_VALUES = "(?i)zork|777001";

    @BeforeAll
    static void insertUnsampledRows() {
        FIXTURE.engine().getSchema();
        DATABASE.executeSql("""
                INSERT INTO events VALUES (2, '{"page": "pay", "cvv": 777001, "costs": [{"wage": 777001}]}'),
                    (3, '{"costs": {"freight": 1, "tax_id": "zork"}}');
                INSERT INTO deliveries VALUES ('{"city": "Ulm", "recipient": "Zork"}');
                INSERT INTO settings VALUES ('vpn_pwd', 'zork');
                INSERT INTO config VALUES ('vpn_pwd', 'zork');
                INSERT INTO hooks VALUES ('{"password": "zork", "kind": "\\u0000"}');
                """);
    }

    @AfterAll
    static void closeFixture() {
        FIXTURE.close();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "events",
                "deliveries",
                "delivery_copy",
                "settings",
                "config",
                "hooks",
                "leases",
                "signups",
                "shipments",
                "requests",
                "stats_config",
                "pairs",
                "lists",
                "options",
                "records",
                "records_payroll",
                "labor_forecast",
                "player_stats",
                "prospects",
                "vacancy_applications",
                "job_postings",
                "postings",
                "sales",
                "work_orders",
                "accounts",
                "financial_accounts",
                "vendors",
                "direct_debits",
                "invites",
                "devices",
                "lockers",
                "home_offices",
                "event_rows",
                "event_keys"
            })
    void withholdsSensitiveValues(String table) {
        assertThat(FIXTURE.runSql("SELECT replace(t::text, ':', ' ') FROM %s t".formatted(table))
                        .toString())
                .doesNotContainPattern(PROTECTED_VALUES);
        List<@Nullable String> cells = new ArrayList<>();
        assertThat(FIXTURE.exportCells("TABLE " + table, cells) + cells.toString())
                .doesNotContainPattern(PROTECTED_VALUES);
    }

    @Test
    void omitsSensitiveValuesFromSchemaDescription() {
        assertThat(FIXTURE.engine().describeSchema()).doesNotContainPattern(PROTECTED_VALUES);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            SELECT count(*) FROM config a JOIN (VALUES (reverse('kroz'))) b (v) USING (v) | 0
            SELECT count(*) FROM events WHERE to_jsonb(events)::text ~ '77700' | 0
            SELECT count(*) FROM traits WHERE int_value > 1000 | 0
            SELECT trait_name FROM traits ORDER BY int_value DESC NULLS LAST LIMIT 1 | desks
            """)
    void ignoresMaskedValuesInFiltersAndOrdering(String sql, String expected) {
        assertThat(FIXTURE.queryCells(sql)).containsExactly(expected);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT sum(int_value) FROM traits WHERE trait_name <> 'desks'",
                "SELECT sum(int_value) FROM traits WHERE trait_name NOT IN ('desks')",
                "SELECT sum(int_value) FROM traits WHERE trait_name = 'desks' OR trait_name LIKE 's%'",
                "SELECT sum(int_value) FILTER (WHERE trait_name = 'desks'), sum(int_value) FROM traits",
                "SELECT sum(int_value), (SELECT sum(int_value) FROM traits) FROM traits WHERE trait_name = 'desks'",
                "SELECT count(DISTINCT v) FROM config WHERE k IN ('theme', 'vpn_pwd')",
                "SELECT sum(value::int) FROM events, jsonb_each_text(properties -> 'costs') WHERE id = 1",
                "SELECT count(*) FROM events WHERE properties ? 'coupon'",
                "SELECT *, properties ->> 'page' FROM events",
                "SELECT count(*) FROM events e WHERE properties ->> 'page' = 'home' AND e::text LIKE '%@%'"
            })
    void addsCaveatIfMaskingMayChangeResult(String sql) {
        assertThat(FIXTURE.queryCaveatCodes(sql)).contains(CaveatCode.VALUES_MASKED);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            SELECT sum((properties -> 'costs' ->> 'freight')::int) FROM events | 6
            SELECT sum(int_value) FROM traits WHERE trait_name IN ('desks', 'chairs') AND true | 3
            SELECT v FROM config WHERE k = 'theme' | dark
            SELECT sum(wages) FROM department_budgets | 30
            SELECT count(DISTINCT account_no) FROM invoices | 1
            """)
    void answersNonSensitiveQuestionWithoutCaveat(String sql, String expected) {
        assertThat(FIXTURE.queryCells(sql)).containsExactly(expected);
        assertThat(FIXTURE.queryCaveatCodes(sql)).doesNotContain(CaveatCode.VALUES_MASKED);
    }

    @ParameterizedTest
    @ValueSource(strings = {"coupon", "$email"})
    void refusesWithheldJsonKeyByName(String key) {
        assertThat(FIXTURE.captureRefusalProblem("SELECT count(properties ->> '%s') FROM events".formatted(key))
                        .code())
                .isEqualTo(ProblemCode.HIDDEN_COLUMN);
    }

    @Test
    void samplesRowsMadeVisibleByNewPolicy() {
        DATABASE.executeSql("CREATE POLICY p ON secured USING (true)");
        assertThat(FIXTURE.queryCells("SELECT metadata FROM secured")).containsExactly("{\"plan\": \"pro\"}");
    }
}
