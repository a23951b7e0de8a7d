package dev.tabletalk.core.presentation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tabletalk.core.presentation.PlotData.BarPlot;
import dev.tabletalk.core.presentation.PlotData.LinePlot;
import dev.tabletalk.core.presentation.PlotData.PlotSeries;
import dev.tabletalk.core.presentation.PlotData.ScatterPlot;
import dev.tabletalk.core.presentation.PlotData.SingleValuePlot;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/// Checks that any combination of column types and values produces a finding, and that all chart values are finite.
class ResultPresenterFuzzTest {
    private record ColumnFixture(String name, String type, List<String> values) {}

    private static final List<ColumnFixture> COLUMN_FIXTURES = List.of(
            new ColumnFixture("name", "text", List.of("Acme", "", " ", "x", "Total", "合同", "2026-05", "a.")),
            new ColumnFixture("region", "text", List.of("North", "South")),
            new ColumnFixture("year", "int", List.of("2023", "2024", "2027", "2030")),
            new ColumnFixture("month", "int", List.of("1", "2", "12", "13")),
            new ColumnFixture("id", "int", List.of("1", "2", "3", "40000")),
            new ColumnFixture(
                    "day",
                    "date",
                    List.of("2026-12-01", "2027-01-01", "2027-01-02", "2027-02-01", "infinity", "0001-01-01")),
            new ColumnFixture(
                    "seen_at",
                    "timestamptz",
                    List.of(
                            "2026-11-01 05:30+00",
                            "2026-11-01 06:30+00",
                            "2026-11-01 06:30:00.25+00",
                            "1850-01-01 00:00+00")),
            new ColumnFixture("paid", "boolean", List.of("t", "f")),
            new ColumnFixture("sales", "int", List.of("0", "-5", "7", "7", "2000000000")),
            new ColumnFixture("share_pct", "numeric", List.of("0", "0.5", "99.9999", "100", "NaN", "1e-30")),
            new ColumnFixture("reading", "float8", List.of("1e308", "-1e308", "5e-324", "-0", "Infinity", "0.1")),
            new ColumnFixture("fee", "money", List.of("0", "-3.5", "1234567.89")),
            new ColumnFixture(
                    "wait", "interval", List.of("0", "1 mon -40 days", "-1 year", "59.9996 seconds", "3 days")));

    @Test
    void presentsRandomResults() {
        Random random = new Random(3);
        try (PresentationFixture fixture = new PresentationFixture()) {
            for (int iteration = 0; iteration < 200; iteration++) {
                String sql = generateRandomQuery(random);
                ResultLabels labels = new ResultLabels(
                        "", pickRandomElement(random, List.of("en", "en", "en", "de", "ar", "nonsense")), List.of());
                try {
                    assertValidPresentation(fixture.presentQuery(sql, labels, 2 + random.nextInt(9))
                            .orElseThrow());
                } catch (RuntimeException | AssertionError failure) {
                    throw new AssertionError(sql, failure);
                }
            }
        }
    }

    private static void assertValidPresentation(ResultPresentation presentation) {
        assertThat(presentation.finding()).isNotBlank().doesNotContain("null", "  ");
        List<PlotSeries> series =
                switch (presentation.chart().map(ChartSpec::plot).orElse(new SingleValuePlot(""))) {
                    case LinePlot linePlot -> linePlot.series();
                    case BarPlot barPlot -> barPlot.series();
                    case ScatterPlot _ -> List.of();
                    case SingleValuePlot _ -> List.of();
                };
        series.forEach(plotSeries ->
                assertThat(plotSeries.values()).allMatch(value -> value == null || Double.isFinite(value)));
    }

    private static String generateRandomQuery(Random random) {
        List<ColumnFixture> columns = random.ints(1 + random.nextInt(4), 0, COLUMN_FIXTURES.size())
                .distinct()
                .mapToObj(COLUMN_FIXTURES::get)
                .toList();
        String rows = Stream.generate(() -> columns.stream()
                        .map(column -> generateRandomLiteral(random, column))
                        .collect(Collectors.joining(", ", "(", ")")))
                .limit(1 + random.nextInt(7))
                .collect(Collectors.joining(", "));
        return "SELECT * FROM (VALUES %s) t(%s) %s %s"
                .formatted(
                        rows,
                        columns.stream().map(ColumnFixture::name).collect(Collectors.joining(", ")),
                        pickRandomElement(random, List.of("", "ORDER BY 1", "ORDER BY " + columns.size() + " DESC")),
                        pickRandomElement(random, List.of("", "", "LIMIT 1", "LIMIT 3", "OFFSET 1")));
    }

    private static String generateRandomLiteral(Random random, ColumnFixture column) {
        return (random.nextInt(8) == 0 ? "NULL" : "'" + pickRandomElement(random, column.values()) + "'") + "::"
                + column.type();
    }

    private static String pickRandomElement(Random random, List<String> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
