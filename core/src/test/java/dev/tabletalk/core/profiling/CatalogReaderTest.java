package dev.tabletalk.core.profiling;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tabletalk.core.schema.DataAccessPolicy;
import dev.tabletalk.core.schema.ForeignKey;
import dev.tabletalk.core.schema.NameResolutionCatalog;
import dev.tabletalk.core.schema.Table;
import dev.tabletalk.core.schema.TableName;
import dev.tabletalk.testkit.TestDatabaseFactory;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class CatalogReaderTest {
    private static final SchemaProfileFixture PROFILE =
            SchemaProfileFixture.of(TestDatabaseFactory.createDatabase("""
            CREATE EXTENSION citext;
            CREATE EXTENSION pg_stat_statements;
            CREATE FUNCTION lower(int) RETURNS int LANGUAGE sql AS 'SELECT 1';
            CREATE DOMAIN amount AS numeric(10, 2);
            CREATE TABLE events (id int, day date, dropped int, cost amount NOT NULL, tag citext, PRIMARY KEY (day, id) INCLUDE (cost))
                PARTITION BY RANGE (day);
            ALTER TABLE events DROP dropped;
            CREATE TABLE events_2026 PARTITION OF events FOR VALUES FROM ('2026-01-01') TO ('2027-01-01');
            INSERT INTO events SELECT n, '2026-05-01', 1 FROM generate_series(1, 7) n;
            ANALYZE events;
            COMMENT ON TABLE events IS 'What happened';
            COMMENT ON COLUMN events.cost IS 'In euros';
            CREATE TABLE "合同" (a int, b date, c int UNIQUE, d int, FOREIGN KEY (b, a) REFERENCES events);
            CREATE UNIQUE INDEX ON "合同" (d) WHERE d > 0;
            CREATE MATERIALIZED VIEW unfilled AS SELECT cost FROM events WITH NO DATA;

            CREATE SCHEMA crm;
            CREATE SCHEMA billing;
            CREATE TABLE crm.accounts (id int PRIMARY KEY, parent_id int);
            CREATE TABLE crm.companies (id uuid PRIMARY KEY);
            CREATE TABLE billing.accounts (id int PRIMARY KEY);
            CREATE TABLE billing.products (sku text PRIMARY KEY);
            CREATE TABLE billing.suppliers (supp_no int PRIMARY KEY);
            CREATE TABLE billing.invoices (id int PRIMARY KEY, account_id bigint, crm_account_id int, "payerAccountId" int,
                company_id uuid, sku text, supp_no int, stripe_account_id text, trace_id int);

            CREATE SCHEMA mart;
            CREATE TABLE mart.dim_store (store_key int, name text);
            CREATE TABLE mart.academic_terms (term_code text, name text);
            CREATE TABLE mart.fact_sales (storekey int, term_code text, name text);
            """), DataAccessPolicy.DEFAULT);

    @Test
    void readsTableKeysCommentsAndTypes() {
        Table events = PROFILE.getTable("events");

        assertThat(events.primaryKey()).containsExactly("day", "id");
        assertThat(events.comment()).contains("What happened");
        assertThat(events.estimatedRows()).hasValue(7);
        assertThat(events.columns())
                .extracting(column -> column.type().name())
                .containsExactly("integer", "date", "numeric", "citext");
        assertThat(PROFILE.getColumn("events.cost").comment()).contains("In euros");
        assertThat(PROFILE.getColumn("events.cost").nullable()).isFalse();
        assertThat(PROFILE.getTable("合同").uniqueKeys()).containsExactly(List.of("c"));
        assertThat(PROFILE.getTable("合同").foreignKeys())
                .containsExactly(new ForeignKey(List.of("b", "a"), events.name(), List.of("day", "id"), true));
    }

    @Test
    void omitsPartitionsAndExtensionViews() {
        assertThat(PROFILE.schema().getVisibleTables())
                .filteredOn(table -> table.name().schema().equals("public"))
                .extracting(table -> table.name().name())
                .containsExactly("events", "unfilled", "合同");
        assertThat(PROFILE.getTable("events_2026").partitionOf()).contains(new TableName("public", "events"));
    }

    @Test
    void distinguishesUserOverloadsFromExtensionFunctions() {
        NameResolutionCatalog namespace = PROFILE.schema().getNamespace();

        assertThat(namespace.searchPath()).containsExactly("public");
        assertThat(namespace.functionSchemas()).containsKey("lower").doesNotContainKey("max");
        assertThat(namespace.typeSchemas()).containsOnlyKeys("amount", "citext");
    }

    @Test
    void infersForeignKeysFromNames() {
        Stream<String> inferredKeys = PROFILE.schema().getAllTables().stream()
                .flatMap(table -> table.foreignKeys().stream()
                        .filter(key -> !key.declared())
                        .map(key -> table.name().name() + key.columns() + " " + key.target() + key.targetColumns()));

        assertThat(inferredKeys)
                .containsExactly(
                        "invoices[account_id] billing.accounts[id]",
                        "invoices[crm_account_id] crm.accounts[id]",
                        "invoices[payerAccountId] billing.accounts[id]",
                        "invoices[company_id] crm.companies[id]",
                        "invoices[sku] billing.products[sku]",
                        "invoices[supp_no] billing.suppliers[supp_no]",
                        "accounts[parent_id] crm.accounts[id]",
                        "fact_sales[storekey] mart.dim_store[store_key]",
                        "fact_sales[term_code] mart.academic_terms[term_code]");
    }
}
