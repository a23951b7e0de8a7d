package dev.tabletalk.core.semantic.compiler;

import static dev.tabletalk.core.semantic.compiler.MetricTestFixture.NOW;
import static dev.tabletalk.core.semantic.compiler.MetricTestFixture.normalizeRows;
import static dev.tabletalk.core.semantic.compiler.MetricTestFixture.parseQuery;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.tabletalk.core.presentation.ResultLabels.ColumnLabel;
import dev.tabletalk.core.semantic.compiler.MetricCompilation.AmbiguousJoinPath;
import dev.tabletalk.core.semantic.compiler.MetricCompilation.CompiledMetricQuery;
import dev.tabletalk.core.semantic.compiler.MetricCompilation.InvalidMetricQuery;
import dev.tabletalk.core.semantic.compiler.MetricCompilation.JoinPathChoice;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class MetricCompilerTest {
    private static final MetricTestFixture FIXTURE = new MetricTestFixture();
    private static final Pattern CASE = Pattern.compile("-- case: (.*)\n-- query: (.*)\n([^;]*);");

    @AfterAll
    static void closeFixture() {
        FIXTURE.close();
    }

    @TestFactory
    Stream<DynamicTest> returnsRowsOfIndependentSql() {
        return CASE.matcher(MetricTestFixture.readResource("cases.sql"))
                .results()
                .map(match -> dynamicTest(
                        match.group(1),
                        () -> assertThat(FIXTURE.queryRows(match.group(2)))
                                .as(
                                        "%s%n%s",
                                        match.group(1),
                                        FIXTURE.compileValidQuery(match.group(2))
                                                .sql())
                                .isNotEmpty()
                                .isEqualTo(FIXTURE.queryExpectedRows(match.group(3)))));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "revenue, refunds, average total | by region",
                "refund rate | by tier | period year -1 1",
                "revenue | grain day | period month -1 1 | compare previous_year",
                "revenue | grain month | period month -3 3 | compare previous_period",
                "revenue | by tier | grain month | period month -3 3 | limit 2",
                "weekly buyers | grain day | period month -1 1",
                "revenue growth | grain day | period 2026-03-27 2026-04-03",
                "revenue growth | grain quarter | period year -1 1",
                "MRR | by region"
            })
    void hasNoCaveatForCompletePeriods(String query) {
        assertThat(FIXTURE.runQuery(query, NOW).caveats()).isEmpty();
    }

    @Test
    void keepsRepeatedHourApartWhenClocksGoBack() {
        List<List<String>> rows = FIXTURE.queryRowsInZone(
                "visit count | grain hour | period 2026-11-01 2026-11-02",
                NOW.withZoneSameInstant(ZoneId.of("America/Los_Angeles")));

        assertThat(rows).hasSize(25).allMatch(row -> row.getLast().equals("1"));
    }

    @Test
    void compilesSimpleQueryToOneSelect() {
        CompiledMetricQuery compiled =
                FIXTURE.compileValidQuery("revenue | by region | where channel = web | period month -1 1 | limit 3");

        assertThat(compiled.sql()).isEqualTo("""
                SELECT customers.region AS region, coalesce(sum(orders.total), 0) AS revenue
                FROM orders
                LEFT JOIN customers ON customers.id = orders.customer_id
                WHERE orders.status <> 'cancelled' AND orders.channel = 'web' \
                AND orders.order_date >= date_trunc('month', CURRENT_DATE) - INTERVAL '1 month' \
                AND orders.order_date < date_trunc('month', CURRENT_DATE)
                GROUP BY 1
                ORDER BY revenue DESC NULLS LAST, region
                LIMIT 3""");
        assertThat(compiled.labels().title()).isEqualTo("Revenue by region, web, last month");
        assertThat(compiled.receipt())
                .isEqualTo("Revenue: sum of total in orders, where status is not “cancelled”, dated by order date. "
                        + "Order totals before refunds. By region, limited to the 3 with the highest revenue. "
                        + "Only where channel is “web”. Period: February 2027.");
    }

    @Test
    void ordersKeysThenMetricsThenDerivedColumns() {
        assertThat(FIXTURE.compileValidQuery("refund rate, revenue | by tier | grain month | compare previous_year")
                        .labels()
                        .columns())
                .containsExactly(
                        new ColumnLabel("month", "Month", ""),
                        new ColumnLabel("tier", "Tier", ""),
                        new ColumnLabel("refund_rate", "Refund rate", "%"),
                        new ColumnLabel("revenue", "Revenue", "USD"),
                        new ColumnLabel("refund_rate_previous_year", "Refund rate previous year", "%"),
                        new ColumnLabel("refund_rate_change", "Refund rate change", "points"),
                        new ColumnLabel("revenue_previous_year", "Revenue previous year", "USD"),
                        new ColumnLabel("revenue_change", "Revenue change", "%"));
    }

    @Test
    void describesFormulaWithItsInputs() {
        assertThat(FIXTURE.compileValidQuery("web share").receipt())
                .startsWith("Web share: web ÷ revenue; web is revenue, where channel is “web”. Revenue: sum of total");
    }

    @Test
    void presentsRatioAsPercentage() {
        String expected = FIXTURE.queryExpectedRows(
                        "SELECT trunc(100 * (SELECT sum(amount) FROM refunds) / (SELECT sum(total) FROM sales))")
                .getFirst()
                .getFirst();

        assertThat(FIXTURE.runQuery("refund rate", NOW).presentation().finding())
                .containsPattern("\\b" + expected + "\\.\\d+%");
    }

    @ParameterizedTest
    @CsvSource({"2026-03-30, 2026-03-01, 2026-02-01, 2026-02-28", "2026-02-28, 2026-02-01, 2026-01-01, 2026-01-28"})
    void followsClockOfLaterRun(String today, String start, String previousStart, String previousEnd) {
        var answer = FIXTURE.runQuery(
                "revenue | period month 0 1 | compare previous_period", ZonedDateTime.parse(today + "T08:00Z[UTC]"));

        assertThat(normalizeRows(answer.result().rows()).getFirst().subList(0, 2))
                .isEqualTo(FIXTURE.queryExpectedRows("SELECT revenue('%s', '%s'), revenue('%s', '%s')"
                                .formatted(start, today, previousStart, previousEnd))
                        .getFirst());
    }

    @Test
    void groupsTimestampsInAskersTimeZone() {
        var answer = FIXTURE.runQuery(
                "refunds | grain day | period day -3 3",
                ZonedDateTime.parse("2027-03-15T08:00-04:00[America/New_York]"));

        assertThat(normalizeRows(answer.result().rows())).isEqualTo(FIXTURE.queryExpectedRows("""
                SELECT s, (SELECT sum(amount) FROM refunds WHERE date(refunded_at AT TIME ZONE 'America/New_York') = s)
                FROM starts('2027-03-12', '2027-03-14', '1 day')"""));
    }

    @Test
    void asksAboutAmbiguousJoinPath() {
        var ambiguity = (AmbiguousJoinPath) FIXTURE.compileQuery(parseQuery("revenue | by country"), NOW);

        assertThat(ambiguity.question()).isEqualTo("Which country do you mean for revenue?");
        assertThat(ambiguity.choices())
                .containsExactlyInAnyOrder(
                        new JoinPathChoice(
                                "Ship country", parseQuery("revenue | by country via orders.ship_country_id")),
                        new JoinPathChoice(
                                "Bill country", parseQuery("revenue | by country via orders.bill_country_id")));
    }

    @ParameterizedTest
    @ValueSource(strings = {"web' OR '1'='1", "web\\' OR true --", "web'); DROP TABLE orders; --", "%s $1 ?", "a\nb"})
    void keepsFilterValueAsText(String value) {
        String sql = FIXTURE.compileValidQuery("order count | where channel = " + value)
                .sql();

        assertThat(FIXTURE.queryExpectedRows(sql)).containsExactly(List.of("0"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '~', textBlock = """
            profit ~ There is no metric “profit”
            revenue | by colour ~ There is no dimension “colour”
            customer count | by channel ~ no many-to-one join leads there from customers
            customer count | grain month ~ Customer count has no date
            revenue | grain hour ~ only for whole days
            CO2 | grain month ~ only for whole calendar years
            CO2 | period month -2 12 ~ only for whole calendar years
            CO2 | period fiscal_year -1 1 ~ only for whole calendar years
            revenue | compare previous_year ~ A comparison needs a period
            revenue | period 2027-01-01 open | compare previous_period ~ has no previous period
            revenue growth ~ needs a period or a grain
            revenue | transform running_total ~ needs a grain
            MRR | grain month | transform running_total ~ no running total
            MRR | grain month | transform share_of_total ~ do not add up
            average total | by region | transform share_of_total ~ do not add up
            revenue | by region | sort refunds desc ~ Cannot sort by “refunds”
            revenue | by region | limit 0 ~ Invalid limit
            revenue | period month 0 0 ~ Invalid period
            revenue | period 2027-02-01 2027-01-01 ~ Invalid period
            revenue | where is large = perhaps ~ not a possible value of is large
            """)
    void namesCauseOfInvalidQuery(String query, String cause) {
        assertThat(FIXTURE.compileQuery(parseQuery(query), NOW))
                .isInstanceOfSatisfying(
                        InvalidMetricQuery.class,
                        invalid -> assertThat(invalid.cause()).contains(cause));
    }
}
