package dev.tabletalk.core.semantic;

import dev.tabletalk.core.semantic.catalog.MetricCatalog;
import dev.tabletalk.core.semantic.model.SemanticModel;
import java.util.Collections;
import java.util.List;
import java.util.Locale;

/// The smallest part of a semantic model that can be added, overridden or removed. A definition that is scoped
/// to channels is an entry too.
///
/// @param name identifies the entry among those of its `kind` and `channels`
/// @param channels the ids of the channels in which the entry applies, or empty for all channels
/// @param fragment the knowledge that consists of this entry alone
public record SemanticEntry(SemanticEntryKind kind, String name, List<String> channels, KnowledgeBase fragment) {
    public enum SemanticEntryKind {
        METRIC,
        DIMENSION,
        TABLE_FILTER,
        DESCRIPTION,
        INSTRUCTION,
        SCOPED_DEFINITION,
        JOIN,
        UNIQUE_KEY,
        TABLE_PREFERENCE;

        /// Returns the kind's name in a sentence, such as "table filter".
        public String getNoun() {
            return name().toLowerCase(Locale.ROOT).replace('_', ' ');
        }
    }

    /// Returns a key that is equal for all spellings of the name of a metric, dimension or definition.
    public static String normalizeTermName(String name) {
        return MetricCatalog.normalizeName(TermDefinition.normalizeTerm(name));
    }

    /// Returns whether the entry gives a meaning to a word of a question.
    public boolean isTerm() {
        return kind == SemanticEntryKind.METRIC
                || kind == SemanticEntryKind.DIMENSION
                || kind == SemanticEntryKind.SCOPED_DEFINITION;
    }

    /// Returns keys of which two entries share one if they define the same name for the same channel.
    public List<String> getConflictKeys() {
        String key = kind + "\n" + (isTerm() ? normalizeTermName(name) : TermDefinition.normalizeTerm(name));
        return channels.isEmpty()
                ? List.of(key)
                : channels.stream().map(channel -> key + "\n" + channel).toList();
    }

    public boolean conflictsWith(SemanticEntry other) {
        return kind == other.kind && !Collections.disjoint(getConflictKeys(), other.getConflictKeys());
    }

    public SemanticModel getModel() {
        return fragment.getSemanticModel();
    }
}
