package dev.tabletalk.bot.adapter.slack.web;

import dev.tabletalk.bot.adapter.slack.web.SlackException.SlackFailureKind;
import io.github.resilience4j.retry.Retry;
import io.github.resilience4j.retry.RetryConfig;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Predicate;

/// The retry policies for calls to Slack. Each rethrows the last [SlackException] when its attempts are
/// exhausted or its wait is interrupted.
public final class SlackRetryPolicies {
    /// Retries a failure such as a closed keep-alive connection. Rejections are not retried, nor are rate
    /// limits, for which the request has already waited.
    public static final Retry TRANSIENT_FAILURE = createRetryPolicy(
            "slack-transient-failure",
            failure -> failure.getKind() != SlackFailureKind.REJECTED
                    && !failure.getErrorCode().equals(SlackException.RATE_LIMITED),
            100,
            1000);

    /// Retries the update of a pushed modal, which exists only after Slack has processed the acknowledgement.
    public static final Retry VIEW_NOT_FOUND = createRetryPolicy(
            "slack-view-not-found", failure -> failure.getErrorCode().equals("not_found"), 200, 500, 2000);

    /// Retries while Slack processes an uploaded image, which usually takes one or two seconds.
    static final Retry FILE_NOT_READY = createRetryPolicy(
            "slack-file-not-ready", SlackException::isFileNotReady, 250, 500, 750, 1000, 2000, 4000, 8000, 16_000);

    private static final Duration MAX_RATE_LIMIT_WAIT = Duration.ofSeconds(70);
    private static final int MAX_RATE_LIMITED_ATTEMPTS = 10;

    private SlackRetryPolicies() {}

    /// Returns the policy for one request, which waits for each `Retry-After` while the total wait is within
    /// `MAX_RATE_LIMIT_WAIT`.
    static Retry createRateLimitPolicy() {
        var waitedMillis = new AtomicLong();
        return Retry.of(
                "slack-rate-limit",
                RetryConfig.custom()
                        .maxAttempts(MAX_RATE_LIMITED_ATTEMPTS)
                        .retryOnException(failure -> failure instanceof SlackException slackFailure
                                && slackFailure
                                        .getRetryAfter()
                                        .filter(delay ->
                                                delay.compareTo(MAX_RATE_LIMIT_WAIT.minusMillis(waitedMillis.get()))
                                                        <= 0)
                                        .isPresent())
                        .intervalBiFunction((_, result) -> {
                            long delayMillis = ((SlackException) result.getLeft())
                                    .getRetryAfter()
                                    .orElseThrow()
                                    .toMillis();
                            waitedMillis.addAndGet(delayMillis);
                            return delayMillis;
                        })
                        .build());
    }

    private static Retry createRetryPolicy(String name, Predicate<SlackException> isRetryable, long... delaysMillis) {
        return Retry.of(
                name,
                RetryConfig.custom()
                        .maxAttempts(delaysMillis.length + 1)
                        .retryOnException(failure ->
                                failure instanceof SlackException slackFailure && isRetryable.test(slackFailure))
                        .intervalBiFunction((attemptCount, _) -> delaysMillis[attemptCount - 1])
                        .build());
    }
}
