package dev.tabletalk.core.presentation;

import dev.tabletalk.core.presentation.ResultLabels.ColumnLabel;
import dev.tabletalk.core.text.DisplayLanguage;
import dev.tabletalk.core.text.EnglishInflector;
import dev.tabletalk.core.text.IdentifierSplitter;
import dev.tabletalk.core.text.MeasurementUnit;
import dev.tabletalk.core.text.TextFormatter;
import dev.tabletalk.core.text.TextTruncator;
import java.util.Comparator;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/// Validates the title, labels and units that the model wrote. The model has not seen the result, so a label that
/// contains an unknown number or makes a claim is replaced by the column's description or name.
final class ColumnLabelResolver {
    private static final int MAX_LABEL_LENGTH = 48;
    private static final int MAX_TITLE_LENGTH = 100;
    private static final int MAX_UNIT_LENGTH = 24;

    /// Matches a standalone number, but not the 2 of "CO2" or a scale as in "per 1,000".
    private static final Pattern STANDALONE_NUMBER =
            Pattern.compile("(?<![\\p{IsLatin}\\p{IsCyrillic}\\d,.]|per |/)\\d+(?:[,.]\\d+)*");

    private static final Pattern CLAIM = Pattern.compile(
            "(?i)\\b(?:is|are|was|were|rose|fell|grew|dropped|doubled|tripled|halved|increased|decreased|declined|leads|beats)\\b|://");
    private static final Pattern UNIT_IN_LABEL = Pattern.compile("(.+?) ?\\((.+)\\)");

    private final ResultLabels labels;
    private final Set<String> knownNumbers;

    /// Creates a resolver whose labels may contain only `knownNumbers`, such as the 5 and the 2023 of "Top 5 in
    /// 2023".
    ColumnLabelResolver(ResultLabels labels, Set<String> knownNumbers) {
        this.labels = labels;
        this.knownNumbers = knownNumbers;
    }

    DisplayLanguage getLanguage() {
        return DisplayLanguage.of(labels.language());
    }

    Optional<String> resolveTitle() {
        return Optional.of(TextTruncator.truncateToSingleLine(labels.title(), MAX_TITLE_LENGTH))
                .filter(this::isValidLabel);
    }

    /// Returns the model's label for `columnName` if it is valid, otherwise `description`, and otherwise a label
    /// derived from the name.
    String resolveLabel(String columnName, Optional<String> description) {
        return findModelLabel(columnName)
                .map(columnLabel -> stripUnitSuffix(
                        TextTruncator.truncateToSingleLine(columnLabel.label(), Integer.MAX_VALUE),
                        resolveUnit(columnName)))
                .filter(label -> label.length() <= MAX_LABEL_LENGTH && isValidLabel(label) && !label.equals(columnName))
                .or(() -> description.filter(descriptionText -> descriptionText.length() <= MAX_LABEL_LENGTH))
                .map(TextFormatter::capitalizeFirstLetter)
                .orElseGet(() -> deriveLabelFromName(columnName));
    }

    MeasurementUnit resolveUnit(String columnName) {
        return findModelLabel(columnName)
                .map(columnLabel -> TextTruncator.truncateToSingleLine(columnLabel.unit(), Integer.MAX_VALUE))
                .filter(unit -> unit.length() <= MAX_UNIT_LENGTH && isValidLabel(unit))
                .map(MeasurementUnit::of)
                .map(unit -> pluralizeUnit(unit, columnName))
                .orElse(MeasurementUnit.NONE);
    }

    /// Returns the plural of `unit` if `columnName` contains it, so that a column `orders` with the unit "order"
    /// reads "5 orders".
    private static MeasurementUnit pluralizeUnit(MeasurementUnit unit, String columnName) {
        return IdentifierSplitter.splitIdentifier(columnName).stream()
                .filter(word -> EnglishInflector.isPlural(word)
                        && EnglishInflector.singularizeName(word).equalsIgnoreCase(unit.symbol()))
                .findFirst()
                .map(MeasurementUnit::new)
                .orElse(unit);
    }

    /// Derives a label from `columnName`. The model also chose the column alias, so an alias that makes a claim
    /// with a number is rejected.
    private String deriveLabelFromName(String columnName) {
        String name = TextFormatter.capitalizeFirstLetter(
                TextTruncator.truncateToSingleLine(TextFormatter.humanizeIdentifier(columnName), MAX_LABEL_LENGTH));
        boolean makesNumericClaim =
                CLAIM.matcher(name).find() && STANDALONE_NUMBER.matcher(name).find();
        if (name.isEmpty() || columnName.equals("?column?") || makesNumericClaim) {
            return getLanguage().isEnglish() ? "Result" : "#";
        }
        return name;
    }

    private Optional<ColumnLabel> findModelLabel(String columnName) {
        return labels.columns().stream()
                .filter(label -> label.name().replace("\"", "").strip().equalsIgnoreCase(columnName))
                .min(Comparator.comparing(label -> !label.name().equals(columnName)));
    }

    private boolean isValidLabel(String text) {
        return !text.isEmpty()
                && !CLAIM.matcher(text).find()
                && STANDALONE_NUMBER
                        .matcher(text)
                        .results()
                        .allMatch(number -> knownNumbers.contains(number.group().replace(",", "")));
    }

    private static String stripUnitSuffix(String label, MeasurementUnit unit) {
        Matcher matcher = UNIT_IN_LABEL.matcher(label);
        return unit.isKnown()
                        && matcher.matches()
                        && MeasurementUnit.of(matcher.group(2)).equals(unit)
                ? matcher.group(1)
                : label;
    }
}
