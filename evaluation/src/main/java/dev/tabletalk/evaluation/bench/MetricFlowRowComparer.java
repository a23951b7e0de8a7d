package dev.tabletalk.evaluation.bench;

import dev.tabletalk.core.semantic.query.MetricQuery;
import dev.tabletalk.core.text.period.PeriodReference.FixedPeriod;
import dev.tabletalk.core.text.period.PeriodUnit;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// Compares the compiler's rows for one query with MetricFlow's, and classifies each difference.
final class MetricFlowRowComparer {
    private static final double RELATIVE_TOLERANCE = 1e-9;

    // The metrics of the dbt project that have a difference of their own.
    private static final String INTEGER_QUOTIENT = "units_per_order";
    private static final String FILLED_WITH_ONE = "discount_or_one";
    private static final String OFFSET_RATIO = "previous_year_order_value";
    private static final String OFFSET_CUMULATIVE = "lifetime_revenue_change";
    private static final int CUMULATIVE_OFFSET_DAYS = 14;
    private static final Map<String, PeriodUnit> MONTH_OFFSETS_BY_METRIC = Map.of(
            "revenue_growth", PeriodUnit.MONTH, OFFSET_RATIO, PeriodUnit.YEAR, "balance_change", PeriodUnit.YEAR);

    /// The deliberate differences, which `docs/dbt.md` explains.
    enum DeliberateDifference {
        ZERO_FOR_NULL,
        FILLED_PERIOD,
        OMITTED_EMPTY_ROW,
        PERIOD_OUTSIDE_DATA,
        EMPTY_WINDOW,
        INTEGER_DIVISION,
        UNALIGNED_OFFSET,
        FILTERED_OFFSET,
        TRUNCATED_OFFSET
    }

    private final MetricFlowCase expected;
    private final int keyCount;
    private final Set<DeliberateDifference> differences = EnumSet.noneOf(DeliberateDifference.class);
    private final List<String> mismatches = new ArrayList<>();

    MetricFlowRowComparer(MetricFlowCase expected, List<List<@Nullable String>> actualRows) {
        this.expected = expected;
        keyCount = expected.getKeyCount();
        Map<List<String>, List<@Nullable String>> expectedByKey = indexRows(expected.rows());
        Map<List<String>, List<@Nullable String>> actualByKey = indexRows(actualRows);
        if (actualByKey.size() < actualRows.size()) {
            mismatches.add("A group has several rows.");
        }
        if (!expected.query().orderBy().isEmpty()
                && !List.copyOf(expectedByKey.keySet()).equals(List.copyOf(actualByKey.keySet()))) {
            mismatches.add("Expected the order " + expectedByKey.keySet() + ", got " + actualByKey.keySet() + ".");
        }
        for (Map.Entry<List<String>, List<@Nullable String>> row : actualByKey.entrySet()) {
            List<String> key = row.getKey();
            List<@Nullable String> values = row.getValue();
            List<@Nullable String> expectedValues = expectedByKey.get(key);
            if (expectedValues == null) {
                classifyExtraRow(key, values);
            } else {
                IntStream.range(0, values.size())
                        .forEach(index -> compareCell(key, index, expectedValues.get(index), values.get(index)));
            }
        }
        for (Map.Entry<List<String>, List<@Nullable String>> row : expectedByKey.entrySet()) {
            if (!actualByKey.containsKey(row.getKey())) {
                classifyMissingRow(row.getKey(), row.getValue(), actualByKey.keySet());
            }
        }
    }

    Set<DeliberateDifference> getDifferences() {
        return differences;
    }

    /// Returns a sentence for each difference that is not deliberate.
    List<String> getMismatches() {
        return mismatches;
    }

    /// Returns the reason that MetricFlow's values of the first metric of `query` are no reference.
    static Optional<DeliberateDifference> findOffsetDifference(MetricQuery query) {
        String metric = query.metrics().getFirst();
        PeriodUnit offsetUnit = MONTH_OFFSETS_BY_METRIC.get(metric);
        if (offsetUnit != null
                && query.grain()
                        .filter(grain -> grain == PeriodUnit.WEEK || grain.compareTo(offsetUnit) > 0)
                        .isPresent()) {
            return Optional.of(DeliberateDifference.UNALIGNED_OFFSET);
        }
        boolean filterHasSeveralValues = query.filters().stream()
                .anyMatch(filter -> filter.negated() || filter.values().size() > 1);
        return metric.equals(OFFSET_RATIO) && filterHasSeveralValues
                ? Optional.of(DeliberateDifference.FILTERED_OFFSET)
                : Optional.empty();
    }

    private boolean isOffsetBeforePeriod(List<String> key) {
        return expected.query().period().orElse(null) instanceof FixedPeriod(var from, var _)
                && LocalDate.parse(key.getFirst())
                        .minusDays(CUMULATIVE_OFFSET_DAYS)
                        .isBefore(from.orElseThrow());
    }

    private void compareCell(List<String> key, int index, @Nullable String expectedValue, @Nullable String value) {
        String metric = expected.query().metrics().get(index);
        if (areEqual(expectedValue, value)) {
            return;
        }
        if (expectedValue == null && areEqual("0", value)) {
            differences.add(DeliberateDifference.ZERO_FOR_NULL);
        } else if (metric.equals(INTEGER_QUOTIENT)
                && value != null
                && areEqual(expectedValue, value.split("\\.", -1)[0])) {
            differences.add(DeliberateDifference.INTEGER_DIVISION);
        } else if (index == 0 && hasEmptyWindow(key) && isEmptyValue(value)) {
            differences.add(DeliberateDifference.EMPTY_WINDOW);
        } else if (metric.equals(OFFSET_CUMULATIVE) && expectedValue == null && isOffsetBeforePeriod(key)) {
            differences.add(DeliberateDifference.TRUNCATED_OFFSET);
        } else if (index == 0 && findOffsetDifference(expected.query()).isPresent()) {
            findOffsetDifference(expected.query()).ifPresent(differences::add);
        } else {
            mismatches.add("Expected %s for %s at %s, got %s.".formatted(expectedValue, metric, key, value));
        }
    }

    /// Returns whether MetricFlow's own daily series has no row on the day that stands for the period.
    private boolean hasEmptyWindow(List<String> key) {
        return expected.boundaryRows()
                .filter(rows -> !indexRows(rows).containsKey(key))
                .isPresent();
    }

    private void classifyExtraRow(List<String> key, List<@Nullable String> values) {
        if (expected.query().grain().isPresent() && isEmptyRow(values, 0)) {
            differences.add(DeliberateDifference.FILLED_PERIOD);
        } else if (isEmptyRow(values, 1)
                && findOffsetDifference(expected.query()).isPresent()) {
            findOffsetDifference(expected.query()).ifPresent(differences::add);
        } else {
            mismatches.add("Expected no row at " + key + ", got " + values + ".");
        }
    }

    private void classifyMissingRow(List<String> key, List<@Nullable String> values, Set<List<String>> actualKeys) {
        boolean isOpenSeries =
                expected.shiftsTime() && expected.query().period().isEmpty();
        if (isEmptyRow(values, 0)) {
            differences.add(DeliberateDifference.OMITTED_EMPTY_ROW);
        } else if (isOpenSeries
                && !actualKeys.isEmpty()
                && actualKeys.stream().allMatch(other -> other.getFirst().compareTo(key.getFirst()) < 0)) {
            differences.add(DeliberateDifference.PERIOD_OUTSIDE_DATA);
        } else {
            mismatches.add("Expected " + values + " at " + key + ", got no row.");
        }
    }

    private boolean isEmptyRow(List<@Nullable String> values, int startIndex) {
        return IntStream.range(startIndex, values.size())
                .allMatch(index -> isEmptyValue(values.get(index))
                        || (expected.query().metrics().get(index).equals(FILLED_WITH_ONE)
                                && areEqual("1", values.get(index))));
    }

    private Map<List<String>, List<@Nullable String>> indexRows(List<List<@Nullable String>> rows) {
        Map<List<String>, List<@Nullable String>> valuesByKey = new LinkedHashMap<>();
        rows.forEach(row -> valuesByKey.put(
                row.subList(0, keyCount).stream()
                        .map(MetricFlowRowComparer::normalizeKey)
                        .toList(),
                row.subList(keyCount, row.size())));
        return valuesByKey;
    }

    private static String normalizeKey(@Nullable String cell) {
        return switch (cell) {
            case null -> "NULL";
            case "t" -> "true";
            case "f" -> "false";
            default -> cell;
        };
    }

    private static boolean isEmptyValue(@Nullable String value) {
        return value == null || areEqual("0", value);
    }

    private static boolean areEqual(@Nullable String first, @Nullable String second) {
        if (first == null || second == null) {
            return first == null && second == null;
        }
        double number = Double.parseDouble(first);
        return Math.abs(number - Double.parseDouble(second)) <= RELATIVE_TOLERANCE * Math.max(1, Math.abs(number));
    }
}
