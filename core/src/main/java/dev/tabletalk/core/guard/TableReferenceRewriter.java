package dev.tabletalk.core.guard;

import dev.tabletalk.core.guard.FilteredSourceBuilder.FilteredRowSource;
import dev.tabletalk.core.schema.Table;
import dev.tabletalk.core.sql.analyzer.ResolvedQuery;
import dev.tabletalk.core.sql.ast.AstNode;
import dev.tabletalk.core.sql.ast.Expression;
import dev.tabletalk.core.sql.ast.FromItem.TableReference;
import dev.tabletalk.core.sql.ast.TableAlias;
import dev.tabletalk.core.sql.lexer.SourceSpan;
import dev.tabletalk.core.sql.lexer.SqlQuoter;
import dev.tabletalk.core.sql.lexer.Token;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/// Qualifies each table with its schema, and replaces a table that has hidden columns with a subquery
/// of its visible columns, so that no query can access them. A table whose columns are used implicitly,
/// as by a wildcard, is wrapped too, which excludes columns added since the last profile. The same
/// subquery applies the table filters.
final class TableReferenceRewriter {

    private final ResolvedQuery resolvedQuery;
    private final TokenRewriter rewriter;
    private final List<Token> tokens;
    private final List<AstNode> nodes;
    private final TableSubqueryRegistry wrappedTables;
    private final FilteredSourceBuilder sourceBuilder;

    TableReferenceRewriter(
            ResolvedQuery resolvedQuery,
            TokenRewriter rewriter,
            List<Token> tokens,
            FilteredSourceBuilder sourceBuilder) {
        this.resolvedQuery = resolvedQuery;
        this.rewriter = rewriter;
        this.tokens = tokens;
        this.nodes = resolvedQuery.getNodes();
        this.sourceBuilder = sourceBuilder;
        wrappedTables = new TableSubqueryRegistry(
                resolvedQuery,
                nodes,
                table -> sourceBuilder.findFilteredSource(table).isPresent());
    }

    void rewriteTableReferences() {
        if (!wrappedTables.isEmpty()) {
            new GroupByRewriter(resolvedQuery, rewriter, tokens, wrappedTables).rewriteGroupByClauses(nodes);
            for (AstNode node : nodes) {
                if (node instanceof Expression expression) {
                    wrappedTables.rewriteQualifier(expression, rewriter);
                }
            }
        }
        // Inner tables are rewritten first, because TABLESAMPLE arguments may contain tables and are moved with the
        // clause.
        for (AstNode node : nodes.reversed()) {
            if (node instanceof TableReference reference) {
                resolvedQuery.findTable(reference).ifPresent(table -> rewriteTableReference(reference, table));
            }
        }
    }

    private void rewriteTableReference(TableReference reference, Table table) {
        if (!wrappedTables.containsReference(reference)) {
            qualifyTableName(reference, table, rewriter);
            return;
        }
        String columns = table.getVisibleColumns().stream()
                .map(column -> KeyMaskSqlBuilder.buildSelectItem(table, column))
                .collect(Collectors.joining(", "));
        Optional<FilteredRowSource> filteredSource = sourceBuilder.findFilteredSource(table);
        String source = filteredSource
                .flatMap(FilteredRowSource::inlinedView)
                .orElse((reference.only() ? "ONLY " : "") + SqlQuoter.quoteTableName(table.name()));
        List<String> conditions =
                filteredSource.map(FilteredRowSource::conditions).orElse(List.of());
        String where = conditions.isEmpty() ? "" : " WHERE " + String.join(" AND ", conditions);
        String sample = reference
                .sample()
                .map(clause -> " " + rewriter.extractSpan(clause.span()))
                .orElse("");
        String alias = reference
                .alias()
                .map(TableReferenceRewriter::formatAlias)
                .orElseGet(() -> wrappedTables.formatTableAlias(reference));
        rewriter.replaceSpan(
                reference.span(), "(SELECT " + columns + " FROM " + source + sample + where + ") AS " + alias);
    }

    static void qualifyTableName(TableReference reference, Table table, TokenRewriter rewriter) {
        rewriter.replaceSpan(
                new SourceSpan(
                        reference.path().getFirst().span().start(),
                        reference.getTableIdentifier().span().end()),
                SqlQuoter.quoteTableName(table.name()));
    }

    private static String formatAlias(TableAlias alias) {
        String name = SqlQuoter.quoteIdentifier(alias.name().value());
        return alias.columns().isEmpty()
                ? name
                : alias.columns().stream()
                        .map(column -> SqlQuoter.quoteIdentifier(column.value()))
                        .collect(Collectors.joining(", ", name + " (", ")"));
    }
}
