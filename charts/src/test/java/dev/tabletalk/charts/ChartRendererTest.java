package dev.tabletalk.charts;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tabletalk.core.presentation.ChartSpec;
import dev.tabletalk.core.presentation.PlotData;
import dev.tabletalk.core.presentation.PlotData.BarPlot;
import dev.tabletalk.core.presentation.PlotData.PlotSeries;
import dev.tabletalk.core.presentation.PlotData.ScatterPlot;
import dev.tabletalk.core.presentation.PlotData.ScatterPlotAxis;
import dev.tabletalk.core.presentation.PlotData.ScatterPlotPoint;
import dev.tabletalk.core.presentation.PlotData.SingleValuePlot;
import dev.tabletalk.core.text.TimeGrain;
import java.awt.Color;
import java.awt.GraphicsEnvironment;
import java.awt.image.BufferedImage;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

class ChartRendererTest {
    private final ChartRenderer renderer = new ChartRenderer();

    @TestFactory
    Stream<DynamicTest> rendersAllFixturesLegiblyWithinSizeLimit() {
        return ChartFixtures.createAllCharts().entrySet().stream()
                .map(chart -> DynamicTest.dynamicTest(chart.getKey(), () -> {
                    assertThat(renderer.renderChart(chart.getValue())
                                    .orElseThrow()
                                    .getBytes()
                                    .length)
                            .isLessThan(25_000);
                    assertThat(renderImage(chart.getValue()).getWidth()).isEqualTo(1024);
                    assertTextInBoundsWithoutOverlap(chart.getValue());
                }));
    }

    @Test
    void avoidsClippedOrOverlappingTextForRandomData() {
        Random random = new Random(7);
        for (int iteration = 0; iteration < 150; iteration++) {
            int seriesCount = 1 + random.nextInt(3) * random.nextInt(3);
            int pointCount = 2 + random.nextInt(Math.min(19, 36 / seriesCount - 1));
            double scale = Math.pow(10, random.nextInt(30) - 10);
            double shift = List.of(0.0, -0.5, -1.0, 1000.0).get(random.nextInt(4));
            int nameLength = 1 + random.nextInt(8) * random.nextInt(11);
            List<PlotSeries> series = IntStream.range(0, seriesCount)
                    .mapToObj(_ -> ChartFixtures.createSeries(
                            generateRandomName(random, nameLength),
                            pointCount,
                            pointIndex -> pointIndex == 2 ? Double.NaN : scale * (random.nextDouble() + shift)))
                    .toList();
            PlotData plot = switch (iteration % 3) {
                case 0 ->
                    new BarPlot(
                            ChartFixtures.generateNames(pointCount, _ -> generateRandomName(random, nameLength)),
                            series,
                            "$");
                case 1 ->
                    ChartFixtures.createLinePlot(
                            List.of(TimeGrain.values()).get(random.nextInt(TimeGrain.values().length)),
                            "2025-12-01",
                            "$",
                            series);
                default ->
                    new ScatterPlot(
                            new ScatterPlotAxis(generateRandomName(random, nameLength), "$"),
                            new ScatterPlotAxis("Y", "t"),
                            IntStream.range(0, pointCount)
                                    .mapToObj(_ -> new ScatterPlotPoint(
                                            generateRandomName(random, nameLength),
                                            scale * (random.nextDouble() + shift),
                                            scale * random.nextDouble()))
                                    .toList());
            };
            assertTextInBoundsWithoutOverlap(ChartFixtures.createChartSpec(generateRandomName(random, 100), plot));
        }
    }

    @Test
    void scalesVerticalBarsFromZero() throws IOException {
        BufferedImage image = renderImage(ChartFixtures.createChartSpec(
                "", new BarPlot(List.of("A", "B"), List.of(new PlotSeries("", List.of(100.0, 80.0))), "")));

        long firstBarHeight = countSeriesColorPixels(image, 400, 401, 0, image.getHeight());
        long secondBarHeight = countSeriesColorPixels(image, 620, 621, 0, image.getHeight());

        assertThat((double) secondBarHeight / firstBarHeight).isBetween(0.79, 0.81);
    }

    @Test
    void scalesHorizontalBarsWithFirstCategoryOnTop() throws IOException {
        List<String> names = List.of("A name that is far too long for a column", "Another name that is just as long");
        BufferedImage image = renderImage(ChartFixtures.createChartSpec(
                "", new BarPlot(names, List.of(new PlotSeries("", List.of(-100.0, -25.0))), "")));

        int middle = image.getHeight() / 2 + 10;

        assertThat((double) countSeriesColorPixels(image, 0, 1024, middle, image.getHeight())
                        / countSeriesColorPixels(image, 0, 1024, 0, middle))
                .isBetween(0.24, 0.26);
    }

    @Test
    void leavesGapForMissingValue() throws IOException {
        BufferedImage image = renderImage(ChartFixtures.createChartSpec(
                "",
                ChartFixtures.createLinePlot(
                        TimeGrain.MONTH,
                        "2026-01-01",
                        "",
                        List.of(ChartFixtures.createSeries("", 5, pointIndex -> pointIndex == 2 ? Double.NaN : 3)))));

        assertThat(countSeriesColorPixels(image, 150, 200, 0, image.getHeight()))
                .isPositive();
        assertThat(countSeriesColorPixels(image, 400, 650, 0, image.getHeight()))
                .isZero();
    }

    @Test
    void drawsWarningText() {
        ChartSpec chartWithoutWarning = ChartFixtures.createChartSpec("Total", new SingleValuePlot("900"));
        ChartSpec chartWithWarning = new ChartSpec(
                "Total",
                "",
                "",
                List.of("This total is probably too high."),
                List.of(),
                "en",
                chartWithoutWarning.plot());

        assertThat(ChartRenderer.drawChart(chartWithWarning, ChartRenderQuality.LEVELS.getFirst())
                        .getTextBounds())
                .hasSize(ChartRenderer.drawChart(chartWithoutWarning, ChartRenderQuality.LEVELS.getFirst())
                                .getTextBounds()
                                .size()
                        + 1);
    }

    @Test
    void returnsNoImageWhenGlyphIsMissing() {
        assertThat(renderer.renderChart(ChartFixtures.createChartSpec("Unassigned \u0378", new SingleValuePlot("1"))))
                .isEmpty();
    }

    @Test
    void rendersNonLatinScriptsOnlyWithInstalledFont() {
        for (String title : List.of("合同金额", "מכירות")) {
            boolean drawn = renderer.renderChart(ChartFixtures.createChartSpec(title, new SingleValuePlot("1")))
                    .isPresent();

            assertThat(drawn)
                    .isEqualTo(Stream.of(GraphicsEnvironment.getLocalGraphicsEnvironment()
                                    .getAllFonts())
                            .anyMatch(font -> font.canDisplayUpTo(title) < 0));
        }
    }

    @Test
    void rendersIdenticalImageWithEmptyFontconfig(@TempDir Path directory) throws Exception {
        ProcessBuilder processBuilder = new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-Duser.home=" + directory,
                "-cp",
                System.getProperty("java.class.path"),
                ChartFixtures.class.getName(),
                directory.toString(),
                "columns");
        processBuilder
                .environment()
                .put(
                        "FONTCONFIG_FILE",
                        Files.writeString(directory.resolve("fonts.conf"), "<fontconfig/>")
                                .toString());

        assertThat(processBuilder
                        .redirectErrorStream(true)
                        .redirectOutput(directory.resolve("log").toFile())
                        .start()
                        .waitFor())
                .isZero();

        assertThat(directory.resolve("columns.png"))
                .hasBinaryContent(
                        renderer.renderChart(ChartFixtures.createAllCharts().get("columns"))
                                .orElseThrow()
                                .getBytes());
    }

    @Test
    void rendersIdenticalImagesConcurrently() {
        ChartSpec chart = ChartFixtures.createAllCharts().get("line");
        byte[] expectedBytes = renderer.renderChart(chart).orElseThrow().getBytes();

        assertThat(IntStream.range(0, 8)
                        .parallel()
                        .mapToObj(_ -> renderer.renderChart(chart).orElseThrow().getBytes()))
                .containsOnly(expectedBytes);
    }

    private static void assertTextInBoundsWithoutOverlap(ChartSpec chart) {
        ChartCanvas canvas = ChartRenderer.drawChart(chart, ChartRenderQuality.LEVELS.getLast());
        List<BoundingBox> textBounds = canvas.getTextBounds();
        assertThat(textBounds).as("%s", chart).isNotEmpty().allMatch(canvas.getBounds()::containsBox);
        for (int index = 0; index < textBounds.size(); index++) {
            assertThat(textBounds.subList(0, index)).as("%s", chart).noneMatch(textBounds.get(index)::overlapsBox);
        }
    }

    private static String generateRandomName(Random random, int length) {
        return "N"
                + random.ints(length, 0, 8)
                        .mapToObj(letter -> "Wmaei lt".substring(letter, letter + 1))
                        .collect(Collectors.joining())
                        .strip();
    }

    private BufferedImage renderImage(ChartSpec chart) throws IOException {
        return ImageIO.read(new ByteArrayInputStream(
                renderer.renderChart(chart).orElseThrow().getBytes()));
    }

    /// Counts the pixels in the given region of `image` that have the first series' color.
    private static long countSeriesColorPixels(BufferedImage image, int left, int right, int top, int bottom) {
        return IntStream.of(image.getRGB(left, top, right - left, bottom - top, null, 0, right - left))
                .filter(rgb -> new Color(rgb).equals(ChartPalette.getSeriesColor(0)))
                .count();
    }
}
