package dev.tabletalk.core.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tabletalk.core.query.checks.Caveat;
import dev.tabletalk.core.query.checks.CaveatCode;
import dev.tabletalk.core.schema.DataAccessPolicy;
import dev.tabletalk.core.schema.SamplingLevel;
import dev.tabletalk.testkit.TemporaryDatabase;
import dev.tabletalk.testkit.TestDatabaseFactory;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/// Tests that columns which only resemble sensitive ones can be queried, and how hiding is explained.
class BusinessColumnVisibilityTest {
    private static final TemporaryDatabase DATABASE =
            TestDatabaseFactory.createDatabase(SensitiveDataFixture.readScript("must-answer.sql") + """
            CREATE SCHEMA twin;
            CREATE TABLE twin.bank_accounts (id int, account_no text PRIMARY KEY);
            CREATE TABLE twin.suppliers (id int, account_no text, routing_number text);
            CREATE TABLE twin.invoices AS SELECT 1 AS id, 'f3a9c1d27b' AS token, 4111111111111111::numeric AS credit_card,
                4915112345678::numeric AS mobile, '1234' AS pin;
            CREATE VIEW twin.buyers AS SELECT id, buyer FROM purchases;
            CREATE TABLE twin.carts (id int, token text);
            CREATE TABLE twin.player_stats (id int, salary int);
            CREATE TABLE twin.branches (id int, manager_phone text);
            CREATE TABLE twin.budgets (id int, employee_id int, wages int);
            CREATE TABLE twin.deliveries AS
                SELECT '{"city": "Bonn", "recipient": "Zork", "line1": "Zork 5"}'::jsonb AS address;
            """);
    private static final SensitiveDataFixture FIXTURE = SensitiveDataFixture.of(DATABASE);

    @AfterAll
    static void closeFixture() {
        FIXTURE.close();
    }

    @ParameterizedTest
    @EnumSource(names = {"OFF", "SAFE"})
    void hidesOnlyPersonalData(SamplingLevel samplingLevel) {
        var policy = new DataAccessPolicy(samplingLevel, List.of(), List.of(), List.of(), List.of());
        try (var fixture = SensitiveDataFixture.of(DATABASE, policy)) {
            assertThat(fixture.engine().getSchema().getAllTables().stream()
                            .flatMap(table -> table.columns().stream()
                                    .filter(column -> column.isHidden())
                                    .map(column -> table.name().name() + "." + column.name())))
                    .containsExactlyInAnyOrder(
                            "orders.pin",
                            "bank_accounts.account_no",
                            "suppliers.account_no",
                            "suppliers.routing_number",
                            "invoices.token",
                            "invoices.credit_card",
                            "invoices.mobile",
                            "invoices.pin",
                            "buyers.buyer",
                            "carts.token",
                            "player_stats.salary",
                            "branches.manager_phone",
                            "budgets.wages");
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            SELECT sum(total) FROM customers JOIN orders USING (account_no) | 100
            SELECT sum(amount) FROM journal_lines WHERE account_number = '4000' | 10
            SELECT sum(total) FROM purchases JOIN users ON buyer = email WHERE plan = 'pro' | 5
            SELECT count(DISTINCT buyer) FROM purchases WHERE buyer IS NOT NULL | 1
            SELECT sum(total) FROM purchases GROUP BY buyer | 5
            SELECT sales FROM sales_account | 10
            SELECT salaries FROM pnl | 30
            SELECT profit FROM profit | 65
            SELECT address FROM stores | 1 High St
            SELECT salary_max FROM job_postings | 2
            SELECT min(sku) FROM products | 100-20-3001
            SELECT min(attributes ->> 'mobile') FROM products | yes
            SELECT min(shipping_address ->> 'city') FROM customers | Berlin
            SELECT min(metadata ->> 'plan') FROM customers | pro
            SELECT count(*) FROM events WHERE properties ->> 'utm_source' = 'ads' | 49
            SELECT sum(value) FROM metrics | 14
            SELECT sum(value::int) FROM channel_kpis | 100
            """)
    void answersOrdinaryQuestion(String sql, String expected) {
        assertThat(FIXTURE.queryCells(sql)).containsExactly(expected);
        assertThat(FIXTURE.queryCaveatCodes(sql)).doesNotContain(CaveatCode.VALUES_MASKED);
    }

    @Test
    void showsOnlyLocalityOfAddressDocument() {
        assertThat(FIXTURE.queryCells("SELECT address FROM twin.deliveries")).containsExactly("{\"city\": \"Bonn\"}");
    }

    @Test
    void reportsWhyColumnIsHidden() {
        assertThat(FIXTURE.captureRefusalProblem("SELECT email FROM users").message())
                .contains("hidden by default", "add \"users.email\" to allow_columns")
                .doesNotContain("admin has hidden");
        assertThat(FIXTURE.captureRefusalProblem("SELECT buyer FROM twin.buyers")
                        .message())
                .contains("draws on hidden data");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT count(*) FROM users WHERE email = 'a@example.com'",
                "SELECT count(*) FROM (SELECT buyer AS b FROM purchases) p WHERE b LIKE '%@example.com'",
                "SELECT split_part(email, '@', 2), count(*) FROM users GROUP BY 1",
                "SELECT count(*) FROM purchases JOIN customers ON buyer = name",
                "SELECT buyer, sum(total) FROM purchases GROUP BY buyer"
            })
    void refusesQueryThatNeedsValueOfPseudonymizedKey(String sql) {
        assertThat(FIXTURE.captureRefusalProblem(sql).message()).contains("hidden by default");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT * FROM users",
                "SELECT count(*) FROM customers WHERE name IN (SELECT buyer FROM purchases)",
                "SELECT count(*) FROM users JOIN (SELECT 'x' AS email) AS guess USING (email)"
            })
    void addsCaveatIfPseudonymMayChangeResult(String sql) {
        assertThat(FIXTURE.queryCaveatCodes(sql)).contains(CaveatCode.VALUES_MASKED);
        assertThat(FIXTURE.queryCells(sql).toString()).doesNotContain("example.com");
    }

    @Test
    void hidesJoinKeyThatAdminHid() {
        var policy = new DataAccessPolicy(SamplingLevel.SAFE, List.of(), List.of("users.email"), List.of(), List.of());
        try (var fixture = SensitiveDataFixture.of(DATABASE, policy)) {
            assertThat(fixture.captureRefusalProblem("SELECT count(buyer) FROM purchases")
                            .message())
                    .contains("draws on hidden data");
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"SELECT * FROM orders", "TABLE orders", "WITH o AS (SELECT orders.* FROM orders) SELECT * FROM o"
            })
    void addsCaveatWhenWildcardOmitsColumns(String sql) {
        assertThat(FIXTURE.queryAnswer(sql).caveats())
                .extracting(Caveat::message)
                .contains("1 hidden column of orders was left out.");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"SELECT * FROM pnl", "SELECT plan FROM users", "SELECT total FROM (SELECT * FROM orders) o"})
    void addsNoCaveatIfNoRequestedColumnIsMissing(String sql) {
        assertThat(FIXTURE.queryCaveatCodes(sql)).doesNotContain(CaveatCode.COLUMNS_LEFT_OUT);
    }
}
