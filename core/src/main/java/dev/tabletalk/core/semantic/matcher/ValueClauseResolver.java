package dev.tabletalk.core.semantic.matcher;

import static dev.tabletalk.core.semantic.matcher.QuestionTokenType.ONLY;
import static dev.tabletalk.core.semantic.matcher.QuestionTokenType.OR;
import static dev.tabletalk.core.semantic.matcher.QuestionTokenType.TOTAL;
import static dev.tabletalk.core.semantic.matcher.QuestionTokenType.VERSUS;
import static dev.tabletalk.core.semantic.matcher.UnmatchedQuestionException.declineIf;

import dev.tabletalk.core.semantic.catalog.MetricCatalog;
import dev.tabletalk.core.semantic.catalog.ResolvedDimension;
import dev.tabletalk.core.semantic.catalog.ResolvedMetric;
import dev.tabletalk.core.semantic.matcher.MetricLexicon.MetricVariant;
import dev.tabletalk.core.semantic.matcher.QuestionClauses.ValueClause;
import dev.tabletalk.core.semantic.query.MetricQuery.DimensionFilter;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/// Applies the filters of a question to a draft that has its metrics, groups and ranking.
final class ValueClauseResolver {
    private final MetricCatalog catalog;
    private final MetricLexicon lexicon;
    private final QuestionClauses clauses;
    private final MetricQueryDraft draft;

    ValueClauseResolver(MetricCatalog catalog, MetricLexicon lexicon, QuestionClauses clauses, MetricQueryDraft draft) {
        this.catalog = catalog;
        this.lexicon = lexicon;
        this.clauses = clauses;
        this.draft = draft;
    }

    void applyClauses() {
        List<DimensionFilter> inherited = List.copyOf(draft.filters);
        Set<String> filteredNames = new HashSet<>();
        for (ValueClause clause : clauses.filters) {
            List<StoredDimensionValue> values = resolveValues(clause);
            ResolvedDimension dimension = values.getFirst().dimension();
            var filter = new DimensionFilter(
                    dimension.getName(),
                    values.stream().map(StoredDimensionValue::value).distinct().toList(),
                    clause.negated());
            declineIf(!filteredNames.add(filter.dimension()), "two filters on one dimension");
            declineIf(
                    !clauses.hasMarker(ONLY)
                            && inherited.stream()
                                    .anyMatch(other -> other.dimension().equals(filter.dimension())
                                            && other.negated() != filter.negated()),
                    "a value after a filter of the opposite sense");
            if (!clause.negated()) {
                boolean isReplacement =
                        draft.filters.removeIf(other -> other.dimension().equals(filter.dimension()));
                // After "revenue in Germany", "and Asia?" may replace the country or add to it.
                declineIf(
                        !inherited.isEmpty() && !isReplacement && !clauses.hasMarker(ONLY),
                        "a value that may replace a filter");
                adjustGroups(clause, dimension);
            }
            draft.filters.add(filter);
        }
    }

    /// Shows "web and app" side by side, and drops an inherited group that has one value left.
    private void adjustGroups(ValueClause clause, ResolvedDimension dimension) {
        if (clause.values().size() == 1) {
            boolean isRemoved = !clauses.groups.contains(dimension) && draft.groups.remove(dimension);
            declineIf(isRemoved && draft.limit.isPresent(), "one value of a ranked dimension");
            draft.descending = draft.descending.filter(_ -> !isRemoved);
        } else if (!draft.groups.contains(dimension)) {
            boolean isUnion = !clause.connectors().contains(VERSUS)
                    && (clause.connectors().contains(OR) || clauses.hasMarker(TOTAL) || draft.descending.isPresent());
            if (!isUnion) {
                draft.groups.add(dimension);
            }
        }
    }

    private List<StoredDimensionValue> resolveValues(ValueClause clause) {
        List<StoredDimensionValue> resolved = new ArrayList<>();
        for (List<StoredDimensionValue> candidates : clause.values()) {
            for (ResolvedMetric metric : draft.metrics) {
                List<StoredDimensionValue> reachable = candidates.stream()
                        .filter(value -> isReachable(metric, value))
                        .toList();
                declineIf(reachable.isEmpty(), "a value that the metric cannot reach");
                declineIf(
                        !clause.negated()
                                && reachable.stream()
                                        .anyMatch(value ->
                                                MetricTraits.mayExcludeValue(metric, value, catalog.getSchema())),
                        "a value that the definition may exclude");
                resolved.addAll(reachable);
            }
        }
        declineIf(
                resolved.stream()
                                .map(value -> value.dimension().getName())
                                .distinct()
                                .count()
                        != 1,
                "values of several dimensions");
        if (!clause.negated() && !clause.hasNoun()) {
            resolved.stream().filter(StoredDimensionValue::isStatus).forEach(value -> validateStatus(clause, value));
        }
        return resolved;
    }

    private void validateStatus(ValueClause clause, StoredDimensionValue status) {
        // "Pending refunds" are not the refunds of pending orders.
        declineIf(
                draft.metrics.stream()
                        .anyMatch(metric -> !metric.getTables()
                                .equals(List.of(status.source().table()))),
                "the status of another table's rows");
        // Orders that "were shipped", or "were pending in May", may have another status today.
        declineIf(
                clause.followsMetric()
                        && (status.isParticiple() || clauses.period.isPresent() || clauses.grain.isPresent()),
                "a status that may be a past one");
    }

    private boolean isReachable(ResolvedMetric metric, StoredDimensionValue value) {
        return Stream.concat(
                        Stream.of(metric), lexicon.getVariants(metric).stream().map(MetricVariant::metric))
                .anyMatch(candidate -> candidate.getTables().stream()
                        .anyMatch(table ->
                                StoredValueIndex.isSourceOf(catalog, table, value.dimension(), value.source())));
    }
}
