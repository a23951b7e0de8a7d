package dev.tabletalk.bot.chat.knowledge;

import dev.tabletalk.bot.chat.conversation.ChatTurn;
import dev.tabletalk.bot.chat.conversation.StoredChatTurn;
import dev.tabletalk.bot.service.knowledge.KnowledgeBaseStore.KnowledgeBaseKey;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.function.Predicate;
import org.jdbi.v3.core.Jdbi;

/// Finds the answers that a correction applies to, and records which of them have received it.
public final class AnswerCorrectionStore {
    private final Jdbi jdbi;

    public AnswerCorrectionStore(Jdbi jdbi) {
        this.jdbi = jdbi;
    }

    /// Returns the answers from `since` onwards whose SQL matches `sqlFilter`, oldest first.
    public List<ChatTurn> findAnswers(KnowledgeBaseKey scope, Instant since, Predicate<String> sqlFilter) {
        String fromClause = " FROM turns WHERE workspace = ? AND database_id = ? AND asked_at >= ? AND ";
        String workspace = scope.workspace().toStorageKey();
        return jdbi.withHandle(handle -> {
            String[] matchingSql = handle.select(
                            "SELECT DISTINCT sql" + fromClause + "sql IS NOT NULL",
                            workspace,
                            scope.databaseId(),
                            since)
                    .mapTo(String.class)
                    .withStream(distinctSql -> distinctSql.filter(sqlFilter).toArray(String[]::new));
            return handle.select(
                            "SELECT body" + fromClause + "sql = ANY (?) ORDER BY position",
                            workspace,
                            scope.databaseId(),
                            since,
                            matchingSql)
                    .map((row, _) -> StoredChatTurn.deserializeTurn(row.getString("body")))
                    .list();
        });
    }

    /// Returns the ids of the turns that have received the correction `sqlDigest`.
    public Set<UUID> findCorrectedTurnIds(String sqlDigest) {
        return jdbi.withHandle(handle -> handle.select("SELECT turn FROM corrections WHERE sql_digest = ?", sqlDigest)
                .mapTo(UUID.class)
                .set());
    }

    /// Claims the delivery of the correction `sqlDigest` for `turnId`. Returns true for only one caller across all
    /// replicas.
    public boolean claimDelivery(UUID turnId, String sqlDigest) {
        return jdbi.withHandle(handle -> handle.execute(
                        "INSERT INTO corrections SELECT id, ? FROM turns WHERE id = ? ON CONFLICT DO NOTHING",
                        sqlDigest,
                        turnId))
                > 0;
    }

    /// Releases a claim for which nothing was posted.
    public void releaseClaim(UUID turnId, String sqlDigest) {
        jdbi.useHandle(handle ->
                handle.execute("DELETE FROM corrections WHERE turn = ? AND sql_digest = ?", turnId, sqlDigest));
    }
}
