package dev.tabletalk.testkit.slack;

import java.util.concurrent.atomic.AtomicLong;

/// Generates ids in Slack's formats, unique within the process.
final class SlackIdGenerator {
    private static final AtomicLong COUNTER = new AtomicLong();
    private static final AtomicLong LAST_MICROS = new AtomicLong();

    private SlackIdGenerator() {}

    static String generateId(String prefix) {
        return prefix + (1_000_000_000 + COUNTER.incrementAndGet());
    }

    /// Returns a message `ts`. The values are strictly increasing.
    static String generateTimestamp() {
        String micros =
                Long.toString(LAST_MICROS.updateAndGet(last -> Math.max(last + 1, System.currentTimeMillis() * 1000)));
        return micros.substring(0, 10) + "." + micros.substring(10);
    }
}
