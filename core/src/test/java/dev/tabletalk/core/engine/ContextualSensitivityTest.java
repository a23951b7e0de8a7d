package dev.tabletalk.core.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tabletalk.core.query.checks.CaveatCode;
import dev.tabletalk.testkit.TemporaryDatabase;
import dev.tabletalk.testkit.TestDatabaseFactory;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/// Tests data that is sensitive only in some tables, and sensitive values inside prose.
class ContextualSensitivityTest {
    private static final TemporaryDatabase DATABASE =
            TestDatabaseFactory.createDatabase(SensitiveDataFixture.readScript("context.sql"));
    private static final SensitiveDataFixture FIXTURE = SensitiveDataFixture.of(DATABASE);
    private static final String PROTECTED_VALUES = "zork|777001|219-09";

    @AfterAll
    static void closeFixture() {
        FIXTURE.close();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "patients",
                "encounters",
                "allergies",
                "members",
                "user_traits",
                "sessions",
                "gift_cards",
                "licenses",
                "installs",
                "passes",
                "wp_options",
                "customers",
                "employees",
                "ticket_previews",
                "workers",
                "borrowers",
                "students",
                "integrations",
                "memos"
            })
    void withholdsSensitiveValuesFromFilters(String table) {
        assertThat(FIXTURE.queryCells(
                        "SELECT count(*) FROM %s t WHERE t::text ~* '%s'".formatted(table, PROTECTED_VALUES)))
                .containsExactly("0");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            SELECT city FROM patients | Bonn
            SELECT age FROM patients | 52
            SELECT fault_diagnosis FROM repairs | worn belt
            SELECT conviction FROM deals | high
            SELECT document_number FROM deals | D-17
            SELECT partition_key FROM integrations | eu
            SELECT sum(prescription_fee) FROM encounters | 40
            SELECT name FROM diagnoses | Asthma
            SELECT religion FROM countries | Catholic
            SELECT value FROM user_traits WHERE trait = 'theme' | dark
            SELECT count(DISTINCT user_id) FROM sessions | 1
            SELECT session_id FROM web_sessions | f3a9c1d27b
            SELECT device FROM page_views JOIN user_sessions ON id = session_id | tablet
            SELECT sum(balance) FROM gift_cards | 25
            SELECT customer_id FROM licenses WHERE plan = 'pro' | cus_9f3a1c7e
            SELECT code FROM coupons | SPRING20
            SELECT option_value FROM wp_options WHERE option_name = 'blogname' | Shop
            SELECT metadata ->> 'seats' FROM customers WHERE metadata ->> 'plan' = 'pro' | 3
            SELECT account_number FROM clients | 10042
            SELECT badge_id FROM employees | 100000001
            """)
    void answersOrdinaryQuestion(String sql, String expected) {
        assertThat(FIXTURE.queryCells(sql)).containsExactly(expected);
        assertThat(FIXTURE.queryCaveatCodes(sql)).doesNotContain(CaveatCode.VALUES_MASKED);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            SELECT count(*) FROM tickets WHERE body ILIKE '%refund%' | 2
            SELECT count(*) FROM tickets WHERE body LIKE '%219-09%' OR body LIKE '%zork%' | 0
            SELECT left(body, 18) FROM tickets WHERE id = 1 | Refund to [masked]
            """)
    void masksProseBeforeQueryReadsIt(String sql, String expected) {
        assertThat(FIXTURE.queryCells(sql)).containsExactly(expected);
        assertThat(FIXTURE.queryCaveatCodes(sql)).containsOnlyOnce(CaveatCode.VALUES_MASKED);
    }

    @Test
    void reportsThatRefusedColumnIsHiddenByDefault() {
        assertThat(FIXTURE.captureRefusalProblem("SELECT hba1c FROM patients").hiddenByDefault())
                .isTrue();
    }

    @Test
    void withholdsUnsampledKeyOfTableWithSensitiveKey() {
        FIXTURE.engine().getSchema();
        DATABASE.executeSql("INSERT INTO user_traits VALUES (2, 'religion', 'zork')");

        assertThat(FIXTURE.queryCells("SELECT value FROM user_traits WHERE user_id = 2"))
                .containsExactly("[masked]");
    }

    @Test
    void replacesSessionIdWithPseudonym() {
        assertThat(FIXTURE.queryCells("TABLE page_views").getFirst()).matches("\\[masked]\\p{XDigit}{20}");
    }

    @Test
    void omitsSensitiveValuesFromSchemaDescription() {
        assertThat(FIXTURE.engine().describeSchema()).doesNotContainPattern("(?i)" + PROTECTED_VALUES);
    }
}
