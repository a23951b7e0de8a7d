package dev.tabletalk.core.semantic.matcher;

import static dev.tabletalk.core.semantic.matcher.QuestionTokenType.ADD;
import static dev.tabletalk.core.semantic.matcher.QuestionTokenType.AVERAGE;
import static dev.tabletalk.core.semantic.matcher.QuestionTokenType.COMPARE;
import static dev.tabletalk.core.semantic.matcher.QuestionTokenType.COUNT;
import static dev.tabletalk.core.semantic.matcher.QuestionTokenType.DESCENDING;
import static dev.tabletalk.core.semantic.matcher.QuestionTokenType.DETERMINER;
import static dev.tabletalk.core.semantic.matcher.QuestionTokenType.FEWEST;
import static dev.tabletalk.core.semantic.matcher.QuestionTokenType.FOLLOW_UP;
import static dev.tabletalk.core.semantic.matcher.QuestionTokenType.GLOBAL;
import static dev.tabletalk.core.semantic.matcher.QuestionTokenType.HOW;
import static dev.tabletalk.core.semantic.matcher.QuestionTokenType.HOW_MUCH;
import static dev.tabletalk.core.semantic.matcher.QuestionTokenType.INSTEAD;
import static dev.tabletalk.core.semantic.matcher.QuestionTokenType.LEAST;
import static dev.tabletalk.core.semantic.matcher.QuestionTokenType.MOST;
import static dev.tabletalk.core.semantic.matcher.QuestionTokenType.NAME;
import static dev.tabletalk.core.semantic.matcher.QuestionTokenType.NOW;
import static dev.tabletalk.core.semantic.matcher.QuestionTokenType.ONLY;
import static dev.tabletalk.core.semantic.matcher.QuestionTokenType.PREVIOUS_METRIC;
import static dev.tabletalk.core.semantic.matcher.QuestionTokenType.QUALIFIER;
import static dev.tabletalk.core.semantic.matcher.QuestionTokenType.RUNNING_TOTAL;
import static dev.tabletalk.core.semantic.matcher.QuestionTokenType.SHARE;
import static dev.tabletalk.core.semantic.matcher.QuestionTokenType.SHOW;
import static dev.tabletalk.core.semantic.matcher.QuestionTokenType.SORTED;
import static dev.tabletalk.core.semantic.matcher.QuestionTokenType.SPLIT;
import static dev.tabletalk.core.semantic.matcher.QuestionTokenType.TOTAL;
import static dev.tabletalk.core.semantic.matcher.QuestionTokenType.VALUE;
import static dev.tabletalk.core.semantic.matcher.QuestionTokenType.WHAT;
import static dev.tabletalk.core.semantic.matcher.UnmatchedQuestionException.declineIf;

import dev.tabletalk.core.semantic.catalog.MetricCatalog;
import dev.tabletalk.core.semantic.catalog.MetricExpression.AggregateTerm;
import dev.tabletalk.core.semantic.catalog.ResolvedDimension;
import dev.tabletalk.core.semantic.catalog.ResolvedMetric;
import dev.tabletalk.core.semantic.matcher.MetricLexicon.MetricVariant;
import dev.tabletalk.core.semantic.matcher.QuestionClauses.MetricMention;
import dev.tabletalk.core.semantic.query.MetricQuery;
import dev.tabletalk.core.semantic.query.MetricQuery.MetricTransform;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/// Builds the query that the clauses of one question ask for, on their own or as a change to the
/// previous query, and declines combinations that a [MetricQuery] would misrepresent.
final class MetricQueryResolver {
    private final MetricCatalog catalog;
    private final MetricLexicon lexicon;
    private final QuestionClauses clauses;
    private final MetricMatchContext context;

    MetricQueryResolver(
            MetricCatalog catalog, MetricLexicon lexicon, QuestionClauses clauses, MetricMatchContext context) {
        this.catalog = catalog;
        this.lexicon = lexicon;
        this.clauses = clauses;
        this.context = context;
    }

    MetricQuery resolveQuery() {
        boolean isMarkedFollowUp = clauses.hasMarker(FOLLOW_UP, PREVIOUS_METRIC, ADD, INSTEAD);
        declineIf(
                clauses.hasMarker(WHAT) && !clauses.hasModifiers() && !clauses.hasMarker(DETERMINER, TOTAL, NOW),
                "a request that may be for a definition");
        if (!clauses.metrics.isEmpty() && !isMarkedFollowUp) {
            declineIf(context.previous().filter(this::mayContinue).isPresent(), "a new question or a follow-up");
            return applyClauses(new MetricQueryDraft());
        }
        MetricQuery previous = context.previous()
                .orElseThrow(() -> new UnmatchedQuestionException("a follow-up without a previous query"));
        MetricQueryDraft draft = MetricQueryDraft.from(previous, catalog, lexicon);
        // "Top 5 customers" after an answer about tickets may be a new question.
        declineIf(
                !isMarkedFollowUp && clauses.direction.isPresent() && !draft.groups.containsAll(clauses.groups),
                "a ranking without a metric");
        declineIf(
                clauses.metrics.isEmpty() && (!clauses.hasModifiers() || clauses.hasMarker(TOTAL, HOW_MUCH)),
                "a follow-up that states too little");
        declineIf(clauses.hasMarker(ADD) && !clauses.filters.isEmpty(), "a value to add");
        MetricQuery query = applyClauses(draft);
        if (!clauses.metrics.isEmpty() && clauses.hasModifiers() && !clauses.hasMarker(PREVIOUS_METRIC)) {
            // "And orders yesterday?" may or may not keep the previous groups and filters.
            declineIf(!query.equals(applyClauses(new MetricQueryDraft())), "a new question or a follow-up");
            declineIf(
                    clauses.hasMarker(VALUE)
                            && !clauses.hasMarker(COUNT)
                            && !query.metrics().equals(previous.metrics()),
                    "a metric or the noun of a value");
        }
        return query;
    }

    /// Returns whether a question that names a metric, such as "units?" or "how many orders?", may be
    /// meant in the scope of `previous`.
    private boolean mayContinue(MetricQuery previous) {
        boolean hasScope = !previous.filters().isEmpty()
                || (previous.period().isPresent()
                        && clauses.metrics.getFirst().getMetric().hasTime());
        return clauses.hasMarker(ONLY) || (!clauses.hasModifiers() && (hasScope || clauses.markers.isEmpty()));
    }

    private MetricQuery applyClauses(MetricQueryDraft draft) {
        applyMetrics(draft);
        applyGrouping(draft);
        new ValueClauseResolver(catalog, lexicon, clauses, draft).applyClauses();
        if (clauses.hasMarker(SHARE, RUNNING_TOTAL)) {
            declineIf(clauses.hasMarker(SHARE) && clauses.hasMarker(RUNNING_TOTAL), "two transforms");
            draft.transform = Optional.of(
                    clauses.hasMarker(SHARE) ? MetricTransform.SHARE_OF_TOTAL : MetricTransform.RUNNING_TOTAL);
        }
        draft.metrics = draft.metrics.stream()
                .map(metric -> selectVariant(metric, draft))
                .toList();
        new PeriodClauseResolver(context.calendar(), clauses, draft).applyClauses();
        validateShape(draft);
        draft.transform.ifPresent(transform -> validateTransform(transform, draft));
        return draft.toQuery();
    }

    private void applyMetrics(MetricQueryDraft draft) {
        if (!clauses.metrics.isEmpty()) {
            Stream<ResolvedMetric> retained = clauses.hasMarker(ADD) ? draft.metrics.stream() : Stream.empty();
            draft.metrics = Stream.concat(retained, clauses.metrics.stream().map(this::resolveMetric))
                    .distinct()
                    .toList();
        }
    }

    private ResolvedMetric resolveMetric(MetricMention mention) {
        ResolvedMetric metric = mention.getMetric();
        Optional<ResolvedMetric> count = lexicon.findQualifiedMetric(metric, "number of", true);
        QuestionTokenType aggregate = mention.aggregate().orElse(NAME);
        if (aggregate == COUNT || clauses.hasMarker(FEWEST)) {
            return count.or(() -> Optional.of(metric).filter(MetricTraits::isCountable))
                    .orElseThrow(() -> new UnmatchedQuestionException("the count of an amount"));
        }
        declineIf(count.isPresent() && clauses.hasMarker(COUNT), "\"how many\" may apply to each metric");
        declineIf(aggregate == AVERAGE && !MetricTraits.isAverage(metric), "the average of a metric that is none");
        boolean isTotal =
                aggregate == TOTAL || (clauses.hasMarker(TOTAL) && mention.equals(clauses.metrics.getFirst()));
        declineIf(
                isTotal && !metric.expression().isAdditive() && !MetricTraits.isCount(metric),
                "the total of an average or a ratio");
        boolean namesRows = mention.name().isPlural() && (MetricTraits.isCount(metric) || count.isPresent());
        declineIf(namesRows && !MetricTraits.isCount(metric) && clauses.hasMarker(MOST, LEAST), "an amount or a count");
        declineIf(
                namesRows
                        && !isTotal
                        && !mention.name().text().startsWith("number of")
                        && clauses.metrics.size() == 1
                        && (clauses.hasMarker(SHOW) || (clauses.hasMarker(WHAT) && MetricTraits.isCount(metric)))
                        && !clauses.hasGrouping()
                        && clauses.baseline.isEmpty(),
                "a request that may be for a list of rows");
        return metric;
    }

    /// "By channel" replaces the previous groups, and "split by channel" adds to them.
    private void applyGrouping(MetricQueryDraft draft) {
        if (clauses.direction.isEmpty() && (clauses.hasGrouping() || clauses.hasMarker(ADD))) {
            declineIf(draft.limit.isPresent(), "a breakdown of a ranking");
            draft.descending = Optional.empty();
        }
        if (!clauses.groups.isEmpty()) {
            boolean isAddition = clauses.hasMarker(SPLIT, ADD) && !clauses.hasMarker(INSTEAD);
            draft.groups.removeIf(group -> !isAddition || clauses.groups.contains(group));
            draft.groups.addAll(clauses.groups);
            declineIf(
                    draft.filters.stream()
                            .anyMatch(filter -> !filter.negated()
                                    && filter.values().size() == 1
                                    && clauses.groups.stream()
                                            .anyMatch(group -> group.getName().equals(filter.dimension()))),
                    "a breakdown by the previous filter");
        }
        if (clauses.direction.isPresent()) {
            draft.descending = Optional.of(clauses.direction.get() == DESCENDING);
            declineIf(clauses.limit.isEmpty() && draft.limit.isPresent(), "a ranking that may keep the previous limit");
            draft.limit = clauses.limit;
        }
    }

    /// Returns `metric`, or its only variant that reaches all dimensions of `draft`.
    private ResolvedMetric selectVariant(ResolvedMetric metric, MetricQueryDraft draft) {
        List<ResolvedDimension> dimensions = draft.getDimensionNames().stream()
                .flatMap(name -> catalog.findDimension(name).stream())
                .toList();
        Predicate<ResolvedMetric> reachesAll =
                candidate -> dimensions.stream().allMatch(dimension -> catalog.canReachDimension(candidate, dimension));
        if (reachesAll.test(metric)) {
            return metric;
        }
        List<ResolvedMetric> variants = lexicon.getVariants(metric).stream()
                .filter(variant -> dimensions.contains(variant.dimension()))
                .map(MetricVariant::metric)
                .filter(reachesAll)
                .distinct()
                .toList();
        declineIf(variants.size() != 1, "a dimension that the metric cannot reach");
        declineIf(
                draft.transform.equals(Optional.of(MetricTransform.SHARE_OF_TOTAL)),
                "a share of the variant's total or of the base's");
        return variants.getFirst();
    }

    private void validateShape(MetricQueryDraft draft) {
        int keyCount = draft.groups.size() + (draft.grain.isPresent() ? 1 : 0);
        declineIf(
                draft.descending.isPresent() && (keyCount != 1 || draft.metrics.size() > 1),
                "a ranking needs one key and one metric");
        declineIf(clauses.hasMarker(SORTED) && draft.descending.isEmpty(), "a sort without a direction");
        declineIf(clauses.hasMarker(SPLIT) && keyCount == 0, "a breakdown without a key");
        declineIf(
                clauses.hasMarker(COMPARE) && draft.comparison.isEmpty() && keyCount + draft.metrics.size() == 1,
                "nothing to compare");
        List<String> nameWords = clauses.metrics.stream()
                .flatMap(mention -> Arrays.stream(mention.name().text().split(" ", -1)))
                .toList();
        boolean hasVerb =
                clauses.hasMarker(QUALIFIER) || nameWords.stream().anyMatch(MetricLexicon::startsWithParticiple);
        declineIf(
                clauses.hasMarker(HOW) && (hasVerb || (clauses.period.isEmpty() && keyCount == 0)),
                "\"how\" may ask for a method");
        boolean isGlobal = clauses.hasMarker(GLOBAL) || nameWords.stream().anyMatch(GLOBAL.getPhrases()::contains);
        declineIf(isGlobal && !draft.filters.isEmpty(), "\"global\" with a filter");
    }

    private void validateTransform(MetricTransform transform, MetricQueryDraft draft) {
        declineIf(
                draft.limit.isPresent() || draft.comparison.isPresent() || draft.metrics.size() > 1,
                "a transform of several things");
        ResolvedMetric metric = draft.metrics.getFirst();
        if (transform == MetricTransform.RUNNING_TOTAL) {
            declineIf(
                    draft.grain.isEmpty() || !MetricTraits.isAdditiveOverTime(metric),
                    "a running total needs a series of sums");
        } else {
            declineIf(
                    draft.groups.size() != 1 || !metric.expression().isAdditive(),
                    "a share needs one dimension and a sum");
            // "Share of revenue from web by region" may be web's share of each region.
            declineIf(!clauses.filters.isEmpty(), "a value that may be the numerator of the share");
            declineIf(isSubsetOfOtherMetric(metric), "a metric that may be the numerator of the share");
        }
    }

    /// Returns whether `metric` is another metric with a filter, as cancellations are orders.
    /// "Percentage of orders cancelled by region" then asks for a rate.
    private boolean isSubsetOfOtherMetric(ResolvedMetric metric) {
        return metric.expression() instanceof AggregateTerm term
                && catalog.getMetrics().stream()
                        .anyMatch(other -> other.expression() instanceof AggregateTerm otherTerm
                                && otherTerm.rows().table().equals(term.rows().table())
                                && otherTerm.sql().equals(term.sql())
                                && otherTerm.rows().filters().size()
                                        < term.rows().filters().size());
    }
}
