package dev.tabletalk.bot.chat.inbox;

import com.github.kagkarlsson.scheduler.task.CompletionHandler;
import com.github.kagkarlsson.scheduler.task.Execution;
import com.github.kagkarlsson.scheduler.task.ExecutionComplete;
import com.github.kagkarlsson.scheduler.task.ExecutionOperations;
import com.github.kagkarlsson.scheduler.task.Task;
import com.github.kagkarlsson.scheduler.task.helper.Tasks;
import dev.tabletalk.bot.chat.inbox.InboxStore.PendingInboxJob;
import dev.tabletalk.bot.chat.platform.MessageDeliveryException;
import dev.tabletalk.bot.service.identity.WorkspaceId;
import dev.tabletalk.bot.service.job.BackgroundTaskScheduler;
import dev.tabletalk.bot.service.job.WorkspaceConcurrencyLimiter;
import io.github.resilience4j.retry.Retry;
import io.github.resilience4j.retry.RetryConfig;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jdbi.v3.core.JdbiException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// Consumes inbox jobs: checks that a job may start, runs it, and applies the retry policy after a failure.
public final class InboxWorker {
    private static final Logger LOG = LoggerFactory.getLogger(InboxWorker.class);

    /// A process crash counts as an attempt, so a message that crashes its process is not retried indefinitely.
    private static final int MAX_ATTEMPTS = 4;
    /// The failure notice is retried far longer, because it needs no model call and the platform may be down.
    private static final int MAX_ATTEMPTS_WITH_FAILURE_NOTICE = 30;

    private static final Duration BASE_RETRY_DELAY = Duration.ofSeconds(1);
    private static final Duration MAX_RETRY_DELAY = Duration.ofMinutes(2);
    /// Only a fallback: a blocked job is rescheduled immediately when its predecessor finishes.
    private static final Duration BLOCKED_JOB_DELAY = Duration.ofSeconds(5);

    /// Retries recording a job's completion while the state database restarts. The reply is already posted, so
    /// failing the job would post it again.
    private static final Retry COMPLETION_RETRY = Retry.of(
            "inbox-completion",
            RetryConfig.custom()
                    .maxAttempts(240)
                    .waitDuration(Duration.ofMillis(250))
                    .retryExceptions(JdbiException.class)
                    .build());

    private final InboxStore store;
    private final BackgroundTaskScheduler backgroundTaskScheduler;
    private final InboxJobHandler handler;
    private final WorkspaceConcurrencyLimiter concurrencyLimiter =
            new WorkspaceConcurrencyLimiter(BackgroundTaskScheduler.MAX_CONCURRENT_TASKS);

    public InboxWorker(InboxStore store, BackgroundTaskScheduler backgroundTaskScheduler, InboxJobHandler handler) {
        this.store = store;
        this.backgroundTaskScheduler = backgroundTaskScheduler;
        this.handler = handler;
    }

    public Task<Void> createSchedulerTask() {
        return Tasks.custom(InboxStore.TASK_NAME, Void.class)
                .onDeadExecutionRevive()
                .onFailure(InboxWorker::rescheduleFailedJob)
                .execute((_, context) -> executeJob(context.getExecution()));
    }

    private CompletionHandler<Void> executeJob(Execution execution) {
        Optional<PendingInboxJob> found =
                callAndLogFailure(execution, () -> store.findPendingJob(Long.parseLong(execution.getId())));
        if (found.isEmpty()) {
            return (_, operations) -> operations.remove();
        }
        PendingInboxJob pendingJob = found.get();
        return pendingJob
                .requestId()
                .callWithRequestId(() -> callAndLogFailure(execution, () -> executePendingJob(pendingJob, execution)));
    }

    /// Logs and rethrows a failure of `step`. The scheduler's failure handler cannot log it, because it runs
    /// outside the scope of the job's request id.
    private static <T> T callAndLogFailure(Execution execution, Supplier<T> step) {
        try {
            return step.get();
        } catch (RuntimeException | Error failure) {
            LOG.warn(
                    "Job {} failed on attempt {}",
                    Long.parseLong(execution.getId()),
                    execution.consecutiveFailures + 1,
                    failure);
            throw failure;
        }
    }

    private CompletionHandler<Void> executePendingJob(PendingInboxJob pendingJob, Execution execution) {
        WorkspaceId workspace = pendingJob.job().getSender().getWorkspaceId();
        if (pendingJob.blocked()) {
            return (complete, operations) -> {
                operations.reschedule(complete, Instant.now().plus(BLOCKED_JOB_DELAY));
                // The predecessor may have just finished, while this job was executing and could not be rescheduled.
                triggerNextJob(workspace, pendingJob.orderingKey());
            };
        }
        if (!concurrencyLimiter.tryAcquireSlot(workspace)) {
            return (complete, operations) ->
                    operations.reschedule(complete, Instant.now().plus(BASE_RETRY_DELAY));
        }
        var jobContext = new JobExecutionContext(
                store,
                pendingJob,
                () -> !backgroundTaskScheduler.isStopped()
                        && store.isExecutionCurrent(pendingJob.jobId(), execution.version));
        try {
            if (!pendingJob.duplicate()) {
                attemptJob(pendingJob, jobContext, execution.consecutiveFailures);
            }
            COMPLETION_RETRY.executeRunnable(jobContext::recordCompletion);
        } finally {
            concurrencyLimiter.releaseSlot(workspace);
        }
        triggerNextJob(workspace, jobContext.getOrderingKey());
        return (_, operations) -> operations.remove();
    }

    private void attemptJob(PendingInboxJob pendingJob, JobExecutionContext jobContext, int failureCount) {
        if (failureCount >= MAX_ATTEMPTS) {
            trySendFailureNotice(pendingJob, failureCount);
            return;
        }
        try {
            handler.handleJob(pendingJob.job(), jobContext);
        } catch (MessageDeliveryException e) {
            if (e.isRetryable()) {
                throw e;
            }
            LOG.warn("Job {} failed with a permanent delivery error", pendingJob.jobId(), e);
            trySendFailureNotice(pendingJob, failureCount);
        }
    }

    private void trySendFailureNotice(PendingInboxJob pendingJob, int failureCount) {
        try {
            handler.sendFailureNotice(pendingJob.job());
        } catch (RuntimeException e) {
            if (isTransientFailure(e) && failureCount < MAX_ATTEMPTS_WITH_FAILURE_NOTICE) {
                throw e;
            }
            LOG.error("Job {} is abandoned, and sending the failure notice failed", pendingJob.jobId(), e);
        }
    }

    private void triggerNextJob(WorkspaceId workspace, String orderingKey) {
        if (store.triggerNextJob(workspace, orderingKey)) {
            backgroundTaskScheduler.triggerDueTaskPoll();
        }
    }

    private static void rescheduleFailedJob(ExecutionComplete failedExecution, ExecutionOperations<Void> operations) {
        Execution execution = failedExecution.getExecution();
        Throwable cause = failedExecution.getCause().orElseThrow();
        // Clears the interrupt flag from shutdown, which would prevent the pool from providing a connection.
        Thread.interrupted();
        operations.reschedule(
                failedExecution, Instant.now().plus(computeRetryDelay(cause, execution.consecutiveFailures)));
    }

    /// Returns the delay before the next attempt. An outage backs off quadratically up to `MAX_RETRY_DELAY`. Any
    /// other failure is retried immediately, up to `MAX_ATTEMPTS`, because the thread's next turn is blocked.
    private static Duration computeRetryDelay(Throwable cause, int previousFailureCount) {
        if (!isTransientFailure(cause) && previousFailureCount < MAX_ATTEMPTS) {
            return Duration.ZERO;
        }
        Duration backoff = BASE_RETRY_DELAY.multipliedBy((1L + previousFailureCount) * (1L + previousFailureCount));
        return Collections.min(List.of(backoff, MAX_RETRY_DELAY));
    }

    private static boolean isTransientFailure(Throwable cause) {
        return cause instanceof JdbiException
                || (cause instanceof MessageDeliveryException deliveryFailure && deliveryFailure.isRetryable());
    }
}
