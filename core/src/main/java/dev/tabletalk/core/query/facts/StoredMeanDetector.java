package dev.tabletalk.core.query.facts;

import dev.tabletalk.core.query.facts.TableFact.StoredMean;
import dev.tabletalk.core.schema.Column;
import dev.tabletalk.core.schema.Table;
import dev.tabletalk.core.schema.TypeFamily;
import dev.tabletalk.core.text.EnglishInflector;
import dev.tabletalk.core.text.IdentifierSplitter;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/// Finds the stored averages and ratios of a table, and the column that weights each.
final class StoredMeanDetector {
    private static final Pattern MEAN_WORD = ColumnTraits.compileWords(
            "avg|average|mean|rate|ratio|pct|percent|percentage|share|margin|per|aov|aht|arpu|ctr|cvr|cpc|cpa|roas"
                    + "|rating|csat|nps|yield|utili[sz]ation|occupancy|uptime|accuracy");
    private static final Pattern PARAMETER_WORD =
            ColumnTraits.compileWords("tax|vat|discount|interest|commission|exchange|fx|hourly|daily|nightly");
    private static final Pattern MEAN_COMMENT = Pattern.compile(
            "(?i)^(mean|share|percent|fraction|proportion|ratio\\b)|^(\\S+ ){0,2}average\\b|/|divided by");
    private static final Pattern AVERAGE_WORD = ColumnTraits.compileWords("avg|average|mean|aov|aht|arpu");
    private static final Pattern COUNT_WORD =
            ColumnTraits.compileWords("count|cnt|n|num|qty|quantity|volume|size|total|\\w+[^s]s|\\w+ed");
    private static final Pattern COMMENT_DENOMINATOR = Pattern.compile("(?i)(?:/|divided by|weighted by) *\\(?(\\w+)");
    private static final int MAX_OPERAND_COUNT = 12;
    private static final int MIN_VERIFIED_ROW_COUNT = 3;

    private StoredMeanDetector() {}

    static Stream<StoredMean> detectMeans(Table table, RowSample sample) {
        Map<Boolean, List<Column>> measures = table.getVisibleColumns().stream()
                .filter(column -> ColumnTraits.isMeasure(table, column))
                .collect(Collectors.partitioningBy(column -> ColumnTraits.hasNameWord(column, MEAN_WORD)
                        || MEAN_COMMENT.matcher(column.comment().orElse("")).find()));
        List<Column> operands = measures.getOrDefault(false, List.of()).stream()
                .limit(MAX_OPERAND_COUNT)
                .toList();
        return measures.getOrDefault(true, List.of()).stream()
                .flatMap(mean -> findWeightInComment(mean, operands)
                        .or(() -> findWeightByArithmetic(mean, operands, sample))
                        .map(weight -> new StoredMean(mean.name(), weight.name(), true))
                        .or(() -> findWeightByName(mean, operands)
                                .map(weight -> new StoredMean(
                                        mean.name(),
                                        weight.name(),
                                        ColumnTraits.hasNameOrCommentWord(mean, AVERAGE_WORD))))
                        .stream());
    }

    private static Optional<Column> findWeightInComment(Column mean, List<Column> operands) {
        return COMMENT_DENOMINATOR
                .matcher(mean.comment().orElse(""))
                .results()
                .flatMap(match ->
                        operands.stream().filter(column -> column.name().equalsIgnoreCase(match.group(1))))
                .findFirst();
    }

    /// Returns the column by which another column, divided, gives `mean`.
    private static Optional<Column> findWeightByArithmetic(Column mean, List<Column> operands, RowSample sample) {
        if (operands.size() < 2) {
            return Optional.empty();
        }
        double[] means = sample.listNumbers(mean);
        List<double[]> numbers = operands.stream().map(sample::listNumbers).toList();
        return IntStream.range(0, operands.size())
                .filter(index -> IntStream.range(0, numbers.size())
                        .filter(numeratorIndex -> numeratorIndex != index)
                        .mapToObj(numbers::get)
                        .anyMatch(numerators -> isQuotient(means, numerators, numbers.get(index), 1)
                                || isQuotient(means, numerators, numbers.get(index), 100)))
                .mapToObj(operands::get)
                .findFirst();
    }

    /// Returns whether `quotients` is `scale * numerators / denominators` or, like a margin, its
    /// complement.
    private static boolean isQuotient(double[] quotients, double[] numerators, double[] denominators, int scale) {
        int[] rows = IntStream.range(0, Math.min(quotients.length, Math.min(numerators.length, denominators.length)))
                .filter(row -> denominators[row] != 0 && quotients[row] != 0)
                .toArray();
        return rows.length >= MIN_VERIFIED_ROW_COUNT
                && Stream.of(false, true)
                        .anyMatch(complement -> IntStream.of(rows)
                                        .filter(row -> {
                                            double ratio = numerators[row] / denominators[row];
                                            double expected = scale * (complement ? 1 - ratio : ratio);
                                            return Math.abs(expected - quotients[row])
                                                    <= 0.03 * Math.abs(quotients[row]);
                                        })
                                        .count()
                                >= 0.8 * rows.length);
    }

    /// Returns the count that `mean` names, as `baskets` for `avg_basket_value`, or else the first
    /// count. A rate such as `tax_rate` is a parameter and not a mean.
    private static Optional<Column> findWeightByName(Column mean, List<Column> operands) {
        boolean isAverage = ColumnTraits.hasNameOrCommentWord(mean, AVERAGE_WORD);
        if (!isAverage && ColumnTraits.hasNameWord(mean, PARAMETER_WORD)) {
            return Optional.empty();
        }
        List<Column> counts = operands.stream()
                .filter(column ->
                        column.type().family() == TypeFamily.INTEGER && ColumnTraits.hasNameWord(column, COUNT_WORD))
                .toList();
        Set<String> meanWords =
                collectSingularWords(mean.name() + " " + mean.comment().orElse(""));
        return counts.stream()
                // A whole-number rating is one person's opinion.
                .filter(_ -> isAverage || mean.type().family() != TypeFamily.INTEGER)
                .min(Comparator.comparing(
                        count -> Collections.disjoint(collectSingularWords(count.name()), meanWords)));
    }

    private static Set<String> collectSingularWords(String text) {
        return IdentifierSplitter.splitIdentifier(text.replaceAll("\\W", " ")).stream()
                .map(EnglishInflector::singularizeName)
                .collect(Collectors.toSet());
    }
}
