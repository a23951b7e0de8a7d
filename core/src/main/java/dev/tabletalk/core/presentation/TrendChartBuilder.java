package dev.tabletalk.core.presentation;

import dev.tabletalk.core.presentation.PlotData.BarPlot;
import dev.tabletalk.core.presentation.PlotData.LinePlot;
import dev.tabletalk.core.presentation.PlotData.PlotSeries;
import dev.tabletalk.core.presentation.ResultShape.TrendResultShape;
import dev.tabletalk.core.presentation.ResultShape.TrendSeries;
import dev.tabletalk.core.text.DisplayLanguage;
import dev.tabletalk.core.text.TextFormatter;
import dev.tabletalk.core.text.TimeGrain;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/// Builds the chart for a trend: a line plot, or a bar plot if there are too few periods for a line.
final class TrendChartBuilder {
    private static final int MAX_PERIODS_AS_BARS = 6;
    private static final int MAX_NAMED_PERIODS = 3;

    private final TrendResultShape trend;
    private final DisplayLanguage language;
    private final TimeGrain grain;
    private final MeasureAxis axis;
    private final List<TrendSeries> candidateSeries;
    private final List<TrendSeries> plottedSeries;

    TrendChartBuilder(TrendResultShape trend, DisplayLanguage language) {
        this.trend = trend;
        this.language = language;
        this.grain = trend.timeField().grain();
        this.axis = MeasureAxis.createSharedAxis(
                trend.series().stream().map(TrendSeries::measure).distinct().toList(), ChartCandidate.MAX_SERIES);
        this.candidateSeries = trend.series().stream()
                .filter(series -> axis.getMeasures().contains(series.measure()))
                .toList();
        this.plottedSeries = candidateSeries.stream()
                .sorted(Comparator.comparingDouble(TrendChartBuilder::sumAbsoluteValues)
                        .reversed())
                .limit(ChartCandidate.MAX_SERIES)
                .toList();
    }

    Optional<ChartCandidate> buildChart() {
        if (plottedSeries.stream()
                        .mapToInt(series -> series.rowByPeriod().size())
                        .sum()
                < 2) {
            return Optional.empty();
        }
        List<LocalDateTime> times = insertGapPeriods();
        int periodCount = trend.periods().size();
        boolean mostlyGaps = times.size() >= 2 * periodCount - 2;
        List<String> dimensionLabels = Stream.concat(
                        Stream.of(trend.timeField().label()), trend.seriesField().map(CategoryField::label).stream())
                .toList();
        return Optional.of(new ChartCandidate(
                periodCount <= MAX_PERIODS_AS_BARS
                                && (mostlyGaps || (trend.completePeriods().size() < 2 && plottedSeries.size() == 1))
                        ? buildBarPlot()
                        : buildLinePlot(times),
                axis,
                dimensionLabels,
                buildNotes()));
    }

    private PlotData buildBarPlot() {
        List<String> names = trend.periods().stream()
                .map(period -> grain.formatPeriodLabel(period, language) + (isIncompletePeriod(period) ? "*" : ""))
                .toList();
        return new BarPlot(
                names, buildPlotSeries(trend.periods()), axis.getUnit().symbol());
    }

    private PlotData buildLinePlot(List<LocalDateTime> times) {
        List<LocalDateTime> completePeriods = trend.completePeriods();
        int completeStartIndex = completePeriods.isEmpty() ? 0 : times.indexOf(completePeriods.getFirst());
        int completeEndIndex = completePeriods.isEmpty() ? 0 : times.indexOf(completePeriods.getLast()) + 1;
        return new LinePlot(
                grain,
                times.stream().map(LocalDateTime::toString).toList(),
                buildPlotSeries(times),
                axis.getUnit().symbol(),
                completeStartIndex,
                completeEndIndex);
    }

    private List<PlotSeries> buildPlotSeries(List<LocalDateTime> times) {
        return plottedSeries.stream()
                .map(series -> axis.buildSeries(
                        series.name(),
                        series.measure(),
                        times.stream()
                                .map(time ->
                                        Optional.ofNullable(series.rowByPeriod().get(time)))
                                .toList()))
                .toList();
    }

    private List<String> buildNotes() {
        List<String> notes = new ArrayList<>();
        if (plottedSeries.size() < candidateSeries.size()) {
            notes.add(
                    ChartCandidate.formatSubsetNote(plottedSeries.size(), "largest", candidateSeries.size(), language));
        }
        List<LocalDateTime> incompletePeriods =
                trend.periods().stream().filter(this::isIncompletePeriod).toList();
        if (!incompletePeriods.isEmpty() && language.isEnglish()) {
            ResultPeriodCoverage coverage = trend.coverage();
            boolean knownIncomplete = incompletePeriods.stream()
                    .allMatch(period ->
                            coverage.isCurrentPeriod(grain, period) || coverage.isTruncatedByFilter(grain, period));
            String verb = !knownIncomplete ? " may be" : incompletePeriods.size() == 1 ? " is" : " are";
            notes.add(TextFormatter.capitalizeFirstLetter(TextFormatter.formatList(
                            incompletePeriods.stream()
                                    .map(grain::formatPeriodPhrase)
                                    .toList(),
                            MAX_NAMED_PERIODS))
                    + verb
                    + " incomplete.");
        }
        return notes;
    }

    private boolean isIncompletePeriod(LocalDateTime period) {
        return Collections.binarySearch(trend.completePeriods(), period) < 0
                && !period.isAfter(trend.coverage().now());
    }

    private static double sumAbsoluteValues(TrendSeries series) {
        return series.rowByPeriod().values().stream()
                .mapToDouble(row -> Math.abs(series.measure().getValue(row).doubleValue()))
                .sum();
    }

    /// Returns the trend's periods, with one extra period that has no row inserted at each gap so that the line
    /// breaks there.
    private List<LocalDateTime> insertGapPeriods() {
        List<LocalDateTime> periods = trend.periods();
        if (grain == TimeGrain.MOMENT || grain == TimeGrain.MINUTE) {
            return periods;
        }
        List<Long> steps = IntStream.range(1, periods.size())
                .mapToObj(index -> grain.countPeriodsBetween(periods.get(index - 1), periods.get(index)))
                .toList();
        long minStep = Collections.min(steps);
        List<LocalDateTime> times = new ArrayList<>();
        for (int index = 0; index < periods.size(); index++) {
            times.add(periods.get(index));
            if (index < steps.size() && steps.get(index) > minStep) {
                times.add(grain.addPeriods(periods.get(index), minStep));
            }
        }
        return times;
    }
}
