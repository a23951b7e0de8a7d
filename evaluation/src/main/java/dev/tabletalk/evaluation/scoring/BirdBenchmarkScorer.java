package dev.tabletalk.evaluation.scoring;

import dev.tabletalk.core.execution.ResultTable;
import dev.tabletalk.core.schema.TypeFamily;
import dev.tabletalk.evaluation.scoring.NormalizedCell.NullCell;
import dev.tabletalk.evaluation.scoring.NormalizedCell.NumericCell;
import java.math.BigDecimal;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// The two official metrics of BIRD Mini-Dev. Values are compared as in the benchmark's Python code: exactly, with no
/// tolerance, but 1 equals 1.0.
///
/// @param exact execution accuracy: both results are the same set of rows, with the same columns in the same order
/// @param softF1 from 0 to 1, the overlap of values when the distinct rows are paired by position
public record BirdBenchmarkScorer(boolean exact, double softF1) {
    public static final BirdBenchmarkScorer ZERO = new BirdBenchmarkScorer(false, 0);

    public static BirdBenchmarkScorer of(ResultTable gold, ResultTable answer) {
        List<List<Object>> expected = collectDistinctRows(gold);
        List<List<Object>> actual = collectDistinctRows(answer);
        return new BirdBenchmarkScorer(
                Set.copyOf(expected).equals(Set.copyOf(actual)), computeSoftF1(expected, actual));
    }

    /// Returns the maximum of each metric, for a question that has several gold statements.
    public BirdBenchmarkScorer computeMaximumScore(BirdBenchmarkScorer other) {
        return new BirdBenchmarkScorer(exact || other.exact, Math.max(softF1, other.softF1));
    }

    private static double computeSoftF1(List<List<Object>> gold, List<List<Object>> answer) {
        if (gold.isEmpty() && answer.isEmpty()) {
            return 1;
        }
        int pairedRowCount = Math.min(gold.size(), answer.size());
        double truePositives = 0;
        double mismatches = gold.size() + answer.size() - 2 * pairedRowCount;
        for (int rowIndex = 0; rowIndex < pairedRowCount; rowIndex++) {
            List<Object> expected = gold.get(rowIndex);
            List<Object> actual = answer.get(rowIndex);
            double columnCount = expected.size();
            long matchedCount = actual.stream().filter(expected::contains).count();
            long missedCount =
                    expected.stream().filter(value -> !actual.contains(value)).count();
            truePositives += matchedCount / columnCount;
            mismatches += (actual.size() - matchedCount + missedCount) / columnCount;
        }
        return 2 * truePositives / (2 * truePositives + mismatches);
    }

    private static List<List<Object>> collectDistinctRows(ResultTable table) {
        return table.rows().stream()
                .map(row -> IntStream.range(0, row.size())
                        .mapToObj(columnIndex -> toComparableValue(
                                row.get(columnIndex),
                                table.columns().get(columnIndex).type().family()))
                        .toList())
                .distinct()
                .toList();
    }

    private static Object toComparableValue(@Nullable String text, TypeFamily family) {
        if (text == null) {
            return new NullCell();
        }
        if (family == TypeFamily.BOOLEAN) {
            return text.equals("t") ? BigDecimal.ONE : BigDecimal.ZERO;
        }
        if (family.isNumber() && NormalizedCell.of(text, family, true) instanceof NumericCell number) {
            // Python compares a float by its binary value, so the float 0.1 is not the decimal 0.1.
            return (number.floatingPoint() ? new BigDecimal(Double.parseDouble(text)) : number.value())
                    .stripTrailingZeros();
        }
        return family.isDateOrTimestamp() ? List.of(family, text) : text;
    }
}
