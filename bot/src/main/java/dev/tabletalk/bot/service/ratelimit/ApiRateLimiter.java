package dev.tabletalk.bot.service.ratelimit;

import dev.tabletalk.bot.service.config.RateLimits;
import dev.tabletalk.bot.service.identity.Principal;
import dev.tabletalk.bot.service.ratelimit.TokenBucketStore.TokenBucketLimit;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/// Counts all API requests in one bucket with the operator's workspace limits, so that API clients and chat
/// users cannot exhaust each other's limits.
public final class ApiRateLimiter implements RequestRateLimiter {
    private static final String BUCKET_KEY = "api";

    private final TokenBucketStore buckets;
    private final List<TokenBucketLimit> bucketLimits;

    public ApiRateLimiter(TokenBucketStore buckets, RateLimits operatorLimits) {
        this.buckets = buckets;
        this.bucketLimits = List.of(
                TokenBucketLimit.createPerMinuteLimit(operatorLimits.workspacePerMinute()),
                TokenBucketLimit.createPerDayLimit(operatorLimits.workspacePerDay()));
    }

    @Override
    public Optional<RateLimitViolation> consumeRequestToken(Principal principal, RateLimits limits) {
        return buckets.tryConsumeTokens(BUCKET_KEY, bucketLimits, 1)
                .map(delay -> Duration.ofSeconds(delay.toSeconds() + 1))
                .map(retryAfter -> new RateLimitViolation(
                        retryAfter,
                        "The API's rate limit is reached. Try again in %d s.".formatted(retryAfter.toSeconds())));
    }
}
