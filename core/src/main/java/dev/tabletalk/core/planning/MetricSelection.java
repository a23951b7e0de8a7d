package dev.tabletalk.core.planning;

import dev.tabletalk.core.retrieval.SearchTermAnalyzer;
import dev.tabletalk.core.semantic.SearchTermCache;
import dev.tabletalk.core.semantic.catalog.MetricCatalog;
import dev.tabletalk.core.semantic.catalog.ResolvedDimension;
import dev.tabletalk.core.semantic.catalog.ResolvedMetric;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/// The metrics and dimensions to include in a prompt.
///
/// @param wholeCatalog whether nothing is left out, so that the selection is the same for every question
public record MetricSelection(List<ResolvedMetric> metrics, List<ResolvedDimension> dimensions, boolean wholeCatalog) {
    private static final int MAX_ENTRY_COUNT = 60;

    /// Selects the entries of `catalog` whose names best match `text`.
    public static MetricSelection of(MetricCatalog catalog, String text) {
        Set<String> terms = new HashSet<>(SearchTermAnalyzer.extractTerms(text));
        return new MetricSelection(
                selectEntries(catalog.getMetrics(), metric -> computeMatchScore(metric, terms)),
                selectEntries(
                        catalog.getDimensions(),
                        dimension -> computeMatchScore(dimension.getName(), dimension.getSynonyms(), terms)),
                Math.max(catalog.getMetrics().size(), catalog.getDimensions().size()) <= MAX_ENTRY_COUNT);
    }

    /// Returns the selected metrics whose name or synonym occurs in `text`.
    public List<ResolvedMetric> findMentionedMetrics(String text) {
        Set<String> terms = new HashSet<>(SearchTermAnalyzer.extractTerms(text));
        return metrics.stream()
                .filter(metric -> computeMatchScore(metric, terms) == 1)
                .toList();
    }

    private static <T> List<T> selectEntries(List<T> entries, Function<T, Double> scorer) {
        record ScoredCatalogEntry<T>(T entry, double score) {}
        return entries.size() <= MAX_ENTRY_COUNT
                ? entries
                : entries.stream()
                        .map(entry -> new ScoredCatalogEntry<>(entry, scorer.apply(entry)))
                        .sorted(Comparator.comparingDouble(scored -> -scored.score()))
                        .limit(MAX_ENTRY_COUNT)
                        .map(ScoredCatalogEntry::entry)
                        .toList();
    }

    private static double computeMatchScore(ResolvedMetric metric, Set<String> terms) {
        return computeMatchScore(metric.getName(), metric.definition().synonyms(), terms);
    }

    /// Returns the largest share of the words of `name`, or of a synonym, that are among `terms`.
    private static double computeMatchScore(String name, List<String> synonyms, Set<String> terms) {
        return Stream.concat(Stream.of(name), synonyms.stream())
                .map(SearchTermCache::getTerms)
                .mapToDouble(words -> words.stream().filter(terms::contains).count() / Math.max(1.0, words.size()))
                .max()
                .orElse(0);
    }
}
