package dev.tabletalk.bot.adapter.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class HealthProbeTest {
    @Test
    void reportsUnhealthyOnCheckTimeoutWithoutStartingSecondCheck() {
        var checkResult = new CompletableFuture<Boolean>();
        var checkCount = new AtomicInteger();
        var probe = new TimeLimitedHealthCheck(() -> {
            checkCount.incrementAndGet();
            return checkResult.join();
        });

        assertThat(probe.checkHealth()).succeedsWithin(Duration.ofMinutes(1)).isEqualTo(false);
        assertThat(probe.checkHealth()).as("the next caller does not wait").isCompletedWithValue(false);
        assertThat(checkCount).hasValue(1);

        checkResult.complete(true);
        await("the probe passes again").until(() -> probe.checkHealth().join());
    }

    @Test
    void reportsUnhealthyWhenCheckThrows() {
        var probe = new TimeLimitedHealthCheck(() -> {
            throw new IllegalStateException();
        });

        assertThat(probe.checkHealth().join()).isFalse();
    }
}
