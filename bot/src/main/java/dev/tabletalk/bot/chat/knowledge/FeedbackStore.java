package dev.tabletalk.bot.chat.knowledge;

import dev.tabletalk.bot.chat.conversation.ChatTurn;
import dev.tabletalk.bot.chat.conversation.StoredChatTurn;
import dev.tabletalk.bot.service.knowledge.KnowledgeBaseStore.KnowledgeBaseKey;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.Jdbi;

/// Stores the feedback on answers that no admin has reviewed yet.
public final class FeedbackStore {
    private static final int MAX_ADJACENT_TURNS = 10;

    private final Jdbi jdbi;

    public FeedbackStore(Jdbi jdbi) {
        this.jdbi = jdbi;
    }

    /// One user's vote on one answer. `comment` may be empty.
    public record FeedbackVote(String personName, boolean wrong, String comment) {}

    /// An answer with its votes, oldest first.
    public record TurnWithFeedback(ChatTurn turn, List<FeedbackVote> votes) {}

    /// Saves `vote`, replacing the earlier vote of `person`. Repeating the same vote with an empty comment retains
    /// the earlier comment.
    public void saveVote(UUID turnId, String person, FeedbackVote vote, Instant now) {
        jdbi.useHandle(handle -> handle.execute(
                """
                INSERT INTO feedback (turn, person, person_name, wrong, comment, given_at) VALUES (?, ?, ?, ?, ?, ?)
                ON CONFLICT (turn, person) DO UPDATE SET wrong = excluded.wrong, given_at = excluded.given_at,
                    comment = CASE WHEN excluded.wrong = feedback.wrong AND excluded.comment = '' THEN feedback.comment ELSE excluded.comment END
                """,
                turnId,
                person,
                vote.personName(),
                vote.wrong(),
                vote.comment().replace("\0", ""),
                now));
    }

    public void deleteVote(UUID turnId, String person) {
        jdbi.useHandle(handle -> handle.execute("DELETE FROM feedback WHERE turn = ? AND person = ?", turnId, person));
    }

    public int countTurnsWithFeedback(KnowledgeBaseKey scope) {
        return jdbi.withHandle(handle -> handle.select(
                        "SELECT count(DISTINCT turn) FROM feedback JOIN turns ON id = turn WHERE workspace = ? AND database_id = ?",
                        scope.workspace().toStorageKey(),
                        scope.databaseId())
                .mapTo(int.class)
                .one());
    }

    /// Returns `size` turns from `offset`: those voted wrong first, then by most recent vote.
    public List<TurnWithFeedback> findFeedbackPage(KnowledgeBaseKey scope, int offset, int size) {
        return jdbi.withHandle(handle -> handle
                .select("""
                        SELECT body FROM turns JOIN feedback ON id = turn WHERE workspace = ? AND database_id = ?
                        GROUP BY id ORDER BY bool_or(wrong) DESC, max(given_at) DESC, id OFFSET ? LIMIT ?
                        """, scope.workspace().toStorageKey(), scope.databaseId(), offset, size)
                .mapTo(String.class)
                .list()
                .stream()
                .map(StoredChatTurn::deserializeTurn)
                .map(turn -> new TurnWithFeedback(turn, loadVotes(handle, turn.id())))
                .toList());
    }

    /// Returns the answers with feedback whose SQL equals `sql` exactly.
    public List<ChatTurn> findAnswersBySql(KnowledgeBaseKey scope, String sql) {
        return jdbi.withHandle(handle -> handle.select(
                        "SELECT body FROM turns WHERE workspace = ? AND database_id = ? AND sql = ? AND id IN (SELECT turn FROM feedback)",
                        scope.workspace().toStorageKey(),
                        scope.databaseId(),
                        sql)
                .map((row, _) -> StoredChatTurn.deserializeTurn(row.getString("body")))
                .list());
    }

    /// Deletes all feedback on `turnId`, and returns whether there was any.
    public boolean deleteFeedback(UUID turnId) {
        return jdbi.withHandle(handle -> handle.execute("DELETE FROM feedback WHERE turn = ?", turnId)) > 0;
    }

    /// Returns `turn` and the adjacent turns of its conversation on the same database, oldest first.
    public List<ChatTurn> findAdjacentTurns(ChatTurn turn) {
        return jdbi.withHandle(handle -> handle.createQuery("""
                        WITH thread AS (
                            SELECT other.body, other.position, other.position > this.position AS later
                            FROM turns this JOIN turns other USING (workspace, database_id)
                            WHERE this.id = :id AND other.asked_in IN (this.asked_in, this.shown_in))
                        SELECT body FROM (
                            (SELECT * FROM thread WHERE NOT later ORDER BY position DESC LIMIT :count)
                            UNION ALL
                            (SELECT * FROM thread WHERE later ORDER BY position LIMIT :count)) AS near
                        ORDER BY position
                        """)
                .bind("id", turn.id())
                .bind("count", MAX_ADJACENT_TURNS)
                .map((row, _) -> StoredChatTurn.deserializeTurn(row.getString("body")))
                .list());
    }

    private static List<FeedbackVote> loadVotes(Handle handle, UUID turnId) {
        return handle.select(
                        "SELECT person_name, wrong, comment FROM feedback WHERE turn = ? ORDER BY given_at", turnId)
                .map((row, _) -> new FeedbackVote(
                        row.getString("person_name"), row.getBoolean("wrong"), row.getString("comment")))
                .list();
    }
}
