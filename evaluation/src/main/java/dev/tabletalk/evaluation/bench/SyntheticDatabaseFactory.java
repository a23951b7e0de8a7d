package dev.tabletalk.evaluation.bench;

import dev.tabletalk.testkit.TemporaryDatabase;
import dev.tabletalk.testkit.TemporaryPostgresServer;
import java.util.stream.IntStream;

/// Creates databases of any size whose tables contain rows and have never been analyzed.
final class SyntheticDatabaseFactory {
    private static final int TABLES_PER_SCHEMA = 100;

    private SyntheticDatabaseFactory() {}

    static TemporaryDatabase createDatabase(TemporaryPostgresServer server, int tableCount, int rowCount) {
        TemporaryDatabase database = TemporaryDatabase.createDatabase(server, "");
        for (int firstTableIndex = 0; firstTableIndex < tableCount; firstTableIndex += TABLES_PER_SCHEMA) {
            var script = new StringBuilder(
                    "CREATE SCHEMA area_" + firstTableIndex + "; SET search_path = area_" + firstTableIndex + ";");
            IntStream.range(firstTableIndex, Math.min(tableCount, firstTableIndex + TABLES_PER_SCHEMA))
                    .forEach(tableIndex -> script.append(buildTableSql(tableIndex, rowCount)));
            database.executeSql(script.toString());
        }
        return database;
    }

    /// Returns SQL for a table with one column of each kind that the profiler treats differently. Every fifth
    /// table has a JSON column.
    private static String buildTableSql(int tableIndex, int rowCount) {
        return """
                CREATE UNLOGGED TABLE thing_%1$s WITH (autovacuum_enabled = false) AS
                SELECT n AS id, n AS thing_%2$s_id, 'state ' || mod(n, 4) AS status, 'Note ' || n AS note, n || '@example.com' AS email,
                    'Person ' || n AS full_name, n * 1.25 AS amount_%1$s, mod(n, 9) AS quantity, mod(n, 2) = 0 AS active,
                    timestamptz '2026-01-01' + n * interval '1 second' AS created_at %4$s
                FROM generate_series(1, %3$s) n;
                ALTER TABLE thing_%1$s ADD PRIMARY KEY (id);
                COMMENT ON TABLE thing_%1$s IS 'Things of kind %1$s';
                """.formatted(
                        tableIndex,
                        tableIndex + 1,
                        rowCount,
                        tableIndex % 5 == 0 ? ", jsonb_build_object('channel', mod(n, 3)) AS details" : "");
    }
}
