package dev.tabletalk.evaluation.statistics;

import java.util.stream.DoubleStream;

/// Computes percentiles by the nearest-rank method.
public final class PercentileCalculator {
    private PercentileCalculator() {}

    /// Returns the smallest of `samples` that is greater than or equal to `percent` percent of them, or NaN if
    /// there are none. `percent` is from 1 to 100.
    public static double computePercentile(DoubleStream samples, int percent) {
        double[] sorted = samples.sorted().toArray();
        return sorted.length == 0 ? Double.NaN : sorted[Math.ceilDiv(sorted.length * percent, 100) - 1];
    }
}
