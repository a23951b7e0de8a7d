package dev.tabletalk.core.semantic.compiler;

import dev.tabletalk.core.schema.TypeFamily;
import dev.tabletalk.core.semantic.catalog.MetricExpression;
import dev.tabletalk.core.semantic.catalog.MetricExpression.AggregateKind;
import dev.tabletalk.core.semantic.catalog.MetricExpression.AggregateTerm;
import dev.tabletalk.core.semantic.catalog.MetricExpression.ArithmeticTerm;
import dev.tabletalk.core.semantic.catalog.MetricExpression.ConstantTerm;
import dev.tabletalk.core.semantic.catalog.MetricExpression.TemplateTerm;
import java.util.function.Function;
import java.util.function.Predicate;

/// Writes the SQL of a metric's arithmetic, with no integer division and with NULL for a zero divisor.
///
/// @param aggregateFormatter returns the SQL of an aggregate's value in a result row
/// @param mayBeNull tells whether that SQL can be NULL
record MetricExpressionFormatter(
        Function<AggregateTerm, String> aggregateFormatter, Predicate<AggregateTerm> mayBeNull) {
    String formatExpression(MetricExpression expression) {
        return switch (expression) {
            case AggregateTerm term -> formatZeroFilled(term);
            case ConstantTerm(var sql) -> sql;
            case TemplateTerm(var template, var arguments) -> {
                Object[] argumentSql = arguments.stream()
                        .map(argument -> template.endsWith("::numeric") || template.startsWith("(-")
                                ? formatOperand(argument)
                                : formatNumber(argument))
                        .toArray();
                if (template.equals("round(%s, %s)")) {
                    argumentSql[0] = formatOperand(arguments.getFirst()) + "::numeric";
                }
                yield template.formatted(argumentSql);
            }
            case ArithmeticTerm(var left, var operator, var right) -> {
                boolean leftNeedsParentheses = isSum(left) && (operator.equals("*") || operator.equals("/"));
                yield (leftNeedsParentheses ? formatOperand(left) : formatNumber(left)) + " " + operator + " "
                        + (operator.equals("/") ? formatDivisor(right) : formatOperand(right));
            }
        };
    }

    /// Returns `expression` as a number that needs no parentheses.
    String formatOperand(MetricExpression expression) {
        return expression instanceof ArithmeticTerm
                ? "(" + formatExpression(expression) + ")"
                : formatNumber(expression);
    }

    private String formatNumber(MetricExpression expression) {
        return formatExpression(expression)
                + (expression instanceof AggregateTerm term && term.sql().family() == TypeFamily.MONEY
                        ? "::numeric"
                        : "");
    }

    private String formatDivisor(MetricExpression divisor) {
        if (divisor instanceof ConstantTerm(var sql) && sql.matches("[1-9]\\d*(\\.\\d+)?")) {
            return sql.contains(".") ? sql : sql + ".0";
        }
        // A missing divisor gives NULL just as 0 does, so it needs no filling.
        String sql = divisor instanceof AggregateTerm term && term.sql().family() != TypeFamily.MONEY
                ? aggregateFormatter.apply(term)
                : formatOperand(divisor);
        boolean isFractional = divisor instanceof AggregateTerm term
                && (term.sql().family() == TypeFamily.DECIMAL || term.sql().family() == TypeFamily.FLOAT);
        return "NULLIF(" + sql + (isFractional || sql.endsWith("::numeric") ? "" : "::numeric") + ", 0)";
    }

    private String formatZeroFilled(AggregateTerm term) {
        String sql = aggregateFormatter.apply(term);
        // A missing snapshot or yearly figure is unknown, whereas missing events are none.
        boolean isZeroWhenMissing = term.kind() != AggregateKind.OTHER
                && !term.keepsNull()
                && !term.rows().isBalance()
                && !(term.kind() == AggregateKind.SUM && term.rows().hasIntegerYear());
        if (!isZeroWhenMissing || !mayBeNull.test(term)) {
            return sql;
        }
        TypeFamily family = term.sql().family();
        return "coalesce(" + sql + (family == TypeFamily.MONEY || family == TypeFamily.INTERVAL ? ", '0')" : ", 0)");
    }

    private static boolean isSum(MetricExpression expression) {
        return expression instanceof ArithmeticTerm(var _, var operator, var _)
                && (operator.equals("+") || operator.equals("-"));
    }
}
