package dev.tabletalk.bot;

import dev.tabletalk.testkit.TemporaryDatabase;
import dev.tabletalk.testkit.TestDatabaseFactory;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/// A small database with the artifacts of a dbt project, some of whose metrics cannot be imported.
public final class DbtProjectFixture {
    public static final String SEMANTIC_MANIFEST = """
            {"semantic_models": [
              {"name": "orders", "node_relation": {"schema_name": "public", "alias": "orders"},
               "defaults": {"agg_time_dimension": "placed_on"},
               "entities": [{"name": "order", "type": "primary", "expr": "id"}],
               "dimensions": [{"name": "placed_on", "type": "time"}, {"name": "channel", "type": "categorical"}],
               "measures": [{"name": "order_total", "agg": "sum", "expr": "total"},
                            {"name": "taxed_total", "agg": "sum", "expr": "add_tax(total)", "create_metric": true}]},
              {"name": "payroll", "node_relation": {"schema_name": "public", "alias": "payroll"}, "primary_entity": "wage",
               "dimensions": [{"name": "paid_on", "type": "time"}],
               "measures": [{"name": "wages", "agg": "sum", "agg_time_dimension": "paid_on", "create_metric": true}]}],
             "metrics": [
              {"name": "gross_revenue", "label": "Takings", "type": "simple", "type_params": {"measure": {"name": "order_total"}}},
              {"name": "double_revenue", "type": "derived",
               "type_params": {"expr": "2 * gross_revenue", "metrics": [{"name": "gross_revenue"}]}},
              {"name": "double_taxed_total", "type": "derived",
               "type_params": {"expr": "2 * taxed_total", "metrics": [{"name": "taxed_total"}]}},
              {"name": "signup_rate", "type": "conversion"}]}
            """;
    private static final String MANIFEST = """
            {"nodes": {
              "model.shop.orders": {"resource_type": "model", "schema": "public", "name": "orders", "description": "From dbt."},
              "model.shop.payroll": {"resource_type": "model", "schema": "public", "name": "payroll"}}}
            """;
    private static final TemporaryDatabase DATABASE = TestDatabaseFactory.createDatabase("""
            CREATE TABLE orders (id int, channel text, placed_on date, total int);
            CREATE FUNCTION add_tax(int) RETURNS int RETURN $1 + 1;
            INSERT INTO orders VALUES (1, 'web', '2025-11-05', 700), (2, 'store', '2025-12-20', 31);
            """);

    private DbtProjectFixture() {}

    /// Writes the artifacts to `directory`, and returns the settings of the database `shop`.
    public static String createDatabaseSection(Path directory) throws IOException {
        Files.writeString(directory.resolve("manifest.json"), MANIFEST);
        Files.writeString(directory.resolve("semantic_manifest.json"), SEMANTIC_MANIFEST);
        return BotFixture.formatDatabaseSection("shop", DATABASE) + "dbt_target = '%s'\n".formatted(directory);
    }
}
