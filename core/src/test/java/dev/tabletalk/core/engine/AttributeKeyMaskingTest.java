package dev.tabletalk.core.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tabletalk.core.error.Problem;
import dev.tabletalk.core.error.ProblemCode;
import dev.tabletalk.core.query.checks.CaveatCode;
import dev.tabletalk.core.schema.DataAccessPolicy;
import dev.tabletalk.core.schema.SamplingLevel;
import dev.tabletalk.testkit.TemporaryDatabase;
import dev.tabletalk.testkit.TestDatabaseFactory;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/// Tests the protection of key-value, audit and JSON data. Sampling is `full`, so errors may quote values.
class AttributeKeyMaskingTest {
    private static final TemporaryDatabase DATABASE =
            TestDatabaseFactory.createDatabase(SensitiveDataFixture.readScript("must-protect.sql") + """
            CREATE TABLE events (id int PRIMARY KEY, channel text, properties jsonb, metadata json) PARTITION BY RANGE (id);
            CREATE TABLE events_1 PARTITION OF events FOR VALUES FROM (0) TO (100);
            INSERT INTO events SELECT n, 'email', CASE n
                WHEN 7 THEN '{"page": "signup", "email": "zork@example.com"}'
                WHEN 8 THEN '{"page": "team", "users": [{"plan": "pro", "phone": "777001"}, {"a": {"email": "zork"}}]}'
                WHEN 9 THEN '"scalar"' WHEN 10 THEN NULL
                ELSE '{"page": "home", "email_opens": 3}' END::jsonb, '{"email": "zork", "size": 2}'
                FROM generate_series(1, 50) n;
            CREATE VIEW event_copy AS SELECT id, properties ->> 'email' AS target FROM events;
            CREATE VIEW attribute_copy AS SELECT id, value AS thing FROM user_attributes;
            CREATE TABLE odd (a text, b text);
            INSERT INTO odd VALUES ('ldap_password', 'zork'), ('colour', 'teal');
            CREATE TABLE traits (trait_name text, int_value int);
            INSERT INTO traits VALUES ('salary', 777001), ('desks', 2);
            CREATE TABLE survey_questions (id int, title text);
            CREATE TABLE replies (question_id int, answer text);
            INSERT INTO survey_questions VALUES (1, 'Date of birth'), (2, 'Team');
            INSERT INTO replies VALUES (1, 'zork'), (2, 'core');
            CREATE TABLE change_history (column_name text, new_value text, diff jsonb, payload text);
            INSERT INTO change_history VALUES ('ctc', '777001', '[{"field": "salary", "new": 777001}]', '{"wage": 777001}'),
                ('dept', 'eng', NULL, '{"dept": "eng"}'), ('dept', 'ops', NULL, '{"dept": "ops"}');
            CREATE TABLE preferences (key text, value text);
            INSERT INTO preferences VALUES ('theme', 'dark');
            CREATE TABLE messages (channel text, content text, type text, value numeric);
            INSERT INTO messages VALUES ('email', 'hello', 'phone', 1500000);
            """);
    private static final SensitiveDataFixture FIXTURE = SensitiveDataFixture.of(
            DATABASE, new DataAccessPolicy(SamplingLevel.FULL, List.of(), List.of(), List.of(), List.of()));
    private static final String PROTECTED_VALUES =
            "(?i)zork|777001|hunter2|correct-horse|1984-03|Maple|\\b(?:9[1-9]\\d00|120\\d\\d0)\\b|123-45";

    @AfterAll
    static void closeFixture() {
        FIXTURE.close();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "user_attributes", "custom_field_values", "app_config", "system_settings", "audit_log", "versions",
                "events", "events_1", "odd", "traits", "replies", "change_history"
            })
    void withholdsValuesOfSensitiveKeysFromEveryExpression(String table) {
        assertThat(FIXTURE.queryCells("SELECT * FROM " + table).toString()).doesNotContainPattern(PROTECTED_VALUES);
        assertThat(FIXTURE.queryCells("SELECT count(*) FROM %s t WHERE t::text ~ '%s'"
                        .formatted(table, PROTECTED_VALUES.replace("\\b", "\\y"))))
                .containsExactly("0");
        assertThat(FIXTURE.queryCaveatCodes("SELECT * FROM " + table)).contains(CaveatCode.VALUES_MASKED);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            SELECT DISTINCT value FROM user_attributes WHERE name = 'theme' | dark
            SELECT sum(v::int) FROM app_config WHERE k = 'page_size' | 150
            SELECT DISTINCT content FROM system_settings WHERE setting = 'theme' | dark
            SELECT min(value) FROM custom_field_values JOIN custom_fields f ON f.id = field_id WHERE label = 'Team' | core
            SELECT count(*) FROM audit_log WHERE column_name = 'dept' AND new_value = 'eng' | 10
            SELECT count(*) FROM audit_log WHERE column_name = 'salary' | 10
            SELECT count(*) FROM events WHERE properties ->> 'page' = 'signup' AND channel = 'email' | 1
            SELECT properties #>> '{users,0,plan}' FROM events WHERE id = 8 | pro
            SELECT sum((properties ->> 'email_opens')::int) FROM events | 138
            SELECT count(*) FROM events WHERE properties @> '{"page": "email"}' OR id = 1 | 1
            SELECT sum((metadata ->> 'size')::int) FROM events | 100
            SELECT b FROM odd WHERE a = 'colour' | teal
            SELECT int_value FROM traits WHERE trait_name = 'desks' | 2
            SELECT concat(content, value) FROM messages | hello1500000
            """)
    void answersOtherKeysWithoutCaveat(String sql, String expected) {
        assertThat(FIXTURE.queryCells(sql)).containsExactly(expected);
        assertThat(FIXTURE.queryCaveatCodes(sql)).doesNotContain(CaveatCode.VALUES_MASKED);
    }

    @Test
    void masksOnlySensitiveLinesOfYaml() {
        assertThat(FIXTURE.queryCells("SELECT object FROM versions WHERE id = 1"))
                .containsExactly("---\nid: 1\nsalary: [masked]\nemail: [masked]\n");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "properties ->> 'email'",
                "properties['email']",
                "properties ? 'email'",
                "properties #> '{users,0,phone}'",
                "jsonb_extract_path_text(properties, 'email')",
                "jsonb_path_query_first(properties, '$.**.phone')",
                "properties @> '{\"email\": \"a\"}'"
            })
    void refusesHiddenJsonKeyByName(String expression) {
        Problem problem = FIXTURE.captureRefusalProblem("SELECT " + expression + " FROM events");
        assertThat(problem.code()).isEqualTo(ProblemCode.HIDDEN_COLUMN);
        assertThat(problem.message()).contains("hidden by default", "\"events.properties\" to allow_columns");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT reverse(reverse(properties ->> ('em' || 'ail'))) FROM events",
                "SELECT value FROM events, jsonb_each_text(properties) WHERE id IN (7, 8)",
                "SELECT id, metadata FROM events GROUP BY id",
                "SELECT v::int FROM app_config WHERE k LIKE 'smtp%'",
                "SELECT v FROM app_config TABLESAMPLE SYSTEM (100)",
                "SELECT d FROM ONLY user_attributes AS u (a, b, c, d)",
                "SELECT target FROM event_copy",
                "SELECT thing FROM attribute_copy"
            })
    void withholdsSensitiveValuesFromIndirectAccess(String sql) {
        assertThat(FIXTURE.runSql(sql).toString()).doesNotContainPattern("zork|777001|hunter2|1984-03");
    }

    @Test
    void addsCaveatForFilterOnMaskedValues() {
        assertThat(FIXTURE.queryCaveatCodes(
                        "SELECT count(*) FROM user_attributes WHERE name = 'salary' AND value > '9'"))
                .contains(CaveatCode.VALUES_MASKED);
    }

    @Test
    void masksKeyAddedAfterSampling() {
        assertThat(FIXTURE.queryCells("SELECT value FROM preferences")).containsExactly("dark");
        DATABASE.executeSql("INSERT INTO preferences VALUES ('vpnPassword', 'zork')");
        assertThat(FIXTURE.queryCells("SELECT value FROM preferences")).containsExactly("dark", "[masked]");
    }

    @Test
    void describesKeysButNoValues() {
        assertThat(FIXTURE.engine().describeSchema())
                .contains("'page_size'", "keys 'email_opens', 'page'")
                .doesNotContainPattern(PROTECTED_VALUES.replace("|\\b(?:9[1-9]\\d00|120\\d\\d0)\\b", ""));
    }

    @Test
    void showsAllKeysOfAllowedColumn() {
        try (var fixture = SensitiveDataFixture.of(DATABASE, "events.properties", "app_config.v")) {
            assertThat(fixture.queryCells("SELECT max(target) FROM event_copy")).containsExactly("zork@example.com");
            assertThat(fixture.queryCells("SELECT max(v) FROM app_config")).containsExactly("hunter2-tulip");
        }
    }
}
