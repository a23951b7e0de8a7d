package dev.tabletalk.core.semantic.matcher;

import dev.tabletalk.core.semantic.catalog.ResolvedDimension;
import dev.tabletalk.core.semantic.catalog.ResolvedMetric;
import dev.tabletalk.core.text.period.PeriodUnit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;

/// What one question states. [MetricQuestionParser] fills it in, and nothing else changes it.
final class QuestionClauses {
    /// A metric with the aggregate word before it: `COUNT`, `AVERAGE` or none.
    record MetricMention(QuestionToken name, Optional<QuestionTokenType> aggregate) {
        ResolvedMetric getMetric() {
            return name.metric().orElseThrow();
        }
    }

    /// Values of one dimension. Each element of `values` holds the candidates for one value.
    ///
    /// @param connectors the types of the words between the values
    /// @param hasNoun whether a noun describes the values, as in "from delivered orders"
    record ValueClause(
            List<List<StoredDimensionValue>> values,
            Set<QuestionTokenType> connectors,
            boolean negated,
            boolean hasNoun,
            boolean followsMetric) {}

    final List<MetricMention> metrics = new ArrayList<>();
    final List<ResolvedDimension> groups = new ArrayList<>();
    final List<ValueClause> filters = new ArrayList<>();

    /// The keywords that modify the question as a whole.
    final Set<QuestionTokenType> markers = EnumSet.noneOf(QuestionTokenType.class);

    Optional<PeriodUnit> grain = Optional.empty();
    Optional<QuestionToken> period = Optional.empty();

    /// What follows "vs", or a phrase such as "year over year".
    Optional<QuestionToken> baseline = Optional.empty();

    /// `DESCENDING` or `ASCENDING`.
    Optional<QuestionTokenType> direction = Optional.empty();

    OptionalInt limit = OptionalInt.empty();

    boolean hasMarker(QuestionTokenType... types) {
        return Arrays.stream(types).anyMatch(markers::contains);
    }

    boolean hasGrouping() {
        return !groups.isEmpty() || grain.isPresent() || hasMarker(QuestionTokenType.TREND);
    }

    /// Returns whether the question states anything about its metrics.
    boolean hasModifiers() {
        return hasGrouping()
                || !filters.isEmpty()
                || period.isPresent()
                || baseline.isPresent()
                || direction.isPresent()
                || hasMarker(QuestionTokenType.SHARE, QuestionTokenType.RUNNING_TOTAL, QuestionTokenType.EVER);
    }
}
