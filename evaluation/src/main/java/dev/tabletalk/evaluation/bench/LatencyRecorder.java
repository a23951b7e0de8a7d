package dev.tabletalk.evaluation.bench;

import dev.tabletalk.evaluation.statistics.PercentileCalculator;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.Locale;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;

/// Records the durations of one operation and reports their percentiles. Thread-safe.
final class LatencyRecorder {
    private final Queue<Duration> durations = new ConcurrentLinkedQueue<>();

    /// Runs `operation` `warmUpRounds` times untimed for JIT compilation, then `rounds` times timed. `operation`
    /// receives the round index.
    static LatencyRecorder measureRounds(int warmUpRounds, int rounds, IntConsumer operation) {
        IntStream.range(0, warmUpRounds).forEach(operation);
        var recorder = new LatencyRecorder();
        IntStream.range(warmUpRounds, warmUpRounds + rounds)
                .forEach(round -> recorder.measureOperation(() -> operation.accept(round)));
        return recorder;
    }

    void measureOperation(Runnable operation) {
        long start = System.nanoTime();
        operation.run();
        recordDuration(Duration.ofNanos(System.nanoTime() - start));
    }

    void recordDuration(Duration duration) {
        durations.add(duration);
    }

    int getSampleCount() {
        return durations.size();
    }

    double getMedianMillis() {
        return getPercentileMillis(50);
    }

    double getPercentileMillis(int percentile) {
        return PercentileCalculator.computePercentile(
                durations.stream().mapToDouble(duration -> duration.toNanos() / 1e6), percentile);
    }

    /// Prints one line of a report.
    void printSummary(PrintWriter out, String title) {
        out.println(formatSummary(title));
    }

    /// Prints one line of a report, and returns whether the median is within the target.
    boolean printSummaryAndCheckTarget(PrintWriter out, String title, int targetMillis) {
        boolean targetMet = getMedianMillis() <= targetMillis;
        out.printf(
                Locale.ROOT,
                "%s   target %,d ms: %s%n",
                formatSummary(title),
                targetMillis,
                formatTargetStatus(targetMet));
        return targetMet;
    }

    static String formatTargetStatus(boolean targetMet) {
        return targetMet ? "met" : "MISSED";
    }

    private String formatSummary(String title) {
        return String.format(
                Locale.ROOT,
                "  %-44s median %,8.1f ms   p95 %,8.1f ms",
                title,
                getMedianMillis(),
                getPercentileMillis(95));
    }
}
