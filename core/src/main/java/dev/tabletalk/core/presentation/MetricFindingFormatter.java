package dev.tabletalk.core.presentation;

import dev.tabletalk.core.presentation.MetricResultLayout.DerivedColumnKind;
import dev.tabletalk.core.presentation.ResultShape.RankingResultShape;
import dev.tabletalk.core.presentation.ResultShape.SingleRowResultShape;
import dev.tabletalk.core.presentation.ResultShape.TrendResultShape;
import dev.tabletalk.core.text.DisplayLanguage;
import dev.tabletalk.core.text.NumberFormatter;
import dev.tabletalk.core.text.TextFormatter;
import dev.tabletalk.core.text.TimeGrain;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/// Formats the finding of a metric query. It states the comparison, running total or share that was
/// asked for, and names the filters and the period of a single figure.
final class MetricFindingFormatter {
    private static final int MAX_METRICS = 5;

    private final MetricResultFields fields;
    private final MetricResultLayout layout;
    private final NumberFormatter numberFormatter = new NumberFormatter(DisplayLanguage.ENGLISH);

    MetricFindingFormatter(MetricResultFields fields) {
        this.fields = fields;
        layout = fields.layout();
    }

    /// Formats the finding for `shape`, which was classified from the keys and the metrics only.
    String formatFinding(ResultShape shape) {
        boolean hasDerivedColumns = !layout.derivedColumns().isEmpty();
        return switch (shape) {
            case SingleRowResultShape _
            when hasDerivedColumns || !layout.scope().isEmpty() -> formatSingleRow();
            case TrendResultShape trend when hasDerivedColumns -> formatTrend(trend);
            case RankingResultShape ranking ->
                (ranking.rows().size() == 1 && !layout.scope().isEmpty()
                                ? TextFormatter.capitalizeFirstLetter(layout.scope()) + ": "
                                : "")
                        + FindingFormatter.formatFinding(ranking)
                        + formatTopRow(ranking);
            default -> FindingFormatter.formatFinding(shape);
        };
    }

    private String formatSingleRow() {
        String scope = Stream.concat(
                        fields.getKeys().stream().map(key -> formatKey(key, 0)),
                        Stream.of(layout.scope()).filter(text -> !text.isEmpty()))
                .collect(Collectors.joining(", "));
        return joinSentences(streamMetricIndexes()
                .mapToObj(index -> fields.getMetric(index).label()
                        + (index == 0 && !scope.isEmpty() ? " (" + scope + ")" : "") + ": "
                        + describeValue(index, 0, layout.unfinished()))
                .toList());
    }

    private String formatTopRow(RankingResultShape ranking) {
        int metricIndex = fields.getKeysAndMetrics().indexOf(ranking.getPrimaryMeasure()) - layout.keyCount();
        return ranking.getRankedRows().stream()
                .findFirst()
                .map(top -> {
                    List<String> clauses = describeDerivedValues(metricIndex, top.row(), layout.unfinished());
                    return clauses.isEmpty()
                            ? ""
                            : " "
                                    + joinSentences(List.of(RankingFindingFormatter.formatInlineName(top.name()) + ": "
                                            + String.join(", ", clauses)));
                })
                .orElse("");
    }

    /// Describes the last complete period and the current one, or only the last period for a running
    /// total.
    private String formatTrend(TrendResultShape trend) {
        TimeGrain grain = trend.timeField().grain();
        LocalDateTime lastPeriod = trend.periods().getLast();
        boolean onlyLast = trend.completePeriods().isEmpty()
                || fields.findDerivedField(DerivedColumnKind.RUNNING_TOTAL, 0).isPresent();
        LocalDateTime period = onlyLast ? lastPeriod : trend.completePeriods().getLast();
        List<String> sentences = new ArrayList<>(describePeriod(trend, period));
        if (!period.equals(lastPeriod)
                && trend.coverage().isCurrentPeriod(grain, lastPeriod)
                && trend.series().size() == 1) {
            sentences.addAll(describePeriod(trend, lastPeriod));
        }
        return sentences.isEmpty() ? FindingFormatter.formatFinding(trend) : joinSentences(sentences);
    }

    /// Describes each metric in `period`, for the group with the highest value if there are several.
    private List<String> describePeriod(TrendResultShape trend, LocalDateTime period) {
        TimeGrain grain = trend.timeField().grain();
        boolean isCurrent = trend.coverage().isCurrentPeriod(grain, period);
        String time = isCurrent
                ? "so far " + grain.formatPeriodWithPreposition(period)
                : trend.completePeriods().contains(period)
                        ? grain.formatPeriodWithPreposition(period)
                        : "in part of " + grain.formatPeriodPhrase(period);
        MeasureField measure = trend.series().getFirst().measure();
        return trend.series().stream()
                .filter(series ->
                        series.measure().equals(measure) && series.rowByPeriod().containsKey(period))
                .map(series -> series.getRowIndex(period))
                .max(Comparator.comparing(measure::getValue))
                .stream()
                .flatMap(row -> streamMetricIndexes()
                        .mapToObj(index -> fields.getMetric(index).label()
                                + trend.seriesField()
                                        .map(group -> " for " + formatKey(group, row))
                                        .orElse("")
                                + " " + time + ": " + describeValue(index, row, isCurrent && layout.unfinished())))
                .toList();
    }

    private String describeValue(int metricIndex, int row, boolean unfinished) {
        ResultField metric = fields.getMetric(metricIndex);
        String value = metric.isNull(row)
                ? "no value"
                : row == 0 ? FindingFormatter.formatFirstValue(metric) : metric.formatInlineValue(row);
        return Stream.concat(Stream.of(value), describeDerivedValues(metricIndex, row, unfinished).stream())
                .collect(Collectors.joining(", "));
    }

    private List<String> describeDerivedValues(int metricIndex, int row, boolean unfinished) {
        String comparedPeriod = (unfinished ? "the same part of the " : "the ") + layout.comparedPeriod();
        return Stream.of(
                        fields.findDerivedField(DerivedColumnKind.PREVIOUS_VALUE, metricIndex)
                                .map(previous -> describeComparison(previous, metricIndex, row, comparedPeriod)),
                        findValue(DerivedColumnKind.RUNNING_TOTAL, metricIndex, row)
                                .map(total -> "for a running total of " + total.formatInlineValue(row)),
                        findValue(DerivedColumnKind.SHARE_OF_TOTAL, metricIndex, row)
                                .map(share -> formatMagnitude(share.getValue(row), true) + "% of the total"))
                .flatMap(Optional::stream)
                .toList();
    }

    private String describeComparison(MeasureField previous, int metricIndex, int row, String comparedPeriod) {
        if (previous.isNull(row)) {
            return "with no value for " + comparedPeriod;
        }
        String previousValue = previous.formatInlineValue(row);
        // A relative change from a negative value would mislead.
        return findValue(DerivedColumnKind.CHANGE, metricIndex, row)
                .filter(change -> !change.getUnit().isPercent()
                        || (previous.hasFiniteValue(row)
                                && previous.getValue(row).signum() > 0))
                .map(change -> {
                    BigDecimal value = change.getValue(row);
                    return value.signum() == 0
                            ? "the same as in " + comparedPeriod
                            : (value.signum() > 0 ? "up " : "down ")
                                    + change.getUnit().formatNumberWithUnit(formatMagnitude(value, false))
                                    + " on " + comparedPeriod + " (" + previousValue + ")";
                })
                .orElse("against " + previousValue + " in " + comparedPeriod);
    }

    private Optional<MeasureField> findValue(DerivedColumnKind kind, int metricIndex, int row) {
        return fields.findDerivedField(kind, metricIndex).filter(field -> field.hasFiniteValue(row));
    }

    /// Formats `value` with two significant digits, or as a whole number from 10.
    private String formatMagnitude(BigDecimal value, boolean signed) {
        BigDecimal rounded = value.abs().compareTo(BigDecimal.TEN) < 0
                ? value.round(new MathContext(2))
                : value.setScale(0, RoundingMode.HALF_UP);
        return numberFormatter.formatExactValue((signed ? rounded : rounded.abs()).stripTrailingZeros());
    }

    private IntStream streamMetricIndexes() {
        return IntStream.range(0, Math.min(MAX_METRICS, layout.metricCount()));
    }

    private static String formatKey(ResultField key, int row) {
        return key instanceof CategoryField category
                ? RankingFindingFormatter.formatInlineName(category.formatRowName(row))
                : key.formatInlineValue(row);
    }

    private static String joinSentences(List<String> sentences) {
        return sentences.stream().map(FindingFormatter::terminateSentence).collect(Collectors.joining(" "));
    }
}
