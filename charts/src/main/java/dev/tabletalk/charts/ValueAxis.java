package dev.tabletalk.charts;

import dev.tabletalk.charts.ChartCanvas.TextAnchor;
import dev.tabletalk.core.presentation.PlotData.PlotSeries;
import dev.tabletalk.core.text.MeasurementUnit;
import dev.tabletalk.core.text.NumberFormatter;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.stream.Stream;

/// A numeric axis whose ticks are round numbers that cover a range of values.
record ValueAxis(List<Double> ticks, List<String> labels) {
    private static final int MAX_STEPS = 6;
    private static final int LABEL_GAP = 12;

    /// Values whose difference is at most this fraction of their magnitude are treated as equal.
    private static final double RELATIVE_TOLERANCE = 1e-9;

    /// Creates an axis that covers `values`. It includes zero, unless their spread is under a third of their
    /// magnitude and would be hard to see.
    static ValueAxis createAxisForValues(
            DoubleSummaryStatistics values, MeasurementUnit unit, NumberFormatter numberFormatter) {
        double magnitude = Math.max(Math.abs(values.getMin()), Math.abs(values.getMax()));
        double spread = values.getMax() - values.getMin();
        return spread > magnitude * RELATIVE_TOLERANCE && spread < magnitude / 3
                ? createAxisForRange(values.getMin(), values.getMax(), unit, numberFormatter)
                : createZeroBasedAxis(values, unit, numberFormatter);
    }

    static ValueAxis createZeroBasedAxis(
            DoubleSummaryStatistics values, MeasurementUnit unit, NumberFormatter numberFormatter) {
        double low = Math.min(0, values.getMin());
        double high = Math.max(0, values.getMax());
        return createAxisForRange(low, low == high ? 1 : high, unit, numberFormatter);
    }

    private static ValueAxis createAxisForRange(
            double low, double high, MeasurementUnit unit, NumberFormatter numberFormatter) {
        BigDecimal step = roundUpTickStep((high - low) / MAX_STEPS);
        if (low == Math.rint(low) && high == Math.rint(high) && high - low > 1) {
            step = step.max(BigDecimal.ONE);
        }
        BigDecimal firstTick =
                BigDecimal.valueOf(low).divide(step, 0, RoundingMode.FLOOR).multiply(step);
        BigDecimal lastTick =
                BigDecimal.valueOf(high).divide(step, 0, RoundingMode.CEILING).multiply(step);
        List<BigDecimal> ticks = Stream.iterate(firstTick, tick -> tick.compareTo(lastTick) <= 0, step::add)
                .toList();
        boolean abbreviate = step.doubleValue() >= 10_000;
        return new ValueAxis(
                ticks.stream().map(BigDecimal::doubleValue).toList(),
                ticks.stream()
                        .map(tick -> unit.formatNumberWithInlineSymbol(
                                abbreviate
                                        ? numberFormatter.formatWithMagnitudeSuffix(tick)
                                        : numberFormatter.formatExactValue(tick)))
                        .toList());
    }

    /// Returns the smallest of 1, 2 or 5 times a power of ten that is at least `minStep`.
    private static BigDecimal roundUpTickStep(double minStep) {
        BigDecimal oneDigit = BigDecimal.valueOf(minStep).round(new MathContext(1, RoundingMode.CEILING));
        int exponent = oneDigit.precision() - oneDigit.scale() - 1;
        int digit = oneDigit.scaleByPowerOfTen(-exponent).intValue();
        return BigDecimal.valueOf(digit <= 2 ? digit : digit <= 5 ? 5 : 10).scaleByPowerOfTen(exponent);
    }

    static DoubleSummaryStatistics computeValueRange(List<PlotSeries> series) {
        return series.stream()
                .flatMap(plotSeries -> plotSeries.values().stream())
                .flatMap(Stream::ofNullable)
                .mapToDouble(Double::doubleValue)
                .summaryStatistics();
    }

    /// Returns the width in pixels that the tick labels occupy to the left of a plot.
    double getWidth() {
        return ChartTextStyle.TICK.measureMaxWidth(labels) + LABEL_GAP;
    }

    PixelScale drawVerticalAxis(ChartCanvas canvas, BoundingBox plotArea) {
        PixelScale scale = new PixelScale(ticks.getFirst(), ticks.getLast(), plotArea.bottom(), plotArea.top());
        for (int index = 0; index < ticks.size(); index++) {
            double y = scale.toPixel(ticks.get(index));
            canvas.drawHorizontalLine(
                    plotArea.left(),
                    plotArea.right(),
                    y,
                    ticks.get(index) == 0 ? ChartPalette.AXIS_LINE : ChartPalette.GRID_LINE);
            canvas.drawText(labels.get(index), ChartTextStyle.TICK, plotArea.left() - LABEL_GAP, y, TextAnchor.RIGHT);
        }
        return scale;
    }

    PixelScale drawHorizontalAxis(ChartCanvas canvas, BoundingBox plotArea) {
        PixelScale scale = new PixelScale(ticks.getFirst(), ticks.getLast(), plotArea.left(), plotArea.right());
        int tickStride = (int) Math.ceil(
                (ChartTextStyle.TICK.measureMaxWidth(labels) + LABEL_GAP) * (ticks.size() - 1) / plotArea.getWidth());
        for (int index = 0; index < ticks.size(); index += tickStride) {
            double x = scale.toPixel(ticks.get(index));
            canvas.drawVerticalLine(
                    x,
                    plotArea.top(),
                    plotArea.bottom(),
                    ticks.get(index) == 0 ? ChartPalette.AXIS_LINE : ChartPalette.GRID_LINE);
            canvas.drawText(labels.get(index), ChartTextStyle.TICK, x, plotArea.bottom() + 20, TextAnchor.CENTER);
        }
        return scale;
    }
}
