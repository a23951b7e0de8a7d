package dev.tabletalk.bot.service.knowledge;

import dev.tabletalk.bot.service.knowledge.KnowledgeBaseSnapshot.VerifiedQuestionEntry;
import dev.tabletalk.bot.service.knowledge.file.KnowledgeFileVersion;
import dev.tabletalk.core.semantic.KnowledgeBase;
import dev.tabletalk.core.semantic.SemanticModelSources;
import dev.tabletalk.core.semantic.TermDefinition;
import dev.tabletalk.core.semantic.VerifiedQuestion;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/// What the state database holds for one database in one workspace, and how it combines with the operator's
/// knowledge file. The file takes precedence, and its entries are never copied into the document.
///
/// @param ownEntries the workspace's own entries, including those that the file overrides
/// @param fileMeaningDigests a digest of the meaning of each of the file's terms when the document was written
/// @param fileSuspensions the state of each suspended question of the file, by a digest of the question and
///     the file's text, so that any edit of the file lifts the suspension
record KnowledgeBaseState(
        KnowledgeBaseSnapshot ownEntries,
        Map<String, String> fileMeaningDigests,
        Map<String, FileQuestionSuspension> fileSuspensions) {
    record FileQuestionSuspension(String reason, boolean retryable) {}

    static KnowledgeBaseState of(KnowledgeBase initialKnowledge) {
        return new KnowledgeBaseState(KnowledgeBaseSnapshot.of(initialKnowledge), Map.of(), Map.of());
    }

    /// Returns the entries of `file`, followed by the own entries that it does not override.
    KnowledgeBaseSnapshot mergeFileEntries(KnowledgeFileVersion file) {
        Stream<VerifiedQuestionEntry> fileEntries = file.knowledge().getVerifiedQuestions().stream()
                .map(verified -> Optional.ofNullable(fileSuspensions.get(computeSuspensionKey(file, verified)))
                        .map(suspension -> new VerifiedQuestionEntry(
                                verified, Optional.of(suspension.reason()), suspension.retryable()))
                        .orElseGet(() -> new VerifiedQuestionEntry(verified, Optional.empty())));
        return new KnowledgeBaseSnapshot(
                mergeDefinitions(file),
                Stream.concat(
                                fileEntries,
                                suspendOutdatedEntries(file).stream()
                                        .filter(entry -> !isQuestionDefinedInFile(file, entry)))
                        .toList(),
                file.toSemanticSources(ownEntries.semanticSources().chatEntries()),
                ownEntries.semanticDigests());
    }

    /// Returns the document whose merge with `file` is `edited`. Throws [KnowledgeChangeRejectedException] if
    /// `edited` changes or lacks an entry of the file.
    KnowledgeBaseState withMergedSnapshot(KnowledgeBaseSnapshot edited, KnowledgeFileVersion file) {
        Map<String, String> meaningDigests = new TreeMap<>();
        Map<String, String> editedDigestsByKey = computeDigestsByTermKey(edited.definitions());
        for (TermDefinition definition : file.knowledge().getUnscopedDefinitions()) {
            String digest = computeMeaningDigest(definition);
            if (!digest.equals(editedDigestsByKey.get(definition.getNormalizedKey()))) {
                throw KnowledgeChangeRejectedException.createFileEntryError(definition.term());
            }
            meaningDigests.put(definition.term(), digest);
        }
        Map<String, FileQuestionSuspension> suspensions = new TreeMap<>();
        Map<String, VerifiedQuestionEntry> editedEntriesByKey = edited.entries().stream()
                .collect(Collectors.toMap(entry -> entry.verified().getNormalizedKey(), entry -> entry));
        for (VerifiedQuestion verified : file.knowledge().getVerifiedQuestions()) {
            VerifiedQuestionEntry entry = editedEntriesByKey.get(verified.getNormalizedKey());
            if (entry == null || !entry.verified().sql().equals(verified.sql())) {
                throw KnowledgeChangeRejectedException.createFileEntryError(verified.question());
            }
            entry.suspensionReason()
                    .ifPresent(reason -> suspensions.put(
                            computeSuspensionKey(file, verified),
                            new FileQuestionSuspension(reason, entry.retryable())));
        }
        return new KnowledgeBaseState(extractWorkspaceEntries(edited, file), meaningDigests, suspensions);
    }

    /// Returns the entries of `edited` that are not the file's, and the own entries that the file overrides.
    private KnowledgeBaseSnapshot extractWorkspaceEntries(KnowledgeBaseSnapshot edited, KnowledgeFileVersion file) {
        Predicate<TermDefinition> isFileTerm = createFileTermPredicate(file);
        return new KnowledgeBaseSnapshot(
                Stream.concat(
                                ownEntries.definitions().stream().filter(isFileTerm),
                                edited.definitions().stream().filter(isFileTerm.negate()))
                        .toList(),
                Stream.concat(
                                suspendOutdatedEntries(file).stream()
                                        .filter(entry -> isQuestionDefinedInFile(file, entry)),
                                edited.entries().stream().filter(entry -> !isQuestionDefinedInFile(file, entry)))
                        .toList(),
                SemanticModelSources.NONE.withChatEntries(
                        edited.semanticSources().chatEntries()),
                edited.semanticDigests());
    }

    private List<TermDefinition> mergeDefinitions(KnowledgeFileVersion file) {
        return Stream.concat(
                        file.knowledge().getUnscopedDefinitions().stream(),
                        ownEntries.definitions().stream()
                                .filter(createFileTermPredicate(file).negate()))
                .toList();
    }

    /// Returns the own verified questions, of which those are suspended that depend on a term whose meaning the
    /// file has changed or removed since this document was written.
    private List<VerifiedQuestionEntry> suspendOutdatedEntries(KnowledgeFileVersion file) {
        List<TermDefinition> definitions = mergeDefinitions(file);
        Map<String, String> currentDigestsByKey = computeDigestsByTermKey(definitions);
        Map<String, String> previousDigestsByKey = computeDigestsByTermKey(ownEntries.definitions());
        fileMeaningDigests.forEach(
                (term, digest) -> previousDigestsByKey.put(TermDefinition.normalizeTerm(term), digest));
        Set<String> changedKeys = previousDigestsByKey.entrySet().stream()
                .filter(previous -> !previous.getValue().equals(currentDigestsByKey.get(previous.getKey())))
                .map(Map.Entry::getKey)
                .collect(Collectors.toSet());
        if (changedKeys.isEmpty()) {
            return ownEntries.entries();
        }
        // A removed term is matched by its name alone, because its meaning was never stored.
        Stream<TermDefinition> previousFileTerms =
                fileMeaningDigests.keySet().stream().map(term -> new TermDefinition(term, ""));
        var allTerms = new KnowledgeBase(
                Stream.concat(definitions.stream(), previousFileTerms).toList(), List.of());
        return ownEntries
                .suspendQuestions(verified -> allTerms.findRequiredDefinitions(verified).stream()
                        .filter(definition -> changedKeys.contains(definition.getNormalizedKey()))
                        .findFirst()
                        .map(definition ->
                                "The definition of “" + definition.term() + "” changed in the knowledge file."))
                .entries();
    }

    private static Predicate<TermDefinition> createFileTermPredicate(KnowledgeFileVersion file) {
        Set<String> fileKeys = file.knowledge().getUnscopedDefinitions().stream()
                .map(TermDefinition::getNormalizedKey)
                .collect(Collectors.toSet());
        return definition -> fileKeys.contains(definition.getNormalizedKey());
    }

    private static boolean isQuestionDefinedInFile(KnowledgeFileVersion file, VerifiedQuestionEntry entry) {
        return file.knowledge()
                .findVerifiedQuestion(entry.verified().question())
                .isPresent();
    }

    private static Map<String, String> computeDigestsByTermKey(List<TermDefinition> definitions) {
        Map<String, String> digests = new HashMap<>();
        definitions.forEach(definition -> digests.put(definition.getNormalizedKey(), computeMeaningDigest(definition)));
        return digests;
    }

    private static String computeMeaningDigest(TermDefinition definition) {
        return KnowledgeEntryFormatter.computeDigest(KnowledgeBaseSnapshot.normalizeMeaning(definition));
    }

    private static String computeSuspensionKey(KnowledgeFileVersion file, VerifiedQuestion verified) {
        return KnowledgeEntryFormatter.computeDigest(file.digest() + verified.getNormalizedKey());
    }
}
