package dev.tabletalk.core.guard;

import dev.tabletalk.core.schema.Column;
import dev.tabletalk.core.schema.Table;
import dev.tabletalk.core.sql.analyzer.ResolvedField;
import dev.tabletalk.core.sql.analyzer.ResolvedField.TableField;
import dev.tabletalk.core.sql.analyzer.ResolvedQuery;
import dev.tabletalk.core.sql.ast.AstNode;
import dev.tabletalk.core.sql.ast.Expression;
import dev.tabletalk.core.sql.ast.Expression.ColumnReference;
import dev.tabletalk.core.sql.ast.Expression.ColumnWildcard;
import dev.tabletalk.core.sql.ast.Expression.FunctionCall;
import dev.tabletalk.core.sql.ast.Expression.GroupingSet;
import dev.tabletalk.core.sql.ast.Expression.RowConstructor;
import dev.tabletalk.core.sql.ast.FromItem.TableJoin;
import dev.tabletalk.core.sql.ast.FromItem.TableReference;
import dev.tabletalk.core.sql.ast.QueryBody;
import dev.tabletalk.core.sql.ast.SelectItem;
import dev.tabletalk.core.sql.ast.SelectQuery;
import dev.tabletalk.core.sql.ast.SimpleSelect;
import dev.tabletalk.core.sql.ast.SortKey;
import dev.tabletalk.core.sql.lexer.SourceSpan;
import dev.tabletalk.core.sql.lexer.SqlQuoter;
import dev.tabletalk.core.sql.lexer.Token;
import dev.tabletalk.core.sql.lexer.WordSetParser;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/// Keeps `GROUP BY id` valid for a table that is wrapped in a subquery. PostgreSQL lets a query that groups by a
/// primary key use the table's other columns. A subquery has no primary key, so those columns are added to `GROUP BY`.
final class GroupByRewriter {
    private static final Set<String> TYPES_WITHOUT_EQUALITY =
            WordSetParser.parseWords("json json[] xml point line lseg box path polygon circle");

    private final ResolvedQuery resolvedQuery;
    private final TokenRewriter rewriter;
    private final List<Token> tokens;
    private final TableSubqueryRegistry wrappedTables;

    /// Ordered from outermost to innermost.
    private final List<TableJoin> aliasedJoins = new ArrayList<>();

    GroupByRewriter(
            ResolvedQuery resolvedQuery,
            TokenRewriter rewriter,
            List<Token> tokens,
            TableSubqueryRegistry wrappedTables) {
        this.resolvedQuery = resolvedQuery;
        this.rewriter = rewriter;
        this.tokens = tokens;
        this.wrappedTables = wrappedTables;
    }

    /// Rewrites each `GROUP BY` in `nodes`. Removes a table from `wrappedTables` only if a required column has no
    /// equality operator and the table is safe without the subquery.
    void rewriteGroupByClauses(List<AstNode> nodes) {
        for (AstNode node : nodes) {
            if (node instanceof TableJoin join && join.alias().isPresent()) {
                aliasedJoins.add(join);
            }
        }
        var sortKeysBySelect = new IdentityHashMap<SimpleSelect, List<SortKey>>();
        for (AstNode node : nodes) {
            if (node instanceof SelectQuery query) {
                // The ORDER BY of a parenthesized SELECT may be outside the parentheses.
                QueryBody body = query.body();
                while (body instanceof SelectQuery inner) {
                    body = inner.body();
                }
                if (body instanceof SimpleSelect select && !query.orderBy().isEmpty()) {
                    sortKeysBySelect.put(select, query.orderBy());
                }
            } else if (node instanceof SimpleSelect select && !select.groupBy().isEmpty()) {
                rewriteGroupByClause(select, sortKeysBySelect.getOrDefault(select, List.of()));
            }
        }
    }

    private void rewriteGroupByClause(SimpleSelect select, List<SortKey> orderBy) {
        List<TableField> keys = select.groupBy().stream()
                .flatMap(this::findColumnsInEveryGrouping)
                .toList();
        for (TableReference reference : keys.stream()
                .map(TableField::from)
                .distinct()
                .filter(wrappedTables::containsReference)
                .toList()) {
            Table table = resolvedQuery.findTable(reference).orElseThrow();
            List<String> groupedColumnNames = filterColumnsByTable(reference, keys.stream()).stream()
                    .map(Column::name)
                    .toList();
            if (!table.primaryKey().isEmpty() && groupedColumnNames.containsAll(table.primaryKey())) {
                addGroupingColumns(select, reference, table, findNodesOutsideAggregates(select, orderBy));
            }
        }
    }

    /// Returns the columns that the `GROUP BY` element `key` adds to every grouping set. `ROLLUP` and `CUBE`
    /// include the empty set, so they yield none.
    private Stream<TableField> findColumnsInEveryGrouping(Expression key) {
        return switch (key) {
            case RowConstructor row -> row.elements().stream().flatMap(this::findColumnsInEveryGrouping);
            case GroupingSet groupingSet
            when groupingSet.kind().equals("sets") ->
                groupingSet.elements().stream()
                        .map(set -> findColumnsInEveryGrouping(set).toList())
                        .reduce((common, next) -> common.stream()
                                .filter(field -> filterColumnsByTable(field.from(), next.stream())
                                        .contains(field.column()))
                                .toList())
                        .orElseThrow()
                        .stream();
            default -> findReferencedFields(key);
        };
    }

    /// Returns the columns that `key` adds to at least one grouping set.
    private Stream<TableField> findColumnsInAnyGrouping(Expression key) {
        return key instanceof RowConstructor || key instanceof GroupingSet
                ? key.getChildren().stream().flatMap(element -> findColumnsInAnyGrouping((Expression) element))
                : findReferencedFields(key);
    }

    private void addGroupingColumns(
            SimpleSelect select, TableReference reference, Table table, List<AstNode> ungroupedNodes) {
        // A column that a ROLLUP groups by must not be added, or it would no longer be NULL in the subtotal rows.
        List<Column> missingColumns = new ArrayList<>(
                filterColumnsByTable(reference, ungroupedNodes.stream().flatMap(this::findReferencedFields)));
        missingColumns.removeAll(
                filterColumnsByTable(reference, select.groupBy().stream().flatMap(this::findColumnsInAnyGrouping)));
        if (missingColumns.stream()
                        .anyMatch(column ->
                                TYPES_WITHOUT_EQUALITY.contains(column.type().name()))
                && tryUnwrapTable(reference, table)) {
            return;
        }
        SourceSpan firstKey = select.groupBy().getFirst().span();
        rewriter.insertBeforeParentheses(
                firstKey,
                missingColumns.stream()
                        .map(column -> formatColumnReference(reference, column) + ", ")
                        .collect(Collectors.joining()));
        if (ungroupedNodes.stream().anyMatch(node -> isWholeRowReference(node, reference))) {
            rewriter.insertBeforeParentheses(firstKey, wrappedTables.formatTableAlias(reference) + ".*, ");
        }
    }

    private boolean isWholeRowReference(AstNode node, TableReference reference) {
        return node instanceof ColumnReference column
                && column.qualifier().isEmpty()
                && resolvedQuery
                        .findQualifierSource(column)
                        .filter(reference::equals)
                        .isPresent();
    }

    /// Removes `reference` from `wrappedTables` and expands its wildcards if that is safe: no token names a hidden
    /// column of `table`, and every wildcard over it can be expanded. Returns whether it did.
    private boolean tryUnwrapTable(TableReference reference, Table table) {
        List<ColumnWildcard> wildcards = resolvedQuery
                .findNodes(ColumnWildcard.class)
                .filter(wildcard -> !filterColumnsByTable(reference, findReferencedFields(wildcard))
                        .isEmpty())
                .toList();
        Set<SourceSpan> selectItemSpans =
                resolvedQuery.findNodes(SelectItem.class).map(SelectItem::span).collect(Collectors.toSet());
        boolean safe = resolvedQuery.isFullyResolved()
                && !table.hasKeyMasks()
                && !wrappedTables.isFiltered(table)
                && !resolvedQuery.hasImplicitColumnUse(reference)
                && wildcards.isEmpty() != resolvedQuery.isSelectedByWildcard(reference)
                && wildcards.stream()
                        .allMatch(wildcard -> selectItemSpans.contains(wildcard.span())
                                && resolvedQuery.getWildcardFields(wildcard).stream()
                                        .allMatch(TableField.class::isInstance))
                && tokens.stream()
                        .noneMatch(token -> token.isIdentifier()
                                && table.findColumn(token.value())
                                        .filter(Column::isHidden)
                                        .isPresent());
        if (safe) {
            wrappedTables.removeReference(reference);
            wildcards.forEach(wildcard -> rewriter.replaceSpan(
                    wildcard.span(),
                    findReferencedFields(wildcard)
                            .map(field -> formatColumnReference(field.from(), field.column()))
                            .collect(Collectors.joining(", "))));
        }
        return safe;
    }

    /// Returns `column` as a qualified SQL name, taking a column alias list or a join alias into account.
    private String formatColumnReference(TableReference reference, Column column) {
        Optional<TableJoin> enclosingJoin = aliasedJoins.stream()
                .filter(join -> join.traverseTree(TableJoin.class::isInstance).anyMatch(reference::equals))
                .findFirst();
        String qualifier = enclosingJoin
                .flatMap(TableJoin::alias)
                .map(alias -> SqlQuoter.quoteIdentifier(alias.name().value()))
                .orElseGet(() -> wrappedTables.formatTableAlias(reference));
        String name =
                resolvedQuery.getVisibleFields(enclosingJoin.isPresent() ? enclosingJoin.get() : reference).stream()
                        .filter(field -> field instanceof TableField tableField
                                && tableField.from().equals(reference)
                                && tableField.column().equals(column))
                        .map(ResolvedField::name)
                        .findFirst()
                        .orElse(column.name());
        return qualifier + "." + SqlQuoter.quoteIdentifier(name);
    }

    /// Returns the nodes evaluated after grouping that are not inside an aggregate. A subquery is included
    /// entirely, because its aggregates apply to its own rows.
    private static List<AstNode> findNodesOutsideAggregates(SimpleSelect select, List<SortKey> orderBy) {
        return Stream.of(
                        select.distinctOn(),
                        select.items(),
                        select.having().stream().toList(),
                        select.windows(),
                        orderBy)
                .<AstNode>flatMap(List::stream)
                .flatMap(part -> part.traverseTree(node ->
                        !(node instanceof SelectQuery || (node instanceof FunctionCall call && call.isAggregate()))))
                .flatMap(node -> node instanceof SelectQuery ? node.traverseTree() : Stream.of(node))
                .toList();
    }

    private Stream<TableField> findReferencedFields(AstNode node) {
        Stream<ResolvedField> fields = switch (node) {
            case ColumnWildcard wildcard -> resolvedQuery.getWildcardFields(wildcard).stream();
            case Expression expression -> resolvedQuery.findField(expression).stream();
            default -> Stream.empty();
        };
        return fields.filter(TableField.class::isInstance).map(TableField.class::cast);
    }

    private static List<Column> filterColumnsByTable(TableReference reference, Stream<TableField> fields) {
        return fields.filter(field -> field.from().span().equals(reference.span()))
                .map(TableField::column)
                .distinct()
                .toList();
    }
}
