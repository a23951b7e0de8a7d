package dev.tabletalk.core.llm;

import dev.tabletalk.core.error.OutageException;
import dev.tabletalk.core.error.ProblemCode;
import dev.tabletalk.core.trace.Deadline;
import io.github.resilience4j.circuitbreaker.CallNotPermittedException;
import io.github.resilience4j.circuitbreaker.CircuitBreaker;
import io.github.resilience4j.circuitbreaker.CircuitBreakerConfig;
import io.github.resilience4j.core.IntervalFunction;
import io.github.resilience4j.retry.Retry;
import io.github.resilience4j.retry.RetryConfig;
import java.time.Duration;

/// Wraps one model with a rate limiter, bounded retries and a circuit breaker.
public final class ModelGateway implements LanguageModel {
    private static final int MAX_ATTEMPTS = 3;
    private static final IntervalFunction BACKOFF =
            IntervalFunction.ofExponentialRandomBackoff(Duration.ofMillis(250), 2);

    /// For a longer retry delay, an error reply or the fallback model is preferable to waiting.
    private static final Duration MAX_RETRY_DELAY = Duration.ofSeconds(15);

    /// Deliberately low, because schemas and SQL need more tokens per character than prose.
    private static final int CHARACTERS_PER_TOKEN = 3;

    private static final int ESTIMATED_REPLY_TOKENS = 300;

    private final LanguageModel model;
    private final ModelRateLimiter rateLimiter;
    private final CircuitBreaker breaker = CircuitBreaker.of(
            "model",
            CircuitBreakerConfig.custom()
                    .slidingWindowSize(10)
                    .minimumNumberOfCalls(5)
                    .failureRateThreshold(80)
                    .slowCallDurationThreshold(Duration.ofDays(1))
                    .waitDurationInOpenState(Duration.ofSeconds(5))
                    .permittedNumberOfCallsInHalfOpenState(3)
                    .ignoreException(failure -> !isServerFailure(failure))
                    .build());

    public ModelGateway(LanguageModel model, ModelRateLimiter rateLimiter) {
        this.model = model;
        this.rateLimiter = rateLimiter;
    }

    @Override
    public ModelCompletion generateCompletion(ModelPrompt prompt, Duration timeout) {
        var deadline = new Deadline(timeout);
        try {
            return breaker.executeSupplier(() -> createRetryPolicy(deadline).executeSupplier(() -> {
                reserveRateLimitCapacity(prompt);
                return model.generateCompletion(prompt, deadline.getRemainingTime());
            }));
        } catch (CallNotPermittedException _) {
            throw new OutageException(
                    ProblemCode.MODEL_UNAVAILABLE,
                    "The model server has failed repeatedly, so the circuit breaker is open for a few seconds. Try again shortly.");
        }
    }

    /// Returns whether `failure` counts against the circuit breaker. An interrupt of the calling thread
    /// does not, because it says nothing about the server.
    private static boolean isServerFailure(Throwable failure) {
        return failure instanceof OutageException outage
                && outage.toProblem().code() == ProblemCode.MODEL_UNAVAILABLE
                && !Thread.currentThread().isInterrupted();
    }

    private void reserveRateLimitCapacity(ModelPrompt prompt) {
        long characterCount = prompt.instructions().length()
                + prompt.messages().stream()
                        .mapToLong(message -> message.text().length())
                        .sum();
        Duration retryDelay =
                rateLimiter.reserveCapacity(characterCount / CHARACTERS_PER_TOKEN + ESTIMATED_REPLY_TOKENS);
        if (retryDelay.isPositive()) {
            throw ModelOutageException.forRateLimit(retryDelay);
        }
    }

    private static Retry createRetryPolicy(Deadline deadline) {
        return Retry.of(
                "model",
                RetryConfig.custom()
                        .maxAttempts(MAX_ATTEMPTS)
                        .retryOnException(failure -> failure instanceof ModelOutageException outage
                                && outage.isRetryable()
                                && isRetryDelayAcceptable(outage.getRetryAfter().orElse(Duration.ZERO), deadline))
                        .intervalBiFunction((attemptCount, result) -> Math.max(
                                BACKOFF.apply(attemptCount),
                                ((ModelOutageException) result.getLeft())
                                        .getRetryAfter()
                                        .map(Duration::toMillis)
                                        .orElse(0L)))
                        .build());
    }

    private static boolean isRetryDelayAcceptable(Duration retryDelay, Deadline deadline) {
        return retryDelay.compareTo(MAX_RETRY_DELAY) <= 0 && retryDelay.compareTo(deadline.getRemainingTime()) < 0;
    }
}
