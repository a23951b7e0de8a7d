package dev.tabletalk.charts;

import dev.tabletalk.charts.ChartCanvas.TextAnchor;
import dev.tabletalk.core.text.DisplayLanguage;
import dev.tabletalk.core.text.TimeGrain;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.IsoFields;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/// A time axis whose ticks fall on the starts of calendar periods, at the smallest interval at which their labels fit.
final class TimeAxis {
    static final int HEIGHT = 54;

    private static final int MIN_LABEL_GAP = 26;

    private record TickInterval(TimeGrain grain, int count) {}

    private static final List<TickInterval> TICK_INTERVALS = Stream.of(
                    createTickIntervals(TimeGrain.MOMENT, 1, 5, 15),
                    createTickIntervals(TimeGrain.MINUTE, 1, 5, 15, 30),
                    createTickIntervals(TimeGrain.HOUR, 1, 2, 3, 6, 12),
                    createTickIntervals(TimeGrain.DAY, 1, 2),
                    createTickIntervals(TimeGrain.WEEK, 1, 2),
                    createTickIntervals(TimeGrain.MONTH, 1, 2, 3, 6),
                    createTickIntervals(TimeGrain.QUARTER, 1, 2),
                    createTickIntervals(TimeGrain.YEAR, 1, 2, 5, 10, 20, 25, 50, 100, 200, 500, 1000, 2000))
            .flatMap(Function.identity())
            .toList();

    private final LocalDateTime startTime;
    private final LocalDateTime endTime;
    private final TimeGrain grain;
    private final DisplayLanguage language;

    TimeAxis(LocalDateTime startTime, LocalDateTime endTime, TimeGrain grain, DisplayLanguage language) {
        this.startTime = startTime;
        this.endTime = endTime;
        this.grain = grain;
        this.language = language;
    }

    private static Stream<TickInterval> createTickIntervals(TimeGrain grain, int... counts) {
        return IntStream.of(counts).mapToObj(count -> new TickInterval(grain, count));
    }

    static double toEpochMillis(LocalDateTime time) {
        return (double) time.toInstant(ZoneOffset.UTC).toEpochMilli();
    }

    PixelScale drawAxis(ChartCanvas canvas, BoundingBox plotArea) {
        PixelScale scale = toEpochMillis(startTime) == toEpochMillis(endTime)
                ? new PixelScale(
                        toEpochMillis(startTime) - 1, toEpochMillis(startTime) + 1, plotArea.left(), plotArea.right())
                : new PixelScale(toEpochMillis(startTime), toEpochMillis(endTime), plotArea.left(), plotArea.right());
        TickInterval interval = TICK_INTERVALS.stream()
                .filter(candidate ->
                        candidate.grain().compareTo(grain) <= 0 && canFitLabels(candidate, plotArea.getWidth()))
                .findFirst()
                .orElse(TICK_INTERVALS.getLast());
        String previousSecondaryLabel = "";
        for (LocalDateTime tick : computeTicks(interval)) {
            double x = scale.toPixel(toEpochMillis(tick));
            canvas.drawVerticalLine(x, plotArea.bottom(), plotArea.bottom() + 6, ChartPalette.AXIS_LINE);
            tryDrawLabel(canvas, formatTickLabel(interval, tick), x, plotArea.bottom() + 22);
            String secondaryLabel = formatSecondaryLabel(interval, tick);
            if (!secondaryLabel.equals(previousSecondaryLabel)
                    && tryDrawLabel(canvas, secondaryLabel, x, plotArea.bottom() + 43)) {
                previousSecondaryLabel = secondaryLabel;
            }
        }
        return scale;
    }

    private static boolean tryDrawLabel(ChartCanvas canvas, String text, double x, double y) {
        double halfWidth = ChartTextStyle.TICK.measureWidth(text) / 2 + 4;
        double centerX = Math.clamp(x, halfWidth, ChartTextLayout.WIDTH - halfWidth);
        boolean free = canvas.isAreaFree(
                ChartCanvas.computeTextBounds(text, ChartTextStyle.TICK, centerX, y, TextAnchor.CENTER));
        if (free) {
            canvas.drawText(text, ChartTextStyle.TICK, centerX, y, TextAnchor.CENTER);
        }
        return free;
    }

    private boolean canFitLabels(TickInterval interval, double width) {
        double spacing = width
                * (toEpochMillis(interval.grain().addPeriods(startTime, interval.count())) - toEpochMillis(startTime))
                / (toEpochMillis(endTime) - toEpochMillis(startTime));
        return spacing > MIN_LABEL_GAP
                && spacing
                        >= MIN_LABEL_GAP
                                + ChartTextStyle.TICK.measureMaxWidth(computeTicks(interval).stream()
                                        .map(tick -> formatTickLabel(interval, tick))
                                        .toList());
    }

    private List<LocalDateTime> computeTicks(TickInterval interval) {
        TimeGrain tickGrain = interval.grain();
        // Fiscal quarters and weeks that start on Sunday do not begin on calendar boundaries, so align to the first
        // data point.
        LocalDateTime origin = tickGrain == grain ? startTime.withNano(0) : tickGrain.getPeriodStart(startTime);
        LocalDateTime start = tickGrain.addPeriods(origin, -(getPeriodOrdinal(tickGrain, origin) % interval.count()));
        List<LocalDateTime> ticks = Stream.iterate(
                        start, tick -> !tick.isAfter(endTime), tick -> tickGrain.addPeriods(tick, interval.count()))
                .filter(tick -> !tick.isBefore(startTime))
                .toList();
        return ticks.isEmpty() ? List.of(startTime) : ticks;
    }

    /// Returns the position of the period within the next larger one, so that ticks align to January and to round
    /// years.
    private static int getPeriodOrdinal(TimeGrain tickGrain, LocalDateTime time) {
        return switch (tickGrain) {
            case YEAR -> time.getYear();
            case QUARTER -> time.get(IsoFields.QUARTER_OF_YEAR) - 1;
            case MONTH -> time.getMonthValue() - 1;
            case WEEK, DAY -> 0;
            case HOUR -> time.getHour();
            case MINUTE -> time.getMinute();
            case MOMENT -> time.getSecond();
        };
    }

    private String formatTickLabel(TickInterval interval, LocalDateTime tick) {
        boolean fiscal = interval.grain().compareTo(TimeGrain.MONTH) < 0
                && !interval.grain().isPeriodStart(tick);
        return (fiscal ? TimeGrain.MONTH : interval.grain()).formatShortPeriodLabel(tick, language);
    }

    /// Returns the second line of a tick label: the year under a month or a day, and the date under a time.
    private String formatSecondaryLabel(TickInterval interval, LocalDateTime tick) {
        if (interval.grain() == TimeGrain.YEAR && TimeGrain.YEAR.isPeriodStart(tick)) {
            return "";
        }
        return interval.grain().compareTo(TimeGrain.DAY) <= 0
                ? String.valueOf(tick.getYear())
                : TimeGrain.DAY.formatPeriodLabel(tick, language);
    }
}
