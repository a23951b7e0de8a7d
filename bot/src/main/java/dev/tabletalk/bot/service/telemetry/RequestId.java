package dev.tabletalk.bot.service.telemetry;

import java.util.HexFormat;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/// The correlation id shared by the log lines and spans of one request, from its arrival to its reply. It is
/// bound as a scoped value, which a new thread does not inherit: start background work through
/// `BestEffortTaskExecutor`, which binds it again.
public record RequestId(String text) {
    private static final ScopedValue<RequestId> CURRENT_ID = ScopedValue.newInstance();
    private static final Pattern SAFE_ID_PATTERN = Pattern.compile("[A-Za-z0-9][A-Za-z0-9_-]{0,63}");

    public static RequestId generateRandomId() {
        return new RequestId(
                HexFormat.of().toHexDigits(ThreadLocalRandom.current().nextLong()));
    }

    /// Returns the caller-supplied id `text` if it is safe to put in a log or an HTTP header, and otherwise a
    /// random id.
    public static RequestId parseOrGenerateId(@Nullable String text) {
        return text != null && SAFE_ID_PATTERN.matcher(text).matches() ? new RequestId(text) : generateRandomId();
    }

    /// Returns the request id bound to the current thread, or a random id if there is none.
    public static RequestId getCurrentId() {
        return findCurrentId().orElseGet(RequestId::generateRandomId);
    }

    static Optional<RequestId> findCurrentId() {
        return CURRENT_ID.isBound() ? Optional.of(CURRENT_ID.get()) : Optional.empty();
    }

    /// Runs `task` with this id bound to the current thread.
    public void runWithRequestId(Runnable task) {
        ScopedValue.where(CURRENT_ID, this).run(task);
    }

    /// Calls `operation` with this id bound to the current thread, and returns its result.
    public <T, X extends Throwable> T callWithRequestId(ScopedValue.CallableOp<T, X> operation) throws X {
        return ScopedValue.where(CURRENT_ID, this).call(operation);
    }
}
