package dev.tabletalk.core.query.facts;

import dev.tabletalk.core.query.facts.FlagCondition.NullFlagCondition;
import dev.tabletalk.core.query.facts.FlagCondition.ValueFlagCondition;
import dev.tabletalk.core.query.facts.TableFact.RowFlag;
import dev.tabletalk.core.schema.Column;
import dev.tabletalk.core.schema.Table;
import java.util.Comparator;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/// Finds rows that hold the total of other rows, by their label or by arithmetic.
final class SubtotalDetector {
    private static final Pattern TOTAL_LABEL = Pattern.compile("(?i)\\W*(.*\\b(sub.?)?totals?|(sub.?)?totals?\\b.*"
            + "|all|all[ _-].*|overall|world|global|combined|consolidated|national|\\w{4,}.?wide"
            + "|roll.?up|summary|aggregate|gesamt|summe)\\W*");
    private static final long MAX_UNLABELED_ROW_COUNT = 10_000;
    private static final int MIN_DETAIL_ROW_COUNT = 3;
    private static final double SUM_TOLERANCE = 0.0002;

    /// Smaller sums equal one of their siblings by chance too often.
    private static final double MIN_ARITHMETIC_TOTAL = 100;

    private SubtotalDetector() {}

    static Stream<RowFlag> detectSubtotals(Table table, RowSample sample) {
        List<Column> measures = table.getVisibleColumns().stream()
                .filter(column -> ColumnTraits.isAdditiveMeasure(table, column))
                .toList();
        return table.getVisibleColumns().stream()
                .filter(column -> !measures.isEmpty() && ColumnTraits.isText(column) && mayLabelTotals(table, column))
                .flatMap(column -> detectCondition(sample, column, measures).stream()
                        .map(condition -> new RowFlag(RowFlagKind.SUBTOTAL, column, condition, true, List.of())))
                // A code and a name mark the same rows; a cube has totals in two columns.
                .limit(2);
    }

    /// Returns false for a large table with a surrogate key, which holds transactions and not a report.
    private static boolean mayLabelTotals(Table table, Column column) {
        return table.estimatedRows().orElse(0) <= MAX_UNLABELED_ROW_COUNT
                || table.primaryKey().size() != 1
                || ColumnTraits.listProfiledValues(column).stream().anyMatch(TOTAL_LABEL.asMatchPredicate());
    }

    private static Optional<FlagCondition> detectCondition(RowSample sample, Column column, List<Column> measures) {
        List<Optional<String>> labels = sample.listValues(column);
        List<Map<Optional<String>, DoubleSummaryStatistics>> statisticsByMeasure = measures.stream()
                .map(sample::listNumbers)
                .filter(numbers -> numbers.length == labels.size())
                .map(numbers -> IntStream.range(0, numbers.length)
                        .boxed()
                        .collect(Collectors.groupingBy(labels::get, Collectors.summarizingDouble(row -> numbers[row]))))
                .toList();
        List<String> namedTotals = Stream.concat(
                        labels.stream().flatMap(Optional::stream), ColumnTraits.listProfiledValues(column).stream())
                .distinct()
                .filter(TOTAL_LABEL.asMatchPredicate())
                .toList();
        if (!namedTotals.isEmpty()
                && statisticsByMeasure.stream()
                        .anyMatch(statistics -> isLargeEnoughForTotal(statistics, namedTotals, sample.isPartial()))) {
            return Optional.of(ValueFlagCondition.of(column, namedTotals));
        }
        return statisticsByMeasure.stream()
                .flatMap(statistics -> statistics.keySet().stream()
                        .max(Comparator.comparingDouble(label ->
                                Objects.requireNonNull(statistics.get(label)).getSum()))
                        .filter(label -> label.filter(ValueEncoding.NUMBER_TEXT::matchesValue)
                                        .isEmpty()
                                && isSumOfOtherLabels(statistics, label))
                        .stream())
                .findFirst()
                .map(label -> label.<FlagCondition>map(text -> ValueFlagCondition.of(column, List.of(text)))
                        .orElseGet(() -> new NullFlagCondition(true)));
    }

    /// Returns false for a label such as the music genre "World", whose rows are of ordinary size.
    private static boolean isLargeEnoughForTotal(
            Map<Optional<String>, DoubleSummaryStatistics> statistics, List<String> totalLabels, boolean partial) {
        var totals = new DoubleSummaryStatistics();
        var details = new DoubleSummaryStatistics();
        statistics.forEach((label, labelStatistics) ->
                (label.filter(totalLabels::contains).isPresent() ? totals : details).combine(labelStatistics));
        if (totals.getCount() == 0) {
            return partial;
        }
        return details.getSum() > 0
                && totals.getAverage() > 1.5 * details.getAverage()
                && totals.getMax() >= details.getMax()
                && (partial || totals.getSum() >= 0.3 * details.getSum());
    }

    private static boolean isSumOfOtherLabels(
            Map<Optional<String>, DoubleSummaryStatistics> statistics, Optional<String> label) {
        DoubleSummaryStatistics total = Objects.requireNonNull(statistics.get(label));
        List<DoubleSummaryStatistics> details = statistics.entrySet().stream()
                .filter(other -> !other.getKey().equals(label))
                .map(Map.Entry::getValue)
                .toList();
        double detailSum =
                details.stream().mapToDouble(DoubleSummaryStatistics::getSum).sum();
        long detailLabelCount =
                details.stream().filter(detail -> detail.getSum() > 0).count();
        return detailLabelCount >= 2
                && detailLabelCount * total.getCount() >= MIN_DETAIL_ROW_COUNT
                && total.getSum() >= MIN_ARITHMETIC_TOTAL
                && Math.abs(total.getSum() - detailSum) <= SUM_TOLERANCE * total.getSum()
                && details.stream().anyMatch(detail -> detail.getCount() >= total.getCount());
    }
}
