package dev.tabletalk.core.sql.analyzer;

import dev.tabletalk.core.sql.analyzer.ResolvedField.TableField;
import dev.tabletalk.core.sql.analyzer.ResolvedQuery.JoinColumnPair;
import dev.tabletalk.core.sql.ast.AstNode;
import dev.tabletalk.core.sql.ast.Expression;
import dev.tabletalk.core.sql.ast.Expression.FunctionCall;
import dev.tabletalk.core.sql.ast.Expression.GroupingSet;
import dev.tabletalk.core.sql.ast.Expression.RowConstructor;
import dev.tabletalk.core.sql.ast.FromItem;
import dev.tabletalk.core.sql.ast.FromItem.TableJoin;
import dev.tabletalk.core.sql.ast.QueryBody;
import dev.tabletalk.core.sql.ast.SelectQuery;
import dev.tabletalk.core.sql.ast.SimpleSelect;
import dev.tabletalk.core.sql.ast.SortKey;
import dev.tabletalk.core.sql.lexer.SourceSpan;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;

/// One `SELECT` of a query: its sources, conditions and grain. A [QueryAnalysis] has one instance per `SELECT`,
/// so blocks are compared by identity.
public final class QueryBlock {
    /// Two table columns that a block compares for equality.
    public record ColumnEquality(TableField left, TableField right) {
        public ColumnEquality swapOperands() {
            return new ColumnEquality(/* left= */ right, /* right= */ left);
        }
    }

    private final ResolvedQuery query;
    private final SimpleSelect select;
    private final List<QueryBody> ancestors;
    private final List<FromItem> sources;
    private final List<TableJoin> joins;
    private final Supplier<List<AstNode>> nodes = new MemoizedSupplier<>(this::collectNodes);
    private final Supplier<List<Expression>> groupingKeys = new MemoizedSupplier<>(this::collectGroupingKeys);
    private final Supplier<List<ColumnEquality>> columnEqualities =
            new MemoizedSupplier<>(this::collectColumnEqualities);
    private final Supplier<Optional<FromItem>> grainSource = new MemoizedSupplier<>(this::computeGrainSource);

    QueryBlock(ResolvedQuery query, SimpleSelect select, List<QueryBody> ancestors) {
        this.query = query;
        this.select = select;
        this.ancestors = ancestors;
        sources = flattenFromItems(select)
                .filter(item -> !(item instanceof TableJoin))
                .toList();
        joins = flattenFromItems(select)
                .filter(TableJoin.class::isInstance)
                .map(TableJoin.class::cast)
                .toList();
    }

    public ResolvedQuery getQuery() {
        return query;
    }

    public SimpleSelect getSelect() {
        return select;
    }

    /// Returns the queries, set operations and `SELECT`s that enclose this block, innermost first.
    public List<QueryBody> getAncestors() {
        return ancestors;
    }

    /// Returns the query whose `ORDER BY` and `LIMIT` apply to this block only, if there is one.
    public Optional<SelectQuery> findOwningQuery() {
        return ancestors.getFirst() instanceof SelectQuery owningQuery
                        && owningQuery.body().span().equals(select.span())
                ? Optional.of(owningQuery)
                : Optional.empty();
    }

    public boolean isOutermost() {
        return query.getSyntaxTree().body().span().equals(select.span());
    }

    /// Returns the tables, subqueries and functions of this block's `FROM` clause.
    public List<FromItem> getSources() {
        return sources;
    }

    public List<TableJoin> getJoins() {
        return joins;
    }

    public Optional<FromItem> findSingleSource() {
        return sources.size() == 1 ? Optional.of(sources.getFirst()) : Optional.empty();
    }

    public Stream<Expression> getWhereConjuncts() {
        return select.where().stream().flatMap(Expression::splitConjuncts);
    }

    /// Returns the conjuncts of the `ON` conditions of all joins.
    public Stream<Expression> getJoinConjuncts() {
        return joins.stream().flatMap(join -> join.on().stream()).flatMap(Expression::splitConjuncts);
    }

    /// Returns the equalities between columns of different sources in this block's joins and `WHERE` clause.
    public List<ColumnEquality> getColumnEqualities() {
        return columnEqualities.get();
    }

    /// Returns the nodes of `type` in any clause of this block, excluding subqueries.
    public <T extends AstNode> Stream<T> findNodes(Class<T> type) {
        return nodes.get().stream().filter(type::isInstance).map(type::cast);
    }

    public boolean isAggregated() {
        return !select.groupBy().isEmpty() || findNodes(FunctionCall.class).anyMatch(FunctionCall::isAggregate);
    }

    /// Returns the keys that are part of every grouping. `ROLLUP`, `CUBE` and `GROUPING SETS` are excluded,
    /// because they add groups that span their keys.
    public List<Expression> getGroupingKeys() {
        return groupingKeys.get();
    }

    /// Returns the source that has exactly one row per input row of this block, if the unique keys prove that
    /// there is one.
    public Optional<FromItem> findGrainSource() {
        return grainSource.get();
    }

    /// Returns the sources that may have several rows for one row of each of `fixedSources` and one value of
    /// each of `fixedKeys`.
    public List<FromItem> findFanOutSources(List<FromItem> fixedSources, List<Expression> fixedKeys) {
        return new JoinCardinalityAnalyzer(this).computeFanOutSources(fixedSources, fixedKeys);
    }

    /// Returns whether each row of this block matches zero or one row of `source`. Counting the key of `source`
    /// then counts the matched rows.
    public boolean isOptionalLookup(FromItem source) {
        return isOnNullableSide(source)
                && findGrainSource().filter(grain -> !isOnNullableSide(grain)).isPresent();
    }

    /// Returns whether `source` is on the nullable side of an outer join, which retains rows that have no match in
    /// it.
    public boolean isOnNullableSide(FromItem source) {
        return getJoins().stream().anyMatch(join -> switch (join.kind()) {
            case LEFT -> join.right().span().containsSpan(source.span());
            case RIGHT -> join.left().span().containsSpan(source.span());
            case FULL -> join.span().containsSpan(source.span());
            case INNER, CROSS -> false;
        });
    }

    /// Returns whether each group corresponds to one row of `source`: the block groups by a unique column of it,
    /// or by a column whose name ends in `name` or `title`.
    public boolean isGroupedBySourceRow(FromItem source) {
        return getGroupingKeys().stream()
                .flatMap(key -> query.findTableField(key).stream())
                .filter(key -> key.from().equals(source))
                .anyMatch(key ->
                        key.table().uniqueKeys().contains(List.of(key.column().name()))
                                || key.column().name().matches("(?i).*(name|title)"));
    }

    /// Returns whether this block references a column of an enclosing block.
    public boolean isCorrelated() {
        return ancestors.stream().anyMatch(node -> node instanceof SimpleSelect outer && isCorrelatedWith(outer));
    }

    public boolean isCorrelatedWith(SimpleSelect outer) {
        List<SourceSpan> outerItemSpans =
                flattenFromItems(outer).map(FromItem::span).toList();
        AstNode selectWithOrderBy = findOwningQuery().map(AstNode.class::cast).orElse(select);
        return query.findReferencedSources(selectWithOrderBy)
                .anyMatch(source -> outerItemSpans.contains(source.span()));
    }

    private List<AstNode> collectNodes() {
        Stream<SortKey> sortKeys = findOwningQuery().stream().flatMap(owner -> owner.orderBy().stream());
        return Stream.<AstNode>concat(Stream.of(select), sortKeys)
                .flatMap(clause -> clause.findNodesOutsideSubqueries(AstNode.class))
                .toList();
    }

    private List<Expression> collectGroupingKeys() {
        return select.groupBy().stream()
                .filter(key -> !(key instanceof GroupingSet))
                .flatMap(key -> key instanceof RowConstructor rowConstructor
                        ? rowConstructor.elements().stream()
                        : Stream.of(key))
                .map(query::resolveKeyExpression)
                .toList();
    }

    private List<ColumnEquality> collectColumnEqualities() {
        Stream<JoinColumnPair> explicitPairs = Stream.concat(getJoinConjuncts(), getWhereConjuncts())
                .flatMap(condition -> query.findEqualityOperands(condition).stream());
        return Stream.concat(explicitPairs, joins.stream().flatMap(join -> query.getJoinColumnPairs(join).stream()))
                .flatMap(pair -> pair
                        .left()
                        .findTableField()
                        .flatMap(left -> pair.right().findTableField().map(right -> new ColumnEquality(left, right)))
                        .stream())
                .filter(pair -> !pair.left().from().equals(pair.right().from()))
                .toList();
    }

    private Optional<FromItem> computeGrainSource() {
        return sources.stream()
                .filter(source -> findFanOutSources(List.of(source), List.of()).isEmpty())
                .findFirst();
    }

    private static Stream<FromItem> flattenFromItems(SimpleSelect select) {
        return select.from().stream()
                .flatMap(item -> item.traverseTree(TableJoin.class::isInstance))
                .filter(FromItem.class::isInstance)
                .map(FromItem.class::cast);
    }
}
