package dev.tabletalk.bot.adapter.teams.outgoing;

import dev.tabletalk.bot.service.identity.ConversationAddress;
import dev.tabletalk.bot.service.state.StateDatabase;
import dev.tabletalk.bot.service.state.WorkspaceRowStore;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.UUID;
import org.jdbi.v3.core.Jdbi;

/// Stores files until a Teams user accepts them. Files are split into parts, so that none is ever loaded into memory
/// whole.
public final class TeamsPendingUploadStore {
    /// OneDrive requires upload parts in multiples of 320 KiB.
    private static final int PART_BYTES = 16 * 320 * 1024;

    private final Jdbi jdbi;

    public sealed interface UploadClaimResult {
        record UploadClaimAcquired(long size) implements UploadClaimResult {}

        /// Another upload of the file is in progress.
        record UploadInProgress() implements UploadClaimResult {}

        record UploadFileNotFound() implements UploadClaimResult {}
    }

    public TeamsPendingUploadStore(StateDatabase state) {
        this.jdbi = state.getJdbi();
    }

    public UUID addFile(ConversationAddress chat, Path content, Instant expiresAt) throws IOException {
        UUID id = UUID.randomUUID();
        long size = Files.size(content);
        try (InputStream input = Files.newInputStream(content)) {
            jdbi.useTransaction(handle -> {
                WorkspaceRowStore.ensureWorkspaceRowExists(handle, chat.workspace());
                handle.execute(
                        "INSERT INTO teams_files (id, workspace, chat, size, expires_at) VALUES (?, ?, ?, ?, ?)",
                        id,
                        chat.workspace().toStorageKey(),
                        chat.channel(),
                        size,
                        expiresAt);
                for (long offset = 0; offset < size; offset += PART_BYTES) {
                    handle.execute(
                            "INSERT INTO teams_file_parts (file, start, content) VALUES (?, ?, ?)",
                            id,
                            offset,
                            input.readNBytes(PART_BYTES));
                }
            });
        }
        return id;
    }

    /// Reserves the file `id` for one upload until `claimedUntil`. The file is found only if `chat` is the chat in
    /// which it was offered.
    public UploadClaimResult claimUpload(ConversationAddress chat, UUID id, Instant now, Instant claimedUntil) {
        return jdbi.withHandle(handle -> handle.createQuery("""
                        WITH offered AS (
                            SELECT id, size FROM teams_files
                            WHERE id = :id AND workspace = :workspace AND chat = :chat AND expires_at > :now),
                        won AS (
                            UPDATE teams_files SET claimed_until = :until, expires_at = greatest(expires_at, :until)
                            WHERE id IN (SELECT id FROM offered) AND claimed_until < :now RETURNING id)
                        SELECT size, EXISTS (SELECT FROM won) AS won FROM offered
                        """)
                .bind("id", id)
                .bind("workspace", chat.workspace().toStorageKey())
                .bind("chat", chat.channel())
                .bind("now", now)
                .bind("until", claimedUntil)
                .<UploadClaimResult>map((row, _) -> row.getBoolean("won")
                        ? new UploadClaimResult.UploadClaimAcquired(row.getLong("size"))
                        : new UploadClaimResult.UploadInProgress())
                .findOne()
                .orElse(new UploadClaimResult.UploadFileNotFound()));
    }

    public byte[] readFilePart(UUID id, long offset) {
        return jdbi.withHandle(
                handle -> handle.select("SELECT content FROM teams_file_parts WHERE file = ? AND start = ?", id, offset)
                        .mapTo(byte[].class)
                        .one());
    }

    public void releaseClaim(UUID id) {
        jdbi.useHandle(handle -> handle.execute("UPDATE teams_files SET claimed_until = '-infinity' WHERE id = ?", id));
    }

    public void deleteFile(ConversationAddress chat, UUID id) {
        jdbi.useHandle(handle -> handle.execute(
                "DELETE FROM teams_files WHERE id = ? AND workspace = ? AND chat = ?",
                id,
                chat.workspace().toStorageKey(),
                chat.channel()));
    }

    public void deleteExpiredFiles(Instant now) {
        jdbi.useHandle(handle -> handle.execute("DELETE FROM teams_files WHERE expires_at <= ?", now));
    }
}
