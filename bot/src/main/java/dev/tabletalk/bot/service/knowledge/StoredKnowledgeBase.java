package dev.tabletalk.bot.service.knowledge;

import dev.tabletalk.bot.service.knowledge.KnowledgeBaseSnapshot.VerifiedQuestionEntry;
import dev.tabletalk.bot.service.knowledge.KnowledgeBaseState.FileQuestionSuspension;
import dev.tabletalk.bot.service.knowledge.file.KnowledgeFileCodec;
import dev.tabletalk.bot.service.state.StoredJsonCodec;
import dev.tabletalk.bot.service.state.StoredQuery;
import dev.tabletalk.core.engine.ReplayableQuery;
import dev.tabletalk.core.semantic.SemanticModelSources;
import dev.tabletalk.core.semantic.TermDefinition;
import dev.tabletalk.core.semantic.VerifiedQuestion;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/// The stored JSON format of a [KnowledgeBaseState].
///
/// @param semanticModel the workspace's semantic entries, in the format of a knowledge file
record StoredKnowledgeBase(
        List<StoredTermDefinition> definitions,
        List<StoredVerifiedQuestion> verified,
        Optional<StoredKnowledgeFileState> file,
        Optional<String> semanticModel,
        Optional<List<StoredSemanticEntryDigest>> semanticDigests) {
    record StoredSemanticEntryDigest(
            String name, List<String> synonyms, boolean tableFilter, boolean cascade, String digest) {}

    record StoredKnowledgeFileState(
            Map<String, String> meaningDigests, Map<String, StoredFileQuestionSuspension> suspensions) {}

    record StoredFileQuestionSuspension(String reason, boolean retryable) {}

    record StoredTermDefinition(String term, String meaning) {}

    record StoredVerifiedQuestion(
            String question,
            StoredQuery query,
            List<String> uses,
            String verifiedBy,
            Optional<String> suspension,
            Optional<Boolean> retryable) {
        static StoredVerifiedQuestion of(VerifiedQuestionEntry entry) {
            VerifiedQuestion verified = entry.verified();
            var query = new ReplayableQuery(verified.sql(), verified.draftedSql(), verified.labels());
            return new StoredVerifiedQuestion(
                    verified.question(),
                    StoredQuery.of(query),
                    verified.uses(),
                    verified.verifiedBy(),
                    entry.suspensionReason(),
                    entry.retryable() ? Optional.of(true) : Optional.empty());
        }

        VerifiedQuestion toVerifiedQuestion() {
            ReplayableQuery replayableQuery = query.toReplayableQuery();
            return new VerifiedQuestion(
                    question,
                    replayableQuery.sql(),
                    replayableQuery.draftedSql(),
                    replayableQuery.labels(),
                    uses,
                    verifiedBy);
        }
    }

    static String serializeDocument(KnowledgeBaseState document) {
        KnowledgeBaseSnapshot snapshot = document.ownEntries();
        Map<String, StoredFileQuestionSuspension> suspensions = new TreeMap<>();
        document.fileSuspensions()
                .forEach((key, suspension) -> suspensions.put(
                        key, new StoredFileQuestionSuspension(suspension.reason(), suspension.retryable())));
        Optional<StoredKnowledgeFileState> fileState = Optional.of(
                        new StoredKnowledgeFileState(document.fileMeaningDigests(), suspensions))
                .filter(state -> !state.meaningDigests().isEmpty()
                        || !state.suspensions().isEmpty());
        return StoredJsonCodec.serializeRecord(new StoredKnowledgeBase(
                snapshot.definitions().stream()
                        .map(definition -> new StoredTermDefinition(definition.term(), definition.meaning()))
                        .toList(),
                snapshot.entries().stream().map(StoredVerifiedQuestion::of).toList(),
                fileState,
                Optional.of(snapshot.semanticSources().chatEntries())
                        .filter(entries -> !entries.isEmpty())
                        .map(KnowledgeFileCodec::serializeEntries),
                Optional.of(snapshot.semanticDigests().stream()
                                .map(digest -> new StoredSemanticEntryDigest(
                                        digest.name(),
                                        digest.synonyms(),
                                        digest.tableFilter(),
                                        digest.cascade(),
                                        digest.digest()))
                                .toList())
                        .filter(digests -> !digests.isEmpty())));
    }

    static KnowledgeBaseState deserializeDocument(String json) {
        StoredKnowledgeBase stored = StoredJsonCodec.deserializeRecord(json, StoredKnowledgeBase.class);
        var ownEntries = new KnowledgeBaseSnapshot(
                stored.definitions.stream()
                        .map(storedDefinition ->
                                new TermDefinition(storedDefinition.term(), storedDefinition.meaning()))
                        .toList(),
                stored.verified.stream()
                        .map(entry -> new VerifiedQuestionEntry(
                                entry.toVerifiedQuestion(),
                                entry.suspension(),
                                entry.retryable().orElse(false)))
                        .toList(),
                SemanticModelSources.NONE.withChatEntries(stored.semanticModel
                        .map(KnowledgeFileCodec::parseEntries)
                        .orElse(List.of())),
                stored.semanticDigests.orElse(List.of()).stream()
                        .map(digest -> new SemanticEntryDigest(
                                digest.name(),
                                digest.synonyms(),
                                digest.tableFilter(),
                                digest.cascade(),
                                digest.digest()))
                        .toList());
        Map<String, FileQuestionSuspension> suspensions = new TreeMap<>();
        stored.file.ifPresent(fileState -> fileState
                .suspensions()
                .forEach((key, suspension) ->
                        suspensions.put(key, new FileQuestionSuspension(suspension.reason(), suspension.retryable()))));
        return new KnowledgeBaseState(
                ownEntries,
                stored.file.map(StoredKnowledgeFileState::meaningDigests).orElse(Map.of()),
                suspensions);
    }
}
