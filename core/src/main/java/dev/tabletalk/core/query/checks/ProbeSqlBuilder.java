package dev.tabletalk.core.query.checks;

import dev.tabletalk.core.sql.analyzer.QueryBlock;
import dev.tabletalk.core.sql.analyzer.QueryTextRewriter;
import dev.tabletalk.core.sql.ast.Expression;
import dev.tabletalk.core.sql.ast.FromItem;
import dev.tabletalk.core.sql.ast.QueryBody;
import dev.tabletalk.core.sql.ast.SelectQuery;
import dev.tabletalk.core.sql.ast.SimpleSelect;
import dev.tabletalk.core.sql.lexer.SourceSpan;
import dev.tabletalk.core.sql.lexer.SqlQuoter;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/// Builds the SQL of probes that read the same rows as a [QueryBlock].
public final class ProbeSqlBuilder {
    private ProbeSqlBuilder() {}

    /// Returns `column` as SQL, qualified with the name of `source` if it has one.
    public static String formatQualifiedColumn(FromItem source, String column) {
        return source.findSourceName()
                        .map(name -> SqlQuoter.quoteIdentifier(name) + ".")
                        .orElse("")
                + SqlQuoter.quoteIdentifier(column);
    }

    /// Returns a `ROW(…)` expression with a distinct value for each group of `block`.
    public static String formatGroupingKeysAsRow(QueryBlock block) {
        return block.getGroupingKeys().stream()
                .map(block.getQuery()::getSourceText)
                .collect(Collectors.joining(", ", "ROW(", ")"));
    }

    /// Returns the `FROM` and `WHERE` clauses of `block`, with the edits of `rewriter` and the additional
    /// `conditions`.
    public static String formatFromAndWhere(QueryBlock block, QueryTextRewriter rewriter, List<String> conditions) {
        return formatClauses(
                block.getSelect(),
                rewriter,
                "",
                Stream.concat(block.getSelect().where().map(rewriter::renderNode).stream(), conditions.stream()));
    }

    /// Wraps `probeSql`, which replaces `block`, with the CTEs and outer rows that are in the block's scope.
    public static String buildStandaloneSql(QueryBlock block, String probeSql, QueryTextRewriter rewriter) {
        SourceSpan blockSpan = block.getSelect().span();
        String sql = probeSql;
        for (QueryBody ancestor : block.getAncestors()) {
            if (ancestor instanceof SelectQuery enclosingQuery) {
                sql = prependVisibleCtes(enclosingQuery, blockSpan, sql, rewriter);
            } else if (ancestor instanceof SimpleSelect outer && block.isCorrelatedWith(outer)) {
                Stream<String> conditions = outer.where().stream()
                        .flatMap(Expression::splitConjuncts)
                        .filter(condition -> !condition.span().containsSpan(blockSpan))
                        .map(rewriter::renderNode);
                sql = "SELECT probe.* "
                        + formatClauses(outer, rewriter, ", LATERAL (" + sql + ") AS probe", conditions);
            }
        }
        return sql;
    }

    private static String prependVisibleCtes(
            SelectQuery enclosingQuery, SourceSpan blockSpan, String sql, QueryTextRewriter rewriter) {
        String visibleCtes = enclosingQuery.ctes().stream()
                .filter(cte -> enclosingQuery.recursive() || cte.span().end() <= blockSpan.start())
                .map(rewriter::renderNode)
                .collect(Collectors.joining(", "));
        return visibleCtes.isEmpty()
                ? sql
                : "WITH %s%s SELECT * FROM (%s) AS probe"
                        .formatted(enclosingQuery.recursive() ? "RECURSIVE " : "", visibleCtes, sql);
    }

    private static String formatClauses(
            SimpleSelect select, QueryTextRewriter rewriter, String additionalSources, Stream<String> conditions) {
        String from = select.from().stream().map(rewriter::renderNode).collect(Collectors.joining(", "));
        String where = conditions.map(condition -> "(" + condition + ")").collect(Collectors.joining(" AND "));
        return (from.isEmpty() ? "" : "FROM " + from + additionalSources) + (where.isEmpty() ? "" : " WHERE " + where);
    }
}
