package dev.tabletalk.core.sql.analyzer;

import dev.tabletalk.core.sql.ast.Expression;
import dev.tabletalk.core.sql.ast.Expression.ArrayConstructor;
import dev.tabletalk.core.sql.ast.Expression.BetweenPredicate;
import dev.tabletalk.core.sql.ast.Expression.BinaryOperation;
import dev.tabletalk.core.sql.ast.Expression.CaseExpression;
import dev.tabletalk.core.sql.ast.Expression.InListPredicate;
import dev.tabletalk.core.sql.ast.Expression.LikePredicate;
import dev.tabletalk.core.sql.ast.Expression.QuantifiedComparison;
import dev.tabletalk.core.sql.ast.Expression.WhenClause;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/// A predicate in the normal form `operand operator values`.
///
/// @param predicate the node that contains the comparison
/// @param operator an infix operator, or keywords such as `not like` and `between`. `IN` is `=` and `NOT IN` is
///     `<>`
/// @param values the other side: one value, the elements of a list or array, or the two bounds of `BETWEEN`
public record ComparisonPredicate(Expression predicate, Expression operand, String operator, List<Expression> values) {
    /// Maps each comparison operator to the one that gives the same result with the operands swapped.
    private static final Map<String, String> COMMUTED_OPERATORS = Map.of(
            "=",
            "=",
            "<>",
            "<>",
            "<",
            ">",
            "<=",
            ">=",
            ">",
            "<",
            ">=",
            "<=",
            "is distinct from",
            "is distinct from",
            "is not distinct from",
            "is not distinct from");

    /// Returns the comparisons that `predicate` itself makes. `a < b` yields `a < b` and then `b > a`, so that a
    /// caller finds a column as the operand on whichever side it was written.
    public static Stream<ComparisonPredicate> normalizePredicate(Expression predicate) {
        return switch (predicate) {
            case BinaryOperation infix ->
                Stream.ofNullable(COMMUTED_OPERATORS.get(infix.operator()))
                        .flatMap(commuted -> Stream.of(
                                new ComparisonPredicate(infix, infix.left(), infix.operator(), List.of(infix.right())),
                                new ComparisonPredicate(infix, infix.right(), commuted, List.of(infix.left()))));
            case InListPredicate in ->
                Stream.of(new ComparisonPredicate(in, in.operand(), in.negated() ? "<>" : "=", in.values()));
            case LikePredicate like ->
                Stream.of(new ComparisonPredicate(
                        like,
                        like.operand(),
                        (like.negated() ? "not " : "") + like.operator(),
                        List.of(like.pattern())));
            case BetweenPredicate range ->
                Stream.of(new ComparisonPredicate(
                        range,
                        range.operand(),
                        (range.negated() ? "not " : "") + (range.symmetric() ? "between symmetric" : "between"),
                        List.of(range.low(), range.high())));
            case QuantifiedComparison quantified
            when quantified.candidates().stripCasts() instanceof ArrayConstructor array ->
                Stream.of(new ComparisonPredicate(
                        quantified, quantified.operand(), quantified.operator(), array.elements()));
            case CaseExpression simpleCase ->
                simpleCase.operand().stream()
                        .map(operand -> new ComparisonPredicate(
                                simpleCase,
                                operand,
                                "=",
                                simpleCase.branches().stream()
                                        .map(WhenClause::condition)
                                        .toList()));
            default -> Stream.empty();
        };
    }
}
