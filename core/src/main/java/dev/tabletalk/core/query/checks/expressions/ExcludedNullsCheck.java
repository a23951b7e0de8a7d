package dev.tabletalk.core.query.checks.expressions;

import dev.tabletalk.core.query.ProbeQueryRunner;
import dev.tabletalk.core.query.SchemaObjectNameFormatter;
import dev.tabletalk.core.query.checks.Caveat;
import dev.tabletalk.core.query.checks.CaveatCode;
import dev.tabletalk.core.query.checks.CheckContext;
import dev.tabletalk.core.query.checks.ProbeSqlBuilder;
import dev.tabletalk.core.sql.analyzer.QueryBlock;
import dev.tabletalk.core.sql.analyzer.QueryTextRewriter;
import dev.tabletalk.core.sql.analyzer.ResolvedQuery;
import dev.tabletalk.core.sql.ast.Expression;
import dev.tabletalk.core.sql.ast.Expression.BinaryOperation;
import dev.tabletalk.core.sql.ast.Expression.InListPredicate;
import dev.tabletalk.core.sql.ast.Expression.LikePredicate;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/// Detects a negated filter (`<>`, `NOT IN`, `NOT LIKE`) that also excludes the rows where the column is NULL.
public final class ExcludedNullsCheck {
    private ExcludedNullsCheck() {}

    public static Stream<Caveat> findCaveats(CheckContext checkContext) {
        return checkContext.getBlocks().stream()
                .filter(block -> !block.isCorrelated())
                .flatMap(block -> block.getWhereConjuncts()
                        .flatMap(condition -> checkCondition(checkContext, block, condition).stream()));
    }

    private static Optional<Caveat> checkCondition(CheckContext checkContext, QueryBlock block, Expression condition) {
        ResolvedQuery query = checkContext.getQuery();
        return findNegatedOperand(condition)
                .flatMap(operand -> query.findTableField(operand)
                        .filter(field -> (field.column().nullable() || block.isOnNullableSide(field.from()))
                                && probeForNullRows(checkContext, block, condition, operand))
                        .map(field -> Caveat.createInformationalCaveat(
                                CaveatCode.BLANKS_LEFT_OUT,
                                "Rows of %s with no %s were left out too."
                                        .formatted(
                                                SchemaObjectNameFormatter.formatOwningTableName(field),
                                                SchemaObjectNameFormatter.humanizeIdentifier(
                                                        field.column().name())))));
    }

    /// Returns the operand of a negated comparison. Ignores comparisons with blank text or numbers, where
    /// excluding NULL is assumed to be intended.
    private static Optional<Expression> findNegatedOperand(Expression condition) {
        return switch (condition) {
            case BinaryOperation binaryOperation
            when binaryOperation.operator().equals("<>") && isNonBlankString(binaryOperation.right()) ->
                Optional.of(binaryOperation.left());
            case InListPredicate in
            when in.negated() && in.values().stream().allMatch(ExcludedNullsCheck::isNonBlankString) ->
                Optional.of(in.operand());
            case LikePredicate likePredicate when likePredicate.negated() -> Optional.of(likePredicate.operand());
            default -> Optional.empty();
        };
    }

    private static boolean isNonBlankString(Expression value) {
        return value.findStringLiteral().filter(text -> !text.value().isBlank()).isPresent();
    }

    private static boolean probeForNullRows(
            CheckContext checkContext, QueryBlock block, Expression condition, Expression operand) {
        QueryTextRewriter nullRowsRewrite = checkContext
                .createRewriter()
                .replaceNode(condition, "(" + checkContext.getQuery().getSourceText(operand) + ") IS NULL");
        String probe = ProbeSqlBuilder.buildStandaloneSql(
                block,
                "SELECT 1 " + ProbeSqlBuilder.formatFromAndWhere(block, nullRowsRewrite, List.of()) + " LIMIT 1",
                checkContext.createRewriter());
        return checkContext
                .probeRunner()
                .runProbeWithAdaptiveTimeout(probe, checkContext.getQuery().getReferencedTables())
                .flatMap(ProbeQueryRunner::findFirstCell)
                .isPresent();
    }
}
