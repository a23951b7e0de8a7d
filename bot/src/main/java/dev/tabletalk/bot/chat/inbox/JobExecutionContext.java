package dev.tabletalk.bot.chat.inbox;

import dev.tabletalk.bot.chat.inbox.InboxJob.MessageJob;
import dev.tabletalk.bot.chat.inbox.InboxStore.PendingInboxJob;
import dev.tabletalk.bot.chat.platform.IncomingMessage;
import java.util.function.BooleanSupplier;

/// The state of one attempt at one job, through which the handler queries and updates the inbox. Confined to the
/// handler's thread.
public final class JobExecutionContext {
    private final InboxStore store;
    private final PendingInboxJob pendingJob;
    private final BooleanSupplier ownershipCheck;
    private String orderingKey;
    private boolean skipped;

    JobExecutionContext(InboxStore store, PendingInboxJob pendingJob, BooleanSupplier ownershipCheck) {
        this.store = store;
        this.pendingJob = pendingJob;
        this.ownershipCheck = ownershipCheck;
        this.orderingKey = pendingJob.orderingKey();
    }

    /// Returns whether an earlier attempt passed the rate limit.
    public boolean wasJobAdmitted() {
        return pendingJob.admitted();
    }

    public void markJobAdmitted() {
        store.markJobAdmitted(pendingJob.jobId());
    }

    /// Replaces the job with `message` and moves it to that message's thread: follow-ups there wait for it, and a
    /// retry resumes there.
    public void replaceJobMessage(IncomingMessage message) {
        orderingKey = message.sender().address().getConversationKey();
        store.replaceJob(pendingJob.jobId(), new MessageJob(message), orderingKey);
    }

    /// Marks the job as skipped. Its row is deleted on completion, so it can be enqueued again as a mention or a
    /// later click.
    public void markJobSkipped() {
        skipped = true;
    }

    /// Throws [JobOwnershipLostException] if this attempt no longer owns the job: the replica is stopping, or it
    /// missed so many heartbeats that it was considered dead. Call it before posting.
    public void verifyOwnership() {
        if (Thread.currentThread().isInterrupted() || !ownershipCheck.getAsBoolean()) {
            throw new JobOwnershipLostException();
        }
    }

    String getOrderingKey() {
        return orderingKey;
    }

    void recordCompletion() {
        if (skipped) {
            store.deleteJob(pendingJob.jobId());
        } else {
            store.completeJob(pendingJob.jobId());
        }
    }

    /// Thrown when another attempt will finish the job.
    static final class JobOwnershipLostException extends RuntimeException {}
}
