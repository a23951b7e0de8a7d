package dev.tabletalk.charts;

import dev.tabletalk.core.presentation.PlotData.PlotSeries;
import java.awt.BasicStroke;
import java.awt.Color;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.knowm.xchart.CategoryChart;
import org.knowm.xchart.HorizontalBarChart;
import org.knowm.xchart.XYChart;
import org.knowm.xchart.XYSeries;
import org.knowm.xchart.style.AxesChartStyler;
import org.knowm.xchart.style.markers.SeriesMarkers;

/// Draws lines, markers and bars with XChart, whose own axes, legend and margins are disabled.
final class ChartMarkLayer {
    /// The fraction of a category's width that its bars fill.
    static final double BAR_FILL_RATIO = 0.72;

    private static final Color TRANSPARENT = new Color(0, 0, 0, 0);

    /// The padding around a plot in pixels, so that a marker on its edge is not clipped.
    private static final int CLIP_PADDING = 8;

    private final XYChart chart = new XYChart(1, 1);
    private final BoundingBox box;

    /// Creates an empty layer for lines and markers, whose coordinates are canvas pixels.
    ChartMarkLayer(BoundingBox plotArea, int markerSize) {
        box = plotArea.withInsets(-CLIP_PADDING, -CLIP_PADDING, -CLIP_PADDING, -CLIP_PADDING);
        hideAxesAndLegend(chart.getStyler())
                .setXAxisMin(box.left())
                .setXAxisMax(box.right())
                .setYAxisMin(-box.bottom())
                .setYAxisMax(-box.top())
                .setMarkerSize(markerSize);
    }

    /// Adds a line through the points. A NaN in `ys` leaves a gap.
    void addLine(double[] xs, double[] ys, Color color, BasicStroke stroke) {
        addSeries(xs, ys)
                .ifPresent(series ->
                        series.setMarker(SeriesMarkers.NONE).setLineColor(color).setLineStyle(stroke));
    }

    void addMarkers(double[] xs, double[] ys, Color color) {
        addSeries(xs, ys)
                .ifPresent(series -> series.setXYSeriesRenderStyle(XYSeries.XYSeriesRenderStyle.Scatter)
                        .setMarker(SeriesMarkers.CIRCLE)
                        .setMarkerColor(color));
    }

    private Optional<XYSeries> addSeries(double[] xs, double[] ys) {
        if (Arrays.stream(ys).allMatch(Double::isNaN)) {
            return Optional.empty();
        }
        return Optional.of(chart.addSeries(
                "series " + chart.getSeriesCollection().size(),
                xs,
                Arrays.stream(ys).map(y -> -y).toArray()));
    }

    void paintMarks(ChartCanvas canvas) {
        if (!chart.getSeriesCollection().isEmpty()) {
            canvas.paintChart(chart, box);
        }
    }

    static void drawVerticalBars(ChartCanvas canvas, BoundingBox plotArea, PixelScale scale, List<PlotSeries> series) {
        CategoryChart chart = new CategoryChart(1, 1);
        hideAxesAndLegend(chart.getStyler().setAvailableSpaceFill(BAR_FILL_RATIO))
                .setYAxisMin(0.0 + divideValueByScaleRange(scale, scale.low()))
                .setYAxisMax(divideValueByScaleRange(scale, scale.high()));
        for (int index = 0; index < series.size(); index++) {
            List<Double> lengths = computeBarLengths(series.get(index), scale);
            chart.addSeries("series " + index, createCategoryKeys(lengths), lengths)
                    .setFillColor(ChartPalette.getSeriesColor(index));
        }
        canvas.paintChart(chart, plotArea);
    }

    static void drawHorizontalBars(
            ChartCanvas canvas, BoundingBox plotArea, PixelScale scale, List<PlotSeries> series) {
        HorizontalBarChart chart = new HorizontalBarChart(1, 1);
        hideAxesAndLegend(chart.getStyler().setAvailableSpaceFill(BAR_FILL_RATIO))
                .setXAxisMin(divideValueByScaleRange(scale, scale.low()))
                .setXAxisMax(divideValueByScaleRange(scale, scale.high()));
        for (int index = 0; index < series.size(); index++) {
            List<Double> lengths = computeBarLengths(series.get(index), scale);
            chart.addSeries("series " + index, lengths, createCategoryKeys(lengths))
                    .setFillColor(ChartPalette.getSeriesColor(index));
        }
        canvas.paintChart(chart, plotArea);
    }

    private static List<Double> computeBarLengths(PlotSeries series, PixelScale scale) {
        return series.values().stream()
                .map(value -> value == null ? 0 : divideValueByScaleRange(scale, value))
                .toList();
    }

    /// Divides `value` by the range of `scale`. XChart computes ticks even when they are hidden, so it is given
    /// only values of moderate magnitude.
    private static double divideValueByScaleRange(PixelScale scale, double value) {
        return value / (scale.high() - scale.low());
    }

    private static List<String> createCategoryKeys(List<Double> lengths) {
        return IntStream.range(0, lengths.size()).mapToObj(String::valueOf).toList();
    }

    private static AxesChartStyler hideAxesAndLegend(AxesChartStyler styler) {
        styler.setAxisTitlesVisible(false)
                .setAxisTicksVisible(false)
                .setPlotGridLinesVisible(false)
                .setPlotTicksMarksVisible(false)
                .setPlotMargin(0);
        styler.setChartTitleVisible(false)
                .setLegendVisible(false)
                .setPlotBorderVisible(false)
                .setChartPadding(0)
                .setPlotContentSize(1);
        styler.setChartBackgroundColor(TRANSPARENT).setPlotBackgroundColor(TRANSPARENT);
        return styler;
    }
}
