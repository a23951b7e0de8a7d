package dev.tabletalk.bot.service.knowledge;

import dev.tabletalk.bot.service.identity.WorkspaceId;
import dev.tabletalk.bot.service.knowledge.KnowledgeBaseSnapshot.VerifiedQuestionEntry;
import dev.tabletalk.bot.service.knowledge.KnowledgeBaseStore.KnowledgeBaseKey;
import dev.tabletalk.bot.service.knowledge.StoredKnowledgeBase.StoredVerifiedQuestion;
import dev.tabletalk.bot.service.state.StoredJsonCodec;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.Jdbi;

/// Stores each [QueryVerificationProposal] from its preview until it is saved and its correction is posted or
/// discarded.
public final class QueryVerificationProposalStore {
    private final Jdbi jdbi;

    public QueryVerificationProposalStore(Jdbi jdbi) {
        this.jdbi = jdbi;
    }

    private record StoredVerifiedQuestionProposal(
            UUID id,
            StoredVerifiedQuestion verified,
            String origin,
            String basis,
            List<String> wrongSql,
            boolean usesClock) {}

    public void addProposal(KnowledgeBaseKey scope, QueryVerificationProposal proposal, Instant now) {
        String body = StoredJsonCodec.serializeRecord(new StoredVerifiedQuestionProposal(
                proposal.id(),
                StoredVerifiedQuestion.of(new VerifiedQuestionEntry(proposal.verified(), Optional.empty())),
                proposal.origin(),
                proposal.definitionsDigest(),
                proposal.wrongSql(),
                proposal.usesClock()));
        jdbi.useHandle(handle -> handle.execute(
                "INSERT INTO proposals (id, workspace, database_id, body, made_at) VALUES (?, ?, ?, ?::json, ?)",
                proposal.id(),
                scope.workspace().toStorageKey(),
                scope.databaseId(),
                body,
                now));
    }

    /// Returns the unsaved proposal for `id`, a button's argument.
    public Optional<QueryVerificationProposal> findUnsavedProposal(KnowledgeBaseKey scope, String id) {
        return selectProposals(scope, false, Optional.of(id)).stream().findFirst();
    }

    public Optional<QueryVerificationProposal> findSavedProposal(KnowledgeBaseKey scope, String id) {
        return selectProposals(scope, true, Optional.of(id)).stream().findFirst();
    }

    /// Returns the saved proposals of `scope`, newest first.
    public List<QueryVerificationProposal> listSavedProposals(KnowledgeBaseKey scope) {
        return selectProposals(scope, true, Optional.empty());
    }

    public void markProposalSaved(QueryVerificationProposal proposal) {
        jdbi.useHandle(handle -> handle.execute("UPDATE proposals SET saved = true WHERE id = ?", proposal.id()));
    }

    public void deleteProposal(QueryVerificationProposal proposal) {
        jdbi.useHandle(handle -> handle.execute("DELETE FROM proposals WHERE id = ?", proposal.id()));
    }

    public static void deleteProposals(Handle handle, WorkspaceId workspace, String databaseId) {
        handle.execute(
                "DELETE FROM proposals WHERE workspace = ? AND database_id = ?", workspace.toStorageKey(), databaseId);
    }

    public void deleteExpiredProposals(Instant cutoff) {
        jdbi.useHandle(handle -> handle.execute("DELETE FROM proposals WHERE made_at < ?", cutoff));
    }

    private List<QueryVerificationProposal> selectProposals(
            KnowledgeBaseKey scope, boolean saved, Optional<String> id) {
        return jdbi.withHandle(handle -> handle.select(
                        """
                        SELECT body FROM proposals
                        WHERE workspace = ? AND database_id = ? AND saved = ? AND id::text = coalesce(?, id::text)
                        ORDER BY made_at DESC
                        """, scope.workspace().toStorageKey(), scope.databaseId(), saved, id)
                .map((row, _) -> toProposal(
                        StoredJsonCodec.deserializeRecord(row.getString("body"), StoredVerifiedQuestionProposal.class)))
                .list());
    }

    private static QueryVerificationProposal toProposal(StoredVerifiedQuestionProposal storedVerifiedQuestionProposal) {
        return new QueryVerificationProposal(
                storedVerifiedQuestionProposal.id(),
                storedVerifiedQuestionProposal.verified().toVerifiedQuestion(),
                storedVerifiedQuestionProposal.origin(),
                storedVerifiedQuestionProposal.basis(),
                storedVerifiedQuestionProposal.wrongSql(),
                storedVerifiedQuestionProposal.usesClock());
    }
}
