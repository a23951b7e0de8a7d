package dev.tabletalk.charts;

import dev.tabletalk.charts.ChartCanvas.TextAnchor;
import dev.tabletalk.core.presentation.PlotData.LinePlot;
import dev.tabletalk.core.text.DisplayLanguage;
import dev.tabletalk.core.text.MeasurementUnit;
import dev.tabletalk.core.text.NumberFormatter;
import java.awt.BasicStroke;
import java.awt.Color;
import java.awt.geom.Line2D;
import java.math.BigDecimal;
import java.time.LocalDateTime;
import java.util.Comparator;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/// Draws a line plot over time. Series are labeled at their right ends, so readers need not match colors to a legend.
final class LinePlotRenderer implements PlotRenderer {
    private static final int MAX_POINTS_WITH_MARKERS = 31;
    private static final int DENSE_POINT_THRESHOLD = 200;
    private static final int MAX_SERIES_LABEL_WIDTH = 210;
    private static final int SERIES_LABEL_OFFSET = 34;

    private final LinePlot linePlot;
    private final DisplayLanguage language;
    private final NumberFormatter numberFormatter;
    private final MeasurementUnit unit;

    LinePlotRenderer(LinePlot linePlot, DisplayLanguage language) {
        this.linePlot = linePlot;
        this.language = language;
        this.numberFormatter = new NumberFormatter(language);
        this.unit = new MeasurementUnit(linePlot.unit());
    }

    @Override
    public void drawPlot(ChartCanvas canvas, BoundingBox area) {
        List<LocalDateTime> times =
                linePlot.times().stream().map(LocalDateTime::parse).toList();
        ValueAxis valueAxis =
                ValueAxis.createAxisForValues(ValueAxis.computeValueRange(linePlot.series()), unit, numberFormatter);
        List<List<String>> seriesLabels = linePlot.series().stream()
                .map(series -> linePlot.series().size() == 1
                        ? List.<String>of()
                        : ChartTextStyle.LABEL.wrapText(series.name(), MAX_SERIES_LABEL_WIDTH, 2))
                .toList();
        double labelColumnWidth = linePlot.series().size() == 1
                ? 28
                : SERIES_LABEL_OFFSET
                        + seriesLabels.stream()
                                .mapToDouble(ChartTextStyle.LABEL::measureMaxWidth)
                                .max()
                                .orElse(0);
        BoundingBox plotArea = area.withInsets(valueAxis.getWidth(), 22, labelColumnWidth, TimeAxis.HEIGHT);
        PixelScale yScale = valueAxis.drawVerticalAxis(canvas, plotArea);
        PixelScale xScale = new TimeAxis(times.getFirst(), times.getLast(), linePlot.grain(), language)
                .drawAxis(canvas, plotArea.withInsets(10, 0, 0, 0));

        double[] xs = times.stream()
                .mapToDouble(time -> xScale.toPixel(TimeAxis.toEpochMillis(time)))
                .toArray();
        List<double[]> ys = linePlot.series().stream()
                .map(series -> series.values().stream()
                        .mapToDouble(value -> value == null ? Double.NaN : yScale.toPixel(value))
                        .toArray())
                .toList();
        ChartMarkLayer marks = new ChartMarkLayer(plotArea, xs.length > DENSE_POINT_THRESHOLD ? 4 : 8);
        for (int index = ys.size() - 1; index >= 0; index--) {
            addSeriesMarks(marks, xs, ys.get(index), ChartPalette.getSeriesColor(index));
        }
        marks.paintMarks(canvas);
        drawIncompletePeriodMarkers(canvas, plotArea, xs, ys);
        if (ys.size() == 1) {
            drawLatestValueLabel(canvas, xs, ys.getFirst());
        } else {
            drawSeriesLabels(
                    canvas,
                    plotArea,
                    seriesLabels,
                    ys.stream().mapToDouble(this::findLineEndY).toArray());
        }
    }

    /// Adds one series to `marks`, with a solid line through the complete periods. No segment joins a complete
    /// period to an incomplete one, because it would look like a decrease.
    private void addSeriesMarks(ChartMarkLayer marks, double[] xs, double[] ys, Color color) {
        float width = xs.length > DENSE_POINT_THRESHOLD ? 1.5f : 3;
        BasicStroke dashed =
                new BasicStroke(width * 0.7f, BasicStroke.CAP_BUTT, BasicStroke.JOIN_ROUND, 1, new float[] {5, 5}, 0);
        marks.addLine(
                xs,
                replaceExcludedPointsWithNan(ys, this::isCompletePeriod),
                color,
                new BasicStroke(width, BasicStroke.CAP_ROUND, BasicStroke.JOIN_ROUND));
        marks.addLine(xs, replaceExcludedPointsWithNan(ys, pointIndex -> !isCompletePeriod(pointIndex)), color, dashed);
        boolean showMarkers = xs.length * linePlot.series().size() <= MAX_POINTS_WITH_MARKERS;
        marks.addMarkers(
                xs,
                replaceExcludedPointsWithNan(
                        ys,
                        pointIndex -> (showMarkers && isCompletePeriod(pointIndex))
                                || (isPointMissing(ys, pointIndex - 1) && isPointMissing(ys, pointIndex + 1))),
                color);
    }

    /// Draws a hollow marker for each incomplete period that is adjacent to the complete range.
    private void drawIncompletePeriodMarkers(ChartCanvas canvas, BoundingBox plotArea, double[] xs, List<double[]> ys) {
        ChartMarkLayer outerMarkers = new ChartMarkLayer(plotArea, 11);
        ChartMarkLayer innerMarkers = new ChartMarkLayer(plotArea, 6);
        for (int index = 0; index < ys.size(); index++) {
            double[] incomplete = replaceExcludedPointsWithNan(
                    ys.get(index),
                    pointIndex -> pointIndex == linePlot.wholeFrom() - 1 || pointIndex == linePlot.wholeUntil());
            outerMarkers.addMarkers(xs, incomplete, ChartPalette.getSeriesColor(index));
            innerMarkers.addMarkers(xs, incomplete, Color.WHITE);
        }
        outerMarkers.paintMarks(canvas);
        innerMarkers.paintMarks(canvas);
    }

    private boolean isCompletePeriod(int pointIndex) {
        return pointIndex >= linePlot.wholeFrom() && pointIndex < linePlot.wholeUntil();
    }

    private static boolean isPointMissing(double[] ys, int pointIndex) {
        return pointIndex < 0 || pointIndex >= ys.length || Double.isNaN(ys[pointIndex]);
    }

    private static double[] replaceExcludedPointsWithNan(double[] ys, IntPredicate indexFilter) {
        return IntStream.range(0, ys.length)
                .mapToDouble(pointIndex -> indexFilter.test(pointIndex) ? ys[pointIndex] : Double.NaN)
                .toArray();
    }

    /// Draws the last complete period's value above or below its point, if the label overlaps neither the line nor
    /// other text.
    private void drawLatestValueLabel(ChartCanvas canvas, double[] xs, double[] ys) {
        int pointIndex = linePlot.wholeUntil() - 1;
        Double value =
                pointIndex < 0 ? null : linePlot.series().getFirst().values().get(pointIndex);
        if (value == null) {
            return;
        }
        String text = unit.formatNumberWithInlineSymbol(numberFormatter.formatCompactValue(BigDecimal.valueOf(value)));
        for (int offset : new int[] {-20, 20}) {
            for (TextAnchor anchor : List.of(TextAnchor.CENTER, TextAnchor.LEFT, TextAnchor.RIGHT)) {
                BoundingBox labelBox = ChartCanvas.computeTextBounds(
                                text, ChartTextStyle.VALUE, xs[pointIndex], ys[pointIndex] + offset, anchor)
                        .withInsets(-2, -1, -2, -1);
                if (canvas.isAreaFree(labelBox)
                        && IntStream.range(1, xs.length)
                                .noneMatch(endIndex -> intersectsSegment(
                                        labelBox, xs[endIndex - 1], ys[endIndex - 1], xs[endIndex], ys[endIndex]))) {
                    canvas.fillBox(labelBox, Color.WHITE);
                    canvas.drawText(text, ChartTextStyle.VALUE, xs[pointIndex], ys[pointIndex] + offset, anchor);
                    return;
                }
            }
        }
    }

    private static boolean intersectsSegment(BoundingBox box, double x1, double y1, double x2, double y2) {
        return !Double.isNaN(y1 + y2)
                && new Line2D.Double(x1, y1, x2, y2).intersects(box.left(), box.top(), box.getWidth(), box.getHeight());
    }

    /// Returns the y coordinate of the last complete point in `ys`, or that of the last point if none is complete.
    private double findLineEndY(double[] ys) {
        return IntStream.range(0, ys.length)
                .filter(pointIndex -> !isPointMissing(ys, pointIndex))
                .reduce((selectedIndex, pointIndex) ->
                        isCompletePeriod(pointIndex) || !isCompletePeriod(selectedIndex) ? pointIndex : selectedIndex)
                .stream()
                .mapToDouble(pointIndex -> ys[pointIndex])
                .sum();
    }

    /// Draws each series label at the height of its line's end, shifted as needed to avoid the adjacent labels.
    private static void drawSeriesLabels(
            ChartCanvas canvas, BoundingBox plotArea, List<List<String>> seriesLabels, double[] endYs) {
        double[] tops = new double[endYs.length];
        double[] heights = seriesLabels.stream()
                .mapToDouble(labelLines -> labelLines.size() * ChartTextStyle.LABEL.getLineHeight())
                .toArray();
        List<Integer> indexesByY = IntStream.range(0, endYs.length)
                .boxed()
                .sorted(Comparator.comparingDouble(index -> endYs[index]))
                .toList();
        double minTop = plotArea.top() - 12;
        for (int index : indexesByY) {
            tops[index] = Math.max(minTop, endYs[index] - ChartTextStyle.LABEL.getLineHeight() / 2.0);
            minTop = tops[index] + heights[index] + 2;
        }
        double maxBottom = plotArea.bottom() + 10;
        for (int index : indexesByY.reversed()) {
            double top = Math.min(tops[index], maxBottom - heights[index]);
            double centerY = top + ChartTextStyle.LABEL.getLineHeight() / 2.0;
            canvas.fillBox(
                    new BoundingBox(plotArea.right() + 15, centerY - 6, plotArea.right() + 27, centerY + 6),
                    ChartPalette.getSeriesColor(index));
            canvas.drawTextLines(
                    seriesLabels.get(index),
                    ChartTextStyle.LABEL,
                    plotArea.right() + SERIES_LABEL_OFFSET,
                    top,
                    TextAnchor.LEFT);
            maxBottom = top - 2;
        }
    }
}
