package dev.tabletalk.bot.service.ratelimit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tabletalk.bot.service.config.SettingsLoader;
import dev.tabletalk.bot.service.ratelimit.TokenBucketStore.TokenBucketLimit;
import dev.tabletalk.bot.service.state.StateDatabase;
import dev.tabletalk.testkit.TestDatabaseFactory;
import io.github.bucket4j.BucketConfiguration;
import io.github.bucket4j.distributed.jdbc.PrimaryKeyMapper;
import io.github.bucket4j.postgresql.Bucket4jPostgreSQL;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class TokenBucketStoreTest {
    @Test
    void keepsRemainingTokensOfBucketStoredWithIntervalRefill() {
        List<TokenBucketLimit> limits = List.of(TokenBucketLimit.createPerDayLimit(24));
        try (var state = StateDatabase.openDatabase(SettingsLoader.parse("[state]\nurl = \"%s\""
                .formatted(TestDatabaseFactory.createDatabase("").getOwnerUrl())))) {
            BucketConfiguration storedConfiguration = BucketConfiguration.builder()
                    .addLimit(limit -> limit.capacity(24)
                            .refillIntervally(24, Duration.ofDays(1))
                            .id("day"))
                    .build();
            Bucket4jPostgreSQL.selectForUpdateBasedBuilder(state.getDataSource())
                    .primaryKeyMapper(PrimaryKeyMapper.STRING)
                    .table("rate_buckets")
                    .build()
                    .getProxy("stored", () -> storedConfiguration)
                    .tryConsume(23);
            var buckets = new TokenBucketStore(state, Clock.systemUTC());

            assertThat(buckets.tryConsumeTokens("stored", limits, 1)).isEmpty();
            assertThat(buckets.tryConsumeTokens("stored", limits, 1).orElseThrow())
                    .isLessThanOrEqualTo(Duration.ofHours(1));
        }
    }

    @Test
    void grantsExactCapacityToConcurrentCallersOnNewBucket() {
        List<TokenBucketLimit> limits = List.of(TokenBucketLimit.createPerDayLimit(3));
        try (var state = StateDatabase.openDatabase(SettingsLoader.parse("[state]\nurl = \"%s\""
                .formatted(TestDatabaseFactory.createDatabase("").getOwnerUrl())))) {
            var buckets = new TokenBucketStore(state, Clock.systemUTC());
            for (int round = 0; round < 20; round++) {
                String key = "bucket " + round;
                List<CompletableFuture<Boolean>> consumeResults = IntStream.range(0, 8)
                        .mapToObj(_ -> CompletableFuture.supplyAsync(
                                () -> buckets.tryConsumeTokens(key, limits, 1).isEmpty(), Thread::startVirtualThread))
                        .toList();

                assertThat(consumeResults).filteredOn(CompletableFuture::join).hasSize(3);
            }
        }
    }
}
