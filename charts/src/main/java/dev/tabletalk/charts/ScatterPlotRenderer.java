package dev.tabletalk.charts;

import dev.tabletalk.charts.ChartCanvas.TextAnchor;
import dev.tabletalk.core.presentation.PlotData.ScatterPlot;
import dev.tabletalk.core.presentation.PlotData.ScatterPlotAxis;
import dev.tabletalk.core.presentation.PlotData.ScatterPlotPoint;
import dev.tabletalk.core.text.DisplayLanguage;
import dev.tabletalk.core.text.MeasurementUnit;
import dev.tabletalk.core.text.NumberFormatter;
import java.awt.Color;
import java.util.Comparator;
import java.util.List;

/// Draws a scatter plot with one marker per row, and labels the points that are farthest from the centroid.
record ScatterPlotRenderer(ScatterPlot scatter, DisplayLanguage language) implements PlotRenderer {
    private static final int MAX_POINT_LABELS = 8;
    private static final int MAX_POINT_LABEL_WIDTH = 200;
    private static final int DENSE_POINT_THRESHOLD = 200;

    @Override
    public void drawPlot(ChartCanvas canvas, BoundingBox area) {
        List<ScatterPlotPoint> points = scatter.points();
        NumberFormatter numberFormatter = new NumberFormatter(language);
        ValueAxis xAxis = ValueAxis.createAxisForValues(
                points.stream().mapToDouble(ScatterPlotPoint::x).summaryStatistics(),
                new MeasurementUnit(scatter.x().unit()),
                numberFormatter);
        ValueAxis yAxis = ValueAxis.createAxisForValues(
                points.stream().mapToDouble(ScatterPlotPoint::y).summaryStatistics(),
                new MeasurementUnit(scatter.y().unit()),
                numberFormatter);
        BoundingBox plotArea =
                area.withInsets(Math.max(yAxis.getWidth(), xAxis.getWidth() / 2), 36, xAxis.getWidth() / 2, 58);
        canvas.drawText(
                formatAxisTitle(scatter.y()), ChartTextStyle.LABEL, area.left(), area.top() + 6, TextAnchor.LEFT);
        canvas.drawText(
                formatAxisTitle(scatter.x()), ChartTextStyle.LABEL, area.right(), area.bottom() - 8, TextAnchor.RIGHT);
        PixelScale yScale = yAxis.drawVerticalAxis(canvas, plotArea);
        PixelScale xScale = xAxis.drawHorizontalAxis(canvas, plotArea);

        List<ScatterPlotPoint> pixelPoints = points.stream()
                .map(point -> new ScatterPlotPoint(point.name(), xScale.toPixel(point.x()), yScale.toPixel(point.y())))
                .toList();
        ChartMarkLayer marks = new ChartMarkLayer(plotArea, pixelPoints.size() > DENSE_POINT_THRESHOLD ? 6 : 10);
        marks.addMarkers(
                pixelPoints.stream().mapToDouble(ScatterPlotPoint::x).toArray(),
                pixelPoints.stream().mapToDouble(ScatterPlotPoint::y).toArray(),
                ChartPalette.getSeriesColor(0));
        marks.paintMarks(canvas);
        drawOutlierLabels(canvas, plotArea, pixelPoints);
    }

    private static String formatAxisTitle(ScatterPlotAxis axis) {
        return ChartTextStyle.LABEL.truncateToWidth(
                new MeasurementUnit(axis.unit()).formatHeadingWithUnit(axis.label()), ChartTextLayout.INNER_WIDTH);
    }

    private static void drawOutlierLabels(
            ChartCanvas canvas, BoundingBox plotArea, List<ScatterPlotPoint> pixelPoints) {
        double centroidX =
                pixelPoints.stream().mapToDouble(ScatterPlotPoint::x).average().orElse(0);
        double centroidY =
                pixelPoints.stream().mapToDouble(ScatterPlotPoint::y).average().orElse(0);
        pixelPoints.stream()
                .filter(pixelPoint -> !pixelPoint.name().isEmpty())
                .sorted(Comparator.comparingDouble(pixelPoint -> -Math.hypot(
                        (pixelPoint.x() - centroidX) / plotArea.getWidth(),
                        (pixelPoint.y() - centroidY) / plotArea.getHeight())))
                .limit(MAX_POINT_LABELS)
                .forEach(pixelPoint -> drawPointLabel(canvas, plotArea, pixelPoint, pixelPoints));
    }

    private static void drawPointLabel(
            ChartCanvas canvas, BoundingBox plotArea, ScatterPlotPoint pixelPoint, List<ScatterPlotPoint> pixelPoints) {
        String label = ChartTextStyle.SMALL_VALUE.truncateToWidth(pixelPoint.name(), MAX_POINT_LABEL_WIDTH);
        for (TextAnchor anchor : List.of(TextAnchor.LEFT, TextAnchor.RIGHT)) {
            double x = pixelPoint.x() + (anchor == TextAnchor.LEFT ? 10 : -10);
            BoundingBox labelBox =
                    ChartCanvas.computeTextBounds(label, ChartTextStyle.SMALL_VALUE, x, pixelPoint.y(), anchor);
            boolean avoidsMarkers = pixelPoints.stream()
                    .noneMatch(otherPoint -> labelBox.overlapsBox(new BoundingBox(
                            otherPoint.x() - 7, otherPoint.y() - 7, otherPoint.x() + 7, otherPoint.y() + 7)));
            if (avoidsMarkers && labelBox.left() > plotArea.left() && canvas.isAreaFree(labelBox)) {
                canvas.fillBox(labelBox, Color.WHITE);
                canvas.drawText(label, ChartTextStyle.SMALL_VALUE, x, pixelPoint.y(), anchor);
                return;
            }
        }
    }
}
