package dev.tabletalk.core.query.facts;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tabletalk.core.execution.DatabaseLogin;
import dev.tabletalk.core.execution.QueryExecutor;
import dev.tabletalk.core.execution.ReadOnlyDatabase;
import dev.tabletalk.core.guard.SqlGuard;
import dev.tabletalk.core.profiling.SchemaProfiler;
import dev.tabletalk.core.query.Asker;
import dev.tabletalk.core.query.QueryContext;
import dev.tabletalk.core.query.QueryRunner;
import dev.tabletalk.core.schema.DataAccessPolicy;
import dev.tabletalk.core.schema.SamplingLevel;
import dev.tabletalk.core.schema.Schema;
import dev.tabletalk.testkit.TemporaryDatabase;
import dev.tabletalk.testkit.TestDatabaseFactory;
import java.time.Duration;
import java.time.ZonedDateTime;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class TableFactCacheTest {
    private final TemporaryDatabase scratch = TestDatabaseFactory.createDatabase("""
            CREATE TABLE sales (country text, year int, units int, price text, deleted_at date, status text);
            INSERT INTO sales SELECT c, y, u, u::text, NULL, 'cancelled' FROM generate_series(2020, 2025) AS y,
                (VALUES ('Chad', 10), ('Peru', 200), ('Fiji', 30), ('Everywhere', 240)) AS v(c, u);
            CREATE TABLE balances (as_of date, bank text, balance_cents int, PRIMARY KEY (as_of, bank));
            ANALYZE""");
    private final ReadOnlyDatabase database = new ReadOnlyDatabase(DatabaseLogin.parse(scratch.getReaderUrl()), 2);
    private final AtomicLong nanoTime = new AtomicLong();
    private final TableFactCache cache = new TableFactCache(nanoTime::get);

    @AfterEach
    void closeDatabase() {
        database.close();
    }

    @Test
    void describesCertainFactsAsInstructions() {
        QueryRunner runner = createRunner(SamplingLevel.FULL, List.of());

        assertThat(describeTable("sales", runner).columnNotes())
                .isEqualTo(Map.of(
                        "country",
                        List.of("some rows are totals of the others: to sum or rank, keep only"
                                + " (country IS NULL OR country <> 'Everywhere')"),
                        "price",
                        List.of("a number stored as text: compare and sort price::numeric"),
                        "deleted_at",
                        List.of("marks deleted rows: unless asked for them, keep only deleted_at IS NULL")));
        assertThat(describeTable("balances", runner))
                .isEqualTo(new TableNotes(
                        List.of("snapshots, one row per as_of, bank: never add up balance_cents across dates;"
                                + " for the present, use the latest as_of"),
                        Map.of("balance_cents", List.of("in minor units: divide by 100.0"))));
    }

    @Test
    void omitsStoredValuesWhenSamplingIsOff() {
        assertThat(describeTable("sales", createRunner(SamplingLevel.OFF, List.of()))
                        .getColumnNotes("country"))
                .containsExactly("some rows are totals of the others: to sum or rank, leave them out");
    }

    @Test
    void learnsNothingFromHiddenColumns() {
        QueryRunner runner = createRunner(SamplingLevel.FULL, List.of("sales.deleted_at", "sales.units"));

        assertThat(describeTable("sales", runner).columnNotes()).containsOnlyKeys("price");
    }

    @Test
    void keepsNotesUntilExpiry() {
        QueryRunner runner = createRunner(SamplingLevel.FULL, List.of());
        TableNotes firstNotes = describeTable("sales", runner);
        scratch.executeSql("DELETE FROM sales WHERE country = 'Everywhere'");

        assertThat(describeTable("sales", runner)).isEqualTo(firstNotes);
        nanoTime.addAndGet(Duration.ofHours(2).toNanos());
        assertThat(describeTable("sales", runner).columnNotes()).containsOnlyKeys("price", "deleted_at");
    }

    @Test
    void retriesFailedSampleAfterMinutes() {
        QueryRunner runner = createRunner(SamplingLevel.FULL, List.of());
        scratch.executeSql("ALTER TABLE sales RENAME TO rebuilt_sales");
        assertThat(describeTable("sales", runner).columnNotes()).containsOnlyKeys("deleted_at");

        scratch.executeSql("ALTER TABLE rebuilt_sales RENAME TO sales");
        nanoTime.addAndGet(Duration.ofMinutes(3).toNanos());
        assertThat(describeTable("sales", runner).columnNotes()).containsKey("country");
    }

    @Test
    void describesTableFromNamesWhileSampleIsSlow() {
        QueryRunner runner = createRunner(SamplingLevel.FULL, List.of());
        scratch.executeSql("""
                ALTER TABLE sales ENABLE ROW LEVEL SECURITY;
                CREATE POLICY slow ON sales USING (pg_sleep(60) IS NOT NULL)""");

        assertThat(cache.describeTables(runner.getSchema().findTablesByName("sales"), runner, Duration.ZERO)
                        .values())
                .singleElement()
                .satisfies(notes -> assertThat(notes.columnNotes()).containsOnlyKeys("deleted_at"));
    }

    private TableNotes describeTable(String name, QueryRunner runner) {
        return List.copyOf(
                        cache.describeTables(runner.getSchema().findTablesByName(name), runner, Duration.ofMinutes(1))
                                .values())
                .getFirst();
    }

    private QueryRunner createRunner(SamplingLevel sampling, List<String> hiddenColumns) {
        var policy = new DataAccessPolicy(sampling, List.of(), hiddenColumns, List.of(), List.of());
        try (var profiler = new SchemaProfiler(database, policy)) {
            Schema schema = profiler.getCurrentSchema();
            return new QueryRunner(
                    new SqlGuard(schema, policy),
                    new QueryExecutor(database, schema, sampling, Duration.ofSeconds(30)),
                    QueryContext.of(Asker.ANONYMOUS, ZonedDateTime.parse("2027-01-02T14:30Z"), Duration.ofMinutes(1)));
        }
    }
}
