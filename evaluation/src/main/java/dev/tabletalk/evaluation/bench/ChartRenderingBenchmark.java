package dev.tabletalk.evaluation.bench;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.tabletalk.charts.ChartRenderer;
import dev.tabletalk.core.presentation.ChartSpec;
import dev.tabletalk.core.presentation.PlotData;
import dev.tabletalk.core.presentation.PlotData.BarPlot;
import dev.tabletalk.core.presentation.PlotData.LinePlot;
import dev.tabletalk.core.presentation.PlotData.PlotSeries;
import dev.tabletalk.core.presentation.PlotData.ScatterPlot;
import dev.tabletalk.core.presentation.PlotData.ScatterPlotAxis;
import dev.tabletalk.core.presentation.PlotData.ScatterPlotPoint;
import dev.tabletalk.core.text.TimeGrain;
import dev.tabletalk.evaluation.resource.BundledResourceReader;
import dev.tabletalk.evaluation.statistics.PercentileCalculator;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// Measures the time to render each kind of chart from its specification to PNG bytes, and compares it with matplotlib
/// on the same specification.
public final class ChartRenderingBenchmark {
    private static final double MIN_SPEEDUP = 5;
    private static final int WARM_UP_ROUNDS = 150;
    private static final int TIMED_ROUNDS = 41;
    private static final ObjectMapper JSON = new ObjectMapper();

    /// The median rendering time and PNG size of one chart.
    record ChartRenderingMeasurement(double millis, int bytes) {}

    private ChartRenderingBenchmark() {}

    /// Prints the measurements.
    ///
    /// @param python an interpreter that has matplotlib; if empty, only the size target is checked
    /// @return whether every measured target was met
    public static boolean runBenchmark(PrintWriter out, Optional<Path> python) {
        List<ChartSpec> charts = createChartSpecs();
        List<ChartRenderingMeasurement> rendererMeasurements = measureCharts(charts);
        Optional<List<ChartRenderingMeasurement>> matplotlibMeasurements =
                python.flatMap(interpreter -> measureMatplotlib(interpreter, charts, out));
        out.printf("Charts: median of %d after warm-up, one thread, from specification to PNG%n", TIMED_ROUNDS);
        boolean targetsMet = python.isEmpty() || matplotlibMeasurements.isPresent();
        for (int index = 0; index < charts.size(); index++) {
            ChartRenderingMeasurement rendererMeasurement = rendererMeasurements.get(index);
            targetsMet &= rendererMeasurement.bytes() < ChartRenderer.MAX_PNG_BYTES;
            out.printf(
                    Locale.ROOT,
                    "  %-12s %6.1f ms %5.1f KB",
                    charts.get(index).getKind(),
                    rendererMeasurement.millis(),
                    rendererMeasurement.bytes() / 1000.0);
            if (matplotlibMeasurements.isPresent()) {
                ChartRenderingMeasurement matplotlibMeasurement =
                        matplotlibMeasurements.get().get(index);
                double speedUp = matplotlibMeasurement.millis() / rendererMeasurement.millis();
                targetsMet &= speedUp >= MIN_SPEEDUP;
                out.printf(
                        Locale.ROOT,
                        "   matplotlib %6.1f ms %5.1f KB   %4.1f times as fast",
                        matplotlibMeasurement.millis(),
                        matplotlibMeasurement.bytes() / 1000.0,
                        speedUp);
            }
            out.println();
        }
        String speedTargetText = python.isEmpty() ? "" : " and at least 5 times as fast as matplotlib";
        out.printf("  Target, under 25 KB%s: %s%n", speedTargetText, targetsMet ? "met" : "MISSED");
        if (python.isEmpty()) {
            out.println("  No Python was given, so speed was not compared with matplotlib.");
        }
        out.flush();
        return targetsMet;
    }

    private static List<ChartRenderingMeasurement> measureCharts(List<ChartSpec> charts) {
        ChartRenderer renderer = new ChartRenderer();
        for (int round = 0; round < WARM_UP_ROUNDS; round++) {
            charts.forEach(renderer::renderChart);
        }
        return charts.stream().map(chart -> measureChart(renderer, chart)).toList();
    }

    private static ChartRenderingMeasurement measureChart(ChartRenderer renderer, ChartSpec chart) {
        double[] millis = new double[TIMED_ROUNDS];
        int bytes = 0;
        for (int round = 0; round < TIMED_ROUNDS; round++) {
            long start = System.nanoTime();
            bytes = renderer.renderChart(chart).orElseThrow().getBytes().length;
            millis[round] = (System.nanoTime() - start) / 1e6;
        }
        return new ChartRenderingMeasurement(PercentileCalculator.computePercentile(Arrays.stream(millis), 50), bytes);
    }

    private static Optional<List<ChartRenderingMeasurement>> measureMatplotlib(
            Path python, List<ChartSpec> charts, PrintWriter out) {
        String script = BundledResourceReader.readText(ChartRenderingBenchmark.class, "matplotlib_charts.py");
        try {
            Process process = new ProcessBuilder(
                            python.toString(), "-", String.valueOf(TIMED_ROUNDS), JSON.writeValueAsString(charts))
                    .redirectError(ProcessBuilder.Redirect.INHERIT)
                    .start();
            try (OutputStream source = process.getOutputStream()) {
                source.write(script.getBytes(StandardCharsets.UTF_8));
            }
            return Optional.of(List.of(JSON.readValue(process.getInputStream(), ChartRenderingMeasurement[].class)));
        } catch (IOException _) {
            out.println(python + " could not draw the charts. Is it a Python with matplotlib installed?");
            return Optional.empty();
        }
    }

    private static List<ChartSpec> createChartSpecs() {
        List<String> months = IntStream.range(0, 24)
                .mapToObj(month -> LocalDate.of(2025, 1, 1)
                        .plusMonths(month)
                        .atStartOfDay()
                        .toString())
                .toList();
        List<String> channels = List.of("Web", "Shop", "Phone");
        List<String> products = List.of(
                "Standing desk",
                "Ergonomic office chair",
                "Monitor arm",
                "Mechanical keyboard",
                "Desk lamp",
                "Laptop stand",
                "Cable tray",
                "Footrest");
        List<ScatterPlotPoint> points = IntStream.range(0, 100)
                .mapToObj(pointIndex -> new ScatterPlotPoint(
                        "", 10 + pointIndex * 3.7, 200 + pointIndex * 9 + 150 * Math.sin(pointIndex * 7.0)))
                .toList();
        return List.of(
                createChartSpec(
                        "Revenue by month and channel",
                        new LinePlot(
                                TimeGrain.MONTH,
                                months,
                                createSeries(
                                        channels,
                                        24,
                                        pointIndex -> 60_000 + 2500 * pointIndex + 9000 * Math.sin(pointIndex)),
                                "$",
                                0,
                                24)),
                createChartSpec(
                        "Revenue by product",
                        new BarPlot(
                                products,
                                createSeries(List.of("Revenue"), 8, pointIndex -> 940_000 / (pointIndex + 1.5)),
                                "$")),
                createChartSpec(
                        "Revenue by region and channel",
                        new BarPlot(
                                List.of("North", "South", "East", "West"),
                                createSeries(channels, 4, pointIndex -> 310_000 - 41_000.0 * pointIndex),
                                "$")),
                createChartSpec(
                        "Units sold by price",
                        new ScatterPlot(
                                new ScatterPlotAxis("Price", "$"), new ScatterPlotAxis("Units sold", ""), points)));
    }

    private static List<PlotSeries> createSeries(
            List<String> names, int pointCount, IntToDoubleFunction valueFunction) {
        return IntStream.range(0, names.size())
                .mapToObj(index -> new PlotSeries(
                        names.get(index),
                        IntStream.range(0, pointCount)
                                .<@Nullable Double>mapToObj(
                                        pointIndex -> valueFunction.applyAsDouble(pointIndex) / (index + 1))
                                .toList()))
                .toList();
    }

    private static ChartSpec createChartSpec(String title, PlotData plotData) {
        return new ChartSpec(title, "", title, List.of(), List.of(), "en", plotData);
    }
}
