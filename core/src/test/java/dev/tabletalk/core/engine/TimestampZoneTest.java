package dev.tabletalk.core.engine;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tabletalk.core.engine.Outcome.Answered;
import dev.tabletalk.core.execution.ResultTable;
import dev.tabletalk.core.guard.SqlGuard;
import dev.tabletalk.core.guard.StoredTimestampZone;
import dev.tabletalk.core.guard.ValidationResult.ValidationSuccess;
import dev.tabletalk.core.query.Asker;
import dev.tabletalk.core.schema.DataAccessPolicy;
import dev.tabletalk.core.schema.TablePreference;
import dev.tabletalk.core.semantic.model.SemanticModel;
import dev.tabletalk.core.semantic.model.TableDefinition;
import dev.tabletalk.testkit.TemporaryDatabase;
import dev.tabletalk.testkit.TestDatabaseFactory;
import java.io.IOException;
import java.io.InputStream;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class TimestampZoneTest {
    private static final Instant NOW = Instant.parse("2027-01-02T12:00:00Z");
    private static final ZoneId LOS_ANGELES = ZoneId.of("America/Los_Angeles");
    private static final String VISITS_SCRIPT = """
            CREATE TABLE visits (id int PRIMARY KEY, created_at timestamp, ended_at timestamp, billed_on timestamp,
                logged_at timestamptz, details json);
            INSERT INTO visits
            SELECT id, instant AT TIME ZONE '%1$s',
                CASE WHEN id %% 7 <> 0 THEN (instant + interval '1 hour') AT TIME ZONE '%1$s' END,
                date '2027-01-02' - id / 24, instant, '{}'
            FROM generate_series(0, 71) id,
                LATERAL (SELECT timestamptz '2027-01-02 11:30Z' - id * interval '1 hour') t (instant);
            CREATE VIEW visit_times AS
            SELECT id, created_at, billed_on, date_trunc('minute', ended_at) AS ended_minute,
                created_at AT TIME ZONE '%1$s' AT TIME ZONE 'Asia/Tokyo' AS tokyo_time,
                logged_at::timestamp AS session_time,
                to_timestamp(id * 60)::timestamp AS epoch_time
            FROM visits;
            """;
    private static final TemporaryDatabase UTC_DATABASE =
            TestDatabaseFactory.createDatabase(VISITS_SCRIPT.formatted("UTC") + """
                    CREATE VIEW visit_days AS SELECT date_trunc('day', created_at) AS day FROM visits;
                    CREATE TABLE readings AS SELECT generate_series(timestamp '2025-01-01', '2027-01-02', '1 hour') AS read_at;
                    CREATE INDEX ON readings (read_at);
                    CREATE VIEW reading_times AS TABLE readings;
                    CREATE TABLE periods AS SELECT timestamp '2027-01-31 23:59:59' AS ends_at;
                    ANALYZE readings;
                    """);
    private static final QueryEngine UTC_ENGINE = createEngine(UTC_DATABASE, ZoneOffset.UTC);
    private static final QueryEngine BERLIN_ENGINE = createEngine(ZoneId.of("Europe/Berlin"));
    private static final QueryEngine LOCAL_ENGINE = createEngine(LOS_ANGELES);

    @AfterAll
    static void closeEngines() {
        List.of(UTC_ENGINE, BERLIN_ENGINE, LOCAL_ENGINE).forEach(QueryEngine::close);
    }

    static List<String> readQueries() throws IOException {
        try (InputStream in = requireNonNull(TimestampZoneTest.class.getResourceAsStream("/sql/timestamp-zone.sql"))) {
            return new String(in.readAllBytes(), UTF_8)
                    .lines()
                    .filter(line -> !line.startsWith("--"))
                    .toList();
        }
    }

    @ParameterizedTest
    @MethodSource("readQueries")
    void returnsSameResultAsTimestampsStoredInAskerZone(String sql) {
        ResultTable expected = queryResult(LOCAL_ENGINE, sql, LOS_ANGELES);
        assertThat(expected.rows()).isNotEmpty();
        for (QueryEngine engine : List.of(UTC_ENGINE, BERLIN_ENGINE)) {
            ResultTable actual = queryResult(engine, sql, LOS_ANGELES);
            assertThat(actual.columns()).isEqualTo(expected.columns());
            assertThat(actual.rows()).isEqualTo(expected.rows());
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTC", "America/Los_Angeles", "Asia/Tokyo", "Asia/Calcutta", "-03:30"})
    void countsLastThreeHoursEquallyInEveryZone(String askerZone) {
        String sql = "SELECT count(*) FROM visits WHERE created_at >= now() - interval '3 hours'";
        for (QueryEngine engine :
                List.of(UTC_ENGINE, BERLIN_ENGINE, BERLIN_ENGINE.withTimestampZone(Optional.of(ZoneId.of("+01:00"))))) {
            assertThat(queryResult(engine, sql, ZoneId.of(askerZone)).rows()).containsExactly(List.of("3"));
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT (created_at AT TIME ZONE 'UTC' AT TIME ZONE 'America/Los_Angeles')::date, min(id) FROM visits GROUP BY 1 ORDER BY 1",
                "SELECT timezone('Asia/Tokyo', timezone('UTC', max(created_at))) FROM visits",
                "SELECT date_trunc('hour', created_at) AT TIME ZONE 'UTC' FROM visits GROUP BY date_trunc('hour', created_at) ORDER BY 1",
                "WITH u AS (SELECT created_at AS at FROM visits UNION SELECT ended_at FROM visits) SELECT at AT TIME ZONE 'UTC' FROM u ORDER BY 1",
                "SELECT count(*) FROM visits WHERE created_at >= (now() AT TIME ZONE 'utc') - interval '3 hours'",
                "SELECT count(*) FROM visits WHERE created_at >= current_date::timestamp AT TIME ZONE 'Asia/Tokyo' AT TIME ZONE 'UTC'",
                "SELECT count(*) FROM visits WHERE created_at::date = (now() AT TIME ZONE 'UTC')::date",
                "SELECT now() AT TIME ZONE 'UTC' - max(created_at), age(now() AT TIME ZONE 'UTC', max(created_at)) FROM visits",
                "SELECT DISTINCT day FROM visit_days ORDER BY 1"
            })
    void leavesExplicitConversionsAndDatesUnchanged(String sql) {
        assertThat(queryResult(UTC_ENGINE, sql, LOS_ANGELES).rows())
                .isEqualTo(queryResult(UTC_ENGINE.withTimestampZone(Optional.empty()), sql, LOS_ANGELES)
                        .rows());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            SELECT count(*) FROM readings WHERE read_at::date = '2026-03-08'                             | 23
            SELECT count(*) FROM readings WHERE read_at >= '2026-11-01' AND read_at < '2026-11-02'       | 25
            SELECT max(read_at) - min(read_at) FROM readings WHERE read_at BETWEEN '2026-03-08' AND '2026-03-08 05:00' | 04:00:00
            SELECT max(created_at::timestamptz AT TIME ZONE 'Asia/Tokyo') FROM visits                    | 2027-01-02 20:30:00
            SELECT count(created_at AT TIME ZONE 'UTC') FROM visits WHERE created_at >= now() - interval '3 hours' | 3
            """)
    void returnsExpectedValueAcrossDaylightSavingAndMixedConversions(String sql, String expectedValue) {
        assertThat(queryResult(UTC_ENGINE, sql, LOS_ANGELES).rows()).containsExactly(List.of(expectedValue));
    }

    @Test
    void convertsTimestampsInTableFilter() {
        var table = new TableDefinition(
                "visits",
                "",
                Optional.of("created_at >= now() - interval '3 hours'"),
                true,
                TablePreference.NORMAL,
                List.of(),
                List.of());
        QueryEngine engine = UTC_ENGINE.withSemanticModel(
                new SemanticModel(List.of(), List.of(table), List.of(), List.of(), List.of()));
        assertThat(queryResult(engine, "SELECT count(*) FROM visits", LOS_ANGELES)
                        .rows())
                .containsExactly(List.of("3"));
    }

    @Test
    void readsLastSecondOfDayAsDate() {
        assertThat(queryResult(UTC_ENGINE, "SELECT ends_at::date FROM periods", ZoneId.of("Asia/Tokyo"))
                        .rows())
                .containsExactly(List.of("2027-01-31"));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "created_at AT TIME ZONE 'America/Los_Angeles'",
                "timezone('Asia/Tokyo', date_trunc('hour', created_at))"
            })
    void rejectsConversionFromZoneOtherThanStoredZone(String expression) {
        var query = new ReplayableQuery("SELECT " + expression + " FROM visits");
        assertThat(UTC_ENGINE.runQuery(query, Asker.ANONYMOUS, NOW.atZone(LOS_ANGELES)))
                .isNotInstanceOf(Answered.class)
                .asString()
                .contains("::timestamptz AT TIME ZONE");
    }

    @Test
    void rejectsUsingJoinBetweenZones() {
        String sql = "SELECT id FROM visits JOIN (SELECT localtimestamp AS created_at) t USING (created_at)";
        assertThat(UTC_ENGINE.runQuery(new ReplayableQuery(sql), Asker.ANONYMOUS, NOW.atZone(LOS_ANGELES)))
                .isNotInstanceOf(Answered.class)
                .asString()
                .contains("with ON instead of USING");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT count(*) FROM readings WHERE read_at >= now() - interval '3 hours'",
                "SELECT * FROM reading_times WHERE read_at BETWEEN '2026-05-01' AND '2026-05-02'",
                "WITH r AS (SELECT * FROM readings) SELECT read_at::date FROM r WHERE read_at >= current_date",
                "SELECT max(read_at) FROM readings",
                "SELECT read_at FROM readings ORDER BY read_at DESC LIMIT 1"
            })
    void usesIndex(String sql) {
        var storedZone = new StoredTimestampZone(ZoneOffset.UTC, _ -> false);
        var validation = (ValidationSuccess) new SqlGuard(UTC_ENGINE.getSchema(), DataAccessPolicy.DEFAULT)
                .validateSql(sql, Optional.of(storedZone));
        String executableSql = validation.query().renderExecutableSql(NOW.atZone(LOS_ANGELES));
        assertThat(executableSql).contains("AT TIME ZONE");
        assertThat(UTC_DATABASE.queryRows("EXPLAIN " + executableSql).toString())
                .contains(sql.contains("WHERE") ? "Index Cond" : "Scan Backward")
                .doesNotContain("Seq Scan");
    }

    @Test
    void rewritesNothingInStoredZone() {
        var validation = (ValidationSuccess) UTC_ENGINE.validateSql("SELECT created_at FROM visits", Asker.ANONYMOUS);
        assertThat(validation.query().renderExecutableSql(NOW.atZone(ZoneOffset.UTC)))
                .isEqualTo("select created_at from public.visits");
    }

    @ParameterizedTest
    @CsvSource({"0, a FULL JOIN t%1$d b USING (at)", "200, a"})
    void validatesLongChainOfSubqueries(int additionCount, String fromSuffix) {
        var sql = new StringBuilder("WITH t0 AS (SELECT created_at AS at FROM visits)");
        for (int i = 0; i < 45; i++) {
            sql.append((", t%2$d AS (SELECT at%3$s AS at FROM t%1$d " + fromSuffix + ")")
                    .formatted(i, i + 1, " + '1s'".repeat(additionCount)));
        }
        assertThat(new SqlGuard(UTC_ENGINE.getSchema(), DataAccessPolicy.DEFAULT)
                        .validateSql(
                                sql + " TABLE t45", Optional.of(new StoredTimestampZone(ZoneOffset.UTC, _ -> false))))
                .isInstanceOf(ValidationSuccess.class);
    }

    private static ResultTable queryResult(QueryEngine engine, String sql, ZoneId askerZone) {
        OutcomePart outcome = engine.runQuery(new ReplayableQuery(sql), Asker.ANONYMOUS, NOW.atZone(askerZone));
        assertThat(outcome).as(sql).isInstanceOf(Answered.class);
        return ((Answered) outcome).result();
    }

    private static QueryEngine createEngine(ZoneId storedZone) {
        return createEngine(
                TestDatabaseFactory.createDatabase(VISITS_SCRIPT.formatted(storedZone.getId())), storedZone);
    }

    private static QueryEngine createEngine(TemporaryDatabase database, ZoneId storedZone) {
        return SensitiveDataFixture.of(database).engine().withTimestampZone(Optional.of(storedZone));
    }
}
