package dev.tabletalk.core.semantic.matcher;

import dev.tabletalk.core.semantic.catalog.ResolvedDimension;
import dev.tabletalk.core.semantic.catalog.ResolvedMetric;
import dev.tabletalk.core.text.EnglishInflector;
import dev.tabletalk.core.text.period.PeriodReference;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/// Consecutive words of a question with one meaning.
///
/// @param text the normalized words, separated by spaces
/// @param mayBeValue whether the words may be a stored value, or part of one
/// @param metric the metric that a `NAME` denotes
/// @param dimension the dimension that a `NAME` denotes; "customers" may denote a metric as well
/// @param values the stored values that a `VALUE` may denote
record QuestionToken(
        QuestionTokenType type,
        String text,
        boolean mayBeValue,
        Optional<ResolvedMetric> metric,
        Optional<ResolvedDimension> dimension,
        Optional<PeriodReference> period,
        List<StoredDimensionValue> values) {

    static QuestionToken of(QuestionTokenType type, String text, boolean mayBeValue) {
        return new QuestionToken(
                type, text, mayBeValue, Optional.empty(), Optional.empty(), Optional.empty(), List.of());
    }

    static QuestionToken ofName(String text, Optional<ResolvedMetric> metric, Optional<ResolvedDimension> dimension) {
        return new QuestionToken(QuestionTokenType.NAME, text, false, metric, dimension, Optional.empty(), List.of());
    }

    static QuestionToken ofPeriod(String text, PeriodReference period) {
        return new QuestionToken(
                QuestionTokenType.PERIOD,
                text,
                false,
                Optional.empty(),
                Optional.empty(),
                Optional.of(period),
                List.of());
    }

    static QuestionToken ofValue(String text, List<StoredDimensionValue> values) {
        return new QuestionToken(
                QuestionTokenType.VALUE, text, false, Optional.empty(), Optional.empty(), Optional.empty(), values);
    }

    static String joinTexts(List<QuestionToken> tokens) {
        return tokens.stream().map(QuestionToken::text).collect(Collectors.joining(" "));
    }

    boolean hasType(QuestionTokenType... types) {
        return Arrays.asList(types).contains(type);
    }

    boolean isPlural() {
        return EnglishInflector.endsWithPluralWord(text);
    }
}
