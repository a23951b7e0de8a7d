package dev.tabletalk.core.semantic;

import dev.tabletalk.core.semantic.model.MetricCalculation;
import dev.tabletalk.core.semantic.model.MetricCalculation.AggregateCalculation;
import dev.tabletalk.core.semantic.model.MetricCalculation.CumulativeCalculation;
import dev.tabletalk.core.semantic.model.MetricCalculation.FormulaCalculation;
import dev.tabletalk.core.semantic.model.MetricCalculation.FormulaInput;
import dev.tabletalk.core.semantic.model.MetricDefinition;
import dev.tabletalk.core.semantic.model.SemanticModel;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/// Finds which of some terms a verified question depends on: by name, by a synonym, or through the definitions
/// and the formulas of other terms.
public final class TermDependencyFinder {
    private final KnowledgeBase knowledge;

    /// Maps each name and synonym that leads to one of the terms to that term.
    private final Map<String, String> termByAlias = new LinkedHashMap<>();

    private final Map<String, List<String>> synonymsByKey = new HashMap<>();
    private final List<MetricDefinition> derivedMetrics;

    public TermDependencyFinder(KnowledgeBase knowledge, List<String> terms) {
        this.knowledge = knowledge;
        SemanticModel model = knowledge.getSemanticModel();
        model.metrics().forEach(metric -> indexSynonyms(metric.name(), metric.synonyms()));
        model.dimensions().forEach(dimension -> indexSynonyms(dimension.name(), dimension.synonyms()));
        derivedMetrics = model.metrics().stream()
                .filter(metric -> !(metric.calculation() instanceof AggregateCalculation))
                .toList();
        terms.forEach(term -> addAlias(term, term));
    }

    /// Returns the first of the terms that `verified` depends on.
    public Optional<String> findUsedTerm(VerifiedQuestion verified) {
        if (termByAlias.isEmpty()) {
            return Optional.empty();
        }
        String text = Stream.of(
                        Stream.of(verified.question()),
                        verified.uses().stream(),
                        knowledge.findRequiredDefinitions(verified).stream().map(TermDefinition::meaning))
                .flatMap(Function.identity())
                .collect(Collectors.joining("\n"));
        Set<String> words = SearchTermCache.getTerms(text);
        return termByAlias.entrySet().stream()
                .filter(alias -> KnowledgeBase.isTermMentioned(alias.getKey(), text, words))
                .map(Map.Entry::getValue)
                .findFirst();
    }

    private void addAlias(String alias, String term) {
        if (termByAlias.putIfAbsent(alias, term) != null) {
            return;
        }
        synonymsByKey
                .getOrDefault(SemanticEntry.normalizeTermName(alias), List.of())
                .forEach(synonym -> addAlias(synonym, term));
        for (MetricDefinition metric : derivedMetrics) {
            String references = formatReferences(metric.calculation());
            if (KnowledgeBase.isTermMentioned(alias, references, SearchTermCache.getTerms(references))) {
                addAlias(metric.name(), term);
            }
        }
    }

    private void indexSynonyms(String name, List<String> synonyms) {
        synonymsByKey
                .computeIfAbsent(SemanticEntry.normalizeTermName(name), _ -> new ArrayList<>())
                .addAll(synonyms);
    }

    /// Returns a text that names every metric from which `calculation` is derived.
    private static String formatReferences(MetricCalculation calculation) {
        return switch (calculation) {
            case AggregateCalculation _ -> "";
            case CumulativeCalculation cumulative -> cumulative.metric();
            case FormulaCalculation(String formula, List<FormulaInput> inputs, var _) ->
                formula + inputs.stream().map(input -> "\n" + input.metric()).collect(Collectors.joining());
        };
    }
}
