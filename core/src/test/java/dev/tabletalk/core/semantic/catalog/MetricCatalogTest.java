package dev.tabletalk.core.semantic.catalog;

import static dev.tabletalk.core.semantic.compiler.MetricTestFixture.createAggregate;
import static dev.tabletalk.core.semantic.compiler.MetricTestFixture.createDimension;
import static dev.tabletalk.core.semantic.compiler.MetricTestFixture.createFormula;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.tabletalk.core.schema.TableName;
import dev.tabletalk.core.schema.TablePreference;
import dev.tabletalk.core.semantic.catalog.SemanticModelProblem.ModelSection;
import dev.tabletalk.core.semantic.compiler.MetricTestFixture;
import dev.tabletalk.core.semantic.model.DimensionDefinition;
import dev.tabletalk.core.semantic.model.JoinDefinition;
import dev.tabletalk.core.semantic.model.MetricCalculation;
import dev.tabletalk.core.semantic.model.MetricDefinition;
import dev.tabletalk.core.semantic.model.SemanticModel;
import dev.tabletalk.core.semantic.model.TableDefinition;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MetricCatalogTest {
    private static final MetricTestFixture FIXTURE = new MetricTestFixture();
    private static final MetricCatalog CATALOG = FIXTURE.getCatalog();
    private static final MetricDefinition REVENUE = createAggregate("revenue", "orders", "sum(total)", "", "");

    @AfterAll
    static void closeFixture() {
        FIXTURE.close();
    }

    @Test
    void findsNamesIgnoringCaseSpacesAndUnderscores() {
        assertThat(CATALOG.getProblems()).isEmpty();
        assertThat(CATALOG.findMetric("Order Count").map(ResolvedMetric::getName))
                .contains("order_count");
        assertThat(CATALOG.findMetric("SALES").map(ResolvedMetric::getName)).contains("revenue");
        assertThat(CATALOG.findDimension("is_large").map(ResolvedDimension::getName))
                .contains("is large");
        assertThat(CATALOG.findDimension("region via email")).isEmpty();
    }

    @Test
    void listsDimensionsThatEveryTableOfMetricReaches() {
        assertThat(CATALOG.getReachableDimensions(CATALOG.findMetric("MRR").orElseThrow()))
                .extracting(ResolvedDimension::getName)
                .containsExactly("region", "tier", "plan");
    }

    @Test
    void listsStoredValuesOfPlainColumnOnly() {
        assertThat(CATALOG.findDimension("status").orElseThrow().getStoredValues())
                .containsExactlyInAnyOrder("paid", "open", "cancelled");
        assertThat(CATALOG.findDimension("is large").orElseThrow().getStoredValues())
                .isEmpty();
    }

    @Test
    void prefersKeyNamedAfterItsTargetToLongerPath() {
        assertThat(findPathIds(CATALOG, "tickets", "region")).containsExactly("tickets.customer_id");
        assertThat(findPathIds(CATALOG, "tickets", "country"))
                .containsExactlyInAnyOrder("tickets.order_id.ship_country_id", "tickets.order_id.bill_country_id");
    }

    @Test
    void usesNearestDefinitionOfDimensionAndIgnoresSharedSynonym() {
        MetricCatalog catalog = createCatalog(
                List.of(),
                List.of(
                        createDimension("kind", "customers", "tier"),
                        createDimension("kind", "orders", "channel", "type"),
                        createDimension("status", "orders", "status", "type")));

        assertThat(findPathIds(catalog, "refunds", "kind")).containsExactly("refunds.order_id");
        assertThat(findPathIds(catalog, "snapshots", "kind")).containsExactly("snapshots.customer_id");
        assertThat(catalog.findDimension("type")).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '~', quoteCharacter = '`', textBlock = """
            ordres ~ count(*) ~ `` ~ `` ~ There is no table ordres
            orders ~ sum(totl) ~ `` ~ `` ~ There is no column totl in orders
            orders ~ total ~ `` ~ `` ~ expected an aggregate
            orders ~ sum(total) + units ~ `` ~ `` ~ expected an aggregate
            orders ~ sum(max(total)) ~ `` ~ `` ~ cannot be nested
            orders ~ sum(sum(total) OVER ()) ~ `` ~ `` ~ window function
            orders ~ sum(refunds.amount) ~ `` ~ `` ~ No many-to-one join leads from orders to refunds
            orders ~ count(countries.name) ~ `` ~ `` ~ Several joins lead from orders to countries
            orders ~ count(*), count(*) ~ `` ~ `` ~ Expected one value
            orders ~ count(*)) FROM refunds UNION SELECT (1 ~ `` ~ `` ~ Unexpected ")"
            orders ~ count(*) ~ true) OR (true ~ `` ~ Unexpected ")"
            orders ~ count(*) ~ true; SELECT 1 ~ `` ~ Unexpected ";"
            orders ~ count(*) ~ true GROUP BY 1 ~ `` ~ GROUP
            orders ~ count(*) ~ true /* open ~ `` ~ comment
            orders ~ count(*) ~ units ~ `` ~ expected a condition
            orders ~ count(*) ~ sum(units) > 1 ~ `` ~ Expected a value of one row
            orders ~ count(*) ~ `` ~ channel ~ Invalid time
            orders ~ count(*) ~ `` ~ units ~ Invalid time
            """)
    void leavesOutInvalidAggregate(String table, String expression, String filter, String time, String cause) {
        assertOnlyProblem(createAggregate("bad", table, expression, filter, time), cause);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '~', textBlock = """
            revenue / profit ~ There is no metric “profit”
            bad + revenue ~ in terms of itself
            sum(total) / revenue ~ expected arithmetic over metrics
            revenue + (SELECT 1) ~ expected arithmetic over metrics
            1 + 2 ~ Expected 1 to 64 aggregates
            100 - revenue / revenue ~ subtract it from 1
            """)
    void leavesOutInvalidFormula(String formula, String cause) {
        assertOnlyProblem(createFormula("bad", "%", formula), cause);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '~', textBlock = """
            sum(units) / count(*) ~ true
            100.0 * sum(units) / count(*) ~ false
            sum(100 * units) / count(*) ~ false
            avg(discount_pct) ~ false
            sum(total * discount_pct / 100) / sum(total) ~ true
            count(*) FILTER (WHERE discount_pct > 0) / count(*) ~ true
            sum(discount_pct * total) / sum(total) ~ false
            """)
    void scalesOnlyQuotientThatIsNotInPercent(String expression, boolean expectedFraction) {
        MetricCalculation calculation =
                createAggregate("rate", "orders", expression, "", "").calculation();
        var metric = new MetricDefinition("rate", calculation, "%", List.of(), "", List.of());

        assertThat(createCatalog(List.of(metric), List.of()).getMetrics())
                .extracting(ResolvedMetric::fraction)
                .containsExactly(expectedFraction);
    }

    @Test
    void leavesOutMetricsThatNeedHiddenColumn() {
        MetricCatalog catalog = createCatalog(
                List.of(
                        createAggregate("passwords", "orders", "count(customers.password)", "", ""),
                        createFormula("doubled", "", "2 * passwords"),
                        REVENUE),
                List.of(createDimension("password", "customers", "password")));

        assertThat(catalog.getProblems()).hasSize(3).allMatch(SemanticModelProblem::hiddenData);
        assertThat(catalog.getValidModel().metrics()).containsExactly(REVENUE);
        assertThat(catalog.getDimensions()).isEmpty();
    }

    @Test
    void reportsSectionAndIndexOfEachProblem() {
        TableDefinition filterOnHiddenColumn = createTable("customers", "password IS NOT NULL");
        var model = new SemanticModel(
                List.of("Amounts are in dollars.", " "),
                List.of(filterOnHiddenColumn, createTable("orders", "is_test")),
                List.of(
                        new JoinDefinition("orders.channel", "customers.id"),
                        new JoinDefinition("orders", "customers.id")),
                List.of(REVENUE, REVENUE),
                List.of(createDimension("colour", "orders", "colour")));

        MetricCatalog catalog = MetricCatalog.of(model, CATALOG.getSchema());

        assertThat(catalog.getProblems())
                .extracting(SemanticModelProblem::section, SemanticModelProblem::index)
                .containsExactly(
                        tuple(ModelSection.INSTRUCTIONS, 1),
                        tuple(ModelSection.TABLES, 1),
                        tuple(ModelSection.JOINS, 0),
                        tuple(ModelSection.JOINS, 1),
                        tuple(ModelSection.METRICS, 1),
                        tuple(ModelSection.DIMENSIONS, 0));
        assertThat(catalog.getValidModel().tables()).containsExactly(filterOnHiddenColumn);
    }

    private static void assertOnlyProblem(MetricDefinition metric, String cause) {
        MetricCatalog catalog = createCatalog(List.of(REVENUE, metric), List.of());

        assertThat(catalog.getMetrics()).extracting(ResolvedMetric::getName).containsExactly("revenue");
        assertThat(catalog.getProblems()).singleElement().satisfies(problem -> {
            assertThat(problem.name()).isEqualTo("bad");
            assertThat(problem.cause()).containsIgnoringCase(cause);
        });
    }

    private static TableDefinition createTable(String name, String filter) {
        return new TableDefinition(name, "", Optional.of(filter), true, TablePreference.NORMAL, List.of(), List.of());
    }

    private static MetricCatalog createCatalog(List<MetricDefinition> metrics, List<DimensionDefinition> dimensions) {
        return MetricCatalog.of(
                new SemanticModel(List.of(), List.of(), List.of(), metrics, dimensions), CATALOG.getSchema());
    }

    private static List<String> findPathIds(MetricCatalog catalog, String table, String dimension) {
        return catalog
                .findRoutes(
                        new TableName("public", table),
                        catalog.findDimension(dimension).orElseThrow())
                .stream()
                .map(route -> route.path().getId())
                .toList();
    }
}
