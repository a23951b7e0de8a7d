package dev.tabletalk.core.trace;

import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;

/// A deadline on the monotonic clock. Thread-safe.
public final class Deadline {
    private final AtomicLong endNanos;

    public Deadline(Duration timeout) {
        endNanos = new AtomicLong(System.nanoTime() + timeout.toNanos());
    }

    public Duration getRemainingTime() {
        return Duration.ofNanos(Math.max(0, endNanos.get() - System.nanoTime()));
    }

    public boolean isExpired() {
        return getRemainingTime().isZero();
    }

    /// Returns the result of `action` and extends the deadline by its duration. Used while waiting for user
    /// confirmation.
    public boolean runWithClockPaused(BooleanSupplier action) {
        long startNanos = System.nanoTime();
        boolean result = action.getAsBoolean();
        endNanos.addAndGet(System.nanoTime() - startNanos);
        return result;
    }
}
