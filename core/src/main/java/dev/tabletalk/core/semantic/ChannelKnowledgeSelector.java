package dev.tabletalk.core.semantic;

import dev.tabletalk.core.semantic.model.DimensionDefinition;
import dev.tabletalk.core.semantic.model.MetricDefinition;
import dev.tabletalk.core.semantic.model.SemanticModel;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;

/// Selects the meanings that apply in one channel. A term that is scoped to the channel hides the unscoped
/// metric, dimension and definition of that name, and the verified questions that depend on the name.
final class ChannelKnowledgeSelector {
    private final KnowledgeBase knowledge;
    private final Optional<String> channelId;
    private final List<SemanticEntry> scopedEntries;
    private final Set<String> scopedTermKeys;

    ChannelKnowledgeSelector(KnowledgeBase knowledge, Optional<String> channelId) {
        this.knowledge = knowledge;
        this.channelId = channelId;
        scopedEntries = SemanticEntryConverter.splitKnowledge(knowledge).stream()
                .filter(entry -> channelId.filter(entry.channels()::contains).isPresent())
                .toList();
        scopedTermKeys = scopedEntries.stream()
                .map(entry -> SemanticEntry.normalizeTermName(entry.name()))
                .collect(Collectors.toSet());
    }

    KnowledgeBase selectKnowledge() {
        SemanticModel model = knowledge.getSemanticModel();
        TermDependencyFinder dependencyFinder = createDependencyFinder();
        return knowledge
                .withDefinitions(
                        selectTerms(knowledge.getDefinitions(), TermDefinition::term, TermDefinition::channels))
                .withVerifiedQuestions(knowledge.getVerifiedQuestions().stream()
                        .filter(verified ->
                                dependencyFinder.findUsedTerm(verified).isEmpty())
                        .toList())
                .withSemanticModel(new SemanticModel(
                        model.instructions(),
                        model.tables(),
                        model.joins(),
                        selectTerms(model.metrics(), MetricDefinition::name, MetricDefinition::channels),
                        selectTerms(model.dimensions(), DimensionDefinition::name, DimensionDefinition::channels)));
    }

    /// Returns a finder for the terms that are scoped to the channel.
    TermDependencyFinder createDependencyFinder() {
        return new TermDependencyFinder(
                knowledge, scopedEntries.stream().map(SemanticEntry::name).toList());
    }

    private <T> List<T> selectTerms(List<T> terms, Function<T, String> name, Function<T, List<String>> channels) {
        return terms.stream()
                .filter(term -> channels.apply(term).isEmpty()
                        ? !scopedTermKeys.contains(SemanticEntry.normalizeTermName(name.apply(term)))
                        : channelId.filter(channels.apply(term)::contains).isPresent())
                .toList();
    }
}
