package dev.tabletalk.core.presentation;

import dev.tabletalk.core.presentation.ResultShape.TrendResultShape;
import dev.tabletalk.core.presentation.ResultShape.TrendSeries;
import dev.tabletalk.core.text.DisplayLanguage;
import dev.tabletalk.core.text.NumberFormatter;
import dev.tabletalk.core.text.TextFormatter;
import dev.tabletalk.core.text.TimeGrain;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/// Formats the finding for a trend, such as "Revenue fell 8% from May to June 2026, to $92,000." Only periods that the
/// result covers completely are compared.
final class TrendFindingFormatter {
    private static final int MAX_MEASURES = 3;
    /// The largest ratio to the shortest interval that still counts as regular. It allows for month ends, which
    /// are 28 to 31 days apart.
    private static final double MAX_REGULAR_INTERVAL_RATIO = 1.2;

    private static final BigDecimal HUNDRED = BigDecimal.valueOf(100);

    /// From this ratio upwards, the finding states both values instead of a percentage such as "up 300%".
    private static final BigDecimal PERCENT_CHANGE_RATIO_LIMIT = BigDecimal.valueOf(3);

    private final TrendResultShape trend;
    private final TimeGrain grain;
    private final NumberFormatter numberFormatter = new NumberFormatter(DisplayLanguage.ENGLISH);

    TrendFindingFormatter(TrendResultShape trend) {
        this.trend = trend;
        this.grain = trend.timeField().grain();
    }

    String formatFinding() {
        List<String> sentences = new ArrayList<>();
        if (trend.seriesField().isPresent()) {
            sentences.add(describeTopSeries());
        } else if (trend.series().size() == 1) {
            sentences.add(describeSeriesChange(trend.series().getFirst()));
            describePeakRelativeToLatest(trend.series().getFirst()).ifPresent(sentences::add);
        } else {
            trend.series().stream()
                    .limit(MAX_MEASURES)
                    .map(this::describeSeriesChange)
                    .forEach(sentences::add);
        }
        describeTrailingIncompletePeriod().ifPresent(sentences::add);
        if (!trend.complete()) {
            sentences.set(0, "in the rows shown, " + sentences.getFirst());
        }
        return sentences.stream()
                .map(TextFormatter::capitalizeFirstLetter)
                .map(FindingFormatter::terminateSentence)
                .collect(Collectors.joining(" "));
    }

    private List<LocalDateTime> getComparablePeriods(TrendSeries series) {
        return trend.completePeriods().stream()
                .filter(series.rowByPeriod()::containsKey)
                .toList();
    }

    private String describeSeriesChange(TrendSeries series) {
        String subject = TextFormatter.toMidSentenceCase(series.name());
        List<LocalDateTime> periods = getComparablePeriods(series);
        if (periods.isEmpty() && series.rowByPeriod().size() > 2) {
            return describeMaximum(series);
        }
        if (periods.size() < 2) {
            Stream<LocalDateTime> reportedPeriods =
                    periods.isEmpty() ? series.rowByPeriod().keySet().stream() : periods.stream();
            return subject + " came to "
                    + TextFormatter.formatList(reportedPeriods
                            .map(period -> series.measure().formatRoundedValue(series.getRowIndex(period)) + " "
                                    + formatPeriodWithCoverage(period))
                            .toList());
        }
        LocalDateTime latestPeriod = periods.getLast();
        LocalDateTime baselinePeriod = selectBaselinePeriod(periods);
        MeasureField measure = series.measure();
        int previousRow = series.getRowIndex(baselinePeriod);
        int latestRow = series.getRowIndex(latestPeriod);
        if (hasIrregularIntervals(periods)) {
            return "the latest value for " + subject + " is " + measure.formatInlineValue(latestRow) + ", "
                    + grain.formatPeriodWithPreposition(latestPeriod);
        }
        boolean contiguous = grain.countPeriodsBetween(periods.getFirst(), latestPeriod) == periods.size() - 1;
        if (contiguous
                && periods.stream()
                        .allMatch(period ->
                                measure.getRowComparator().compare(series.getRowIndex(period), latestRow) == 0)) {
            return subject + " stayed at " + measure.formatRoundedValue(latestRow) + " from "
                    + grain.formatPeriodRange(periods.getFirst(), latestPeriod);
        }
        if (measure.getRowComparator().compare(previousRow, latestRow) == 0) {
            return subject + " came to " + measure.formatRoundedValue(latestRow) + " "
                    + grain.formatPeriodWithPreposition(latestPeriod) + ", the same as "
                    + grain.formatPeriodWithPreposition(baselinePeriod);
        }
        String verb = measure.getRowComparator().compare(latestRow, previousRow) > 0 ? " rose " : " fell ";
        String latestValue = measure.formatValueForComparison(latestRow, previousRow);
        return formatPercentChange(measure, previousRow, latestRow)
                .map(change -> subject + verb + change + " from "
                        + grain.formatPeriodRange(baselinePeriod, latestPeriod) + ", to " + latestValue)
                .orElseGet(
                        () -> subject + verb + "from " + measure.formatValueForComparison(previousRow, latestRow) + " "
                                + grain.formatPeriodWithPreposition(baselinePeriod) + " to " + latestValue + " "
                                + grain.formatPeriodWithPreposition(latestPeriod));
    }

    /// Describes the maximum of a series that has no complete period to compare, such as next week's bookings.
    private String describeMaximum(TrendSeries series) {
        LocalDateTime maxPeriod = Collections.max(
                series.rowByPeriod().keySet(),
                Comparator.comparing(series::getRowIndex, series.measure().getRowComparator()));
        return "the highest value for " + TextFormatter.toMidSentenceCase(series.name()) + " is "
                + series.measure().formatRoundedValue(series.getRowIndex(maxPeriod)) + ", first reached "
                + formatPeriodWithCoverage(maxPeriod);
    }

    /// Returns whether `periods` are days or shorter and mostly at irregular intervals. Such rows are separate
    /// events, like invoices, so a change from one to the next is not a trend.
    private boolean hasIrregularIntervals(List<LocalDateTime> periods) {
        List<Long> steps = IntStream.range(1, periods.size())
                .mapToObj(index -> grain.countPeriodsBetween(periods.get(index - 1), periods.get(index)))
                .toList();
        double maxRegularStep = Collections.min(steps) * MAX_REGULAR_INTERVAL_RATIO;
        return !grain.isLongerThan(TimeGrain.DAY)
                && 2 * steps.stream().filter(step -> step <= maxRegularStep).count() < steps.size();
    }

    /// Returns the period to compare the latest with. That is the first one for years and instants, where users
    /// want the long-term change, and the previous one for other grains, where they want the recent change.
    private LocalDateTime selectBaselinePeriod(List<LocalDateTime> periods) {
        return grain == TimeGrain.YEAR || grain == TimeGrain.MOMENT
                ? periods.getFirst()
                : periods.get(periods.size() - 2);
    }

    /// Formats the change from `previousRow` to `latestRow` as a percentage or in percentage points. Returns empty
    /// if a percentage would mislead, and the caller then states both values.
    private Optional<String> formatPercentChange(MeasureField measure, int previousRow, int latestRow) {
        BigDecimal difference = measure.getValue(latestRow)
                .subtract(measure.getValue(previousRow))
                .abs();
        if (measure.getUnit().isPercent()) {
            String points = numberFormatter.formatRoundedValue(difference);
            return Optional.of(points + (points.equals("1") ? " percentage point" : " percentage points"));
        }
        if (!measure.hasMeaningfulRatio(previousRow, latestRow)
                || measure.getValue(latestRow)
                                .compareTo(measure.getValue(previousRow).multiply(PERCENT_CHANGE_RATIO_LIMIT))
                        >= 0) {
            return Optional.empty();
        }
        BigDecimal percent = difference.multiply(HUNDRED).divide(measure.getValue(previousRow), MathContext.DECIMAL64);
        BigDecimal rounded = percent.compareTo(BigDecimal.TEN) < 0
                ? percent.round(new MathContext(2))
                : percent.setScale(0, RoundingMode.HALF_UP);
        boolean roundsToFullDecrease = rounded.compareTo(HUNDRED) == 0
                && measure.getValue(latestRow).compareTo(measure.getValue(previousRow)) < 0;
        return roundsToFullDecrease ? Optional.empty() : Optional.of(numberFormatter.formatExactValue(rounded) + "%");
    }

    private Optional<String> describePeakRelativeToLatest(TrendSeries series) {
        List<LocalDateTime> periods = getComparablePeriods(series);
        if (periods.size() < 3 || !trend.complete()) {
            return Optional.empty();
        }
        // An incomplete period can already exceed every complete one, so the maximum is taken over all periods.
        Comparator<LocalDateTime> ascending =
                Comparator.comparing(series::getRowIndex, series.measure().getRowComparator());
        LocalDateTime peakPeriod = Collections.max(series.rowByPeriod().keySet(), ascending);
        long tieCount = series.rowByPeriod().keySet().stream()
                .filter(period -> ascending.compare(period, peakPeriod) == 0)
                .count();
        if (tieCount > 1 || !periods.contains(peakPeriod)) {
            return Optional.empty();
        }
        return Optional.of(
                peakPeriod.equals(periods.getLast())
                        ? "that is the highest in the period"
                        : "the peak was "
                                + series.measure()
                                        .formatValueForComparison(
                                                series.getRowIndex(peakPeriod), series.getRowIndex(periods.getLast()))
                                + " "
                                + grain.formatPeriodWithPreposition(peakPeriod));
    }

    /// Describes the series with the highest value in the latest comparable period, and its change since the
    /// baseline period.
    private String describeTopSeries() {
        List<LocalDateTime> periods = getFullyFetchedPeriods();
        LocalDateTime latestPeriod = periods.getLast();
        MeasureField measure = trend.series().getFirst().measure();
        List<TrendSeries> seriesWithValue = trend.series().stream()
                .filter(series -> series.rowByPeriod().containsKey(latestPeriod))
                .toList();
        Comparator<TrendSeries> ascending =
                Comparator.comparing(series -> series.getRowIndex(latestPeriod), measure.getRowComparator());
        TrendSeries topSeries = Collections.max(seriesWithValue, ascending);
        List<String> topSeriesNames = seriesWithValue.stream()
                .filter(series -> ascending.compare(series, topSeries) == 0)
                .map(series -> RankingFindingFormatter.formatInlineName(series.name()))
                .toList();
        int latestRow = topSeries.getRowIndex(latestPeriod);
        String claim = formatPeriodWithCoverage(latestPeriod) + ", " + TextFormatter.formatList(topSeriesNames, 3)
                + (topSeriesNames.size() > 1 ? " tied for" : " had") + " " + measure.formatSuperlative(false) + " at "
                + measure.formatRoundedValue(latestRow);
        List<LocalDateTime> topSeriesPeriods = getComparablePeriods(topSeries).stream()
                .filter(period -> !period.isAfter(latestPeriod))
                .toList();
        if (topSeriesNames.size() > 1 || topSeriesPeriods.size() < 2 || !topSeriesPeriods.contains(latestPeriod)) {
            return claim;
        }
        LocalDateTime baselinePeriod = selectBaselinePeriod(topSeriesPeriods);
        int previousRow = topSeries.getRowIndex(baselinePeriod);
        int direction = measure.getRowComparator().compare(latestRow, previousRow);
        if (direction == 0) {
            return claim + ", the same as " + grain.formatPeriodWithPreposition(baselinePeriod);
        }
        return claim
                + (direction > 0 ? ", up " : ", down ")
                + formatPercentChange(measure, previousRow, latestRow)
                        .map(change -> change + " from " + grain.formatPeriodPhrase(baselinePeriod))
                        .orElseGet(() -> "from " + measure.formatValueForComparison(previousRow, latestRow) + " "
                                + grain.formatPeriodWithPreposition(baselinePeriod));
    }

    /// Returns the complete periods whose rows are all in the result, since truncation may fall within the last
    /// period's rows. Falls back to all periods that have a value, so the list is never empty.
    private List<LocalDateTime> getFullyFetchedPeriods() {
        List<LocalDateTime> periodsWithValue = trend.periods().stream()
                .filter(period -> trend.series().stream()
                        .anyMatch(series -> series.rowByPeriod().containsKey(period)))
                .toList();
        Set<LocalDateTime> completePeriods = Set.copyOf(trend.completePeriods());
        List<LocalDateTime> comparablePeriods = periodsWithValue.stream()
                .filter(completePeriods::contains)
                .filter(period -> trend.complete()
                        || trend.series().stream()
                                .allMatch(series -> series.rowByPeriod().containsKey(period)))
                .toList();
        return comparablePeriods.isEmpty() ? periodsWithValue : comparablePeriods;
    }

    private String formatPeriodWithCoverage(LocalDateTime period) {
        if (trend.coverage().isCurrentPeriod(grain, period)) {
            return "so far " + grain.formatPeriodWithPreposition(period);
        }
        if (trend.completePeriods().contains(period)
                || period.isAfter(trend.coverage().now())) {
            return grain.formatPeriodWithPreposition(period);
        }
        return trend.coverage().isTruncatedByFilter(grain, period)
                ? "in part of " + grain.formatPeriodPhrase(period)
                : grain.formatPeriodWithPreposition(period) + " (perhaps incomplete)";
    }

    private Optional<String> describeTrailingIncompletePeriod() {
        TrendSeries onlySeries = trend.series().getFirst();
        if (trend.series().size() > 1 || getComparablePeriods(onlySeries).isEmpty()) {
            return Optional.empty();
        }
        return onlySeries.rowByPeriod().tailMap(getComparablePeriods(onlySeries).getLast(), false).keySet().stream()
                .findFirst()
                .filter(period -> !period.isAfter(trend.coverage().now()))
                .map(period -> formatPeriodWithCoverage(period) + ": "
                        + onlySeries.measure().formatRoundedValue(onlySeries.getRowIndex(period)));
    }
}
