package dev.tabletalk.core.query.checks.expressions;

import dev.tabletalk.core.query.ProbeQueryRunner.ProbeQueryResult;
import dev.tabletalk.core.query.checks.Caveat;
import dev.tabletalk.core.query.checks.CaveatCode;
import dev.tabletalk.core.query.checks.CheckContext;
import dev.tabletalk.core.query.checks.ProbeSqlBuilder;
import dev.tabletalk.core.query.checks.ResultShapeCheck;
import dev.tabletalk.core.sql.analyzer.QueryBlock;
import dev.tabletalk.core.sql.analyzer.QueryTextRewriter;
import dev.tabletalk.core.sql.analyzer.ResolvedQuery;
import dev.tabletalk.core.sql.ast.Expression;
import dev.tabletalk.core.sql.ast.Expression.InListPredicate;
import dev.tabletalk.core.sql.ast.Expression.InSubqueryPredicate;
import dev.tabletalk.core.sql.ast.Expression.Literal.LiteralKind;
import dev.tabletalk.core.sql.ast.Expression.QuantifiedComparison;
import dev.tabletalk.core.sql.ast.Expression.SubqueryExpression;
import dev.tabletalk.core.sql.ast.Expression.UnaryOperation;
import dev.tabletalk.core.sql.ast.SelectQuery;
import dev.tabletalk.core.sql.ast.SimpleSelect;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/// Detects `NOT IN` over a list that contains NULL, which matches no row.
public final class NotInNullCheck {
    private NotInNullCheck() {}

    public static Stream<Caveat> findCaveats(CheckContext checkContext) {
        return checkContext.getBlocks().stream()
                .filter(block -> block.findNodes(Expression.class)
                        .anyMatch(condition -> excludesAllRows(checkContext, block, condition)))
                .map(_ -> Caveat.createRepairableCaveat(
                        CaveatCode.NOT_IN_OVER_NULLS,
                        "Rows are probably missing: the list of things to leave out has a blank in it, which makes the database leave out everything.",
                        "NOT IN is never true when its list holds a NULL, and this one does. Use NOT EXISTS."));
    }

    private static boolean excludesAllRows(CheckContext checkContext, QueryBlock block, Expression condition) {
        boolean negated =
                condition instanceof UnaryOperation not && not.operator().equals("not");
        return switch (negated ? ((UnaryOperation) condition).operand() : condition) {
            case InListPredicate in
            when in.negated() != negated ->
                in.values().stream()
                        .anyMatch(value ->
                                value instanceof Expression.Literal literal && literal.kind() == LiteralKind.NULL);
            case InSubqueryPredicate in
            when in.negated() != negated -> probeSubqueryForNull(checkContext, block, in.query());
            case QuantifiedComparison all
            when !negated && all.all() && all.operator().equals("<>") ->
                all.candidates() instanceof SubqueryExpression list
                        && probeSubqueryForNull(checkContext, block, list.query());
            default -> false;
        };
    }

    private static boolean probeSubqueryForNull(CheckContext checkContext, QueryBlock block, SelectQuery list) {
        if (checkContext
                .analysis()
                .findBlock(list)
                .filter(inner -> hasOnlyNonNullColumns(inner.getSelect(), checkContext.getQuery()))
                .isPresent()) {
            return false;
        }
        QueryTextRewriter queryTextRewriter = checkContext.createRewriter();
        String hasNull = "EXISTS (SELECT 1 FROM (%s) AS list (item) WHERE item IS NULL)"
                .formatted(queryTextRewriter.renderNode(list));
        // The subquery may be correlated, so keep the block's FROM. Omit its WHERE, which is the condition being
        // checked.
        String probe = "SELECT 1 FROM %s WHERE %s LIMIT 1"
                .formatted(
                        block.getSelect().from().isEmpty()
                                ? "(SELECT 1) AS one"
                                : block.getSelect().from().stream()
                                        .map(queryTextRewriter::renderNode)
                                        .collect(Collectors.joining(", ")),
                        hasNull);
        ProbeQueryResult probeQueryResult = checkContext
                .probeRunner()
                .probeRowExistence(ProbeSqlBuilder.buildStandaloneSql(block, probe, queryTextRewriter));
        return probeQueryResult == ProbeQueryResult.CONFIRMED
                || (probeQueryResult == ProbeQueryResult.UNKNOWN
                        && ResultShapeCheck.isBlankResult(checkContext.result()));
    }

    private static boolean hasOnlyNonNullColumns(SimpleSelect list, ResolvedQuery query) {
        return list.items().stream().noneMatch(item -> query.isNullable(item.expression()));
    }
}
