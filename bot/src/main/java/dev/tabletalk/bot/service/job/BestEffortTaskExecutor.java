package dev.tabletalk.bot.service.job;

import dev.tabletalk.bot.service.telemetry.RequestId;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// Runs tasks that a reply does not wait for, or waits for with a timeout. Unlike inbox jobs, they are lost if the
/// process stops. Each runs on a new virtual thread, with the caller's request id.
public final class BestEffortTaskExecutor {
    private static final Logger LOG = LoggerFactory.getLogger(BestEffortTaskExecutor.class);

    private BestEffortTaskExecutor() {}

    public static <T> CompletableFuture<T> supplyAsync(Supplier<T> task) {
        return CompletableFuture.supplyAsync(task, BestEffortTaskExecutor::startThread);
    }

    /// Runs `task` in the background through [#runAndLogFailure].
    public static Thread startBackgroundTask(String name, Runnable task) {
        return startThread(() -> runAndLogFailure(name, task));
    }

    private static Thread startThread(Runnable task) {
        RequestId requestId = RequestId.getCurrentId();
        return Thread.startVirtualThread(() -> requestId.runWithRequestId(task));
    }

    /// Runs `task` on the current thread. A `RuntimeException` is logged under `name` and not propagated.
    public static void runAndLogFailure(String name, Runnable task) {
        try {
            task.run();
        } catch (RuntimeException e) {
            LOG.warn("{} failed", name, e);
        }
    }

    /// Waits up to `timeout` for `future`. Returns empty if it has failed or is still running. Does not cancel it.
    public static <T> Optional<T> awaitResult(Duration timeout, CompletableFuture<T> future) {
        return future.thenApply(Optional::of)
                .exceptionally(_ -> Optional.empty())
                .completeOnTimeout(Optional.empty(), timeout.toNanos(), TimeUnit.NANOSECONDS)
                .join();
    }
}
