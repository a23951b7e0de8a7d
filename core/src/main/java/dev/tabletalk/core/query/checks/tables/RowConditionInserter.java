package dev.tabletalk.core.query.checks.tables;

import dev.tabletalk.core.query.checks.tables.QueryTableFacts.BlockTableSource;
import dev.tabletalk.core.sql.analyzer.QueryBlock;
import dev.tabletalk.core.sql.analyzer.QueryTextRewriter;
import dev.tabletalk.core.sql.analyzer.ResolvedQuery;
import dev.tabletalk.core.sql.ast.Expression;
import dev.tabletalk.core.sql.ast.Expression.OrExpression;
import dev.tabletalk.core.sql.ast.FromItem.TableJoin;
import dev.tabletalk.core.sql.lexer.SqlQuoter;
import java.util.LinkedHashMap;
import java.util.Map;

/// Rewrites a query so that some of its table references keep only the rows that satisfy a condition.
final class RowConditionInserter {
    private RowConditionInserter() {}

    /// Returns the query with `conditionsBySource` added. An outer join gets its condition in the `ON`
    /// clause or in a subquery, so that it keeps its unmatched rows.
    static String insertConditions(ResolvedQuery query, Map<BlockTableSource, String> conditionsBySource) {
        var rewriter = new QueryTextRewriter(query);
        Map<QueryBlock, String> whereConditions = new LinkedHashMap<>();
        conditionsBySource.forEach((source, sql) -> source.block().getJoins().stream()
                .filter(join ->
                        join.kind() == TableJoin.JoinKind.LEFT && join.right().equals(source.from()))
                .flatMap(join -> join.on().stream())
                .findFirst()
                .ifPresentOrElse(on -> appendConjunct(rewriter, on, sql), () -> {
                    if (source.block().isOnNullableSide(source.from())) {
                        String name = SqlQuoter.quoteIdentifier(
                                source.from().findSourceName().orElseThrow());
                        rewriter.wrapNode(source.from(), "(SELECT * FROM ", " WHERE " + sql + ") AS " + name);
                    } else {
                        whereConditions.merge(source.block(), sql, (left, right) -> left + " AND " + right);
                    }
                }));
        whereConditions.forEach((block, sql) -> block.getSelect()
                .where()
                .ifPresentOrElse(
                        where -> appendConjunct(rewriter, where, sql),
                        () -> rewriter.wrapNode(block.getSelect().from().getLast(), "", " WHERE " + sql)));
        return rewriter.renderQuery();
    }

    private static void appendConjunct(QueryTextRewriter rewriter, Expression condition, String sql) {
        boolean needsParentheses = condition instanceof OrExpression;
        rewriter.wrapNode(condition, needsParentheses ? "(" : "", (needsParentheses ? ")" : "") + " AND " + sql);
    }
}
