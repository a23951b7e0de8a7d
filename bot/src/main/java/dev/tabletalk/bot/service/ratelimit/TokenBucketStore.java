package dev.tabletalk.bot.service.ratelimit;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.tabletalk.bot.service.state.StateDatabase;
import io.github.bucket4j.Bandwidth;
import io.github.bucket4j.Bucket;
import io.github.bucket4j.BucketConfiguration;
import io.github.bucket4j.ConsumptionProbe;
import io.github.bucket4j.TimeMeter;
import io.github.bucket4j.TokensInheritanceStrategy;
import io.github.bucket4j.VerboseResult;
import io.github.bucket4j.distributed.jdbc.PrimaryKeyMapper;
import io.github.bucket4j.distributed.proxy.ProxyManager;
import io.github.bucket4j.distributed.proxy.optimization.Optimizations;
import io.github.bucket4j.postgresql.Bucket4jPostgreSQL;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.jdbi.v3.core.Jdbi;

/// Token buckets in the state database, so that a limit holds across replicas and restarts.
public final class TokenBucketStore {
    private final Jdbi jdbi;
    private final ProxyManager<String> proxyManager;

    /// One batching proxy per bucket in use, so that concurrent callers share a transaction and do not queue for
    /// the bucket's row lock.
    private final Cache<TokenBucketSpec, Bucket> batchingProxies =
            Caffeine.newBuilder().expireAfterAccess(Duration.ofMinutes(1)).build();

    private record TokenBucketSpec(String key, BucketConfiguration configuration) {}

    public TokenBucketStore(StateDatabase state, Clock clock) {
        jdbi = state.getJdbi();
        proxyManager = Bucket4jPostgreSQL.selectForUpdateBasedBuilder(state.getDataSource())
                .primaryKeyMapper(PrimaryKeyMapper.STRING)
                .table("rate_buckets")
                .clientClock(new ClockTimeMeter(clock))
                .build();
    }

    /// Allows a burst of `capacity` tokens, and refills them at a constant rate of `capacity` per
    /// `period`.
    ///
    /// @param name identifies the limit within its bucket, so that it retains its count when its
    ///     capacity changes
    public record TokenBucketLimit(String name, long capacity, Duration period) {
        public static TokenBucketLimit createPerMinuteLimit(long capacity) {
            return new TokenBucketLimit("minute", capacity, Duration.ofMinutes(1));
        }

        public static TokenBucketLimit createPerDayLimit(long capacity) {
            return new TokenBucketLimit("day", capacity, Duration.ofDays(1));
        }

        public TokenBucketLimit withName(String newName) {
            return new TokenBucketLimit(newName, capacity, period);
        }
    }

    /// Consumes `tokens` from all of `limits` or from none. Limits that differ from those of the previous call
    /// apply immediately.
    ///
    /// @param tokens at most the smallest capacity
    /// @return empty if the tokens were consumed, otherwise the time to wait
    public Optional<Duration> tryConsumeTokens(String key, List<TokenBucketLimit> limits, long tokens) {
        BucketConfiguration expectedConfiguration = buildBucketConfiguration(limits);
        var spec = new TokenBucketSpec(key, expectedConfiguration);
        Bucket bucket = getBucketProxy(spec);
        VerboseResult<ConsumptionProbe> firstAttempt = bucket.asVerbose().tryConsumeAndReturnRemaining(tokens);
        batchingProxies.asMap().computeIfAbsent(spec, this::createBatchingProxy);
        ConsumptionProbe probe = firstAttempt.getValue();
        if (!firstAttempt.getConfiguration().equals(expectedConfiguration)) {
            if (probe.isConsumed()) {
                bucket.addTokens(tokens);
            }
            bucket.replaceConfiguration(expectedConfiguration, TokensInheritanceStrategy.ADDITIVE);
            probe = bucket.tryConsumeAndReturnRemaining(tokens);
        }
        return probe.isConsumed() ? Optional.empty() : Optional.of(Duration.ofNanos(probe.getNanosToWaitForRefill()));
    }

    /// Refunds `tokens` that were consumed for work that was not performed.
    public void refundTokens(String key, List<TokenBucketLimit> limits, long tokens) {
        getBucketProxy(new TokenBucketSpec(key, buildBucketConfiguration(limits)))
                .addTokens(tokens);
    }

    void deleteBuckets(String keyPrefix) {
        jdbi.useHandle(handle -> handle.execute("DELETE FROM rate_buckets WHERE starts_with(id, ?)", keyPrefix));
    }

    /// Returns the proxy for `spec`. A batch fails if its bucket has no row yet, so callers use an unbatched proxy
    /// until one call has completed.
    private Bucket getBucketProxy(TokenBucketSpec spec) {
        return Objects.requireNonNullElseGet(
                batchingProxies.getIfPresent(spec), () -> proxyManager.getProxy(spec.key(), spec::configuration));
    }

    private Bucket createBatchingProxy(TokenBucketSpec spec) {
        return proxyManager.builder().withOptimization(Optimizations.batching()).build(spec.key(), spec::configuration);
    }

    private static BucketConfiguration buildBucketConfiguration(List<TokenBucketLimit> limits) {
        return new BucketConfiguration(limits.stream()
                .map(limit -> Bandwidth.builder()
                        .capacity(limit.capacity())
                        .refillGreedy(limit.capacity(), limit.period())
                        .id(limit.name())
                        .build())
                .toList());
    }

    private record ClockTimeMeter(Clock clock) implements TimeMeter {
        @Override
        public long currentTimeNanos() {
            return TimeUnit.MILLISECONDS.toNanos(clock.millis());
        }

        @Override
        public boolean isWallClockBased() {
            return true;
        }
    }
}
