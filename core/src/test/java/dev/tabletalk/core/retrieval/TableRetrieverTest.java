package dev.tabletalk.core.retrieval;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tabletalk.core.execution.DatabaseLogin;
import dev.tabletalk.core.execution.ReadOnlyDatabase;
import dev.tabletalk.core.profiling.SchemaProfiler;
import dev.tabletalk.core.schema.DataAccessPolicy;
import dev.tabletalk.core.schema.SamplingLevel;
import dev.tabletalk.core.schema.Schema;
import dev.tabletalk.testkit.TemporaryDatabase;
import dev.tabletalk.testkit.TestDatabaseFactory;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TableRetrieverTest {
    private static final int TABLE_LIMIT = 8;
    private static Schema schema;
    private static TableRetriever retriever;

    @BeforeAll
    static void profileSchema() {
        String unrelatedTablesDdl = IntStream.range(0, 50)
                .mapToObj("CREATE TABLE aaa_filler_%d (id int PRIMARY KEY, label text);"::formatted)
                .collect(Collectors.joining());
        TemporaryDatabase scratchDatabase = TestDatabaseFactory.createDatabase(unrelatedTablesDdl + """
                CREATE TABLE customers (id int PRIMARY KEY, name text, region text);
                CREATE TABLE t_hdr (id int PRIMARY KEY, owner int REFERENCES customers);
                CREATE TABLE widgets (id int PRIMARY KEY, colour text);
                CREATE TABLE t_dtl (hdr int REFERENCES t_hdr, thing int REFERENCES widgets);
                CREATE TABLE "合同" ("金额" numeric);
                CREATE TABLE "注文" ("数量" int);
                CREATE TABLE "заказы" ("сумма" numeric);
                CREATE TABLE "SalesOrder" ("createdAt" timestamptz);
                CREATE TABLE parcels (id int, weight int);
                CREATE TABLE routes (id int);
                CREATE TABLE zparcelroutelinks (a int, b int);
                CREATE TABLE x17 (v numeric);
                COMMENT ON COLUMN x17.v IS 'Churn by cohort';
                CREATE TYPE mood AS ENUM ('furious', 'delighted');
                CREATE TABLE x18 (v mood);
                CREATE TABLE x19 (v int, ransom int);
                CREATE TABLE payroll (id int);
                CREATE TABLE old_parcels (id int, weight int);
                CREATE SCHEMA crm;
                CREATE SCHEMA billing;
                CREATE TABLE crm.accounts (id int PRIMARY KEY);
                CREATE TABLE billing.accounts (id int PRIMARY KEY);
                CREATE TABLE billing.invoices (id int PRIMARY KEY, crm_account_id int REFERENCES crm.accounts);
                """);
        var policy = new DataAccessPolicy(
                SamplingLevel.SAFE, List.of("payroll"), List.of("x19.ransom"), List.of(), List.of());
        try (var database = new ReadOnlyDatabase(DatabaseLogin.parse(scratchDatabase.getReaderUrl()), 1);
                var profiler = new SchemaProfiler(database, policy)) {
            schema = profiler.getCurrentSchema();
        }
        retriever = new TableRetriever(schema);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            今年合同的总金额是多少？ | public.合同
            先月の注文は何件ですか | public.注文
            Сколько заказов было вчера? | public.заказы
            sales orders created today | public.SalesOrder
            How many clients do we have? | public.customers
            How many custmers do we have? | public.customers
            What is our churn? | public.x17
            How many were furious? | public.x18
            """)
    void ranksExpectedTableFirst(String question, String expectedTable) {
        assertThat(retrieveTableNames(question)).first().isEqualTo(expectedTable);
    }

    @Test
    void includesTablesOnJoinPath() {
        assertThat(retriever.retrieveTables("widget colours by customer region", List.of(), 4))
                .extracting(table -> table.name().name())
                .containsExactlyInAnyOrder("customers", "t_hdr", "t_dtl", "widgets");
    }

    @Test
    void matchesWordsInCompoundNames() {
        assertThat(retrieveTableNames("parcels on each route")).contains("public.zparcelroutelinks");
    }

    @Test
    void ranksTableCopyLowerUnlessNamed() {
        assertThat(retrieveTableNames("parcels"))
                .containsSubsequence("public.parcels", "public.zparcelroutelinks", "public.old_parcels");
        assertThat(retrieveTableNames("old parcels")).first().isEqualTo("public.old_parcels");
    }

    @Test
    void retrievesJoinedTablesAcrossSchemas() {
        assertThat(retrieveTableNames("invoices by CRM account").subList(0, 2))
                .containsExactlyInAnyOrder("billing.invoices", "crm.accounts");
    }

    @Test
    void retainsThreadTablesForFollowUp() {
        assertThat(retrieveTableNames("and by region?", "SELECT sum(v) FROM x19 JOIN \"SalesOrder\" ON true"))
                .contains("public.customers", "public.x19", "public.SalesOrder");
    }

    @Test
    void matchesTermsFromDefinitions() {
        assertThat(retrieveTableNames("What is our tonnage?")).doesNotContain("public.parcels");
        assertThat(retrieveTableNames("What is our tonnage?", "tonnage: the weight of all parcels"))
                .contains("public.parcels");
    }

    @Test
    void ignoresHiddenTablesAndColumns() {
        assertThat(retrieveTableNames("payroll ransom", "SELECT * FROM payroll"))
                .isEqualTo(retrieveTableNames("?"));
    }

    @Test
    void returnsAllTablesInSchemaOrderWithinLimit() {
        assertThat(retriever.retrieveTables("widgets", List.of(), 100)).isEqualTo(schema.getVisibleTables());
    }

    @Test
    void normalizesSpellingVariantsToSameTerms() {
        assertThat(SearchTermAnalyzer.extractTerms("What are the Unit Prices?"))
                .isEqualTo(SearchTermAnalyzer.extractTerms("unit_price"))
                .isEqualTo(SearchTermAnalyzer.extractTerms("ÜnitPrice"));
    }

    private static List<String> retrieveTableNames(String question, String... context) {
        return retriever.retrieveTables(question, List.of(context), TABLE_LIMIT).stream()
                .map(table -> table.name().toString())
                .toList();
    }
}
