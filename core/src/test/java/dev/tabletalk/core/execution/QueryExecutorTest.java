package dev.tabletalk.core.execution;

import static dev.tabletalk.core.execution.QueryExecutorFixture.getFirstCell;
import static dev.tabletalk.core.execution.QueryExecutorFixture.getProblem;
import static dev.tabletalk.core.execution.QueryExecutorFixture.getResultTable;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tabletalk.core.error.Problem;
import dev.tabletalk.core.error.ProblemCode;
import dev.tabletalk.core.schema.ColumnType;
import dev.tabletalk.core.schema.DataAccessPolicy;
import dev.tabletalk.core.schema.SamplingLevel;
import dev.tabletalk.core.schema.TypeFamily;
import dev.tabletalk.testkit.TemporaryDatabase;
import dev.tabletalk.testkit.TestDatabaseFactory;
import java.time.Duration;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.zone.ZoneRules;
import java.time.zone.ZoneRulesProvider;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class QueryExecutorTest {
    private static final Duration TIMEOUT = Duration.ofMinutes(1);
    private static final TemporaryDatabase SCRATCH = TestDatabaseFactory.createDatabase("""
            CREATE EXTENSION citext;
            CREATE EXTENSION hstore;
            CREATE TYPE tier AS ENUM ('SMB', 'ENT');
            CREATE DOMAIN price AS numeric(10, 2);
            CREATE TABLE people (id int, handle citext, note text, tier tier, email text, tags hstore);
            INSERT INTO people VALUES (1, 'Ada', 'MARKER one', 'ENT', 'MARKER@example.com', 'a=>1');
            CREATE FUNCTION head_count() RETURNS bigint LANGUAGE plpgsql AS 'BEGIN RETURN (SELECT count(*) FROM people); END';
            CREATE FUNCTION inlined() RETURNS SETOF int STABLE LANGUAGE sql AS 'SELECT id FROM people';
            CREATE VIEW counted AS SELECT head_count() AS n FROM inlined();
            CREATE FUNCTION lower(int) RETURNS text STABLE LANGUAGE sql AS 'SELECT email FROM people';
            CREATE OPERATOR ### (RIGHTARG = int, FUNCTION = public.lower);
            CREATE FUNCTION complain() RETURNS int LANGUAGE plpgsql
                AS $$BEGIN RAISE '%', (SELECT email FROM people) USING ERRCODE = '42601'; END$$;
            CREATE SEQUENCE numbers;
            CREATE FUNCTION next_number() RETURNS bigint SECURITY DEFINER LANGUAGE sql AS $$SELECT nextval('numbers')$$;
            DO $$DECLARE setting text; BEGIN
                FOREACH setting IN ARRAY ARRAY['DateStyle = ''SQL, DMY''', 'IntervalStyle = iso_8601', 'extra_float_digits = -5',
                        'bytea_output = escape', 'standard_conforming_strings = off', 'TimeZone = ''Asia/Tokyo'''] LOOP
                    EXECUTE format('ALTER DATABASE %I SET %s', current_database(), setting);
                END LOOP;
            END$$;
            """);
    private static final QueryExecutorFixture FIXTURE = new QueryExecutorFixture(
            SCRATCH.getReaderUrl(),
            new DataAccessPolicy(SamplingLevel.SAFE, List.of(), List.of("people.email"), List.of(), List.of()),
            4);

    @AfterAll
    static void closeFixture() {
        FIXTURE.close();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            12345678901234567890.123456789  | 12345678901234567890.123456789 | numeric | DECIMAL
            9007199254740993                | 9007199254740993 | bigint | INTEGER
            0.1::float8 + 0.2::float8       | 0.30000000000000004 | double precision | FLOAT
            'NaN'::numeric                  | NaN | numeric | DECIMAL
            1234.5::money                   | $1,234.50 | money | MONEY
            5::public.price                 | 5.00 | numeric | DECIMAL
            true                            | t | boolean | BOOLEAN
            date '01/02/2027'               | 2027-01-02 | date | DATE
            date '0044-03-15 BC'            | 0044-03-15 BC | date | DATE
            timestamp 'infinity'            | infinity | timestamp without time zone | TIMESTAMP
            time '24:00'                    | 24:00:00 | time without time zone | TIME
            interval '14 months 3 days 4s'  | 1 year 2 mons 3 days 00:00:04 | interval | INTERVAL
            'ENT'::public.tier              | ENT | tier | ENUM
            'Ab'::public.citext             | Ab | citext | TEXT
            '\\x00ff'::bytea                | \\x00ff | bytea | BINARY
            ARRAY['a b', NULL]              | {"a b",NULL} | text[] | ARRAY
            '{"a": 1.10}'::jsonb            | {"a": 1.10} | jsonb | JSON
            '{"a": 1}'::jsonb ? 'a'         | t | boolean | BOOLEAN
            inet '10.0.0.1'                 | 10.0.0.1 | inet | OTHER
            int4range(1, 5)                 | [1,5) | int4range | OTHER
            ROW(NULL, NULL)                 | (,) | record | OTHER
            NULL                            | | text | TEXT
            '\\N'                           | \\N | text | TEXT
            concat('a\\', '; {fn 100%s} 😀') | a\\; {fn 100%s} 😀 | text | TEXT
            """)
    void returnsEachTypeInPostgresTextFormat(
            String expression, @Nullable String expectedText, String type, TypeFamily family) {
        QueryExecutionResult executionResult = FIXTURE.executeSql("SELECT " + expression);
        List<@Nullable String> exported = new ArrayList<>();
        FIXTURE.exportRows("SELECT " + expression, TIMEOUT, exported::addAll);

        assertThat(getFirstCell(executionResult)).isEqualTo(expectedText);
        assertThat(exported).containsExactly(expectedText);
        assertThat(getResultTable(executionResult).columns().getFirst().type()).isEqualTo(new ColumnType(type, family));
    }

    @Test
    void preservesControlCharactersAndEmptyCells() {
        assertThat(getResultTable(FIXTURE.executeSql("SELECT E'a\\tb\\nc\\r\\b\\f\\013\\\\', '', NULL, 'x'::char(3)"))
                        .rows())
                .containsExactly(Arrays.asList("a\tb\nc\r\b\f\013\\", "", null, "x  "));
    }

    @ParameterizedTest
    @CsvSource({
        "America/New_York, 2026-12-31 22:00:00-05", "Asia/Bangkok, 2027-01-01 10:00:00+07", "Z, 2027-01-01 03:00:00+00",
        "+05:30, 2027-01-01 08:30:00+05:30", "GMT-08:00, 2026-12-31 19:00:00-08", "Etc/GMT+5, 2026-12-31 22:00:00-05"
    })
    void formatsTimestampsInRequestedTimeZone(ZoneId zone, String expectedText) {
        assertThat(getFirstCell(FIXTURE.executeSql("SELECT timestamptz '2027-01-01 03:00+00'", zone, 1)))
                .isEqualTo(expectedText);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT n FROM generate_series(1, 5) n ORDER BY n DESC",
                "SELECT n FROM generate_series(5, 1, -1) n LIMIT 1000000 -- a comment",
                "SELECT n FROM generate_series(1, 3) n UNION SELECT n FROM generate_series(3, 5) n ORDER BY 1 DESC",
                "VALUES (5), (4), (3), (2), (1)",
                "SELECT generate_series(5, 1, -1)",
                "WITH RECURSIVE r(n) AS (SELECT 5 UNION ALL SELECT n - 1 FROM r WHERE n > 1) SELECT * FROM r",
                "SELECT n FROM generate_series(5, 1, -1) n ORDER BY n > 0 FETCH FIRST 1 ROW WITH TIES"
            })
    void preservesOrderAndReportsTruncationAtRowLimit(String fiveRowSql) {
        ResultTable truncatedResult = getResultTable(FIXTURE.executeSql(fiveRowSql, ZoneOffset.UTC, 4));
        ResultTable completeResult = getResultTable(FIXTURE.executeSql(fiveRowSql, ZoneOffset.UTC, 5));

        assertThat(truncatedResult.rows()).extracting(List::getFirst).containsExactly("5", "4", "3", "2");
        assertThat(truncatedResult.truncated()).isTrue();
        assertThat(completeResult.rows()).hasSize(5);
        assertThat(completeResult.truncated()).isFalse();
    }

    @Test
    void retriesUnknownTimeZoneWithAlias() {
        String alias = String.join("/", "America", "New_Amsterdam");
        ZoneRules newYork = ZoneId.of("America/New_York").getRules();
        ZoneRulesProvider.registerProvider(new ZoneRulesProvider() {
            @Override
            protected Set<String> provideZoneIds() {
                return Set.of(alias);
            }

            @Override
            protected ZoneRules provideRules(String id, boolean forCaching) {
                return newYork;
            }

            @Override
            protected NavigableMap<String, ZoneRules> provideVersions(String id) {
                return new TreeMap<>(Map.of("1", newYork));
            }
        });

        assertThat(getFirstCell(FIXTURE.executeSql("SELECT timestamptz '2027-07-01 03:00+00'", ZoneId.of(alias), 1)))
                .isEqualTo("2027-06-30 23:00:00-04");
    }

    @Test
    void supportsDuplicateColumnNamesAndEmptySelectList() {
        ResultTable duplicateNameResult = getResultTable(FIXTURE.executeSql("SELECT 1 AS id, 2 AS id, 3 AS c1"));

        assertThat(duplicateNameResult.columns()).extracting(ResultColumn::name).containsExactly("id", "id", "c1");
        assertThat(duplicateNameResult.rows()).containsExactly(List.of("1", "2", "3"));
        assertThat(getResultTable(FIXTURE.executeSql("SELECT FROM public.people"))
                        .rows())
                .containsExactly(List.of());
    }

    @Test
    void truncatesLongCellExceptInExport() {
        ResultTable truncatedResult = getResultTable(FIXTURE.executeSql("SELECT repeat('😀', 10001)"));
        List<@Nullable String> exported = new ArrayList<>();
        FIXTURE.exportRows("SELECT repeat('😀', 10001)", TIMEOUT, exported::addAll);

        assertThat(truncatedResult.rows())
                .containsExactly(List.of("😀".repeat(10_000) + ResultTable.TRUNCATION_MARKER));
        assertThat(truncatedResult.hasTruncatedCells()).isTrue();
        assertThat(truncatedResult.truncated()).isFalse();
        assertThat(getResultTable(FIXTURE.executeSql("SELECT repeat('😀', 10000)"))
                        .hasTruncatedCells())
                .isFalse();
        assertThat(exported).containsExactly("😀".repeat(10_001));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT count(*) FROM public.people WHERE handle = 'ADA'",
                "SELECT strpos(handle, 'a') FROM public.people",
                "SELECT tags -> 'a' FROM public.people",
                "SELECT n FROM public.counted"
            })
    void preservesSemanticsOfExtensionsAndViews(String sql) {
        assertThat(getFirstCell(FIXTURE.executeSql(sql))).isEqualTo("1");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            SELECT email FROM people | UNKNOWN_TABLE
            SELECT lower(1) | INVALID_QUERY
            SELECT ### 1 | INVALID_QUERY
            WITH gone AS (DELETE FROM public.people RETURNING id) SELECT * FROM gone | INVALID_QUERY
            SELECT nextval('public.numbers') | PERMISSION_DENIED
            SELECT public.next_number() | NOT_A_READ_QUERY
            SELECT * FROM pg_catalog.pg_ls_dir('.') | PERMISSION_DENIED
            """)
    void rejectsUnsafeSqlEvenWhenGuardIsBypassed(String sql, ProblemCode code) {
        assertThat(getProblem(FIXTURE.executeSql(sql)).code()).isEqualTo(code);
    }

    @ParameterizedTest
    @ValueSource(strings = {"note::int", "note::date", "note::jsonb", "to_tsquery(note)", "note::public.tier"})
    void includesStoredValuesInErrorsOnlyWithFullSampling(String expression) {
        String sql = "SELECT " + expression + " FROM public.people";
        Problem fullSamplingProblem = getProblem(FIXTURE.createExecutor(SamplingLevel.FULL, TIMEOUT)
                .executeSql(sql, ZoneOffset.UTC, 1, new BufferingResultRowHandler()));
        Problem safeSamplingProblem = getProblem(FIXTURE.executeSql(sql));

        assertThat(safeSamplingProblem.code()).isEqualTo(ProblemCode.DATA_ERROR);
        assertThat(safeSamplingProblem.message()).doesNotContain("MARKER").doesNotContain("PostgreSQL says");
        assertThat(fullSamplingProblem.message()).containsAnyOf("MARKER", "stored");
    }

    @ParameterizedTest
    @ValueSource(strings = {"SELECT public.complain()", "SELECT p.emall FROM public.people p"})
    void omitsHiddenNamesAndValuesFromErrors(String sql) {
        Problem problem = getProblem(FIXTURE.createExecutor(SamplingLevel.FULL, TIMEOUT)
                .executeSql(sql, ZoneOffset.UTC, 1, new BufferingResultRowHandler()));

        assertThat(problem.message()).doesNotContain("MARKER").doesNotContain("email");
    }

    @Test
    void includesServerMessageAndHintForInvalidSql() {
        assertThat(getProblem(FIXTURE.executeSql("SELECT p.noet FROM public.people p"))
                        .message())
                .contains("p.noet", "p.note");
        assertThat(getProblem(FIXTURE.executeSql("SELECT id FROM public.people WHERE tier = 'ent'"))
                        .message())
                .contains("enum", "\"ent\"");
    }

    @Test
    void cancelsTimedOutQueryOnServer() {
        QueryExecutionResult executionResult = FIXTURE.executeSql(
                "SELECT count(*) AS endless FROM generate_series(1, 9999) a, generate_series(1, 9999) b, generate_series(1, 9999) c",
                Duration.ofMillis(300));

        assertThat(getProblem(executionResult).code()).isEqualTo(ProblemCode.QUERY_TIMEOUT);
        assertThat(SCRATCH.queryRows("SELECT pid FROM pg_stat_activity WHERE state <> 'idle' AND usename = '"
                        + SCRATCH.getReaderRole() + "'"))
                .isEmpty();
    }

    @Test
    void appliesTimeoutToEntireExport() {
        QueryExecutionResult executionResult = FIXTURE.exportRows(
                "SELECT repeat('x', 10000), pg_sleep(0.01) FROM generate_series(1, 1000)",
                Duration.ofMillis(300),
                _ -> {});

        assertThat(getProblem(executionResult).code()).isEqualTo(ProblemCode.QUERY_TIMEOUT);
    }

    @Test
    void releasesConnectionWhenSinkThrows() {
        for (int attempt = 0; attempt < 8; attempt++) {
            assertThatThrownBy(() -> FIXTURE.exportRows("SELECT generate_series(1, 100000)", TIMEOUT, _ -> {
                        throw new IllegalStateException("disk full");
                    }))
                    .hasMessage("disk full");
        }
        assertThat(getFirstCell(FIXTURE.executeSql("SELECT 1"))).isEqualTo("1");
    }

    @Test
    void reportsBusyWhenConcurrencyLimitIsExceeded() {
        try (var singlePermitFixture = new QueryExecutorFixture(SCRATCH.getReaderUrl(), DataAccessPolicy.DEFAULT, 1)) {
            List<QueryExecutionResult> concurrentResults = new ArrayList<>();
            singlePermitFixture.exportRows(
                    "SELECT 1",
                    TIMEOUT,
                    _ -> concurrentResults.add(singlePermitFixture.executeSql("SELECT 2", Duration.ofMillis(50))));

            assertThat(getProblem(concurrentResults.getFirst()).code()).isEqualTo(ProblemCode.DATABASE_BUSY);
            assertThat(getFirstCell(singlePermitFixture.executeSql("SELECT 2"))).isEqualTo("2");
        }
    }
}
