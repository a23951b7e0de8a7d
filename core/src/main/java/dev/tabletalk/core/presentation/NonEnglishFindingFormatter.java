package dev.tabletalk.core.presentation;

import dev.tabletalk.core.presentation.ResultShape.EmptyResultShape;
import dev.tabletalk.core.presentation.ResultShape.ListingResultShape;
import dev.tabletalk.core.presentation.ResultShape.RankingResultShape;
import dev.tabletalk.core.presentation.ResultShape.SingleRowResultShape;
import dev.tabletalk.core.presentation.ResultShape.TrendResultShape;
import dev.tabletalk.core.text.TextFormatter;
import dev.tabletalk.core.text.TextTruncator;
import java.time.LocalDateTime;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/// Formats the finding for a language other than English. It pairs the model's labels with the result's values and
/// adds no words, so it makes no claim.
final class NonEnglishFindingFormatter {
    private static final int MAX_VALUES = 3;
    private static final int MAX_FIELDS = 5;
    private static final String SEPARATOR = "; ";

    private NonEnglishFindingFormatter() {}

    static String formatFinding(ResultShape shape) {
        return switch (shape) {
            case EmptyResultShape empty ->
                empty.fields().stream()
                                .limit(MAX_FIELDS)
                                .map(ResultField::label)
                                .collect(Collectors.joining(", ")) + ": " + TextFormatter.NULL_PLACEHOLDER;
            case SingleRowResultShape singleRow ->
                joinItemsWithLimit(
                        singleRow.fields().stream()
                                .map(field -> field.label() + ": " + field.formatInlineValue(0))
                                .toList(),
                        MAX_FIELDS,
                        true);
            case RankingResultShape ranking ->
                ranking.getPrimaryMeasure().label() + ": "
                        + joinItemsWithLimit(
                                ranking.getRankedRows().stream()
                                        .map(labeledResultRow -> labeledResultRow.name() + " ("
                                                + ranking.getPrimaryMeasure().formatInlineValue(labeledResultRow.row())
                                                + ")")
                                        .toList(),
                                MAX_VALUES,
                                ranking.complete());
            case TrendResultShape trend -> formatTrend(trend);
            case ListingResultShape listing -> formatListing(listing);
        };
    }

    private static String formatTrend(TrendResultShape trend) {
        List<LocalDateTime> periods = trend.completePeriods().isEmpty() ? trend.periods() : trend.completePeriods();
        List<LocalDateTime> latestPeriods = periods.subList(Math.max(0, periods.size() - 2), periods.size());
        List<String> seriesTexts = trend.series().stream()
                .map(series -> series.name() + ": "
                        + latestPeriods.stream()
                                .map(period -> (series.rowByPeriod().containsKey(period)
                                                ? series.measure().formatInlineValue(series.getRowIndex(period))
                                                : TextFormatter.NULL_PLACEHOLDER)
                                        + " ("
                                        + trend.timeField()
                                                .grain()
                                                .formatPeriodLabel(
                                                        period,
                                                        trend.timeField().language())
                                        + ")")
                                .collect(Collectors.joining(" → ")))
                .toList();
        return (trend.seriesField().isPresent()
                        ? trend.series().getFirst().measure().label() + " · "
                        : "")
                + joinItemsWithLimit(seriesTexts, MAX_VALUES, trend.complete());
    }

    private static String formatListing(ListingResultShape listing) {
        if (listing.fields().isEmpty()) {
            return TextFormatter.NULL_PLACEHOLDER;
        }
        ResultField displayField = listing.fields().stream()
                .filter(field -> field.countDistinctValues() > 1)
                .findFirst()
                .orElse(listing.fields().getFirst());
        return displayField.label() + ": "
                + joinItemsWithLimit(
                        IntStream.range(0, listing.rowCount())
                                .mapToObj(displayField::formatInlineValue)
                                .toList(),
                        MAX_FIELDS,
                        listing.complete());
    }

    private static String joinItemsWithLimit(List<String> items, int limit, boolean complete) {
        String joinedItems = String.join(SEPARATOR, items.subList(0, Math.min(limit, items.size())));
        return items.size() > limit || (!complete && items.size() > 1)
                ? joinedItems + SEPARATOR + TextTruncator.ELLIPSIS
                : joinedItems;
    }
}
