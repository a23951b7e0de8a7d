package dev.tabletalk.bot.adapter.teams.cards;

import java.util.function.IntFunction;
import java.util.function.Predicate;

/// Upper limits on the content that a card renders.
record CardContentLimits(int partCount, int textLength, int columnCount, int rowCount, boolean includesCharts) {
    /// A card does not scroll, so a larger table is hard to read regardless of its size in bytes.
    private static final int MAX_COLUMNS = 8;

    private static final int MAX_ROWS = 25;

    /// Columns are dropped before rows, until this many rows fit.
    private static final int MIN_ROWS = 3;

    private static final int MIN_TEXT_LENGTH = 400;

    /// Returns the limits for the smallest useful table, with no text truncated.
    static CardContentLimits forMinimalTable(int partCount, boolean includesCharts) {
        return new CardContentLimits(partCount, Integer.MAX_VALUE, MAX_COLUMNS, MIN_ROWS, includesCharts);
    }

    /// Returns the largest limits that satisfy `fits`. Text has priority, because it contains the finding and its
    /// caveats; the table gets the remaining space.
    static CardContentLimits findLargestFittingLimits(
            int totalPartCount, int maxLength, boolean includesCharts, Predicate<CardContentLimits> fits) {
        var maxLimits = new CardContentLimits(totalPartCount, maxLength, MAX_COLUMNS, MAX_ROWS, includesCharts);
        if (fits.test(maxLimits)) {
            return maxLimits;
        }
        int partCount = findMaxFittingCount(
                1,
                totalPartCount,
                count -> new CardContentLimits(count, MIN_TEXT_LENGTH, 1, MIN_ROWS, includesCharts),
                fits);
        int length = findMaxFittingCount(
                MIN_TEXT_LENGTH,
                maxLength,
                count -> new CardContentLimits(partCount, count, 1, MIN_ROWS, includesCharts),
                fits);
        int columnCount = findMaxFittingCount(
                1,
                MAX_COLUMNS,
                count -> new CardContentLimits(partCount, length, count, MIN_ROWS, includesCharts),
                fits);
        int rowCount = findMaxFittingCount(
                MIN_ROWS,
                MAX_ROWS,
                count -> new CardContentLimits(partCount, length, columnCount, count, includesCharts),
                fits);
        return new CardContentLimits(partCount, length, columnCount, rowCount, includesCharts);
    }

    /// Returns the largest count from `minCount` to `maxCount` whose limits satisfy `fits`, or `minCount` if there
    /// is none. The binary search tries `maxCount` first, because it usually fits.
    private static int findMaxFittingCount(
            int minCount,
            int maxCount,
            IntFunction<CardContentLimits> limitsForCount,
            Predicate<CardContentLimits> fits) {
        int low = minCount;
        int high = maxCount;
        for (int candidateCount = high; low < high; candidateCount = (low + high + 1) / 2) {
            if (fits.test(limitsForCount.apply(candidateCount))) {
                low = candidateCount;
            } else {
                high = candidateCount - 1;
            }
        }
        return low;
    }
}
