package dev.tabletalk.core.presentation.receipt;

import dev.tabletalk.core.presentation.receipt.QueryNodeDescriber.UndescribableNodeException;
import dev.tabletalk.core.sql.analyzer.QueryAnalysis;
import dev.tabletalk.core.sql.analyzer.ResolvedQuery;
import dev.tabletalk.core.sql.ast.Expression;
import dev.tabletalk.core.sql.ast.Expression.BinaryOperation;
import dev.tabletalk.core.sql.ast.Expression.ColumnReference;
import dev.tabletalk.core.sql.ast.Expression.ExistsPredicate;
import dev.tabletalk.core.sql.ast.Expression.FunctionCall;
import dev.tabletalk.core.sql.ast.Expression.Literal;
import dev.tabletalk.core.sql.ast.Expression.Literal.LiteralKind;
import dev.tabletalk.core.sql.ast.Expression.SessionValueFunction;
import dev.tabletalk.core.sql.ast.Expression.SubqueryExpression;
import dev.tabletalk.core.sql.ast.Expression.TypeCast;
import dev.tabletalk.core.sql.ast.Expression.UnaryOperation;
import dev.tabletalk.core.sql.ast.SelectQuery;
import dev.tabletalk.core.text.TextFormatter;
import dev.tabletalk.core.text.TextTruncator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/// Describes SQL expressions as English noun phrases, such as "sum of (quantity × unit price)".
record ExpressionDescriber(ResolvedQuery query, QueryAnalysis analysis, QueryNodeDescriber nodeDescriber) {
    private static final int MAX_INTERVAL_LENGTH = 60;
    private static final Map<String, String> SYMBOL_BY_OPERATOR = Map.of("+", "+", "-", "−", "*", "×");

    private static final Map<String, String> PERIOD_NAME_BY_FORMAT = Map.of(
            "DAY|DY",
            "weekday",
            "IYYY\\W+(W\\W)?IW",
            "week",
            "(YYYY\\W)?(MM|MON|MONTH)(\\WYYYY)?",
            "month",
            "YYYY\\W+(Q\\W)?Q",
            "quarter",
            "YYYY",
            "year");

    /// Functions that only normalize a value for display or comparison, and so are omitted from its description.
    private static final Set<String> NORMALIZING_FUNCTIONS =
            Set.of("round", "lower", "upper", "trim", "btrim", "initcap", "date");

    String describeExpression(Expression expression) {
        return switch (expression) {
            case Literal literal -> describeLiteral(literal);
            case ColumnReference reference ->
                nodeDescriber.describeColumn(query.findField(reference).orElseThrow(UndescribableNodeException::new));
            case SessionValueFunction session when session.keyword().equals("current_date") -> "today";
            case SessionValueFunction session when session.keyword().endsWith("timestamp") -> "now";
            case TypeCast cast
            when cast.operand() instanceof Literal literal && cast.type().name().equals("interval") ->
                TextTruncator.truncateToSingleLine(
                        literal.value() + " " + String.join(" ", cast.type().modifiers()), MAX_INTERVAL_LENGTH);
            case TypeCast cast -> nodeDescriber.describeExpression(cast.operand());
            case UnaryOperation unaryOperation
            when unaryOperation.operator().equals("-") -> "-" + describeOperand(unaryOperation.operand());
            case BinaryOperation binaryOperation -> describeBinaryExpression(binaryOperation);
            case FunctionCall call
            when call.window().isPresent() || call.isAggregate() ->
                new AggregateDescriber(query, analysis, nodeDescriber, this).describeCall(call);
            case FunctionCall call -> describeFunctionCall(call);
            case ExistsPredicate existsPredicate -> "whether " + nodeDescriber.describeCondition(existsPredicate);
            case SubqueryExpression subqueryExpression -> describeScalarSubquery(subqueryExpression.query());
            default -> throw new UndescribableNodeException();
        };
    }

    private static String describeLiteral(Literal literal) {
        return switch (literal.kind()) {
            case STRING -> TextFormatter.quoteText(literal.value());
            case INTEGER, DECIMAL -> literal.value().replaceFirst("\\.0+$", "");
            case BOOLEAN -> literal.value().toLowerCase(Locale.ROOT);
            case NULL, BITS -> throw new UndescribableNodeException();
        };
    }

    private String describeBinaryExpression(BinaryOperation binaryOperation) {
        return switch (binaryOperation.operator()) {
            case "/" ->
                describeOperand(binaryOperation.left()) + " ÷ "
                        + describeOperand(unwrapDivisor(binaryOperation.right()));
            case "+", "-", "*" ->
                describeOperand(binaryOperation.left()) + " " + SYMBOL_BY_OPERATOR.get(binaryOperation.operator()) + " "
                        + describeOperand(binaryOperation.right());
            case "->", "->>" ->
                nodeDescriber.describeExpression(binaryOperation.left()) + " "
                        + nodeDescriber.describeExpression(binaryOperation.right());
            case "||" -> describeConcatenation(binaryOperation);
            case "at time zone" ->
                nodeDescriber.describeExpression(binaryOperation.left()) + " in "
                        + nodeDescriber.describeExpression(binaryOperation.right());
            default -> throw new UndescribableNodeException();
        };
    }

    /// Describes a `||` concatenation, such as "first name with last name". Literals of only whitespace and
    /// punctuation are omitted.
    private String describeConcatenation(BinaryOperation concatenation) {
        return Stream.of(concatenation.left(), concatenation.right())
                .filter(side ->
                        !(side instanceof Literal literal && literal.value().matches("[\\s\\p{Punct}]*")))
                .map(nodeDescriber::describeExpression)
                .reduce((left, right) -> left + " with " + right)
                .orElseThrow(UndescribableNodeException::new);
    }

    /// Returns `expression` without an enclosing `nullif(…, 0)`, which only guards against division by zero.
    private static Expression unwrapDivisor(Expression expression) {
        return expression instanceof FunctionCall call
                        && call.getFunctionName().equals("nullif")
                        && isNumberLiteral(call.arguments().getLast(), "0")
                ? call.arguments().getFirst()
                : expression;
    }

    /// Describes `expression`, in parentheses if the description has a top-level arithmetic operator.
    String describeOperand(Expression expression) {
        String text = nodeDescriber.describeExpression(expression);
        boolean compound = text.replaceAll("\\([^()]*\\)", "").matches(".* [+−×÷] .*");
        return compound ? "(" + text + ")" : text;
    }

    private String describeFunctionCall(FunctionCall call) {
        List<Expression> arguments = call.arguments();
        if (call.getFunctionName().equals("now")) {
            return "now";
        }
        if (arguments.isEmpty()) {
            throw new UndescribableNodeException();
        }
        if (call.getFunctionName().equals("unnest") && arguments.size() == 1) {
            return "each of " + describeOperand(arguments.getFirst());
        }
        if (NORMALIZING_FUNCTIONS.contains(call.getFunctionName())) {
            return nodeDescriber.describeExpression(arguments.getFirst());
        }
        if (arguments.size() != 2) {
            throw new UndescribableNodeException();
        }
        return switch (call.getFunctionName()) {
            case "age" ->
                "time from " + describeOperand(arguments.getLast()) + " to " + describeOperand(arguments.getFirst());
            case "coalesce" ->
                isNumberLiteral(arguments.getLast(), "0")
                        ? nodeDescriber.describeExpression(arguments.getFirst())
                        : describeOperand(arguments.getFirst()) + " (or else "
                                + nodeDescriber.describeExpression(arguments.getLast()) + ")";
            case "nullif" ->
                describeOperand(arguments.getFirst()) + " (other than "
                        + nodeDescriber.describeExpression(arguments.getLast()) + ")";
            case "date_trunc" ->
                describeDateTruncation(describeDatePart(arguments.getFirst()), describeOperand(arguments.getLast()));
            case "extract", "date_part" ->
                describeDatePart(arguments.getFirst()) + " of " + describeOperand(arguments.getLast());
            case "to_char" ->
                describeFormatPattern(arguments.getLast()) + nodeDescriber.describeExpression(arguments.getFirst());
            default -> throw new UndescribableNodeException();
        };
    }

    private static String describeDateTruncation(String period, String date) {
        return date.equals("today") || date.equals("now") ? "the start of this " + period : period + " of " + date;
    }

    private static String describeFormatPattern(Expression format) {
        String pattern = format instanceof Literal literal
                ? literal.value().toUpperCase(Locale.ROOT).replace("FM", "")
                : "";
        return PERIOD_NAME_BY_FORMAT.entrySet().stream()
                .filter(period -> pattern.matches(period.getKey()))
                .findFirst()
                .map(period -> period.getValue() + " of ")
                .orElse("formatted ");
    }

    private static String describeDatePart(Expression name) {
        if (!(name instanceof Literal literal)) {
            throw new UndescribableNodeException();
        }
        String part = literal.value().toLowerCase(Locale.ROOT);
        return part.endsWith("dow") ? "weekday" : part.equals("epoch") ? "seconds" : part;
    }

    private String describeScalarSubquery(SelectQuery subquery) {
        String where = nodeDescriber.describeSubqueryFilters(subquery);
        return "the "
                + nodeDescriber.describeColumn(query.getOutputFields(subquery).getFirst()) + where;
    }

    static boolean isNumberLiteral(Expression expression, String number) {
        return expression instanceof Literal literal
                && literal.kind() != LiteralKind.STRING
                && describeLiteral(literal).equals(number);
    }
}
