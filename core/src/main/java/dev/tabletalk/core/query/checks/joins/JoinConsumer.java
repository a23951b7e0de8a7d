package dev.tabletalk.core.query.checks.joins;

import dev.tabletalk.core.query.checks.CheckContext;
import dev.tabletalk.core.query.checks.joins.BlockJoinGraph.JoinBranch;
import dev.tabletalk.core.sql.analyzer.QueryBlock;
import dev.tabletalk.core.sql.analyzer.QueryTextRewriter;
import dev.tabletalk.core.sql.analyzer.ResolvedField;
import dev.tabletalk.core.sql.analyzer.ResolvedField.ComputedField;
import dev.tabletalk.core.sql.analyzer.ResolvedField.DerivedTableField;
import dev.tabletalk.core.sql.analyzer.ResolvedQuery;
import dev.tabletalk.core.sql.ast.AstNode;
import dev.tabletalk.core.sql.ast.Expression;
import dev.tabletalk.core.sql.ast.Expression.ColumnReference;
import dev.tabletalk.core.sql.ast.Expression.FunctionCall;
import dev.tabletalk.core.sql.ast.FromItem;
import dev.tabletalk.core.sql.ast.SelectQuery;
import dev.tabletalk.core.sql.ast.WindowSpecification;
import java.util.List;
import java.util.stream.Stream;

/// A block that reads the rows of a join, either in its own `FROM` clause or through a subquery or CTE
/// that passes them on unchanged.
record JoinConsumer(QueryBlock block, BlockJoinGraph graph) {
    private static final String MATCH_COLUMN_ALIAS = "matched_key";

    static Stream<JoinConsumer> findConsumers(CheckContext checkContext) {
        return checkContext.getBlocks().stream()
                .flatMap(block -> BlockJoinGraph.of(block)
                        .or(() -> block.findSingleSource()
                                .flatMap(checkContext.analysis()::findSourceBlock)
                                .filter(JoinConsumer::passesRowsOn)
                                .flatMap(BlockJoinGraph::of))
                        .map(graph -> new JoinConsumer(block, graph))
                        .stream());
    }

    /// Returns the sources of the join that `node`, a node of this block, reads.
    Stream<FromItem> traceSources(AstNode node) {
        ResolvedQuery query = block.getQuery();
        return query.collectReferencedFields(node).stream()
                .map(this::findJoinField)
                .flatMap(field -> field instanceof ComputedField computed
                        ? query.findReferencedSources(computed.expression())
                        : field.findSourceFromItems())
                .filter(graph.getBlock().getSources()::contains);
    }

    boolean readsBranch(AstNode node, JoinBranch branch) {
        return traceSources(node).anyMatch(branch.sources()::contains);
    }

    List<FunctionCall> listAggregates() {
        return block.findNodes(FunctionCall.class)
                .filter(FunctionCall::isAggregate)
                .toList();
    }

    /// Returns the conjuncts on `branch` that this block applies to the output of the join's block.
    List<Expression> listOuterFilters(JoinBranch branch) {
        return block.getWhereConjuncts()
                .filter(condition -> !containsJoin() && readsBranch(condition, branch))
                .toList();
    }

    /// Returns `condition`, one of [#listOuterFilters], as SQL that is valid in the join's block.
    String translateCondition(Expression condition) {
        ResolvedQuery query = block.getQuery();
        var rewriter = new QueryTextRewriter(query);
        condition
                .findNodesOutsideSubqueries(ColumnReference.class)
                .forEach(column -> query.findField(column)
                        .map(this::findJoinField)
                        .ifPresent(field -> rewriter.replaceNode(
                                column,
                                field instanceof ComputedField computed
                                        ? "(" + query.getSourceText(computed.expression()) + ")"
                                        : BlockJoinGraph.formatField(field))));
        return rewriter.renderNode(condition);
    }

    /// Rewrites `counts` so that they count only the rows where `matchColumn` of the join is not NULL.
    QueryTextRewriter countMatchedRows(List<FunctionCall> counts, String matchColumn, QueryTextRewriter rewriter) {
        if (!containsJoin() && !counts.isEmpty()) {
            rewriter.addColumn(graph.getBlock().getSelect(), matchColumn, MATCH_COLUMN_ALIAS);
        }
        counts.forEach(count ->
                rewriter.replaceNode(count, "count(%s)".formatted(containsJoin() ? matchColumn : MATCH_COLUMN_ALIAS)));
        return rewriter;
    }

    /// Returns whether one row of the sources that `branch` is joined to may match several of its rows.
    boolean isOneToMany(JoinBranch branch) {
        return graph.getBlock()
                .findFanOutSources(graph.findAnchors(branch), List.of())
                .contains(branch.root());
    }

    /// Returns whether `call` is `count(*)` or a count of a constant.
    static boolean isRowCount(FunctionCall call) {
        return call.getFunctionName().equals("count")
                && !call.distinct()
                && call.filter().isEmpty()
                && call.arguments().stream().allMatch(Expression.Literal.class::isInstance);
    }

    private boolean containsJoin() {
        return block.equals(graph.getBlock());
    }

    private ResolvedField findJoinField(ResolvedField field) {
        return !containsJoin() && field.stripAlias() instanceof DerivedTableField derived
                ? derived.inner().stripAlias()
                : field.stripAlias();
    }

    private static boolean passesRowsOn(QueryBlock block) {
        return !block.isAggregated()
                && !block.getSelect().distinct()
                && block.findOwningQuery().flatMap(SelectQuery::limit).isEmpty()
                && block.findNodes(WindowSpecification.class).findAny().isEmpty();
    }
}
