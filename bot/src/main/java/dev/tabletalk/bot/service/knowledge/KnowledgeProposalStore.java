package dev.tabletalk.bot.service.knowledge;

import dev.tabletalk.bot.service.knowledge.KnowledgeBaseStore.KnowledgeBaseKey;
import dev.tabletalk.bot.service.knowledge.file.KnowledgeFileCodec;
import dev.tabletalk.bot.service.state.StoredJsonCodec;
import dev.tabletalk.bot.service.state.WorkspaceRowStore;
import dev.tabletalk.core.proposal.KnowledgeProposal.ProposedEntry;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.jdbi.v3.core.Jdbi;

/// Stores proposed entries and their figures while an admin reviews them. They are unsaved rows of
/// `proposals`, so they expire and are deleted with those of [QueryVerificationProposalStore].
public final class KnowledgeProposalStore {
    private final Jdbi jdbi;

    public KnowledgeProposalStore(Jdbi jdbi) {
        this.jdbi = jdbi;
    }

    private record StoredKnowledgeProposal(List<StoredProposedEntry> entries) {}

    /// `entry` is in the format of a knowledge file.
    private record StoredProposedEntry(String entry, String figure) {}

    /// Stores `entries` and returns their id.
    public UUID addEntries(KnowledgeBaseKey scope, List<ProposedEntry> entries, Instant now) {
        UUID id = UUID.randomUUID();
        String body = StoredJsonCodec.serializeRecord(new StoredKnowledgeProposal(entries.stream()
                .map(proposed -> new StoredProposedEntry(
                        KnowledgeFileCodec.serializeEntries(List.of(proposed.entry())), proposed.figure()))
                .toList()));
        jdbi.useTransaction(handle -> {
            WorkspaceRowStore.ensureWorkspaceRowExists(handle, scope.workspace());
            handle.execute(
                    "INSERT INTO proposals (id, workspace, database_id, body, made_at) VALUES (?, ?, ?, ?::json, ?)",
                    id,
                    scope.workspace().toStorageKey(),
                    scope.databaseId(),
                    body,
                    now);
        });
        return id;
    }

    /// Returns the entries for `id`, a button's argument.
    public Optional<List<ProposedEntry>> findEntries(KnowledgeBaseKey scope, String id) {
        return jdbi.withHandle(handle -> handle.select(
                                "SELECT body FROM proposals WHERE workspace = ? AND database_id = ? AND id::text = ?",
                                scope.workspace().toStorageKey(),
                                scope.databaseId(),
                                id)
                        .mapTo(String.class)
                        .findOne())
                .map(body -> StoredJsonCodec.deserializeRecord(body, StoredKnowledgeProposal.class).entries().stream()
                        .map(stored -> new ProposedEntry(
                                KnowledgeFileCodec.parseEntries(stored.entry()).getFirst(), stored.figure()))
                        .toList());
    }
}
