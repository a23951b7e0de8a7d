package dev.tabletalk.core.presentation;

import dev.tabletalk.core.presentation.ResultShape.EmptyResultShape;
import dev.tabletalk.core.presentation.ResultShape.ListingResultShape;
import dev.tabletalk.core.presentation.ResultShape.RankingResultShape;
import dev.tabletalk.core.presentation.ResultShape.SingleRowResultShape;
import dev.tabletalk.core.presentation.ResultShape.TrendResultShape;
import dev.tabletalk.core.schema.TypeFamily;
import dev.tabletalk.core.text.EnglishInflector;
import dev.tabletalk.core.text.IdentifierSplitter;
import dev.tabletalk.core.text.TextFormatter;
import dev.tabletalk.core.text.TextTruncator;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;

/// Formats the finding, the first line of an answer, in English. Every number in it is a cell of the result or is
/// computed from two cells.
final class FindingFormatter {
    private static final int MAX_FIELDS = 5;
    private static final int MAX_NAMES = 5;

    private FindingFormatter() {}

    static String formatFinding(ResultShape shape) {
        return switch (shape) {
            case EmptyResultShape _ -> "No rows match.";
            case SingleRowResultShape singleRow -> formatSingleRow(singleRow.fields());
            case RankingResultShape ranking -> new RankingFindingFormatter(ranking).formatFinding();
            case TrendResultShape trend -> new TrendFindingFormatter(trend).formatFinding();
            case ListingResultShape listing -> formatListing(listing);
        };
    }

    private static String formatSingleRow(List<ResultField> fields) {
        if (fields.size() <= 1) {
            return fields.isEmpty() ? "One row matches." : formatSingleCell(fields.getFirst());
        }
        ResultField first = fields.getFirst();
        boolean hasSubject = !(first instanceof MeasureField)
                && !first.isNull(0)
                && !ResultField.filterFieldsByType(MeasureField.class, fields).isEmpty();
        boolean hasFullName = hasSubject
                && RowLabelFormatter.isFullName(fields.subList(0, 2))
                && !fields.get(1).isNull(0);
        String subject = hasSubject
                ? formatSubject(first) + (hasFullName ? " " + fields.get(1).formatInlineValue(0) : "")
                : "";
        List<String> labeledValues = fields.stream()
                .skip(hasFullName ? 2 : hasSubject ? 1 : 0)
                .map(field -> TextFormatter.toMidSentenceCase(field.label()) + ": "
                        + (field.isNull(0) ? "no value" : formatFirstValue(field)))
                .toList();
        String joinedValues = String.join("; ", labeledValues.subList(0, Math.min(MAX_FIELDS, labeledValues.size())))
                + (labeledValues.size() > MAX_FIELDS
                        ? "; and " + TextFormatter.formatCount(labeledValues.size() - MAX_FIELDS, "more column")
                        : "");
        return terminateSentence(
                hasSubject
                        ? "For " + subject + ", " + joinedValues
                        : TextFormatter.capitalizeFirstLetter(joinedValues));
    }

    private static String formatSubject(ResultField field) {
        return field instanceof CategoryField category
                ? RankingFindingFormatter.formatInlineName(category.formatRowName(0))
                : field.formatInlineValue(0);
    }

    private static String formatSingleCell(ResultField field) {
        if (field.isNull(0)) {
            return "There is no value for " + TextFormatter.toMidSentenceCase(field.label()) + ".";
        }
        if (field instanceof CategoryField category && category.family() == TypeFamily.BOOLEAN) {
            return field.label().matches("Exists|Result|Bool")
                    ? field.formatCell(0) + "."
                    : terminateSentence(
                            field.label() + ": " + field.formatCell(0).toLowerCase(Locale.ROOT));
        }
        boolean isSingular = !(field instanceof CategoryField)
                && IdentifierSplitter.splitIdentifier(field.label()).stream()
                        .takeWhile(word -> !word.equals("of"))
                        .noneMatch(EnglishInflector::isPlural);
        return terminateSentence(field.label() + (isSingular ? " is " : ": ") + formatFirstValue(field));
    }

    /// Formats the value in the first row of `field`, omitting a unit that the label already names: "Orders: 412",
    /// not "Orders: 412 orders".
    static String formatFirstValue(ResultField field) {
        if (field.formatCell(0).isEmpty()) {
            return "(empty)";
        }
        return field instanceof MeasureField measure && measure.getUnit().isNamedInLabel(measure.label())
                ? measure.formatCell(0)
                : field.formatInlineValue(0);
    }

    private static String formatListing(ListingResultShape listing) {
        String rowCountText = TextFormatter.formatCount(listing.rowCount(), "result");
        String countPhrase = listing.truncated()
                ? "More than " + rowCountText
                : listing.complete() ? rowCountText : "Showing " + rowCountText;
        String firstSentence = countPhrase;
        if (listing.rowCount() <= MAX_NAMES
                && !listing.truncated()
                && !listing.rowNames().isEmpty()) {
            firstSentence += ": " + TextFormatter.formatList(listing.rowNames());
        } else if (!listing.rowNames().isEmpty()) {
            firstSentence += ", starting with "
                    + TextFormatter.formatList(
                            listing.rowNames().stream().distinct().limit(3).toList());
        }
        return terminateSentence(firstSentence)
                + listing.measures().stream()
                        .findFirst()
                        .map(measure -> " " + formatValueRange(measure, listing))
                        .orElse("");
    }

    private static String formatValueRange(MeasureField measure, ListingResultShape listing) {
        List<Integer> rows = IntStream.range(0, listing.rowCount())
                .filter(measure::hasFiniteValue)
                .boxed()
                .sorted(measure.getRowComparator())
                .toList();
        int minRow = rows.getFirst();
        int maxRow = rows.getLast();
        String rangeText = measure.getValue(minRow).compareTo(measure.getValue(maxRow)) == 0
                ? "the only value for " + TextFormatter.toMidSentenceCase(measure.label()) + " is "
                        + measure.formatInlineValue(minRow)
                : "values for " + TextFormatter.toMidSentenceCase(measure.label()) + " run from "
                        + measure.formatValueForComparison(minRow, maxRow) + " to "
                        + measure.formatValueForComparison(maxRow, minRow);
        return terminateSentence(
                listing.complete() ? TextFormatter.capitalizeFirstLetter(rangeText) : "In these rows, " + rangeText);
    }

    /// Appends a period to `text`, unless it already ends with an ellipsis or a period, as "Acme Inc." does.
    static String terminateSentence(String text) {
        return text.endsWith(".") || text.endsWith(TextTruncator.ELLIPSIS) ? text : text + ".";
    }
}
