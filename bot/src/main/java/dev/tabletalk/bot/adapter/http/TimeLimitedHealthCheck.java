package dev.tabletalk.bot.adapter.http;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/// A boolean health check that returns within `CHECK_TIMEOUT` even if the checked resource hangs. The health endpoints
/// are unauthenticated, so only one check runs at a time and concurrent callers share its result, which bounds the
/// query load.
final class TimeLimitedHealthCheck {
    private static final Duration CHECK_TIMEOUT = Duration.ofSeconds(2);
    private static final Duration RESULT_TTL = Duration.ofMillis(500);

    private final BooleanSupplier check;
    private @Nullable CompletableFuture<Boolean> cachedResult;

    TimeLimitedHealthCheck(BooleanSupplier check) {
        this.check = check;
    }

    /// Returns the result of the current check, starting one if none is cached. A check that exceeds
    /// `CHECK_TIMEOUT` yields false, and that result stays cached until the check ends.
    synchronized CompletableFuture<Boolean> checkHealth() {
        if (cachedResult == null) {
            CompletableFuture<Boolean> runningCheck = CompletableFuture.supplyAsync(
                            check::getAsBoolean, Thread::startVirtualThread)
                    .exceptionally(_ -> false);
            cachedResult =
                    runningCheck.copy().completeOnTimeout(false, CHECK_TIMEOUT.toMillis(), TimeUnit.MILLISECONDS);
            var _ = runningCheck.thenRunAsync(
                    this::clearCachedResult,
                    CompletableFuture.delayedExecutor(RESULT_TTL.toMillis(), TimeUnit.MILLISECONDS, Runnable::run));
        }
        return cachedResult;
    }

    private synchronized void clearCachedResult() {
        cachedResult = null;
    }
}
