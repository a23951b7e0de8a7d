package dev.tabletalk.core.presentation;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.tabletalk.core.presentation.DisplayTable.ColumnHeader;
import dev.tabletalk.core.presentation.PlotData.BarPlot;
import dev.tabletalk.core.presentation.PlotData.LinePlot;
import dev.tabletalk.core.presentation.PlotData.PlotSeries;
import dev.tabletalk.core.presentation.PlotData.ScatterPlot;
import dev.tabletalk.core.presentation.PlotData.SingleValuePlot;
import dev.tabletalk.core.presentation.ResultLabels.ColumnLabel;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

/// Runs the cases in the fixture files. A case is SQL with `-- key: value` lines. The input keys are `label` (name |
/// label | unit), `title`, `language` and `max rows`. The expectation keys are `finding`, `receipt`, `table`, `chart`,
/// `heading`, `notes` and `warnings`.
class ResultPresenterTest {
    private static final Pattern ENTRY = Pattern.compile("(?m)^-- ([a-z ]+): ?(.*)$");
    private static final PresentationFixture FIXTURE = new PresentationFixture();

    @AfterAll
    static void closeFixture() {
        FIXTURE.close();
    }

    @TestFactory
    Stream<DynamicTest> matchesFixtureExpectations() {
        return Stream.of("findings.sql", "trends.sql", "tables.sql", "charts.sql", "receipts.sql")
                .flatMap(
                        file -> Stream.of(PresentationFixture.readResource(file).split("(?m)^-- case: "))
                                .skip(1))
                .map(text -> DynamicTest.dynamicTest(
                        text.lines().findFirst().orElseThrow(),
                        () -> assertFixtureCase(text.substring(text.indexOf('\n')))));
    }

    @Test
    void describesRowsAndColumnsOmittedFromPreview() {
        String columns = IntStream.range(0, 25)
                .mapToObj(index -> "nullif(n, 2) AS c" + index)
                .collect(Collectors.joining(", "));
        String sql = "SELECT " + columns + " FROM generate_series(1, 300) AS n";
        DisplayTable fullTable =
                FIXTURE.presentQuery(sql, ResultLabels.NONE, 1000).orElseThrow().table();
        DisplayTable truncatedTable =
                FIXTURE.presentQuery(sql, ResultLabels.NONE, 20).orElseThrow().table();

        assertThat(fullTable.describeOmittedData(10, 8)).contains("Showing 10 of 300 rows and 8 of 25 columns.");
        assertThat(fullTable.describeOmittedData(300, 25)).contains("Showing 100 of 300 rows.");
        assertThat(truncatedTable.describeOmittedData(20, 25)).contains("Showing 20 of more than 20 rows.");
        assertThat(FIXTURE.presentQuery("SELECT 1", ResultLabels.NONE, 20)
                        .orElseThrow()
                        .table()
                        .describeOmittedData(10, 8))
                .isEmpty();
    }

    @Test
    void serializesChartAsJsonWithKind() {
        ChartSpec chart = FIXTURE.presentQuery(
                        "SELECT country, co2 FROM emissions WHERE year = 2023", ResultLabels.NONE, 10)
                .orElseThrow()
                .chart()
                .orElseThrow();

        JsonNode json = new ObjectMapper().valueToTree(chart);

        assertThat(json.get("kind").asText()).isEqualTo("bar");
        assertThat(json.at("/plot/series/0/values/0").asDouble()).isEqualTo(11902.503);
        assertThat(json.get("altText").asText()).startsWith("Bar chart: CO2 by country. China has the highest CO2");
    }

    @Test
    void limitsReceiptLengthForExponentialCteChain() {
        String steps = IntStream.range(1, 16)
                .mapToObj(step -> ", s%d AS (SELECT v + v AS v FROM s%d)".formatted(step, step - 1))
                .collect(Collectors.joining());

        String receipt = FIXTURE.presentQuery(
                        "WITH s0 AS (SELECT amount AS v FROM orders WHERE id = 1)" + steps + " SELECT v FROM s15",
                        ResultLabels.NONE,
                        10)
                .orElseThrow()
                .receipt();

        assertThat(receipt).hasSizeLessThan(300).containsPattern("ID is 1|1 condition");
    }

    private static void assertFixtureCase(String text) {
        Map<String, List<String>> entries = ENTRY.matcher(text)
                .results()
                .collect(Collectors.groupingBy(
                        entry -> entry.group(1),
                        LinkedHashMap::new,
                        Collectors.mapping(entry -> entry.group(2), Collectors.toList())));
        List<ColumnLabel> columns = Objects.requireNonNullElse(entries.remove("label"), List.<String>of()).stream()
                .map(label -> label.split(" ?\\| ?", -1))
                .map(parts -> new ColumnLabel(parts[0], parts[1], parts[2]))
                .toList();
        ResultLabels labels = new ResultLabels(
                removeEntryOrDefault(entries, "title", ""), removeEntryOrDefault(entries, "language", "en"), columns);
        int maxRows = Integer.parseInt(removeEntryOrDefault(entries, "max rows", "1000"));

        ResultPresentation presentation = FIXTURE.presentQuery(
                        ENTRY.matcher(text).replaceAll(""), labels, maxRows)
                .orElseThrow();

        assertThat(entries).isNotEmpty();
        entries.forEach((key, expected) ->
                assertThat(getActualValue(presentation, key)).as(key).isEqualTo(String.join("\n", expected)));
    }

    private static String removeEntryOrDefault(Map<String, List<String>> entries, String key, String defaultValue) {
        return Objects.requireNonNullElse(entries.remove(key), List.of(defaultValue))
                .getFirst();
    }

    private static String getActualValue(ResultPresentation presentation, String key) {
        return switch (key) {
            case "finding" -> presentation.finding();
            case "receipt" -> presentation.receipt();
            case "table" ->
                Stream.concat(
                                Stream.of(presentation.table().headers().stream()
                                        .map(ColumnHeader::text)
                                        .toList()),
                                presentation.table().rows().stream())
                        .map(cells -> String.join(" | ", cells))
                        .collect(Collectors.joining("\n"));
            case "chart" ->
                presentation
                        .chart()
                        .map(chart -> chart.getKind() + " " + formatPlot(chart.plot()))
                        .orElse("none");
            case "heading" ->
                presentation
                        .chart()
                        .map(chart -> (chart.title() + " / " + chart.subtitle()).strip())
                        .orElseThrow();
            case "notes" -> String.join(" ", presentation.chart().orElseThrow().notes());
            case "warnings" ->
                String.join(" ", presentation.chart().orElseThrow().warnings());
            default -> throw new IllegalArgumentException(key);
        };
    }

    private static String formatPlot(PlotData plot) {
        return switch (plot) {
            case SingleValuePlot singleValuePlot -> singleValuePlot.figure();
            case LinePlot linePlot ->
                formatSeries(linePlot.series()) + " whole " + linePlot.wholeFrom() + ".." + linePlot.wholeUntil();
            case BarPlot barPlot -> barPlot.categories() + " " + formatSeries(barPlot.series());
            case ScatterPlot scatterPlot ->
                scatterPlot.y().label() + " against " + scatterPlot.x().label() + ", "
                        + scatterPlot.points().size();
        };
    }

    private static String formatSeries(List<PlotSeries> series) {
        return series.stream()
                .map(plotSeries ->
                        plotSeries.name() + plotSeries.values().toString().replaceAll("\\.0\\b", ""))
                .collect(Collectors.joining(" "));
    }
}
