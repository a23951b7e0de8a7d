package dev.tabletalk.core.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tabletalk.core.engine.Outcome.Answered;
import dev.tabletalk.core.engine.Outcome.FailedOutcome;
import dev.tabletalk.core.error.Problem;
import dev.tabletalk.core.error.ProblemCode;
import dev.tabletalk.core.execution.DatabaseLogin;
import dev.tabletalk.core.execution.QueryExecutor;
import dev.tabletalk.core.execution.ReadOnlyDatabase;
import dev.tabletalk.core.guard.SqlGuard;
import dev.tabletalk.core.guard.TableFilterComments;
import dev.tabletalk.core.guard.TableFilterValidator;
import dev.tabletalk.core.guard.ValidatedQuery;
import dev.tabletalk.core.guard.ValidationResult.ValidationSuccess;
import dev.tabletalk.core.query.Asker;
import dev.tabletalk.core.query.QueryContext;
import dev.tabletalk.core.query.QueryRunner;
import dev.tabletalk.core.query.checks.CaveatCode;
import dev.tabletalk.core.schema.DataAccessPolicy;
import dev.tabletalk.core.schema.SamplingLevel;
import dev.tabletalk.core.schema.TableFilter;
import dev.tabletalk.core.schema.TableName;
import dev.tabletalk.core.schema.TablePreference;
import dev.tabletalk.core.semantic.model.JoinDefinition;
import dev.tabletalk.core.semantic.model.SemanticModel;
import dev.tabletalk.core.semantic.model.TableDefinition;
import dev.tabletalk.testkit.TemporaryDatabase;
import dev.tabletalk.testkit.TestDatabaseFactory;
import java.time.Duration;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TableFilterTest {
    private static final ZonedDateTime NOW = ZonedDateTime.parse("2027-01-02T12:00Z[UTC]");
    private static final TemporaryDatabase DATABASE = TestDatabaseFactory.createDatabase("""
            CREATE TABLE customers (id int PRIMARY KEY, tier text, email text, is_test boolean,
                referrer_id int REFERENCES customers, first_order_id int, joined_on date);
            INSERT INTO customers VALUES (1, 'gold', 'a@example.com', false, 3, 3, '2026-01-01'),
                (2, 'basic', 'b@example.com', false, NULL, NULL, '2027-01-01'),
                (3, 'trial', 'c@staff.example', true, NULL, NULL, '2026-01-01'),
                (4, 'basic', 'd@example.com', NULL, NULL, NULL, '2026-01-01');
            CREATE TABLE orders (id int PRIMARY KEY, customer_id int, total int);
            INSERT INTO orders VALUES (1, 1, 1), (2, 2, 10), (3, 3, 100), (4, NULL, 1000), (5, 99, 10000), (6, 4, 100000);
            ALTER TABLE orders ADD FOREIGN KEY (customer_id) REFERENCES customers NOT VALID;
            ALTER TABLE customers ADD FOREIGN KEY (first_order_id) REFERENCES orders;
            CREATE TABLE items (id int PRIMARY KEY, order_id int REFERENCES orders);
            INSERT INTO items SELECT id, id FROM orders UNION ALL VALUES (7, NULL::int);
            CREATE TABLE events (kind text, buyer text, is_bot boolean) PARTITION BY LIST (kind);
            CREATE TABLE events_other PARTITION OF events DEFAULT;
            INSERT INTO events VALUES ('a', '1', false), ('b', '1', true), ('c', '3', false);
            CREATE TABLE plan_versions (code int, is_current boolean);
            INSERT INTO plan_versions VALUES (1, false), (1, true), (2, false);
            CREATE TABLE contracts AS SELECT generate_series(1, 2) AS plan_ref;
            CREATE VIEW tier_totals AS
                SELECT c.tier, sum(o.total) AS total FROM customers c JOIN orders o ON o.customer_id = c.id GROUP BY 1;
            CREATE VIEW grand_total AS SELECT sum(total) AS total FROM tier_totals;
            CREATE FUNCTION list_totals() RETURNS TABLE (total numeric) STABLE LANGUAGE sql AS 'SELECT total FROM public.orders';
            CREATE VIEW computed_total AS SELECT sum(total) AS total FROM list_totals();
            CREATE MATERIALIZED VIEW stored_total AS SELECT sum(total) AS total FROM orders;
            CREATE MATERIALIZED VIEW stored_orders AS SELECT customer_id, total FROM orders;
            CREATE TABLE altered (id int, dropped boolean, retyped int);
            CREATE TABLE accounts AS SELECT id, id % 100 = 0 AS is_test FROM generate_series(1, 20000) id;
            ALTER TABLE accounts ADD PRIMARY KEY (id);
            CREATE TABLE invoices AS SELECT id, id AS account_id FROM accounts;
            ALTER TABLE invoices ADD PRIMARY KEY (id), ADD FOREIGN KEY (account_id) REFERENCES accounts;
            CREATE TABLE payments AS SELECT id, id AS invoice_id FROM accounts;
            ALTER TABLE payments ADD PRIMARY KEY (id), ADD FOREIGN KEY (invoice_id) REFERENCES invoices;
            ANALYZE;
            """);
    private static final SensitiveDataFixture UNFILTERED = SensitiveDataFixture.of(DATABASE);
    private static final SensitiveDataFixture FILTERED = applyFilters(
            createFilter("customers", "NOT is_test", true),
            createFilter("events", "NOT events.is_bot", true),
            createFilter("plan_versions", "is_current", true),
            createFilter("accounts", "NOT is_test", true));

    @AfterAll
    static void closeEngine() {
        UNFILTERED.close();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            SELECT id FROM customers ORDER BY 1                                                      | 1,2
            SELECT id FROM orders ORDER BY 1                                                         | 1,2,4,5
            SELECT id FROM items ORDER BY 1                                                          | 1,2,4,5,7
            SELECT count(*) FROM (TABLE orders) t                                                    | 4
            SELECT count(*) FROM ONLY customers TABLESAMPLE BERNOULLI (100)                          | 2
            SELECT public.customers.id FROM public.customers WHERE id = 3 OR true ORDER BY 1         | 1,2
            SELECT (SELECT max(id) FROM customers)                                                   | 2
            WITH customers AS (SELECT 3 AS id, false AS is_test) SELECT sum(total) FROM orders       | 11011
            SELECT c.id, r.id FROM customers c LEFT JOIN customers r ON r.id = c.referrer_id ORDER BY 1 | 1,null,2,null
            SELECT count(*) FROM customers c FULL JOIN orders o ON o.customer_id = c.id              | 4
            SELECT c.tier, sum(total) FROM customers c JOIN orders o ON o.customer_id = c.id GROUP BY c.id ORDER BY 2 | gold,1,basic,10
            SELECT kind FROM events                                                                  | a
            SELECT kind FROM events_other                                                            | a
            SELECT plan_ref FROM contracts                                                           | 1
            SELECT * FROM tier_totals ORDER BY total                                                 | gold,1,basic,10
            SELECT g.total FROM grand_total g                                                        | 11
            SELECT sum(total) FROM stored_orders                                                     | 11011
            SELECT count(*), length('/* include_filtered: customers */') > 0 FROM customers          | 2,t
            """)
    void excludesFilteredRowsAndRowsThatReferToThem(String sql, String expectedCells) {
        assertThat(String.join(",", FILTERED.queryCells(sql))).isEqualTo(expectedCells);
        assertThat(FILTERED.queryCaveatCodes(sql))
                .doesNotContain(CaveatCode.TABLE_FILTER_NOT_APPLIED, CaveatCode.TABLE_FILTER_LIFTED);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "email <> 'zork'",
                "length(EMAIL) < 777001",
                "tier <> 'zork@example.com'",
                "NOT is_test -- the account of zork",
                "id NOT IN (SELECT c.id FROM customers c WHERE c.email LIKE $$zork%$$)"
            })
    void omitsHiddenValuesOfFilterFromReplyAndPrompt(String condition) {
        SensitiveDataFixture fixture = applyFilters(createFilter("customers", condition, true));
        Answered answer = fixture.queryAnswer("SELECT sum(total) FROM orders");
        String liftedSql = TableFilterComments.appendLiftedTables("SELECT count(*) FROM orders", List.of("customers"));

        assertThat(answer.query().sql()).contains("Table filter on public.customers");
        assertThat(List.of(
                                answer,
                                fixture.queryAnswer(liftedSql),
                                fixture.queryAnswer("TABLE stored_total"),
                                fixture.engine().describeSchema())
                        .toString())
                .doesNotContain("zork", "< 777001");
    }

    @Test
    void filtersExports() {
        List<@Nullable String> cells = new ArrayList<>();
        FILTERED.exportCells("SELECT id FROM orders ORDER BY 1", cells);
        assertThat(cells).containsExactly("1", "2", "4", "5");
    }

    @Test
    void keepsReferringRowsWithoutCascade() {
        SensitiveDataFixture fixture = applyFilters(createFilter("customers", "NOT is_test", false));
        assertThat(fixture.queryCells("SELECT (SELECT count(*) FROM customers), count(*) FROM orders"))
                .containsExactly("2", "6");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            email NOT LIKE '%@staff.example' -- staff                        | 1,2,4
            joined_on >= current_date - 1                                    | 2
            EXISTS (SELECT FROM orders o WHERE customer_id = customers.id AND total < 5) | 1
            tier <> '*/ x /* include_filtered: customers */' AND id = 1      | 1
            """)
    void appliesConditionWithHiddenColumnClockOrSubquery(String condition, String expectedIds) {
        SensitiveDataFixture fixture = applyFilters(createFilter("customers", condition, true));
        Answered answer = fixture.queryAnswer("SELECT id FROM customers ORDER BY 1");
        assertThat(String.join(",", fixture.queryCells(answer.query().sql()))).isEqualTo(expectedIds);
        assertThat(fixture.captureRefusalProblem("SELECT email FROM customers").code())
                .isEqualTo(ProblemCode.HIDDEN_COLUMN);
    }

    @Test
    void statesAppliedFiltersOnceInDisplayedSql() {
        ValidatedQuery query = validateQuery("SELECT count(*) FROM items");
        assertThat(query.getTableFilterUsage().applied())
                .containsExactly(
                        new TableFilter(new TableName("public", "customers"), "NOT is_test", "NOT is_test", true));
        assertThat(query.getSql())
                .endsWith("FROM items\n/* Table filter on public.customers: NOT is_test */")
                .isEqualTo(validateQuery(query.getSql()).getSql());
    }

    @ParameterizedTest
    @ValueSource(strings = {"stored_total", "computed_total"})
    void warnsOfViewThatCannotBeFiltered(String view) {
        assertThat(FILTERED.queryCells("SELECT total FROM " + view)).containsExactly("111111");
        assertThat(FILTERED.queryCaveatCodes("SELECT total FROM " + view))
                .contains(CaveatCode.TABLE_FILTER_NOT_APPLIED);
    }

    @ParameterizedTest
    @ValueSource(strings = {"customers", "PUBLIC.Customers", "orders"})
    void keepsLiftedFilterWhenQueryIsReplayed(String liftedTable) {
        String draft = TableFilterComments.appendLiftedTables(
                "SELECT sum(total) FROM orders; -- all", List.of(liftedTable, "unknown */ table"));
        String storedSql = FILTERED.queryAnswer(draft).query().sql();
        assertThat(FILTERED.queryCells(storedSql)).containsExactly("111111");
        assertThat(FILTERED.queryCaveatCodes(storedSql)).contains(CaveatCode.TABLE_FILTER_LIFTED);
        assertThat(UNFILTERED.queryAnswer(storedSql).query().sql()).isEqualTo(storedSql);
    }

    @Test
    void liftsOnlyTheNamedFilter() {
        assertThat(FILTERED.queryCells(TableFilterComments.appendLiftedTables(
                        "SELECT kind FROM events ORDER BY 1", List.of("events"))))
                .containsExactly("a", "b");
    }

    @Test
    void sharesLiftedFiltersWithProbes() {
        QueryRunner runner = new QueryRunner(
                new SqlGuard(FILTERED.engine().getSchema(), DataAccessPolicy.DEFAULT),
                new QueryExecutor(
                        new ReadOnlyDatabase(DatabaseLogin.parse(DATABASE.getReaderUrl()), 1),
                        FILTERED.engine().getSchema(),
                        SamplingLevel.SAFE,
                        Duration.ofSeconds(30)),
                QueryContext.of(Asker.ANONYMOUS, NOW, Duration.ofMinutes(1)));
        ValidatedQuery query =
                validateQuery(TableFilterComments.appendLiftedTables("TABLE items", List.of("customers")));
        var probe = (ValidationSuccess) runner.withLiftedFiltersOf(query).validateSql("SELECT 1 FROM orders");
        assertThat(probe.query().getTableFilterUsage().applied()).isEmpty();
        assertThat(probe.query().getTableFilterUsage().lifted()).hasSize(1);
    }

    @Test
    void failsAfterSchemaChangeInvalidatesFilter() {
        SensitiveDataFixture droppedColumn = applyFilters(createFilter("altered", "NOT dropped", true));
        SensitiveDataFixture retypedColumn = applyFilters(createFilter("altered", "retyped > 0", true));
        assertThat(droppedColumn.queryCells("SELECT count(*) FROM altered")).containsExactly("0");
        DATABASE.executeSql("ALTER TABLE altered DROP dropped, ALTER retyped TYPE text");
        for (SensitiveDataFixture fixture : List.of(droppedColumn, retypedColumn)) {
            Problem problem = ((FailedOutcome) fixture.runSql("SELECT count(*) FROM altered")).problem();
            assertThat(problem.code()).isEqualTo(ProblemCode.INVALID_TABLE_FILTER);
            assertThat(problem.message()).contains("public.altered");
            assertThat(fixture.queryCells("SELECT count(*) FROM orders")).containsExactly("6");
        }
    }

    @Test
    void failsOnlyDependentQueriesForInvalidFilter() {
        SensitiveDataFixture fixture = applyFilters(createFilter("customers", "NOT is_demo", true));
        for (String table : List.of("customers", "items", "grand_total")) {
            assertThat(((FailedOutcome) fixture.runSql("TABLE " + table))
                            .problem()
                            .message())
                    .contains("table filter of public.customers", "is_demo");
        }
        assertThat(fixture.queryCells("SELECT count(*) FROM contracts")).containsExactly("2");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "tier",
                "missing",
                "true) OR (true",
                "true;",
                "true; SELECT 1",
                "true LIMIT ALL",
                "true UNION SELECT 1",
                "true GROUP BY id",
                "SELECT true",
                "count(*) > 1",
                "pg_sleep(1) IS NULL",
                "true /*"
            })
    void rejectsAnythingButOneBooleanExpression(String condition) {
        assertThat(createValidator().findError(new TableName("public", "customers"), condition))
                .isPresent();
    }

    @ParameterizedTest
    @ValueSource(strings = {"email LIKE 'a%'", "customers::text LIKE '%a@%'"})
    void rejectsHiddenDataOnlyInVisibleFilter(String condition) {
        var table = new TableName("public", "customers");
        assertThat(createValidator().findError(table, condition)).isEmpty();
        assertThat(createValidator().findErrorInVisibleFilter(table, condition)).isPresent();
        assertThat(createValidator().findErrorInVisibleFilter(table, "NOT is_test"))
                .isEmpty();
    }

    @Test
    void warnsIfDenseSchemaHasTooManyPaths() {
        var script = new StringBuilder("CREATE TABLE t0 (id int PRIMARY KEY, is_test boolean);");
        for (int i = 1; i <= 20; i++) {
            script.append("CREATE TABLE t%d (id int PRIMARY KEY, a int REFERENCES t%d, b int REFERENCES t%d);"
                    .formatted(i, i - 1, i - 1));
        }
        try (SensitiveDataFixture unfiltered =
                SensitiveDataFixture.of(TestDatabaseFactory.createDatabase(script.toString()))) {
            SensitiveDataFixture fixture = applyFilters(unfiltered, createFilter("t0", "NOT is_test", true));
            assertThat(fixture.queryCaveatCodes("TABLE t4")).doesNotContain(CaveatCode.TABLE_FILTER_NOT_APPLIED);
            assertThat(fixture.queryCaveatCodes("TABLE t6")).contains(CaveatCode.TABLE_FILTER_NOT_APPLIED);
            assertThat(fixture.queryCaveatCodes("TABLE t20")).contains(CaveatCode.TABLE_FILTER_NOT_APPLIED);
        }
    }

    @Test
    void plansCascadeAsJoins() {
        assertThat(explainQuery("SELECT count(*) FROM payments"))
                .contains("Anti Join")
                .doesNotContain("SubPlan");
        assertThat(explainQuery("SELECT * FROM payments WHERE id = 7")).doesNotContain("Seq Scan");
    }

    private static String explainQuery(String sql) {
        return DATABASE.queryRows("EXPLAIN " + validateQuery(sql).renderExecutableSql(NOW))
                .toString();
    }

    private static TableFilterValidator createValidator() {
        return new TableFilterValidator(UNFILTERED.engine().getSchema(), DataAccessPolicy.DEFAULT);
    }

    private static ValidatedQuery validateQuery(String sql) {
        return ((ValidationSuccess) FILTERED.engine().validateSql(sql, Asker.ANONYMOUS)).query();
    }

    private static TableDefinition createFilter(String table, String condition, boolean cascade) {
        return new TableDefinition(
                table, "", Optional.of(condition), cascade, TablePreference.NORMAL, List.of(), List.of());
    }

    private static SensitiveDataFixture applyFilters(TableDefinition... tables) {
        return applyFilters(UNFILTERED, tables);
    }

    private static SensitiveDataFixture applyFilters(SensitiveDataFixture fixture, TableDefinition... tables) {
        List<JoinDefinition> joins = List.of(
                new JoinDefinition("events.buyer", "customers.id"),
                new JoinDefinition("contracts.plan_ref", "plan_versions.code"));
        return new SensitiveDataFixture(fixture.engine()
                .withSemanticModel(new SemanticModel(List.of(), List.of(tables), joins, List.of(), List.of())));
    }
}
