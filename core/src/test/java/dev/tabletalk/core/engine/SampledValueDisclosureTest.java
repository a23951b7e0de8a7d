package dev.tabletalk.core.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tabletalk.core.schema.DataAccessPolicy;
import dev.tabletalk.core.schema.SamplingLevel;
import dev.tabletalk.testkit.TemporaryDatabase;
import dev.tabletalk.testkit.TestDatabaseFactory;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/// Tests which stored values the description of the schema sends to a model provider.
class SampledValueDisclosureTest {
    private static final TemporaryDatabase DATABASE =
            TestDatabaseFactory.createDatabase(SensitiveDataFixture.readScript("must-protect.sql") + """
            CREATE TABLE opportunities AS SELECT 'maria gonzalez' AS handler, 'l.brandt' AS sdr, 'jane-doe' AS slug,
                't.okafor' AS team, 'negotiation' AS stage, 'Portugal' AS country, 'marketplace' AS channel,
                'Mid-Market' AS segment, 'scaleup' AS plan, 'too pricey' AS lost_reason, 'gold' AS xyz, '{"m.rossi": 3}'::jsonb AS votes, 'etf' AS tickertype,
                4711 AS amount, 52.5163 AS lat, date '2026-05-17' AS closed FROM generate_series(1, 4);
            CREATE TYPE creed AS ENUM ('quaker');
            CREATE TABLE members AS SELECT 'quaker'::creed AS religion, date '1971-02-03' AS d1, 61234 AS income,
                'diabetes' AS segment, date '2025-08-09' AS created_at FROM generate_series(1, 4);
            CREATE TABLE time_away AS SELECT 1 AS employee_id, 'rehab' AS reason, 7654 AS amount,
                'countersigned' AS status FROM generate_series(1, 4);
            CREATE TABLE visits AS SELECT 1 AS patient_id, 'dialysis' AS type FROM generate_series(1, 4);
            CREATE TABLE profiles AS SELECT 'asthma' AS medical_condition FROM generate_series(1, 4);
            CREATE VIEW renamed AS SELECT medical_condition AS category, amount AS total FROM profiles, time_away;
            """);
    private static final String SAFE_DESCRIPTION = describeSchema(SamplingLevel.SAFE);

    @ParameterizedTest
    @ValueSource(
            strings = {
                "chemotherapy",
                "muslim",
                "sunflower42",
                "94000",
                "hunter2",
                "correct-horse",
                "s3cretpw",
                "gonzalez",
                "l.brandt",
                "t.okafor",
                "m.rossi",
                "jane-doe",
                "52.5163",
                "quaker",
                "1971",
                "61234",
                "diabetes",
                "rehab",
                "7654",
                "dialysis",
                "asthma"
            })
    void withholdsPotentiallySensitiveValues(String value) {
        assertThat(SAFE_DESCRIPTION).doesNotContain(value);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "'negotiation'",
                "'Portugal'",
                "'marketplace'",
                "'Mid-Market'",
                "'scaleup'",
                "'too pricey'",
                "'gold'",
                "'etf'",
                "'eng'",
                "'countersigned'",
                "4711 to 4711",
                "2026-05-17",
                "2025-08-09"
            })
    void sendsOrdinaryCategoriesAndRanges(String value) {
        assertThat(SAFE_DESCRIPTION).contains(value);
    }

    @Test
    void sendsUnrecognizedColumnsWithFullSampling() {
        assertThat(describeSchema(SamplingLevel.FULL)).contains("'dialysis'", "52.5163");
    }

    private static String describeSchema(SamplingLevel samplingLevel) {
        try (var fixture = SensitiveDataFixture.of(
                DATABASE, new DataAccessPolicy(samplingLevel, List.of(), List.of(), List.of(), List.of()))) {
            return fixture.engine().describeSchema();
        }
    }
}
