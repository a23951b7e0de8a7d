package dev.tabletalk.bot.chat.inbox;

import dev.tabletalk.bot.service.identity.ConversationAddress;
import dev.tabletalk.bot.service.identity.WorkspaceId;
import dev.tabletalk.bot.service.state.WorkspaceRowStore;
import dev.tabletalk.bot.service.telemetry.RequestId;
import java.time.Instant;
import java.util.Optional;
import org.jdbi.v3.core.Jdbi;

/// Stores the inbox's jobs. Each pending job has a db-scheduler execution under its id, which this class also writes,
/// so that both are committed atomically.
public final class InboxStore {
    public static final String TASK_NAME = "inbox";

    private final Jdbi jdbi;

    public InboxStore(Jdbi jdbi) {
        this.jdbi = jdbi;
    }

    /// A job with its deduplication and ordering keys.
    ///
    /// @param deliveryId together with the channel, distinguishes a redelivery from a new event
    /// @param unaddressed whether it is a message that does not address the bot
    /// @param orderingKey jobs with the same key run in order
    public record KeyedInboxJob(InboxJob job, String deliveryId, boolean unaddressed, String orderingKey) {}

    /// An unfinished job.
    ///
    /// @param blocked whether an earlier job with the same `orderingKey` is still pending
    /// @param duplicate whether the same message was already processed through its other delivery
    public record PendingInboxJob(
            long jobId,
            RequestId requestId,
            InboxJob job,
            String orderingKey,
            boolean admitted,
            boolean blocked,
            boolean duplicate) {}

    /// Adds `entry` and schedules its execution. Returns false if it is a duplicate.
    public boolean enqueueJob(KeyedInboxJob entry, RequestId requestId, Instant receivedAt) {
        ConversationAddress address = entry.job().getSender().address();
        // The advisory lock makes the ids of one ordering key commit in order, so a job never starts before an earlier
        // job that is not yet visible.
        return jdbi.withHandle(handle -> handle.createUpdate("""
                WITH known AS (%s),
                added AS (
                    INSERT INTO inbox (workspace, channel, delivery, overheard, lane, job, request_id, received_at)
                    SELECT :workspace, :channel, :delivery, :overheard, :lane, CAST(:job AS json), :request, :receivedAt
                    FROM pg_advisory_xact_lock(hashtextextended(:workspace || :lane, 0))
                    ON CONFLICT DO NOTHING
                    RETURNING id)
                INSERT INTO scheduled_tasks (task_name, task_instance, execution_time, picked, consecutive_failures, version)
                SELECT :task, id, :due, false, 0, 1 FROM added
                """.formatted(WorkspaceRowStore.ENSURE_ROW_SQL))
                        .bind("workspace", address.workspace().toStorageKey())
                        .bind("channel", address.channel())
                        .bind("delivery", entry.deliveryId())
                        .bind("overheard", entry.unaddressed())
                        .bind("lane", entry.orderingKey())
                        .bind("job", StoredInboxJob.serializeJob(entry.job()))
                        .bind("request", requestId.text())
                        .bind("receivedAt", receivedAt)
                        .bind("task", TASK_NAME)
                        .bind("due", Instant.now())
                        .execute())
                == 1;
    }

    /// Returns whether the bot has been addressed at `address` or has posted an answer there.
    public boolean hasBotActivity(ConversationAddress address) {
        return jdbi.withHandle(handle -> handle.createQuery("""
                SELECT EXISTS (SELECT FROM inbox WHERE workspace = :workspace AND lane = :conversation)
                    OR EXISTS (SELECT FROM turns WHERE workspace = :workspace AND shown_in = :conversation)
                """)
                .bind("workspace", address.workspace().toStorageKey())
                .bind("conversation", address.getConversationKey())
                .mapTo(boolean.class)
                .one());
    }

    public Optional<PendingInboxJob> findPendingJob(long jobId) {
        return jdbi.withHandle(handle -> handle.createQuery("""
                SELECT request_id, job, lane, admitted,
                    EXISTS (SELECT FROM inbox earlier
                            WHERE (earlier.workspace, earlier.lane) = (inbox.workspace, inbox.lane)
                              AND earlier.id < inbox.id AND earlier.job IS NOT NULL) AS waiting,
                    EXISTS (SELECT FROM inbox twin
                            WHERE (twin.workspace, twin.channel, twin.delivery) = (inbox.workspace, inbox.channel, inbox.delivery)
                              AND twin.job IS NULL) AS duplicate
                FROM inbox WHERE id = :id AND job IS NOT NULL
                """)
                .bind("id", jobId)
                .map((row, _) -> new PendingInboxJob(
                        jobId,
                        new RequestId(row.getString("request_id")),
                        StoredInboxJob.deserializeJob(row.getString("job")),
                        row.getString("lane"),
                        row.getBoolean("admitted"),
                        row.getBoolean("waiting"),
                        row.getBoolean("duplicate")))
                .findOne());
    }

    /// Returns whether the execution of `jobId` is still at `version`, that is, no other replica has picked it
    /// since.
    public boolean isExecutionCurrent(long jobId, long version) {
        return jdbi.withHandle(handle -> handle.select(
                        "SELECT EXISTS (SELECT FROM scheduled_tasks WHERE task_name = ? AND task_instance = ? AND version = ?)",
                        TASK_NAME,
                        Long.toString(jobId),
                        version)
                .mapTo(boolean.class)
                .one());
    }

    /// Marks `jobId` as admitted, with an asynchronous commit: if the update is lost, a question is at worst
    /// charged twice.
    public void markJobAdmitted(long jobId) {
        jdbi.useHandle(handle -> handle.execute(
                "UPDATE inbox SET admitted = true FROM set_config('synchronous_commit', 'off', true) WHERE id = ?",
                jobId));
    }

    public void replaceJob(long jobId, InboxJob job, String orderingKey) {
        jdbi.useHandle(handle -> handle.execute(
                "UPDATE inbox SET job = CAST(? AS json), lane = ? WHERE id = ?",
                StoredInboxJob.serializeJob(job),
                orderingKey,
                jobId));
    }

    /// Deletes the job's payload and retains its deduplication key.
    public void completeJob(long jobId) {
        jdbi.useHandle(handle -> handle.execute("UPDATE inbox SET job = NULL WHERE id = ?", jobId));
    }

    /// Deletes the job and its deduplication key.
    public void deleteJob(long jobId) {
        jdbi.useHandle(handle -> handle.execute("DELETE FROM inbox WHERE id = ?", jobId));
    }

    /// Makes the first pending job of `orderingKey` due now, unless it is running or backing off after a failure.
    /// Returns whether a job was updated.
    public boolean triggerNextJob(WorkspaceId workspace, String orderingKey) {
        return jdbi.withHandle(handle -> handle.createUpdate("""
                UPDATE scheduled_tasks SET execution_time = least(execution_time, :now)
                WHERE task_name = :task AND NOT picked AND consecutive_failures = 0 AND task_instance = (
                    SELECT CAST(min(id) AS text) FROM inbox WHERE workspace = :workspace AND lane = :lane AND job IS NOT NULL)
                """)
                        .bind("now", Instant.now())
                        .bind("task", TASK_NAME)
                        .bind("workspace", workspace.toStorageKey())
                        .bind("lane", orderingKey)
                        .execute())
                == 1;
    }

    public void deleteExpiredJobs(Instant cutoff) {
        jdbi.useHandle(handle -> handle.execute("DELETE FROM inbox WHERE received_at < ?", cutoff));
    }
}
