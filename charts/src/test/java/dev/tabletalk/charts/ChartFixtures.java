package dev.tabletalk.charts;

import dev.tabletalk.core.presentation.ChartSpec;
import dev.tabletalk.core.presentation.PlotData;
import dev.tabletalk.core.presentation.PlotData.BarPlot;
import dev.tabletalk.core.presentation.PlotData.LinePlot;
import dev.tabletalk.core.presentation.PlotData.PlotSeries;
import dev.tabletalk.core.presentation.PlotData.ScatterPlot;
import dev.tabletalk.core.presentation.PlotData.ScatterPlotAxis;
import dev.tabletalk.core.presentation.PlotData.ScatterPlotPoint;
import dev.tabletalk.core.presentation.PlotData.SingleValuePlot;
import dev.tabletalk.core.text.TimeGrain;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// Typical and edge-case chart specifications. To write them as PNG files for visual inspection, run `main` with an
/// output directory, optionally followed by the names of the charts to write.
final class ChartFixtures {
    private static final List<String> COUNTRIES =
            List.of("China", "United States", "India", "Russia", "Japan", "Indonesia", "Iran", "Saudi Arabia");

    private ChartFixtures() {}

    public static void main(String[] arguments) throws IOException {
        Path outputDirectory = Files.createDirectories(Path.of(arguments[0]));
        Map<String, ChartSpec> charts = createAllCharts();
        if (arguments.length > 1) {
            charts.keySet().retainAll(List.of(arguments));
        }
        for (Map.Entry<String, ChartSpec> chart : charts.entrySet()) {
            Files.write(
                    outputDirectory.resolve(chart.getKey() + ".png"),
                    new ChartRenderer()
                            .renderChart(chart.getValue())
                            .orElseThrow()
                            .getBytes());
        }
    }

    static Map<String, ChartSpec> createAllCharts() {
        Random random = new Random(1);
        Map<String, ChartSpec> charts = new LinkedHashMap<>();
        charts.put("stat", createChartSpec("Revenue last month", new SingleValuePlot("$1,284,930.50")));
        charts.put(
                "stat-warned",
                new ChartSpec(
                        "Total order value",
                        "",
                        "",
                        List.of(
                                "This total is probably too high: each order is counted once for every one of its order lines, so an order with three lines is added three times."),
                        List.of(),
                        "en",
                        new SingleValuePlot("123,456,789,012,345,678,901,234 tonnes")));
        charts.put(
                "line",
                new ChartSpec(
                        "Revenue by month",
                        "",
                        "",
                        List.of(),
                        List.of("Jan 2027 is incomplete."),
                        "en",
                        new LinePlot(
                                TimeGrain.MONTH,
                                generatePeriodStarts(TimeGrain.MONTH, "2025-01-01", 25),
                                List.of(createSeries(
                                        "Revenue",
                                        25,
                                        pointIndex -> pointIndex == 24
                                                ? 9000
                                                : pointIndex == 9
                                                        ? Double.NaN
                                                        : 80_000 + 2500 * pointIndex + 15_000 * Math.sin(pointIndex))),
                                "$",
                                0,
                                24)));
        charts.put(
                "lines",
                new ChartSpec(
                        "CO2 emissions of the largest emitters",
                        "Emissions (Mt)",
                        "",
                        List.of(),
                        List.of("Showing the 6 largest of 195."),
                        "en",
                        createLinePlot(
                                TimeGrain.YEAR,
                                "1950-01-01",
                                "Mt",
                                IntStream.range(0, 6)
                                        .mapToObj(index -> createSeries(
                                                COUNTRIES.get(index),
                                                74,
                                                pointIndex -> 100
                                                        + pointIndex * pointIndex * 2.1 / (1 + index * index)
                                                        + 60 * Math.sin(pointIndex / 3.0 + index)))
                                        .toList())));
        charts.put(
                "line-noisy",
                createChartSpec(
                        "Orders by day",
                        createLinePlot(
                                TimeGrain.DAY,
                                "2024-03-05",
                                "",
                                List.of(createSeries("Orders", 1000, _ -> random.nextInt(400))))));
        charts.put(
                "lines-noisy",
                createChartSpec(
                        "Six noisy series",
                        createLinePlot(
                                TimeGrain.HOUR,
                                "2026-03-05",
                                "",
                                IntStream.range(0, 6)
                                        .mapToObj(index ->
                                                createSeries(createLongName(index), 1000, _ -> random.nextInt(400)))
                                        .toList())));
        charts.put(
                "line-flat",
                createChartSpec(
                        "All equal",
                        createLinePlot(
                                TimeGrain.QUARTER, "2025-02-01", "%", List.of(createSeries("Rate", 8, _ -> 5)))));
        charts.put(
                "line-tiny",
                createChartSpec(
                        "Tiny and negative",
                        createLinePlot(
                                TimeGrain.WEEK,
                                "2026-10-05",
                                "",
                                List.of(createSeries("Drift", 12, pointIndex -> (pointIndex - 4) * 1.3e-9)))));
        charts.put(
                "line-one-point",
                createChartSpec(
                        "One point",
                        createLinePlot(TimeGrain.DAY, "2026-10-05", "", List.of(createSeries("Orders", 1, _ -> 3)))));
        charts.put(
                "columns",
                new ChartSpec(
                        "Top 5 CO2 emitters in 2023",
                        "Emissions (Mt)",
                        "",
                        List.of(),
                        List.of(),
                        "en",
                        new BarPlot(
                                COUNTRIES.subList(0, 5),
                                List.of(new PlotSeries("Emissions", List.of(11902.5, 4911.4, 3062.3, 1815.9, 988.8))),
                                "Mt")));
        charts.put(
                "columns-negative",
                createChartSpec(
                        "Profit by region",
                        new BarPlot(
                                List.of("North", "South", "East", "West", "Online"),
                                List.of(new PlotSeries("Profit", Arrays.asList(1.2e6, 95_000.0, null, -3e5, 0.0))),
                                "€")));
        charts.put(
                "columns-hours",
                createChartSpec(
                        "Orders by hour",
                        new BarPlot(
                                generateNames(24, String::valueOf),
                                List.of(createSeries(
                                        "Orders", 24, pointIndex -> 15_000 + 12_000 * Math.sin(pointIndex / 4.0))),
                                "")));
        charts.put(
                "columns-zero",
                createChartSpec(
                        "All zero", new BarPlot(List.of("A", "B"), List.of(createSeries("Orders", 2, _ -> 0)), "")));
        charts.put(
                "rows",
                createChartSpec(
                        "A very long title that goes on about the twenty best customers of the year, by net revenue after refunds",
                        new BarPlot(
                                generateNames(20, ChartFixtures::createLongName),
                                List.of(createSeries("Revenue", 20, pointIndex -> 9.5e11 / (pointIndex + 1) - 1e11)),
                                "$")));
        charts.put(
                "rows-wordy",
                new ChartSpec(
                        generateRandomWords(random, 8),
                        generateRandomWords(random, 3),
                        "",
                        List.of(generateRandomWords(random, 20)),
                        List.of("Showing the 20 highest of 1,000."),
                        "en",
                        new BarPlot(
                                generateNames(20, _ -> generateRandomWords(random, 12)),
                                List.of(createSeries("Revenue", 20, _ -> random.nextInt(99_999))),
                                "$")));
        charts.put(
                "rows-varied",
                createChartSpec(
                        "Twenty long and different names",
                        new BarPlot(
                                generateNames(20, _ -> generateRandomWords(random, 8)),
                                List.of(createSeries("Revenue", 20, _ -> random.nextInt(99_999))),
                                "$")));
        charts.put(
                "rows-cyrillic",
                new ChartSpec(
                        "Выручка по городам",
                        "",
                        "",
                        List.of(),
                        List.of(),
                        "ru",
                        new BarPlot(
                                List.of(
                                        "Санкт-Петербург",
                                        "Нижний Новгород",
                                        "Петропавловск-Камчатский",
                                        "Москва",
                                        "Екатеринбург",
                                        "Ростов-на-Дону"),
                                List.of(createSeries("Выручка", 6, pointIndex -> 4.25e6 / (pointIndex + 1))),
                                "₽")));
        charts.put(
                "grouped",
                createChartSpec(
                        "Revenue by region and channel",
                        new BarPlot(
                                List.of("North", "South", "East", "West"),
                                Stream.of("Web", "Shop", "Phone")
                                        .map(name -> createSeries(name, 4, _ -> 20_000 + random.nextInt(200_000)))
                                        .toList(),
                                "$")));
        charts.put(
                "grouped-rows",
                createChartSpec(
                        "Long names both ways",
                        new BarPlot(
                                generateNames(4, ChartFixtures::createLongName),
                                IntStream.range(0, 4)
                                        .mapToObj(index ->
                                                createSeries(createLongName(index), 4, _ -> random.nextInt(100) - 20))
                                        .toList(),
                                "%")));
        charts.put("scatter", createChartSpec("Emissions by GDP", createScatterPlot(60, random)));
        charts.put("scatter-crowded", createChartSpec("A thousand points", createScatterPlot(1000, random)));
        return charts;
    }

    static ChartSpec createChartSpec(String title, PlotData plot) {
        return new ChartSpec(title, "", title, List.of(), List.of(), "en", plot);
    }

    /// Creates a series of `size` values from `valueFunction`. A NaN becomes a gap.
    static PlotSeries createSeries(String name, int size, IntToDoubleFunction valueFunction) {
        List<@Nullable Double> values = new ArrayList<>();
        IntStream.range(0, size)
                .mapToDouble(valueFunction)
                .forEach(number -> values.add(Double.isNaN(number) ? null : number));
        return new PlotSeries(name, values);
    }

    static LinePlot createLinePlot(TimeGrain grain, String start, String unit, List<PlotSeries> series) {
        int size = series.getFirst().values().size();
        return new LinePlot(grain, generatePeriodStarts(grain, start, size), series, unit, 0, size);
    }

    static List<String> generateNames(int count, IntFunction<String> nameFunction) {
        return IntStream.range(0, count).mapToObj(nameFunction).toList();
    }

    private static List<String> generatePeriodStarts(TimeGrain grain, String start, int count) {
        return generateNames(
                count,
                index -> grain.addPeriods(LocalDate.parse(start).atStartOfDay(), index)
                        .toString());
    }

    private static String generateRandomWords(Random random, int wordCount) {
        return String.join(" ", generateNames(wordCount, _ -> Long.toString(random.nextLong(1L << 32), 36)));
    }

    private static String createLongName(int index) {
        return "International Consolidated Widget Manufacturing, Division " + (index + 10);
    }

    private static ScatterPlot createScatterPlot(int size, Random random) {
        return new ScatterPlot(
                new ScatterPlotAxis("GDP per person", "$"),
                new ScatterPlotAxis("Emissions per person", "t"),
                IntStream.range(0, size)
                        .mapToObj(index -> {
                            double gdpFraction = random.nextDouble() * random.nextDouble();
                            return new ScatterPlotPoint(
                                    "Country " + index,
                                    90_000 * gdpFraction,
                                    18 * gdpFraction + 6 * random.nextDouble());
                        })
                        .toList());
    }
}
