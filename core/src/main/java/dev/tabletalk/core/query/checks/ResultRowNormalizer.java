package dev.tabletalk.core.query.checks;

import dev.tabletalk.core.execution.ResultTable;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/// Normalizes result rows, so that the rows of a query and of its rewrite can be compared.
public final class ResultRowNormalizer {
    private static final Pattern FRACTIONAL_NUMBER = Pattern.compile("-?\\d+\\.\\d+");

    /// A floating-point sum depends on the order of its inputs, which a rewrite may change.
    private static final MathContext COMPARED_PRECISION = new MathContext(12);

    private ResultRowNormalizer() {}

    /// Returns how often each normalized row occurs in `result`.
    public static Map<List<String>, Long> countRows(ResultTable result) {
        return result.rows().stream()
                .collect(Collectors.groupingBy(ResultRowNormalizer::normalizeRow, Collectors.counting()));
    }

    /// Returns `row` with rounded fractions and without trailing decimal zeros, so that 2 equals 2.00.
    public static List<String> normalizeRow(List<@Nullable String> row) {
        return row.stream().map(ResultRowNormalizer::normalizeCell).toList();
    }

    private static String normalizeCell(@Nullable String cell) {
        if (cell == null) {
            // PostgreSQL's text values cannot contain this character.
            return "\0";
        }
        String text = cell.replaceAll("(\\.\\d*?)0+\\b", "$1").replaceAll("\\.(?!\\d)", "");
        return FRACTIONAL_NUMBER.matcher(text).matches()
                ? new BigDecimal(text, COMPARED_PRECISION).stripTrailingZeros().toPlainString()
                : text;
    }
}
