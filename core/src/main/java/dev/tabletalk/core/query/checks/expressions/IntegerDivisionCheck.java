package dev.tabletalk.core.query.checks.expressions;

import dev.tabletalk.core.execution.ResultTable;
import dev.tabletalk.core.query.checks.Caveat;
import dev.tabletalk.core.query.checks.CaveatCode;
import dev.tabletalk.core.query.checks.CheckContext;
import dev.tabletalk.core.query.checks.ResultRowNormalizer;
import dev.tabletalk.core.schema.TypeFamily;
import dev.tabletalk.core.sql.analyzer.QueryTextRewriter;
import dev.tabletalk.core.sql.analyzer.ResolvedQuery;
import dev.tabletalk.core.sql.ast.AstNode;
import dev.tabletalk.core.sql.ast.Expression;
import dev.tabletalk.core.sql.ast.Expression.ArraySubscript;
import dev.tabletalk.core.sql.ast.Expression.BinaryOperation;
import dev.tabletalk.core.sql.ast.Expression.FunctionCall;
import dev.tabletalk.core.sql.ast.SelectQuery;
import dev.tabletalk.core.sql.lexer.SourceSpan;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/// Detects integer division that discarded a fraction, by running the query again with numeric division.
public final class IntegerDivisionCheck {
    private IntegerDivisionCheck() {}

    public static Stream<Caveat> findCaveats(CheckContext checkContext) {
        ResolvedQuery query = checkContext.getQuery();
        Set<SourceSpan> intentionalDivisions = findIntentionalIntegerDivisions(checkContext);
        List<BinaryOperation> divisions = query.findNodes(BinaryOperation.class)
                .filter(division -> division.operator().equals("/") && !intentionalDivisions.contains(division.span()))
                .filter(division -> query.inferTypeFamily(division.left()) == TypeFamily.INTEGER
                        && query.inferTypeFamily(division.right()) == TypeFamily.INTEGER)
                .toList();
        if (divisions.isEmpty() || !changesResult(checkContext, divisions)) {
            return Stream.empty();
        }
        return Stream.of(Caveat.createRepairableCaveat(
                CaveatCode.WHOLE_NUMBER_DIVISION,
                "A division dropped its fraction, so figures may be too low: 7 ÷ 4 comes out as 1, not 1.75.",
                "%s divides whole numbers, which drops the fraction. Cast the dividend to numeric, or wrap it in floor() if rounding down is meant."
                        .formatted(query.getSourceText(divisions.getFirst()))));
    }

    private static boolean changesResult(CheckContext checkContext, List<BinaryOperation> divisions) {
        QueryTextRewriter numericRewrite = checkContext.createRewriter();
        divisions.forEach(division -> numericRewrite.wrapNode(division.right(), "CAST((", ") AS numeric)"));
        ResultTable result = checkContext.result();
        return checkContext
                .probeRunner()
                .runProbe(numericRewrite.renderQuery(), result.rows().size() + (result.truncated() ? 0 : 1))
                .map(numericResult ->
                        !ResultRowNormalizer.countRows(numericResult).equals(ResultRowNormalizer.countRows(result)))
                .orElse(true);
    }

    /// Returns the spans of divisions that compute buckets, as in `year / 10 * 10`, or that occur where an integer
    /// is required.
    private static Set<SourceSpan> findIntentionalIntegerDivisions(CheckContext checkContext) {
        ResolvedQuery query = checkContext.getQuery();
        Stream<Expression> bucketExpressions = Stream.of(
                        checkContext.getBlocks().stream().flatMap(block -> block.getGroupingKeys().stream()),
                        query.findNodes(BinaryOperation.class)
                                .filter(binaryOperation -> multipliesByDivisor(binaryOperation, query)))
                .flatMap(expressions -> expressions);
        Set<String> bucketDivisions = bucketExpressions
                .flatMap(bucket -> bucket.findNodes(BinaryOperation.class))
                .filter(division -> division.right() instanceof Expression.Literal)
                .map(query::getSourceText)
                .collect(Collectors.toSet());
        Stream<? extends AstNode> integerContexts = query.getNodes().stream().flatMap(node -> switch (node) {
            case FunctionCall call
            when Set.of("floor", "trunc").contains(call.getFunctionName()) ->
                call.arguments().stream().limit(1);
            case ArraySubscript subscript -> subscript.bounds().stream();
            case SelectQuery inner ->
                Stream.concat(inner.limit().stream(), inner.offset().stream())
                        .flatMap(count -> count.findNodes(Expression.class));
            case BinaryOperation binaryOperation
            when bucketDivisions.contains(query.getSourceText(binaryOperation))
                    || isIndexCalculation(binaryOperation, query) -> Stream.of(binaryOperation);
            default -> Stream.<Expression>empty();
        });
        return integerContexts.map(AstNode::span).collect(Collectors.toSet());
    }

    private static boolean multipliesByDivisor(BinaryOperation product, ResolvedQuery query) {
        return product.operator().equals("*")
                && Stream.of(List.of(product.left(), product.right()), List.of(product.right(), product.left()))
                        .anyMatch(factors -> factors.getFirst() instanceof BinaryOperation division
                                && query.getSourceText(division.right())
                                        .equals(query.getSourceText(factors.getLast())));
    }

    /// Returns whether `division` computes a one-based index, such as the quarter `(month - 1) / 3` or the middle
    /// row `(n + 1) / 2`.
    private static boolean isIndexCalculation(BinaryOperation division, ResolvedQuery query) {
        return division.right() instanceof Expression.Literal
                && division.left() instanceof BinaryOperation shifted
                && Set.of("+", "-").contains(shifted.operator())
                && query.getSourceText(shifted.right()).matches("[12]");
    }
}
