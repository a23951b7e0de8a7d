package dev.tabletalk.core.profiling;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tabletalk.core.error.Problem;
import dev.tabletalk.core.execution.DatabaseLogin;
import dev.tabletalk.core.execution.QueryExecutor;
import dev.tabletalk.core.execution.ReadOnlyDatabase;
import dev.tabletalk.core.guard.SqlGuard;
import dev.tabletalk.core.guard.ValidatedQuery;
import dev.tabletalk.core.guard.ValidationResult.ValidationFailure;
import dev.tabletalk.core.guard.ValidationResult.ValidationSuccess;
import dev.tabletalk.core.schema.ColumnValueProfile.ValueRangeProfile;
import dev.tabletalk.core.schema.DataAccessPolicy;
import dev.tabletalk.core.schema.SamplingLevel;
import dev.tabletalk.core.schema.Schema;
import dev.tabletalk.testkit.TemporaryDatabase;
import dev.tabletalk.testkit.TestDatabaseFactory;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SchemaProfilerRefreshTest {
    private static final TemporaryDatabase SCRATCH = TestDatabaseFactory.createDatabase("""
            CREATE TYPE tier AS ENUM ('free');
            CREATE TABLE customers (id int, name text, tier tier, spent int, extra jsonb, phone text);
            INSERT INTO customers (id, spent) VALUES (1, 10);
            CREATE VIEW labels AS SELECT name AS label FROM customers;
            CREATE TABLE scratch (id int);
            """);

    private final AtomicReference<Instant> now = new AtomicReference<>(Instant.EPOCH);
    private final ReadOnlyDatabase database = new ReadOnlyDatabase(DatabaseLogin.parse(SCRATCH.getReaderUrl()), 1);
    private final SchemaProfiler profiler = new SchemaProfiler(database, DataAccessPolicy.DEFAULT, now::get);

    @AfterEach
    void closeResources() {
        profiler.close();
        database.close();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "CREATE TABLE added (id int)",
                "ALTER TABLE customers ADD email text",
                "ALTER TABLE customers ALTER id TYPE bigint",
                "ALTER TABLE customers ADD UNIQUE (id)",
                "ALTER TYPE tier ADD VALUE 'pro'",
                "COMMENT ON COLUMN customers.name IS 'Legal name'",
                "CREATE OR REPLACE VIEW labels AS SELECT phone AS label FROM customers",
                "CREATE FUNCTION upper(int) RETURNS int LANGUAGE sql AS 'SELECT 1'"
            })
    void detectsSchemaChangeAfterCacheTtl(String change) {
        Schema before = profiler.getCurrentSchema();
        SCRATCH.executeSql(change);

        assertThat(profiler.getCurrentSchema()).isSameAs(before);
        assertThat(advanceClockAndGetSchema(Duration.ofSeconds(2)).hasSameContent(before))
                .isFalse();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT * FROM late",
                "SELECT l FROM late l",
                "SELECT to_jsonb(late) FROM late",
                "SELECT l.* FROM late l",
                "SELECT b FROM late l(a, b)",
                "SELECT password FROM late",
                "TABLE late",
                "SELECT (l).password FROM late l",
                "SELECT * FROM late NATURAL JOIN (SELECT 'hunter2' AS password, 0 AS id) guess",
                "WITH RECURSIVE r AS (SELECT * FROM late UNION SELECT * FROM r) SELECT * FROM r",
                "SELECT password FROM late, jsonb_populate_record(NULL::record, '{}') AS (a int)"
            })
    void blocksColumnAddedAfterProfiling(String sql) {
        SCRATCH.executeSql("DROP TABLE IF EXISTS late; CREATE TABLE late AS SELECT 1 AS id");
        Schema staleSchema = profiler.getCurrentSchema();
        SCRATCH.executeSql("ALTER TABLE late ADD password text DEFAULT 'hunter2'");
        var executor = new QueryExecutor(database, staleSchema, SamplingLevel.FULL, Duration.ofMinutes(1));

        Object outcome = switch (new SqlGuard(staleSchema, DataAccessPolicy.DEFAULT).validateSql(sql)) {
            case ValidationSuccess(ValidatedQuery query) ->
                executor.executeQuery(query, Instant.EPOCH.atZone(ZoneOffset.UTC), 10);
            case ValidationFailure(Problem problem) -> problem;
        };

        assertThat(outcome.toString()).doesNotContain("hunter2");
    }

    @Test
    void keepsFingerprintAfterDataChangesAndTempTables() throws SQLException {
        Schema before = profiler.getCurrentSchema();
        String fingerprint = database.runInternalTransaction(Duration.ofMinutes(1), CatalogReader::readFingerprint);
        SCRATCH.executeSql(
                "CREATE TEMP TABLE work (id int PRIMARY KEY); TRUNCATE scratch; INSERT INTO scratch VALUES (1)");

        assertThat(database.runInternalTransaction(Duration.ofMinutes(1), CatalogReader::readFingerprint))
                .isEqualTo(fingerprint);
        assertThat(advanceClockAndGetSchema(Duration.ofDays(1))).isSameAs(before);
    }

    @Test
    void detectsGrantedWriteAndRevokedReadPrivileges() {
        profiler.getCurrentSchema();
        SCRATCH.executeSql("GRANT INSERT ON scratch TO " + SCRATCH.getReaderRole());
        assertThatThrownBy(profiler::refreshSchema).hasMessageContaining("can change public.scratch");

        SCRATCH.executeSql("REVOKE INSERT ON scratch FROM %1$s; REVOKE pg_read_all_data FROM %1$s"
                .formatted(SCRATCH.getReaderRole()));
        Schema withoutGrants = profiler.refreshSchema();
        SCRATCH.executeSql("GRANT pg_read_all_data TO " + SCRATCH.getReaderRole());

        assertThat(withoutGrants.getAllTables()).isEmpty();
        assertThat(profiler.refreshSchema().getAllTables()).isNotEmpty();
    }

    @Test
    void resamplesValuesAndKeepsSensitiveJsonHidden() {
        profiler.getCurrentSchema();
        SCRATCH.executeSql("INSERT INTO customers (id, spent, extra) VALUES (2, 99, '{\"ssn\": \"1\"}')");
        SchemaProfileFixture profileAfterInsert = awaitSampledMaximum("99");
        SCRATCH.executeSql("DELETE FROM customers WHERE id = 2");
        SchemaProfileFixture profileAfterDelete = awaitSampledMaximum("10");

        assertThat(profileAfterInsert.getColumn("customers.extra").isHidden()).isTrue();
        assertThat(profileAfterDelete.getColumn("customers.extra").isHidden()).isTrue();
    }

    /// Retries up to 20 times, because on a loaded machine background resampling may outlast one attempt's wait.
    private SchemaProfileFixture awaitSampledMaximum(String expectedMaximum) {
        return Stream.generate(() -> new SchemaProfileFixture(advanceClockAndGetSchema(Duration.ofDays(1))))
                .limit(20)
                .filter(profile ->
                        profile.getStoredValues("customers.spent").equals(new ValueRangeProfile("10", expectedMaximum)))
                .findFirst()
                .orElseThrow();
    }

    private Schema advanceClockAndGetSchema(Duration duration) {
        now.updateAndGet(instant -> instant.plus(duration));
        return profiler.getCurrentSchema();
    }
}
