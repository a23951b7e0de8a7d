package dev.tabletalk.bot.service.knowledge;

import dev.tabletalk.core.semantic.KnowledgeBase;
import dev.tabletalk.core.semantic.SemanticEntry;
import dev.tabletalk.core.semantic.SemanticEntryConverter;
import dev.tabletalk.core.semantic.SemanticModelSources;
import dev.tabletalk.core.semantic.TermDefinition;
import dev.tabletalk.core.semantic.VerifiedQuestion;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/// The knowledge of one database in one workspace, including suspended questions. Immutable.
///
/// @param definitions the unscoped definitions; scoped ones are entries of `semanticSources`
/// @param semanticDigests the semantic model that the suspensions of `entries` take into account
public record KnowledgeBaseSnapshot(
        List<TermDefinition> definitions,
        List<VerifiedQuestionEntry> entries,
        SemanticModelSources semanticSources,
        List<SemanticEntryDigest> semanticDigests) {

    /// A verified question, which is suspended while `suspensionReason` is present.
    ///
    /// @param retryable whether only a failure of the SQL suspended it, so that each request tries it
    ///     again
    public record VerifiedQuestionEntry(
            VerifiedQuestion verified, Optional<String> suspensionReason, boolean retryable) {
        public VerifiedQuestionEntry(VerifiedQuestion verified, Optional<String> suspensionReason) {
            this(verified, suspensionReason, false);
        }

        public boolean isActive() {
            return suspensionReason.isEmpty();
        }
    }

    public static KnowledgeBaseSnapshot of(KnowledgeBase knowledgeBase) {
        SemanticModelSources sources =
                SemanticModelSources.NONE.withChatEntries(SemanticEntryConverter.splitKnowledge(knowledgeBase));
        return new KnowledgeBaseSnapshot(List.of(), List.of(), sources, SemanticEntryDigest.computeDigests(sources))
                .mergeKnowledge(knowledgeBase);
    }

    /// Returns the knowledge without the suspended questions.
    public KnowledgeBase toActiveKnowledge() {
        return buildKnowledge(VerifiedQuestionEntry::isActive);
    }

    /// Returns the knowledge with which to answer questions, which includes the retryable questions.
    KnowledgeBase toServedKnowledge() {
        return buildKnowledge(entry -> entry.isActive() || entry.retryable())
                .withSuspendedQuestions(entries.stream()
                        .filter(entry -> !entry.isActive())
                        .map(VerifiedQuestionEntry::verified)
                        .toList());
    }

    private KnowledgeBase buildKnowledge(Predicate<VerifiedQuestionEntry> entryFilter) {
        return semanticSources.buildKnowledge(
                definitions,
                entries.stream()
                        .filter(entryFilter)
                        .map(VerifiedQuestionEntry::verified)
                        .toList());
    }

    /// Returns whether the semantic model has changed in a way that may suspend a question of the
    /// workspace.
    boolean hasPendingSemanticChanges() {
        return entries.size() > semanticSources.file().getVerifiedQuestions().size()
                && !semanticDigests.equals(SemanticEntryDigest.computeDigests(semanticSources));
    }

    /// Returns a copy in which `additions` replace the workspace's entries of the same names. An
    /// addition that equals an entry of the operator is skipped. Throws
    /// [KnowledgeChangeRejectedException] if one would override such an entry.
    public KnowledgeBaseSnapshot mergeSemanticEntries(List<SemanticEntry> additions) {
        Set<SemanticEntry> operatorEntries = Set.copyOf(semanticSources.listOperatorEntries());
        List<SemanticEntry> newEntries = additions.stream()
                .filter(entry -> !operatorEntries.contains(entry))
                .distinct()
                .toList();
        Set<String> replacedKeys = newEntries.stream()
                .flatMap(entry -> entry.getConflictKeys().stream())
                .collect(Collectors.toSet());
        for (SemanticEntry entry : semanticSources.chatEntries()) {
            if (!Collections.disjoint(replacedKeys, entry.getConflictKeys())
                    && !replacedKeys.containsAll(entry.getConflictKeys())) {
                throw new KnowledgeChangeRejectedException(
                        "Nothing was changed: this would replace " + KnowledgeEntryFormatter.quoteText(entry.name())
                                + " in only some of its channels. Edit or delete it first.");
            }
        }
        KnowledgeBaseSnapshot merged = withChatEntries(Stream.concat(
                        semanticSources.chatEntries().stream()
                                .filter(entry -> Collections.disjoint(replacedKeys, entry.getConflictKeys())),
                        newEntries.stream())
                .toList());
        Set<SemanticEntry> appliedEntries = Set.copyOf(merged.semanticSources.mergeEntries());
        for (SemanticEntry entry : newEntries) {
            if (!appliedEntries.contains(entry)) {
                throw KnowledgeChangeRejectedException.createFileEntryError(entry.name());
            }
        }
        return merged;
    }

    /// Returns a copy without those of `removedEntries` that are the workspace's.
    public KnowledgeBaseSnapshot withoutSemanticEntries(List<SemanticEntry> removedEntries) {
        return withChatEntries(semanticSources.chatEntries().stream()
                .filter(entry -> !removedEntries.contains(entry))
                .toList());
    }

    private KnowledgeBaseSnapshot withChatEntries(List<SemanticEntry> chatEntries) {
        return new KnowledgeBaseSnapshot(
                definitions, entries, semanticSources.withChatEntries(chatEntries), semanticDigests);
    }

    KnowledgeBaseSnapshot withSemanticDigests(List<SemanticEntryDigest> digests) {
        return new KnowledgeBaseSnapshot(definitions, entries, semanticSources, digests);
    }

    private KnowledgeBaseSnapshot withContent(
            List<TermDefinition> newDefinitions, List<VerifiedQuestionEntry> newEntries) {
        return new KnowledgeBaseSnapshot(newDefinitions, newEntries, semanticSources, semanticDigests);
    }

    public Optional<TermDefinition> findDefinition(String term) {
        String key = TermDefinition.normalizeTerm(term);
        return definitions.stream()
                .filter(definition -> definition.getNormalizedKey().equals(key))
                .findFirst();
    }

    public Optional<VerifiedQuestionEntry> findVerifiedQuestionEntry(String question) {
        String key = VerifiedQuestion.normalizeQuestion(question);
        return entries.stream()
                .filter(entry -> entry.verified().getNormalizedKey().equals(key))
                .findFirst();
    }

    /// Returns a copy with the unscoped definitions and the questions of `additions`, which replace the
    /// same terms and questions. Other questions that depend on a changed definition are suspended.
    public KnowledgeBaseSnapshot mergeKnowledge(KnowledgeBase additions) {
        Map<String, TermDefinition> definitionsByKey = new LinkedHashMap<>();
        definitions.forEach(definition -> definitionsByKey.put(definition.getNormalizedKey(), definition));
        List<TermDefinition> changedDefinitions = new ArrayList<>();
        for (TermDefinition definition : additions.getUnscopedDefinitions()) {
            TermDefinition previous = definitionsByKey.put(definition.getNormalizedKey(), definition);
            if (previous != null && !normalizeMeaning(previous).equals(normalizeMeaning(definition))) {
                changedDefinitions.add(previous);
            }
        }
        Map<String, VerifiedQuestionEntry> entriesByKey = new LinkedHashMap<>();
        suspendDependentQuestions(changedDefinitions, "changed")
                .forEach(entry -> entriesByKey.put(entry.verified().getNormalizedKey(), entry));
        additions
                .getVerifiedQuestions()
                .forEach(verified -> entriesByKey.put(
                        verified.getNormalizedKey(), new VerifiedQuestionEntry(verified, Optional.empty())));
        return withContent(List.copyOf(definitionsByKey.values()), List.copyOf(entriesByKey.values()));
    }

    /// Returns a copy without the definition of `term`, in which the questions that depend on it are suspended.
    public KnowledgeBaseSnapshot withoutTerm(String term) {
        List<TermDefinition> removed = findDefinition(term).stream().toList();
        return withContent(
                definitions.stream()
                        .filter(definition -> !removed.contains(definition))
                        .toList(),
                suspendDependentQuestions(removed, "was removed"));
    }

    public KnowledgeBaseSnapshot withoutQuestion(String question) {
        String key = VerifiedQuestion.normalizeQuestion(question);
        return withContent(
                definitions,
                entries.stream()
                        .filter(entry -> !entry.verified().getNormalizedKey().equals(key))
                        .toList());
    }

    /// Returns a copy in which each active or retryable question is suspended until approval if
    /// `reasonProvider` returns a reason for it.
    public KnowledgeBaseSnapshot suspendQuestions(Function<VerifiedQuestion, Optional<String>> reasonProvider) {
        return mapEntries(entry -> entry.isActive() || entry.retryable()
                ? reasonProvider
                        .apply(entry.verified())
                        .map(reason -> new VerifiedQuestionEntry(entry.verified(), Optional.of(reason)))
                        .orElse(entry)
                : entry);
    }

    KnowledgeBaseSnapshot mapEntries(UnaryOperator<VerifiedQuestionEntry> mapper) {
        return withContent(definitions, entries.stream().map(mapper).toList());
    }

    private List<VerifiedQuestionEntry> suspendDependentQuestions(
            List<TermDefinition> outdatedDefinitions, String changeDescription) {
        if (outdatedDefinitions.isEmpty()) {
            return entries;
        }
        KnowledgeBase activeKnowledge = new KnowledgeBase(definitions, List.of());
        return suspendQuestions(verified -> activeKnowledge.findRequiredDefinitions(verified).stream()
                        .filter(outdatedDefinitions::contains)
                        .findFirst()
                        .map(definition -> "The definition of “" + definition.term() + "” " + changeDescription + "."))
                .entries();
    }

    static String normalizeMeaning(TermDefinition definition) {
        return definition.meaning().strip().replaceAll("\\s+", " ");
    }
}
