package dev.tabletalk.bot.chat.conversation;

import dev.tabletalk.bot.service.identity.ConversationAddress;
import dev.tabletalk.bot.service.identity.WorkspaceId;
import dev.tabletalk.core.engine.ReplayableQuery;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.jdbi.v3.core.Jdbi;

/// Stores the turns and the state of every conversation.
public final class ChatTurnStore {
    private final Jdbi jdbi;

    public ChatTurnStore(Jdbi jdbi) {
        this.jdbi = jdbi;
    }

    /// Stores `turn` and clears its conversation's `among_people` flag, because the bot is taking part again.
    public void addTurn(ChatTurn turn) {
        jdbi.useHandle(handle -> handle.createUpdate("""
                WITH resumed AS (
                    UPDATE conversations SET among_people = false WHERE workspace = :workspace AND id = :askedIn AND among_people)
                INSERT INTO turns (id, workspace, asked_in, shown_in, database_id, sql, body, asked_at)
                VALUES (:id, :workspace, :askedIn, :shownIn, :database, :sql, CAST(:body AS json), :askedAt)
                """)
                .bind("id", turn.id())
                .bind("workspace", turn.requester().getWorkspaceId().toStorageKey())
                .bind("askedIn", turn.requester().address().getConversationKey())
                .bind("shownIn", turn.replyAddress().getConversationKey())
                .bind("database", turn.getDatabaseId().orElse(null))
                .bind("sql", turn.getQuery().map(ReplayableQuery::sql).orElse(null))
                .bind("body", StoredChatTurn.serializeTurn(turn))
                .bind("askedAt", turn.askedAt().toInstant())
                .execute());
    }

    /// Returns the turn for `id`, a button's argument. Returns empty if the turn has expired or belongs to another
    /// workspace, or if `id` is not a UUID.
    public Optional<ChatTurn> findTurn(WorkspaceId workspace, String id) {
        UUID turnId;
        try {
            turnId = UUID.fromString(id);
        } catch (IllegalArgumentException _) {
            return Optional.empty();
        }
        return jdbi.withHandle(handle -> handle.select(
                                "SELECT body FROM turns WHERE workspace = ? AND id = ?",
                                workspace.toStorageKey(),
                                turnId)
                        .mapTo(String.class)
                        .findOne())
                .map(StoredChatTurn::deserializeTurn);
    }

    /// Returns up to `count` of the latest turns that were asked or shown at `address` since its last reset,
    /// oldest first.
    public List<ChatTurn> findLatestTurns(ConversationAddress address, int count) {
        List<String> bodies = jdbi.withHandle(handle -> handle.createQuery("""
                WITH start AS (
                    SELECT coalesce(max(started_after), 0) AS position FROM conversations
                    WHERE workspace = :workspace AND id = :conversation)
                SELECT body FROM turns WHERE id IN (
                    (SELECT id FROM turns WHERE workspace = :workspace AND asked_in = :conversation ORDER BY position DESC LIMIT :count)
                    UNION ALL
                    (SELECT id FROM turns WHERE workspace = :workspace AND shown_in = :conversation ORDER BY position DESC LIMIT :count))
                AND position > (SELECT position FROM start)
                ORDER BY position DESC LIMIT :count
                """)
                .bind("workspace", address.workspace().toStorageKey())
                .bind("conversation", address.getConversationKey())
                .bind("count", count)
                .mapTo(String.class)
                .list());
        return bodies.reversed().stream().map(StoredChatTurn::deserializeTurn).toList();
    }

    public void resetConversation(ConversationAddress address, Instant now) {
        jdbi.useHandle(handle -> handle.createUpdate("""
                INSERT INTO conversations (workspace, id, started_after, changed_at)
                SELECT :workspace, :conversation, coalesce(max(position), 0), :now FROM turns
                WHERE workspace = :workspace AND (asked_in = :conversation OR shown_in = :conversation)
                ON CONFLICT (workspace, id) DO UPDATE
                SET started_after = excluded.started_after, among_people = false, changed_at = excluded.changed_at
                """)
                .bind("workspace", address.workspace().toStorageKey())
                .bind("conversation", address.getConversationKey())
                .bind("now", now)
                .execute());
    }

    public boolean isConversationReset(ConversationAddress address) {
        return jdbi.withHandle(handle -> handle.select(
                        "SELECT EXISTS (SELECT FROM conversations WHERE workspace = ? AND id = ? AND started_after > 0)",
                        address.workspace().toStorageKey(),
                        address.getConversationKey())
                .mapTo(boolean.class)
                .one());
    }

    public void markUserDiscussion(ConversationAddress address, Instant now) {
        jdbi.useHandle(
                handle -> handle.execute("""
                INSERT INTO conversations (workspace, id, among_people, changed_at) VALUES (?, ?, true, ?)
                ON CONFLICT (workspace, id) DO UPDATE SET among_people = true, changed_at = excluded.changed_at
                """, address.workspace().toStorageKey(), address.getConversationKey(), now));
    }

    /// Returns whether users have written to each other at `address` since the bot's last turn.
    public boolean hasUserDiscussion(ConversationAddress address) {
        return jdbi.withHandle(handle -> handle.select(
                        "SELECT among_people FROM conversations WHERE workspace = ? AND id = ?",
                        address.workspace().toStorageKey(),
                        address.getConversationKey())
                .mapTo(boolean.class)
                .findOne()
                .orElse(false));
    }

    public void deleteExpiredTurns(Instant cutoff) {
        jdbi.useHandle(handle -> {
            handle.execute("DELETE FROM turns WHERE asked_at < ?", cutoff);
            handle.execute("DELETE FROM conversations WHERE changed_at < ?", cutoff);
        });
    }
}
