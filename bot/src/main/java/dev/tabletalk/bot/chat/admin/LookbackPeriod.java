package dev.tabletalk.bot.chat.admin;

import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.stream.Stream;

/// The period that the usage screen or an audit export covers, ending now.
enum LookbackPeriod {
    DAY("Last 24 hours", 1),
    WEEK("Last 7 days", 7),
    MONTH("Last 30 days", 30),
    ALL("All that is kept", 100 * 365);

    final String label;
    private final int days;

    LookbackPeriod(String label, int days) {
        this.label = label;
        this.days = days;
    }

    static Optional<LookbackPeriod> findByName(String name) {
        return Stream.of(values())
                .filter(lookbackPeriod -> lookbackPeriod.name().equals(name))
                .findFirst();
    }

    Instant computeStartTime(Clock clock) {
        return clock.instant().minus(Duration.ofDays(days));
    }
}
