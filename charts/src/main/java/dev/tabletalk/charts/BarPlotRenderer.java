package dev.tabletalk.charts;

import dev.tabletalk.charts.ChartCanvas.TextAnchor;
import dev.tabletalk.core.presentation.PlotData.BarPlot;
import dev.tabletalk.core.text.DisplayLanguage;
import dev.tabletalk.core.text.MeasurementUnit;
import dev.tabletalk.core.text.NumberFormatter;
import dev.tabletalk.core.text.TextFormatter;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/// Draws a bar plot with a zero baseline. The bars are vertical if every category label fits under its bar, and
/// horizontal otherwise.
final class BarPlotRenderer implements PlotRenderer {

    private static final int MAX_CATEGORY_WIDTH = 220;
    private static final int GAP = 10;
    private static final int VALUE_LABEL_HEIGHT = 26;

    private final BarPlot barPlot;
    private final NumberFormatter numberFormatter;
    private final MeasurementUnit unit;
    private final ChartLegend legend;
    private final DoubleSummaryStatistics valueRange;
    private final ValueAxis axis;
    private final ChartTextStyle valueStyle;
    private final int categoryCount;
    private final List<List<String>> valueLabels;
    private final double maxValueLabelWidth;
    private final int maxCategoryLabelWidth;

    BarPlotRenderer(BarPlot barPlot, DisplayLanguage language, int maxCategoryLabelWidth) {
        this.barPlot = barPlot;
        this.maxCategoryLabelWidth = maxCategoryLabelWidth;
        this.numberFormatter = new NumberFormatter(language);
        this.unit = new MeasurementUnit(barPlot.unit());
        this.legend = new ChartLegend(barPlot.series());
        this.valueRange = ValueAxis.computeValueRange(barPlot.series());
        this.axis = ValueAxis.createZeroBasedAxis(valueRange, unit, numberFormatter);
        this.valueStyle = barPlot.series().size() == 1 ? ChartTextStyle.VALUE : ChartTextStyle.SMALL_VALUE;
        this.categoryCount = barPlot.categories().size();
        this.valueLabels = barPlot.series().stream()
                .map(series ->
                        series.values().stream().map(this::formatValueLabel).toList())
                .toList();
        this.maxValueLabelWidth = valueLabels.stream()
                .mapToDouble(valueStyle::measureMaxWidth)
                .max()
                .orElse(0);
    }

    /// Formats `value` as a bar label. If any value in the plot reaches 100,000 in magnitude, all are abbreviated:
    /// "95K" beside "120K", rather than "95,000".
    private String formatValueLabel(@Nullable Double value) {
        if (value == null) {
            return TextFormatter.NULL_PLACEHOLDER;
        }
        BigDecimal decimal = BigDecimal.valueOf(value);
        boolean abbreviate = Math.max(valueRange.getMax(), -valueRange.getMin()) >= 100_000;
        return unit.formatNumberWithInlineSymbol(
                abbreviate
                        ? numberFormatter.formatWithMagnitudeSuffix(decimal.round(new MathContext(3)))
                        : numberFormatter.formatCompactValue(decimal));
    }

    private boolean isVerticalLayout() {
        return ChartTextStyle.LABEL.measureMaxWidth(barPlot.categories()) + GAP
                <= Math.min(MAX_CATEGORY_WIDTH, (ChartTextLayout.INNER_WIDTH - axis.getWidth()) / categoryCount);
    }

    @Override
    public int computeHeight(int frameHeight) {
        if (isVerticalLayout()) {
            return PlotRenderer.super.computeHeight(frameHeight);
        }
        int minRowHeight = barPlot.series().size() == 1
                ? 28
                : (int) Math.ceil(barPlot.series().size() * 16 / ChartMarkLayer.BAR_FILL_RATIO);
        int defaultRowHeight = (PlotRenderer.super.computeHeight(frameHeight) - legend.getHeight()) / categoryCount;
        return legend.getHeight()
                + categoryCount * Math.max(minRowHeight, Math.min(defaultRowHeight, minRowHeight + 40));
    }

    @Override
    public void drawPlot(ChartCanvas canvas, BoundingBox area) {
        BoundingBox remainingArea = legend.drawLegend(canvas, area);
        if (isVerticalLayout()) {
            drawVerticalBars(canvas, remainingArea);
        } else {
            drawHorizontalBars(canvas, remainingArea);
        }
    }

    /// Draws vertical bars. If they are wide enough, each gets a value label and the value axis is omitted.
    private void drawVerticalBars(ChartCanvas canvas, BoundingBox area) {
        double categoryWidth = Math.min(MAX_CATEGORY_WIDTH, area.getWidth() / categoryCount);
        boolean showValueLabels = maxValueLabelWidth + 4
                <= (barPlot.series().size() == 1
                        ? categoryWidth
                        : categoryWidth
                                * ChartMarkLayer.BAR_FILL_RATIO
                                / barPlot.series().size());
        BoundingBox plotArea = area.withInsets(
                showValueLabels ? 0 : axis.getWidth(),
                VALUE_LABEL_HEIGHT,
                0,
                30 + (showValueLabels && valueRange.getMin() < 0 ? VALUE_LABEL_HEIGHT : 0));
        PixelScale scale = showValueLabels
                ? createPixelScale(plotArea.bottom(), plotArea.top())
                : axis.drawVerticalAxis(canvas, plotArea);
        double sideMargin = Math.max(0, plotArea.getWidth() - categoryCount * MAX_CATEGORY_WIDTH) / 2;
        BoundingBox barsArea = plotArea.withInsets(sideMargin, 0, sideMargin, 0);
        ChartMarkLayer.drawVerticalBars(canvas, barsArea, scale, barPlot.series());
        canvas.drawHorizontalLine(plotArea.left(), plotArea.right(), scale.toPixel(0), ChartPalette.AXIS_LINE);
        for (int categoryIndex = 0; categoryIndex < categoryCount; categoryIndex++) {
            canvas.drawText(
                    barPlot.categories().get(categoryIndex),
                    ChartTextStyle.LABEL,
                    barsArea.left() + (categoryIndex + 0.5) * barsArea.getWidth() / categoryCount,
                    area.bottom() - GAP,
                    TextAnchor.CENTER);
            for (int seriesIndex = 0; showValueLabels && seriesIndex < valueLabels.size(); seriesIndex++) {
                double value = getValueOrZero(seriesIndex, categoryIndex);
                canvas.drawText(
                        valueLabels.get(seriesIndex).get(categoryIndex),
                        valueStyle,
                        barsArea.left() + computeBarCenter(seriesIndex, categoryIndex) * barsArea.getWidth(),
                        scale.toPixel(value) + (value < 0 ? 15 : -14),
                        TextAnchor.CENTER);
            }
        }
    }

    private void drawHorizontalBars(ChartCanvas canvas, BoundingBox area) {
        double rowHeight = area.getHeight() / categoryCount;
        int maxLines = rowHeight >= 2 * ChartTextStyle.LABEL.getLineHeight() + 4 ? 2 : 1;
        List<List<String>> categoryLabels = barPlot.categories().stream()
                .map(name -> ChartTextStyle.LABEL.wrapText(
                        name, maxLines == 1 ? maxCategoryLabelWidth : 0.8 * maxCategoryLabelWidth, maxLines))
                .toList();
        double labelColumnWidth = categoryLabels.stream()
                .mapToDouble(ChartTextStyle.LABEL::measureMaxWidth)
                .max()
                .orElse(0);
        BoundingBox plotArea = area.withInsets(
                labelColumnWidth + 14 + (valueRange.getMin() < 0 ? maxValueLabelWidth + GAP : 0),
                0,
                maxValueLabelWidth + GAP,
                0);
        PixelScale scale = createPixelScale(plotArea.left(), plotArea.right());
        ChartMarkLayer.drawHorizontalBars(canvas, plotArea, scale, barPlot.series());
        canvas.drawVerticalLine(scale.toPixel(0), plotArea.top(), plotArea.bottom(), ChartPalette.AXIS_LINE);
        for (int categoryIndex = 0; categoryIndex < categoryCount; categoryIndex++) {
            List<String> labelLines = categoryLabels.get(categoryIndex);
            canvas.drawTextLines(
                    labelLines,
                    ChartTextStyle.LABEL,
                    area.left() + labelColumnWidth,
                    plotArea.top()
                            + (categoryIndex + 0.5) * rowHeight
                            - labelLines.size() * ChartTextStyle.LABEL.getLineHeight() / 2.0,
                    TextAnchor.RIGHT);
            for (int seriesIndex = 0; seriesIndex < valueLabels.size(); seriesIndex++) {
                double value = getValueOrZero(seriesIndex, categoryIndex);
                canvas.drawText(
                        valueLabels.get(seriesIndex).get(categoryIndex),
                        valueStyle,
                        scale.toPixel(value) + (value < 0 ? -8 : 8),
                        plotArea.top() + computeBarCenter(seriesIndex, categoryIndex) * plotArea.getHeight(),
                        value < 0 ? TextAnchor.RIGHT : TextAnchor.LEFT);
            }
        }
    }

    private PixelScale createPixelScale(double lowPixel, double highPixel) {
        double low = Math.min(0, valueRange.getMin());
        double high = Math.max(0, valueRange.getMax());
        return new PixelScale(low, low == high ? 1 : high, lowPixel, highPixel);
    }

    private double getValueOrZero(int seriesIndex, int categoryIndex) {
        return Objects.requireNonNullElse(
                barPlot.series().get(seriesIndex).values().get(categoryIndex), 0.0);
    }

    /// Returns the center of a bar along the category axis, as a fraction from 0 to 1.
    private double computeBarCenter(int seriesIndex, int categoryIndex) {
        return (categoryIndex
                        + (1 - ChartMarkLayer.BAR_FILL_RATIO) / 2
                        + ChartMarkLayer.BAR_FILL_RATIO * (seriesIndex + 0.5) / valueLabels.size())
                / categoryCount;
    }
}
