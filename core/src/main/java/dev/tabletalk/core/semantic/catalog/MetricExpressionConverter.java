package dev.tabletalk.core.semantic.catalog;

import dev.tabletalk.core.semantic.catalog.MetricExpression.AggregateTerm;
import dev.tabletalk.core.semantic.catalog.MetricExpression.ArithmeticTerm;
import dev.tabletalk.core.semantic.catalog.MetricExpression.ConstantTerm;
import dev.tabletalk.core.semantic.catalog.MetricExpression.TemplateTerm;
import dev.tabletalk.core.sql.ast.Expression;
import dev.tabletalk.core.sql.ast.Expression.AndExpression;
import dev.tabletalk.core.sql.ast.Expression.BinaryOperation;
import dev.tabletalk.core.sql.ast.Expression.CaseExpression;
import dev.tabletalk.core.sql.ast.Expression.FunctionCall;
import dev.tabletalk.core.sql.ast.Expression.IsPredicate;
import dev.tabletalk.core.sql.ast.Expression.Literal;
import dev.tabletalk.core.sql.ast.Expression.OrExpression;
import dev.tabletalk.core.sql.ast.Expression.TypeCast;
import dev.tabletalk.core.sql.ast.Expression.UnaryOperation;
import dev.tabletalk.core.sql.lexer.WordSetParser;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.function.Function;

/// Converts the arithmetic of a parsed expression to a [MetricExpression]. Every other node is a leaf.
final class MetricExpressionConverter {
    private static final Set<String> ARITHMETIC_OPERATORS = Set.of("+", "-", "*", "/");
    private static final Set<String> COMPARISON_OPERATORS = Set.of("=", "<>", "<", "<=", ">", ">=");
    private static final Set<String> FUNCTIONS =
            WordSetParser.parseWords("abs ceil coalesce exp floor greatest least ln nullif power round sign sqrt");
    private static final Set<String> FRACTIONAL_TYPES = WordSetParser.parseWords("numeric decimal float float4 float8");

    private final Function<Expression, MetricExpression> leafConverter;

    MetricExpressionConverter(Function<Expression, MetricExpression> leafConverter) {
        this.leafConverter = leafConverter;
    }

    MetricExpression convertExpression(Expression expression) {
        return switch (expression) {
            case Literal literal when literal.kind() == Literal.LiteralKind.NULL -> new ConstantTerm("NULL");
            case Literal literal
            when literal.kind() == Literal.LiteralKind.INTEGER || literal.kind() == Literal.LiteralKind.DECIMAL ->
                new ConstantTerm(literal.value());
            case BinaryOperation(var _, var left, var operator, var right)
            when ARITHMETIC_OPERATORS.contains(operator) ->
                new ArithmeticTerm(convertExpression(left), operator, convertExpression(right));
            case BinaryOperation(var _, var left, var operator, var right)
            when COMPARISON_OPERATORS.contains(operator) ->
                convertTemplate("(%s " + operator + " %s)", List.of(left, right));
            case UnaryOperation(var _, var operator, var operand)
            when operator.equals("-") -> convertTemplate("(-%s)", List.of(operand));
            case AndExpression and -> convertList("(", " AND ", and.operands());
            case OrExpression or -> convertList("(", " OR ", or.operands());
            case IsPredicate(var _, var operand, var negated, var test)
            when test.equals("null") ->
                convertTemplate(negated ? "(%s IS NOT NULL)" : "(%s IS NULL)", List.of(operand));
            case TypeCast cast
            when FRACTIONAL_TYPES.contains(cast.type().name()) ->
                convertTemplate("%s::numeric", List.of(cast.operand()));
            case FunctionCall call when call.getFunctionName().equals("coalesce") -> convertCoalesce(call.arguments());
            case FunctionCall call
            when FUNCTIONS.contains(call.getFunctionName()) && call.window().isEmpty() && !call.isAggregate() ->
                convertList(call.getFunctionName() + "(", ", ", call.arguments());
            case CaseExpression caseExpression when caseExpression.operand().isEmpty() -> convertCase(caseExpression);
            default -> leafConverter.apply(expression);
        };
    }

    /// An aggregate that is an argument keeps its NULL, so that the next argument can replace it.
    private MetricExpression convertCoalesce(List<Expression> arguments) {
        return new TemplateTerm(
                "coalesce(" + String.join(", ", Collections.nCopies(arguments.size(), "%s")) + ")",
                arguments.stream()
                        .map(this::convertExpression)
                        .map(argument -> argument instanceof AggregateTerm ? argument.withNullsKept() : argument)
                        .toList());
    }

    private MetricExpression convertCase(CaseExpression expression) {
        List<Expression> arguments = new ArrayList<>();
        expression.branches().forEach(branch -> arguments.addAll(List.of(branch.condition(), branch.result())));
        expression.elseResult().ifPresent(arguments::add);
        return convertTemplate(
                "CASE" + " WHEN %s THEN %s".repeat(expression.branches().size())
                        + (expression.elseResult().isPresent() ? " ELSE %s END" : " END"),
                arguments);
    }

    private MetricExpression convertList(String opening, String separator, List<Expression> arguments) {
        return convertTemplate(
                opening + String.join(separator, Collections.nCopies(arguments.size(), "%s")) + ")", arguments);
    }

    private MetricExpression convertTemplate(String template, List<Expression> arguments) {
        return new TemplateTerm(
                template, arguments.stream().map(this::convertExpression).toList());
    }
}
