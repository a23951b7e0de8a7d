package dev.tabletalk.bot.service.ratelimit;

import dev.tabletalk.bot.service.ratelimit.TokenBucketStore.TokenBucketLimit;
import dev.tabletalk.core.llm.ModelRateLimiter;
import dev.tabletalk.core.llm.ModelSettings;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;

/// A model's request and token budget, stored in the state database so that it applies across replicas.
public record DistributedModelBudget(TokenBucketStore buckets, String name, ModelSettings model)
        implements ModelRateLimiter {
    @Override
    public Duration reserveCapacity(long tokens) {
        Optional<Duration> delay = tryConsumeBudget("requests", model.requestsPerMinute(), 1);
        if (delay.isEmpty()) {
            delay = tryConsumeBudget("tokens", model.tokensPerMinute(), tokens);
            if (delay.isPresent()) {
                model.requestsPerMinute()
                        .ifPresent(perMinute ->
                                buckets.refundTokens(buildBucketKey("requests"), createBucketLimits(perMinute), 1));
            }
        }
        return delay.orElse(Duration.ZERO);
    }

    /// Consumes `amount` from the bucket for `unit`, and returns the time to wait if it has too few tokens. An
    /// `amount` above `perMinute` consumes the whole budget, because such a prompt could otherwise never be sent.
    private Optional<Duration> tryConsumeBudget(String unit, OptionalInt perMinute, long amount) {
        return perMinute.isEmpty()
                ? Optional.empty()
                : buckets.tryConsumeTokens(
                        buildBucketKey(unit),
                        createBucketLimits(perMinute.getAsInt()),
                        Math.min(amount, perMinute.getAsInt()));
    }

    private String buildBucketKey(String unit) {
        return name + ":" + unit;
    }

    private static List<TokenBucketLimit> createBucketLimits(int perMinute) {
        return List.of(TokenBucketLimit.createPerMinuteLimit(perMinute));
    }
}
