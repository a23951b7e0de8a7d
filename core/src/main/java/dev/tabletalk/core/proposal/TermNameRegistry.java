package dev.tabletalk.core.proposal;

import dev.tabletalk.core.semantic.KnowledgeBase;
import dev.tabletalk.core.semantic.SemanticEntry;
import dev.tabletalk.core.semantic.model.DimensionDefinition;
import dev.tabletalk.core.semantic.model.MetricDefinition;
import dev.tabletalk.core.semantic.model.SemanticModel;
import java.util.HashSet;
import java.util.Set;

/// Tracks the names that already have a meaning, so that a proposal gives none of them a second one.
final class TermNameRegistry {
    private final Set<String> keys = new HashSet<>();

    /// Registers the terms, metrics, dimensions and synonyms of `knowledge`.
    TermNameRegistry(KnowledgeBase knowledge) {
        knowledge.getDefinitions().forEach(definition -> claimName(definition.term()));
        registerModel(knowledge.getSemanticModel());
    }

    void registerModel(SemanticModel model) {
        for (MetricDefinition metric : model.metrics()) {
            claimName(metric.name());
            metric.synonyms().forEach(this::claimName);
        }
        for (DimensionDefinition dimension : model.dimensions()) {
            claimName(dimension.name());
            dimension.synonyms().forEach(this::claimName);
        }
    }

    /// Registers `name`, and returns false if it was already registered.
    boolean claimName(String name) {
        return keys.add(SemanticEntry.normalizeTermName(name));
    }
}
