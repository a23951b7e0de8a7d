package dev.tabletalk.core.query.checks.joins;

import dev.tabletalk.core.query.checks.ProbeSqlBuilder;
import dev.tabletalk.core.schema.Table;
import dev.tabletalk.core.sql.analyzer.QueryAnalysis;
import dev.tabletalk.core.sql.analyzer.QueryBlock;
import dev.tabletalk.core.sql.analyzer.QueryTextRewriter;
import dev.tabletalk.core.sql.analyzer.ResolvedField;
import dev.tabletalk.core.sql.analyzer.ResolvedField.ComputedField;
import dev.tabletalk.core.sql.analyzer.ResolvedField.TableField;
import dev.tabletalk.core.sql.analyzer.ResolvedQuery;
import dev.tabletalk.core.sql.ast.AstNode;
import dev.tabletalk.core.sql.ast.Expression;
import dev.tabletalk.core.sql.ast.Expression.CaseExpression;
import dev.tabletalk.core.sql.ast.Expression.ColumnReference;
import dev.tabletalk.core.sql.ast.Expression.FunctionCall;
import dev.tabletalk.core.sql.ast.Expression.WhenClause;
import dev.tabletalk.core.sql.ast.FromItem;
import dev.tabletalk.core.sql.ast.FromItem.DerivedTable;
import dev.tabletalk.core.sql.ast.FromItem.FunctionTable;
import dev.tabletalk.core.sql.ast.FromItem.TableReference;
import dev.tabletalk.core.sql.ast.QueryBody;
import dev.tabletalk.core.sql.ast.QueryBody.SetOperation;
import dev.tabletalk.core.sql.ast.QueryBody.SetOperation.SetOperator;
import dev.tabletalk.core.sql.ast.SelectQuery;
import dev.tabletalk.core.sql.ast.SimpleSelect;
import dev.tabletalk.core.sql.lexer.SourceSpan;
import dev.tabletalk.core.sql.lexer.SqlQuoter;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/// Traces aggregated columns to their source rows and rewrites the query so that a probe can identify those rows. The
/// row id is the primary key or else a row number, propagated through each subquery and CTE.
public final class RowLineageTracer {

    private final QueryAnalysis analysis;
    private final ResolvedQuery query;
    private final QueryTextRewriter queryTextRewriter;
    private final List<FromItem> multipliers = new ArrayList<>();
    private boolean foundFinerAmount;
    private int rowIdCounter;

    RowLineageTracer(QueryAnalysis analysis) {
        this.analysis = analysis;
        this.query = analysis.getQuery();
        this.queryTextRewriter = new QueryTextRewriter(query);
    }

    /// Returns the query edits that the row id expressions depend on.
    QueryTextRewriter getRewriter() {
        return queryTextRewriter;
    }

    /// Returns the visited sources that can duplicate the traced rows according to the key constraints.
    List<FromItem> getMultiplyingSources() {
        return multipliers;
    }

    /// Returns whether a source that duplicates the traced rows has its own amount columns, which may be the
    /// intended ones.
    boolean hasFinerGrainedAmount() {
        return foundFinerAmount;
    }

    /// Returns expressions, valid in `block`, that together identify the source rows of `columns`.
    List<String> traceRowIds(QueryBlock block, List<ResolvedField> columns, List<Expression> groupKeys) {
        List<FromItem> sources = findContributingSources(block, columns);
        List<FromItem> multiplyingSources = block.findFanOutSources(sources, groupKeys);
        // If one source determines all the others, as an order line determines its product, report only that source.
        Optional<FromItem> finestSource = multiplyingSources.stream()
                .filter(source -> block.findFanOutSources(
                                Stream.concat(sources.stream(), Stream.of(source))
                                        .toList(),
                                groupKeys)
                        .isEmpty())
                .findFirst();
        foundFinerAmount |= multiplyingSources.stream().anyMatch(this::hasAmountColumns);
        multipliers.addAll(finestSource.map(List::of).orElse(multiplyingSources));
        return sources.stream()
                .flatMap(source -> createRowIdExpressions(source, columns).stream())
                .toList();
    }

    /// Returns the columns that the value of `expression` is computed from, excluding those used only in
    /// conditions.
    public static List<ResolvedField> findValueColumns(Expression expression, ResolvedQuery query) {
        Stream<? extends AstNode> parts = switch (expression) {
            case CaseExpression caseExpression ->
                Stream.concat(
                        caseExpression.branches().stream().map(WhenClause::result),
                        caseExpression.elseResult().stream());
            case FunctionCall call
            when call.getFunctionName().equals("nullif") ->
                call.arguments().stream().limit(1);
            default -> expression.getChildren().stream();
        };
        return expression instanceof ColumnReference
                ? query.findField(expression).stream().toList()
                : parts.filter(Expression.class::isInstance)
                        .flatMap(part -> findValueColumns((Expression) part, query).stream())
                        .toList();
    }

    private boolean hasAmountColumns(FromItem source) {
        return query.getVisibleFields(source).stream()
                .anyMatch(column -> column.family().isNumber()
                        && column.findTableField()
                                .filter(TableField::isKeyColumn)
                                .isEmpty());
    }

    /// Returns the sources of `columns` and their lateral dependencies. A lateral source produces new rows for
    /// each outer row, so the outer row is part of their identity.
    private List<FromItem> findContributingSources(QueryBlock block, List<ResolvedField> columns) {
        Set<SourceSpan> spans = columns.stream()
                .flatMap(ResolvedField::findSourceFromItems)
                .map(FromItem::span)
                .collect(Collectors.toCollection(HashSet::new));
        for (FromItem source : block.getSources().reversed()) {
            if (spans.contains(source.span())) {
                query.findReferencedSources(source).forEach(dependency -> spans.add(dependency.span()));
            }
        }
        return block.getSources().stream()
                .filter(source -> spans.contains(source.span()))
                .toList();
    }

    private List<String> createRowIdExpressions(FromItem source, List<ResolvedField> columns) {

        List<String> key = findVisiblePrimaryKey(source);
        if (!key.isEmpty()) {
            return key.stream()
                    .map(column -> ProbeSqlBuilder.formatQualifiedColumn(source, column))
                    .toList();
        }
        String rowIdColumn = "traced_row_" + ++rowIdCounter;
        if (!propagateRowId(source, columns, rowIdColumn)) {
            boolean lateral = source instanceof FunctionTable
                    || (source instanceof DerivedTable derivedTable && derivedTable.lateral());
            queryTextRewriter.wrapNode(
                    source,
                    "%s(SELECT *, row_number() OVER () AS %s FROM ".formatted(lateral ? "LATERAL " : "", rowIdColumn),
                    ") AS " + SqlQuoter.quoteIdentifier(source.findSourceName().orElse(rowIdColumn + "s")));
        }
        return List.of(ProbeSqlBuilder.formatQualifiedColumn(source, rowIdColumn));
    }

    /// Returns the primary key columns of `source`, or an empty list if it has none that a probe can reference.
    private List<String> findVisiblePrimaryKey(FromItem source) {
        List<String> key = query.findSourceTable(source).map(Table::primaryKey).orElse(List.of());
        return query.getVisibleFields(source).stream()
                        .map(ResolvedField::name)
                        .toList()
                        .containsAll(key)
                ? key
                : List.of();
    }

    /// Adds `rowIdColumn` to a subquery or CTE that passes rows through. Returns false if it produces new rows,
    /// such as groups.
    private boolean propagateRowId(FromItem source, List<ResolvedField> columns, String rowIdColumn) {
        List<ResolvedField> sourceColumns = query.getVisibleFields(source).stream()
                .map(ResolvedField::stripAlias)
                .toList();
        List<Integer> positions = columns.stream()
                .map(ResolvedField::stripAlias)
                .map(sourceColumns::indexOf)
                .filter(position -> position >= 0)
                .toList();
        List<Optional<QueryBlock>> branches = query.findSourceQuery(source).stream()
                .filter(inner -> inner.findNodes(TableReference.class)
                        .noneMatch(tableRef -> query.findSourceQuery(tableRef).equals(Optional.of(inner))))
                .flatMap(RowLineageTracer::flattenUnionAll)
                .map(analysis::findBlock)
                .toList();
        if (branches.isEmpty()
                || !branches.stream()
                        .allMatch(branch -> branch.filter(block -> preservesRowIdentity(block, positions))
                                .isPresent())) {
            return false;
        }
        for (Optional<QueryBlock> branch : branches) {
            QueryBlock block = branch.orElseThrow();
            List<String> inner = traceRowIds(block, findValueColumnsAtPositions(block, positions), List.of());
            queryTextRewriter.addColumn(
                    block.getSelect(),
                    "ROW(%d, %s)::text".formatted(block.getSelect().span().start(), String.join(", ", inner)),
                    rowIdColumn);
        }
        return true;
    }

    private static Stream<QueryBody> flattenUnionAll(QueryBody body) {
        return switch (body) {
            case SelectQuery inner -> flattenUnionAll(inner.body());
            case SetOperation union
            when union.all() && union.operator() == SetOperator.UNION ->
                Stream.concat(flattenUnionAll(union.left()), flattenUnionAll(union.right()));
            default -> Stream.of(body);
        };
    }

    private boolean preservesRowIdentity(QueryBlock block, List<Integer> positions) {
        List<ResolvedField> outputs = positions.stream()
                .map(query.getOutputFields(block.getSelect())::get)
                .map(ResolvedField::stripAlias)
                .toList();
        boolean hasAggregatedOutput = outputs.stream()
                .anyMatch(output -> output instanceof ComputedField computedField
                        && computedField
                                .expression()
                                .findNodesOutsideSubqueries(FunctionCall.class)
                                .anyMatch(RowLineageTracer::computesNewValue));
        List<FromItem> sources = findContributingSources(block, findValueColumnsAtPositions(block, positions));
        return !hasAggregatedOutput
                && !sources.isEmpty()
                && sources.stream().allMatch(source -> preservesSourceRows(block, source));
    }

    /// Returns false for `min`, `max` and `any_value`, which return the row's own value when a group is one row of
    /// its table.
    private static boolean computesNewValue(FunctionCall call) {
        return call.window().isPresent()
                || (call.isAggregate() && !Set.of("min", "max", "any_value").contains(call.getFunctionName()));
    }

    /// Returns whether `block` keeps the rows of `source` separate. `GROUP BY` and `DISTINCT` do so only if their
    /// columns include its primary key.
    private boolean preservesSourceRows(QueryBlock block, FromItem source) {
        SimpleSelect select = block.getSelect();
        if (!block.isAggregated() && !select.hasPlainDistinct()) {
            return true;
        }
        Stream<ResolvedField> groupingFields = block.isAggregated()
                ? block.getGroupingKeys().stream().flatMap(key -> query.findField(key).stream())
                : query.getOutputFields(select).stream();
        List<String> groupingColumns = groupingFields
                .flatMap(field -> field.findTableField().stream())
                .filter(tableField -> tableField.from().equals(source))
                .map(tableField -> tableField.column().name())
                .toList();
        return !findVisiblePrimaryKey(source).isEmpty() && groupingColumns.containsAll(findVisiblePrimaryKey(source));
    }

    private List<ResolvedField> findValueColumnsAtPositions(QueryBlock block, List<Integer> positions) {
        return positions.stream()
                .map(query.getOutputFields(block.getSelect())::get)
                .map(ResolvedField::stripAlias)
                .flatMap(output -> output instanceof ComputedField computedField
                        ? findValueColumns(computedField.expression(), query).stream()
                        : Stream.of(output))
                .toList();
    }
}
