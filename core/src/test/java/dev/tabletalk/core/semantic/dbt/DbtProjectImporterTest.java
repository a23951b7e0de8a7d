package dev.tabletalk.core.semantic.dbt;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.tabletalk.core.schema.TablePreference;
import dev.tabletalk.core.semantic.model.DimensionDefinition;
import dev.tabletalk.core.semantic.model.JoinDefinition;
import dev.tabletalk.core.semantic.model.MetricCalculation.AggregateCalculation;
import dev.tabletalk.core.semantic.model.MetricCalculation.CumulativeCalculation;
import dev.tabletalk.core.semantic.model.MetricCalculation.CumulativeCutoff;
import dev.tabletalk.core.semantic.model.MetricCalculation.TimeAggregation;
import dev.tabletalk.core.semantic.model.MetricDefinition;
import dev.tabletalk.core.semantic.model.SemanticModel;
import dev.tabletalk.core.semantic.model.TableDefinition;
import dev.tabletalk.core.semantic.model.TableDefinition.ColumnDefinition;
import dev.tabletalk.core.text.period.PeriodLength;
import dev.tabletalk.core.text.period.PeriodUnit;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DbtProjectImporterTest {
    private static final Path FIXTURE = Path.of("src/test/resources/dbt");
    private static final DbtImportResult RESULT = DbtProjectImporter.importProject(FIXTURE);

    @Test
    void importsTablesWithTheirLayersAndTestedKeys() {
        assertThat(RESULT.model().tables())
                .extracting(TableDefinition::name, TableDefinition::preference, TableDefinition::uniqueKeys)
                .containsExactlyInAnyOrder(
                        tuple("public.orders", TablePreference.PREFERRED, List.of(List.of("id"))),
                        tuple("public.clients", TablePreference.PREFERRED, List.of(List.of("id"))),
                        tuple("public.dim_products", TablePreference.PREFERRED, List.of(List.of("id"))),
                        tuple("public.notes", TablePreference.NORMAL, List.of(List.of("order_id", "line"))),
                        tuple("public.stg_orders", TablePreference.STAGING, List.of()),
                        tuple("public.payments", TablePreference.STAGING, List.of()),
                        tuple("raw.event_log", TablePreference.STAGING, List.of(List.of("id"))));
        assertThat(RESULT.model().tables())
                .extracting(TableDefinition::description, TableDefinition::columns)
                .contains(tuple("One row per order.", List.of(new ColumnDefinition("total", "In dollars.", ""))));
    }

    @Test
    void importsJoinsFromEntitiesAndRelationshipTests() {
        assertThat(RESULT.model().joins())
                .containsExactlyInAnyOrder(
                        new JoinDefinition("public.orders.customer_id", "public.clients.id"),
                        new JoinDefinition("public.plans.customer_id", "public.clients.id"),
                        new JoinDefinition("public.orders.product_id", "public.dim_products.id"),
                        new JoinDefinition("public.notes.event_id", "raw.event_log.id"));
    }

    @Test
    void prefixesSharedDimensionNamesWithTheirEntity() {
        assertThat(RESULT.model().dimensions())
                .extracting(DimensionDefinition::name, DimensionDefinition::table, DimensionDefinition::synonyms)
                .contains(
                        tuple("region", "public.clients", List.of("Territory", "customer__region")),
                        tuple("customer_status", "public.clients", List.of("customer__status")),
                        tuple("order_status", "public.orders", List.of("order__status")),
                        tuple("status", "public.clients", List.of()),
                        tuple("status", "public.orders", List.of()));
    }

    @Test
    void importsMetricsWithMeasuresOrTheirOwnAggregates() {
        assertThat(RESULT.model().metrics().getFirst())
                .isEqualTo(new MetricDefinition(
                        "revenue",
                        createAggregate("sum(total)", ""),
                        "USD",
                        List.of("Net sales"),
                        "Before refunds.",
                        List.of()));
        assertThat(RESULT.model().metrics().stream().skip(1))
                .extracting(MetricDefinition::name, MetricDefinition::calculation)
                .containsExactlyInAnyOrder(
                        tuple("order_count", createAggregate("count(*)", "")),
                        tuple("paid_total", createAggregate("coalesce(sum(total), 0)", "status = 'paid'")),
                        tuple(
                                "paid_to_date",
                                new CumulativeCalculation(
                                        "paid_total",
                                        Optional.empty(),
                                        Optional.of(PeriodUnit.YEAR),
                                        CumulativeCutoff.LAST_DAY)),
                        tuple(
                                "weekly_paid_orders",
                                new CumulativeCalculation(
                                        "weekly_paid_orders_base",
                                        Optional.of(new PeriodLength(7, PeriodUnit.DAY)),
                                        Optional.empty(),
                                        CumulativeCutoff.FIRST_DAY)),
                        tuple("weekly_paid_orders_base", createAggregate("count(*)", "status = 'paid'")));
    }

    @Test
    void listsEachSkippedEntryWithItsCause() {
        Map<String, String> expectedCausesByName = Map.ofEntries(
                Map.entry("conversion", "type conversion"),
                Map.entry("conversion_percent", "depends on conversion"),
                Map.entry("cycle", "in terms of itself"),
                Map.entry("fiscal_change", "fiscal_year"),
                Map.entry("since_june", "filter on the time"),
                Map.entry("rough_median", "Approximate"),
                Map.entry("last_shipped", "non_additive_dimension"),
                Map.entry("plan__tier", "slowly changing"),
                Map.entry("plan__valid_from", "slowly changing"),
                Map.entry("orders.customer → plans", "slowly changing"),
                Map.entry("customers.customer → plans", "slowly changing"),
                Map.entry("orders.store → stores", "upper(store_code)"),
                Map.entry("order_payment", "no unique test"),
                Map.entry("unique_some_notes", "where clause"),
                Map.entry("unique_warning", "tolerates duplicates"),
                Map.entry("unique_expression", "Expected a column"));

        assertThat(RESULT.skippedEntries())
                .hasSize(expectedCausesByName.size())
                .allSatisfy(entry ->
                        assertThat(entry.cause()).contains(expectedCausesByName.getOrDefault(entry.name(), "?")));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {{Dimension("order__status")}} = 'a$1'                               | status = 'a$1'
            {{ Dimension('order__month') }} = 1                                  | month = 1
            {{ Dimension('customer__status') }} = 'a'                            | customer_id.clients.status = 'a'
            {{ Dimension(name='customer__region', entity_path=[]) }} = 'a'       | customer_id.clients.region = 'a'
            {{ Entity('customer') }} IS NULL                                     | customer_id IS NULL
            {{ TimeDimension('metric_time', 'MONTH') }} > x                      | (date_trunc('month', ordered_on)) > x
            {{ TimeDimension('metric_time__week') }} > x                         | (date_trunc('week', ordered_on)) > x
            {{ Dimension('order__shipped_on').grain('year') }} > x               | (date_trunc('year', shipped_on)) > x
            {{ TimeDimension('order__shipped_on', time_granularity_name='year') }} > x | (date_trunc('year', shipped_on)) > x
            {{ TimeDimension('order__shipped_on__quarter') }} > x                | (date_trunc('quarter', shipped_on)) > x
            """)
    void rendersFilterTemplates(String template, String expectedSql) {
        assertThat(createRenderer().renderFilters(List.of(template))).contains(expectedSql);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {{ Metric('revenue', group_by=['customer']) }} > 1             | Expected Dimension()
            {{ TimeDimension('metric_time', date_part_name='dow') }} = 1   | date part
            {{ TimeDimension('metric_time', 'fiscal_year') }} = 1          | fiscal_year
            {{ Dimension('customer__tier') }} = 'a'                        | slowly changing
            {{ Dimension('store__city') }} = 'a'                           | Expected a column
            {{ Dimension('customer__unknown') }} = 'a'                     | got 0
            {% if a %} true {% endif %}                                    | Jinja
            true) OR (true                                                 | complete SQL expression
            """)
    void rejectsFilterTemplatesWithoutExactSql(String template, String expectedCause) {
        assertThatThrownBy(() -> createRenderer().renderFilters(List.of(template, "true")))
                .isInstanceOf(UnsupportedEntryException.class)
                .hasMessageContaining(expectedCause);
    }

    @Test
    void importsTablesWithoutSemanticManifest(@TempDir Path directory) throws IOException {
        Files.copy(FIXTURE.resolve("manifest.json"), directory.resolve("manifest.json"));

        SemanticModel model = DbtProjectImporter.importProject(directory).model();

        assertThat(model.tables()).hasSize(7);
        assertThat(model.metrics()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            manifest.json          | ''                                                             | empty or not a JSON object
            manifest.json          | {"nodes": {"model.a": {"name":                                 | truncated
            manifest.json          | {"nodes": {}, "macros": {"a": [                                | truncated
            manifest.json          | {"results": []}                                                | no "nodes" object
            manifest.json          | {"metadata": {"dbt_schema_version": "dbt/manifest/v4.json"}}   | expected manifest v10 to v12
            semantic_manifest.json | {"semantic_models": [                                          | truncated
            semantic_manifest.json | {}                                                             | no "semantic_models" array
            """)
    void rejectsMalformedArtifact(String fileName, String text, String expectedCause, @TempDir Path directory)
            throws IOException {
        Files.writeString(directory.resolve("manifest.json"), "{\"nodes\": {}}");
        Files.writeString(directory.resolve(fileName), text);

        assertThatThrownBy(() -> DbtProjectImporter.importProject(directory))
                .isInstanceOf(DbtArtifactException.class)
                .hasMessageStartingWith(directory.resolve(fileName) + ": ")
                .hasMessageContaining(expectedCause);
    }

    @Test
    void rejectsMissingAndOversizedManifests(@TempDir Path directory) throws IOException {
        assertThatThrownBy(() -> DbtProjectImporter.importProject(directory)).hasMessageContaining("no such file");

        try (var file = new RandomAccessFile(directory.resolve("manifest.json").toFile(), "rw")) {
            file.setLength(500_000_001);
        }
        assertThatThrownBy(() -> DbtProjectImporter.importProject(directory))
                .hasMessageContaining("at most 500000000 bytes");
    }

    private static DbtFilterRenderer createRenderer() {
        List<DbtSemanticModel> models = DbtArtifactReader.readSemanticManifest(
                        FIXTURE.resolve("semantic_manifest.json"))
                .path("semantic_models")
                .valueStream()
                .map(DbtSemanticModel::from)
                .toList();
        DbtSemanticModel orders = models.getFirst();
        return new DbtFilterRenderer(
                new DbtEntityGraph(models),
                orders,
                orders.findDimension("ordered_on").orElseThrow());
    }

    private static AggregateCalculation createAggregate(String expression, String filter) {
        return new AggregateCalculation(
                "public.orders",
                expression,
                Optional.of(filter).filter(text -> !text.isEmpty()),
                Optional.of("ordered_on"),
                TimeAggregation.ALL);
    }
}
