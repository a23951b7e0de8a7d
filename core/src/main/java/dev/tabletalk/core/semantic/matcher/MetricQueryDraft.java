package dev.tabletalk.core.semantic.matcher;

import static dev.tabletalk.core.semantic.matcher.UnmatchedQuestionException.declineIf;

import dev.tabletalk.core.semantic.catalog.MetricCatalog;
import dev.tabletalk.core.semantic.catalog.ResolvedDimension;
import dev.tabletalk.core.semantic.catalog.ResolvedMetric;
import dev.tabletalk.core.semantic.matcher.MetricLexicon.MetricVariant;
import dev.tabletalk.core.semantic.query.MetricQuery;
import dev.tabletalk.core.semantic.query.MetricQuery.DimensionFilter;
import dev.tabletalk.core.semantic.query.MetricQuery.MetricSortKey;
import dev.tabletalk.core.semantic.query.MetricQuery.MetricTransform;
import dev.tabletalk.core.semantic.query.MetricQuery.PeriodComparison;
import dev.tabletalk.core.text.period.PeriodReference;
import dev.tabletalk.core.text.period.PeriodUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.Stream;

/// A [MetricQuery] under construction, with its names resolved.
final class MetricQueryDraft {
    List<ResolvedMetric> metrics = List.of();
    final List<ResolvedDimension> groups = new ArrayList<>();
    final List<DimensionFilter> filters = new ArrayList<>();
    Optional<PeriodUnit> grain = Optional.empty();
    Optional<PeriodReference> period = Optional.empty();
    Optional<PeriodComparison> comparison = Optional.empty();
    Optional<MetricTransform> transform = Optional.empty();

    /// Whether the rows are sorted by the metric in descending order, or empty if they are not ranked.
    Optional<Boolean> descending = Optional.empty();

    OptionalInt limit = OptionalInt.empty();

    /// Returns the draft of `query`, with each variant of a metric replaced by its base. Declines a
    /// query that a draft cannot represent.
    static MetricQueryDraft from(MetricQuery query, MetricCatalog catalog, MetricLexicon lexicon) {
        var draft = new MetricQueryDraft();
        query.groupBy().forEach(name -> draft.groups.add(getDimension(name, catalog)));
        query.filters()
                .forEach(filter -> draft.filters.add(new DimensionFilter(
                        getDimension(filter.dimension(), catalog).getName(), filter.values(), filter.negated())));
        List<ResolvedMetric> metrics = query.metrics().stream()
                .map(name -> catalog.findMetric(name)
                        .orElseThrow(() -> new UnmatchedQuestionException("an unknown previous metric")))
                .toList();
        draft.metrics = metrics.stream()
                .map(metric -> lexicon.getVariants(metric).stream()
                        .filter(variant -> draft.getDimensionNames()
                                .contains(variant.dimension().getName()))
                        .map(MetricVariant::base)
                        .findFirst()
                        .orElse(metric))
                .toList();
        draft.grain = query.grain();
        draft.period = query.period();
        draft.comparison = query.comparison();
        draft.transform = query.transform();
        draft.limit = query.limit();
        if (query.orderBy().size() == 1
                && catalog.findMetric(query.orderBy().getFirst().name())
                        .equals(metrics.stream().findFirst())) {
            draft.descending = Optional.of(query.orderBy().getFirst().descending());
        } else if (query.limit().isPresent()) {
            declineIf(!query.orderBy().isEmpty(), "a previous ranking by something other than the first metric");
            draft.descending = Optional.of(true);
        }
        return draft;
    }

    /// Returns the names of the dimensions by which the draft groups or filters.
    List<String> getDimensionNames() {
        return Stream.concat(
                        groups.stream().map(ResolvedDimension::getName),
                        filters.stream().map(DimensionFilter::dimension))
                .distinct()
                .toList();
    }

    MetricQuery toQuery() {
        return new MetricQuery(
                metrics.stream().map(ResolvedMetric::getName).toList(),
                groups.stream().map(ResolvedDimension::getName).toList(),
                grain,
                List.copyOf(filters),
                period,
                comparison,
                transform,
                descending.stream()
                        .map(order -> new MetricSortKey(metrics.getFirst().getName(), order))
                        .toList(),
                limit);
    }

    private static ResolvedDimension getDimension(String name, MetricCatalog catalog) {
        declineIf(name.contains(MetricCatalog.PATH_SEPARATOR), "a previous query with a chosen join path");
        return catalog.findDimension(name)
                .orElseThrow(() -> new UnmatchedQuestionException("an unknown previous dimension"));
    }
}
