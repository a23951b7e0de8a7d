package dev.tabletalk.core.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tabletalk.core.schema.Column;
import dev.tabletalk.core.schema.ForeignKey;
import dev.tabletalk.core.schema.Schema;
import dev.tabletalk.core.schema.Table;
import dev.tabletalk.core.schema.TableFilter;
import dev.tabletalk.core.schema.TableName;
import dev.tabletalk.core.schema.TablePreference;
import dev.tabletalk.core.semantic.model.DimensionDefinition;
import dev.tabletalk.core.semantic.model.JoinDefinition;
import dev.tabletalk.core.semantic.model.SemanticModel;
import dev.tabletalk.core.semantic.model.TableDefinition;
import dev.tabletalk.core.semantic.model.TableDefinition.ColumnDefinition;
import dev.tabletalk.testkit.TestDatabaseFactory;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;

class SemanticSchemaOverlayTest {
    private static final QueryEngine ENGINE =
            SensitiveDataFixture.of(TestDatabaseFactory.createDatabase("""
                    CREATE TABLE customers (code int, fee int);
                    COMMENT ON COLUMN customers.fee IS 'Before tax';
                    CREATE TABLE "OldOrders" (buyer int, line int);
                    """)).engine();
    private static final TableName CUSTOMERS = new TableName("public", "customers");
    private static final TableName OLD_ORDERS = new TableName("public", "OldOrders");

    @AfterAll
    static void closeEngine() {
        ENGINE.close();
    }

    @Test
    void addsDescriptionsAndUnitsToComments() {
        Schema schema = getSchema(createModel(List.of()));
        assertThat(schema.findTable(OLD_ORDERS).flatMap(Table::comment)).contains("Deprecated. Orders until 2020");
        assertThat(schema.getTablePreference(OLD_ORDERS)).hasToString("DEPRECATED");
        assertThat(schema.findTable(CUSTOMERS)
                        .flatMap(table -> table.findColumn("fee"))
                        .flatMap(Column::comment))
                .contains("Unit: USD cents. Monthly fee. Before tax");
    }

    @Test
    void addsKeysAndIgnoresUnknownNames() {
        Schema schema = getSchema(createModel(List.of()));
        Table orders = schema.findTable(OLD_ORDERS).orElseThrow();
        assertThat(orders.foreignKeys())
                .containsExactly(new ForeignKey(List.of("buyer"), CUSTOMERS, List.of("code"), true));
        assertThat(orders.uniqueKeys()).containsExactly(List.of("buyer", "line"));
        assertThat(schema.findTable(CUSTOMERS).orElseThrow().uniqueKeys()).isEmpty();
    }

    @Test
    void cachesOneSchemaPerSetOfTableDefinitions() {
        Schema schema = getSchema(createModel(List.of()));
        SemanticModel modelWithDimension =
                createModel(List.of(new DimensionDefinition("account", "customers", "code", List.of(), "", List.of())));

        assertThat(ENGINE.getSchema().getTableFilters()).isEmpty();
        assertThat(getSchema(modelWithDimension)).isSameAs(schema);
        assertThat(schema.getTableFilters()).containsExactly(new TableFilter(CUSTOMERS, "fee > 0", "fee > 0", true));
        assertThat(ENGINE.withSemanticModel(modelWithDimension).getMetricCatalog())
                .isSameAs(ENGINE.withSemanticModel(modelWithDimension).getMetricCatalog())
                .isNotSameAs(ENGINE.withSemanticModel(createModel(List.of())).getMetricCatalog());
    }

    private static Schema getSchema(SemanticModel model) {
        return ENGINE.withSemanticModel(model).getSchema();
    }

    private static SemanticModel createModel(List<DimensionDefinition> dimensions) {
        var customers = new TableDefinition(
                "public.customers",
                "",
                Optional.of("fee > 0"),
                true,
                TablePreference.NORMAL,
                List.of(),
                List.of(new ColumnDefinition("fee", "Monthly fee", "USD cents")));
        var orders = new TableDefinition(
                "oldorders",
                "Orders until 2020",
                Optional.empty(),
                true,
                TablePreference.DEPRECATED,
                List.of(List.of("buyer", "LINE"), List.of("buyer", "missing")),
                List.of());
        List<JoinDefinition> joins = List.of(
                new JoinDefinition("OldOrders.buyer", "customers.code"),
                new JoinDefinition("OldOrders.line", "missing.id"));
        return new SemanticModel(List.of(), List.of(customers, orders), joins, List.of(), dimensions);
    }
}
