package dev.tabletalk.bot.chat.admin;

import dev.tabletalk.bot.service.job.BestEffortTaskExecutor;
import dev.tabletalk.core.error.OutageException;
import dev.tabletalk.core.error.Problem;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/// The result of a time-limited database call that a user is waiting for. Slack shows an error if a click or form
/// takes three seconds.
sealed interface DatabaseCallResult<T> {
    Duration TIMEOUT = Duration.ofSeconds(2);
    String TIMEOUT_MESSAGE = "The database has not finished answering. Try again in a moment.";

    record DatabaseCallSuccess<T>(T value) implements DatabaseCallResult<T> {}

    record DatabaseCallFailure<T>(Problem problem) implements DatabaseCallResult<T> {}

    /// The call exceeded `TIMEOUT`. It keeps running, so a later call may find its work finished.
    record DatabaseCallTimeout<T>() implements DatabaseCallResult<T> {}

    /// Starts `call` immediately. The returned future completes within [#TIMEOUT].
    static <T> CompletableFuture<DatabaseCallResult<T>> callAsyncWithTimeout(Supplier<T> call) {
        return BestEffortTaskExecutor.supplyAsync(() -> captureResult(call))
                .completeOnTimeout(new DatabaseCallTimeout<>(), TIMEOUT.toMillis(), TimeUnit.MILLISECONDS);
    }

    static <T> DatabaseCallResult<T> callWithTimeout(Supplier<T> call) {
        return callAsyncWithTimeout(call).join();
    }

    private static <T> DatabaseCallResult<T> captureResult(Supplier<T> call) {
        try {
            return new DatabaseCallSuccess<>(call.get());
        } catch (OutageException e) {
            return new DatabaseCallFailure<>(e.toProblem());
        }
    }
}
