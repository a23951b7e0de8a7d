package dev.tabletalk.bot.service.knowledge;

import dev.tabletalk.bot.service.knowledge.KnowledgeBaseStore.KnowledgeBaseKey;
import dev.tabletalk.bot.service.knowledge.file.KnowledgeFileCodec;
import dev.tabletalk.bot.service.state.StoredJsonCodec;
import dev.tabletalk.bot.service.state.WorkspaceRowStore;
import dev.tabletalk.core.semantic.SemanticEntry;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.jdbi.v3.core.Jdbi;

/// Stores a semantic entry from its preview until it is saved. Drafts are unsaved rows of `proposals`, so they
/// expire and are deleted with those of [QueryVerificationProposalStore].
public final class SemanticEntryDraftStore {
    private final Jdbi jdbi;

    public SemanticEntryDraftStore(Jdbi jdbi) {
        this.jdbi = jdbi;
    }

    /// A previewed entry.
    ///
    /// @param editedEntryId the id of the entry whose form was opened, or empty for a new entry
    /// @param replacedEntries the entries that saving removes, as they were at the preview
    public record SemanticEntryDraft(
            UUID id, SemanticEntry entry, String editedEntryId, List<SemanticEntry> replacedEntries) {}

    /// Entries are in the format of a knowledge file.
    private record StoredSemanticEntryDraft(String entry, String editedEntryId, String replacedEntries) {}

    public void addDraft(KnowledgeBaseKey scope, SemanticEntryDraft draft, Instant now) {
        String body = StoredJsonCodec.serializeRecord(new StoredSemanticEntryDraft(
                KnowledgeFileCodec.serializeEntries(List.of(draft.entry())),
                draft.editedEntryId(),
                KnowledgeFileCodec.serializeEntries(draft.replacedEntries())));
        jdbi.useTransaction(handle -> {
            WorkspaceRowStore.ensureWorkspaceRowExists(handle, scope.workspace());
            handle.execute(
                    "INSERT INTO proposals (id, workspace, database_id, body, made_at) VALUES (?, ?, ?, ?::json, ?)",
                    draft.id(),
                    scope.workspace().toStorageKey(),
                    scope.databaseId(),
                    body,
                    now);
        });
    }

    /// Returns the draft for `id`, a button's argument.
    public Optional<SemanticEntryDraft> findDraft(KnowledgeBaseKey scope, String id) {
        return jdbi.withHandle(handle -> handle.select(
                                "SELECT body FROM proposals WHERE workspace = ? AND database_id = ? AND id::text = ?",
                                scope.workspace().toStorageKey(),
                                scope.databaseId(),
                                id)
                        .mapTo(String.class)
                        .findOne())
                .map(body -> StoredJsonCodec.deserializeRecord(body, StoredSemanticEntryDraft.class))
                .map(stored -> new SemanticEntryDraft(
                        UUID.fromString(id),
                        KnowledgeFileCodec.parseEntries(stored.entry()).getFirst(),
                        stored.editedEntryId(),
                        KnowledgeFileCodec.parseEntries(stored.replacedEntries())));
    }

    public void deleteDraft(SemanticEntryDraft draft) {
        jdbi.useHandle(handle -> handle.execute("DELETE FROM proposals WHERE id = ?", draft.id()));
    }
}
