package dev.tabletalk.core.query.checks.joins;

import dev.tabletalk.core.query.ProbeQueryRunner;
import dev.tabletalk.core.query.SchemaObjectNameFormatter;
import dev.tabletalk.core.query.checks.Caveat;
import dev.tabletalk.core.query.checks.Caveat.AlternativeReading;
import dev.tabletalk.core.query.checks.CaveatCode;
import dev.tabletalk.core.query.checks.CheckContext;
import dev.tabletalk.core.query.checks.QuestionWording;
import dev.tabletalk.core.query.checks.SoundRewrite;
import dev.tabletalk.core.query.checks.joins.BlockJoinGraph.JoinBranch;
import dev.tabletalk.core.schema.ForeignKey;
import dev.tabletalk.core.sql.analyzer.QueryBlock;
import dev.tabletalk.core.sql.analyzer.ResolvedField;
import dev.tabletalk.core.sql.analyzer.ResolvedQuery;
import dev.tabletalk.core.sql.analyzer.ResolvedQuery.JoinColumnPair;
import dev.tabletalk.core.sql.ast.Expression;
import dev.tabletalk.core.sql.ast.Expression.ColumnReference;
import dev.tabletalk.core.sql.ast.Expression.FunctionCall;
import dev.tabletalk.core.sql.ast.FromItem;
import dev.tabletalk.core.sql.ast.SelectQuery;
import dev.tabletalk.core.text.EnglishInflector;
import dev.tabletalk.core.text.TextFormatter;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/// Detects an inner join that drops rows from a total, because their key is NULL or matches nothing.
/// The other side, called the lookup, is a table or a grouped subquery that the query does not filter.
public final class DroppedRowsCheck {
    private final CheckContext checkContext;
    private final ResolvedQuery query;
    private final BlockJoinGraph graph;
    private final QueryBlock block;
    private final ResolvedField joinKey;
    private final FromItem joinSource;
    private final ResolvedField lookupKey;
    private final JoinBranch lookup;
    private final String sourceTable;
    private final String lookupTable;

    private DroppedRowsCheck(CheckContext checkContext, BlockJoinGraph graph, JoinColumnPair keys) {
        this.checkContext = checkContext;
        this.query = checkContext.getQuery();
        this.graph = graph;
        this.block = graph.getBlock();
        this.joinKey = keys.left();
        this.lookupKey = keys.right();
        this.joinSource = joinKey.findSourceFromItems().findFirst().orElseThrow();
        this.lookup =
                graph.findBranch(lookupKey.findSourceFromItems().findFirst().orElseThrow(), List.of(joinSource));
        this.sourceTable = graph.findTableName(joinSource).orElse("");
        this.lookupTable = graph.findTableName(lookup.root()).orElse("");
    }

    public static Stream<Caveat> findCaveats(CheckContext checkContext) {
        return checkContext.getBlocks().stream()
                .flatMap(block -> BlockJoinGraph.of(block).stream())
                // An outer join that preserves the lookup drops the same rows as an inner join.
                .map(graph -> graph.getBlock().getSources().size() == 2 ? graph.toInnerJoins() : graph)
                .flatMap(graph -> graph.getInnerConditions().stream()
                        .filter(condition -> !condition.isFilter())
                        .flatMap(condition -> condition.columns().stream())
                        .flatMap(keys ->
                                Stream.of(keys, new JoinColumnPair(/* left= */ keys.right(), /* right= */ keys.left())))
                        .flatMap(keys -> new DroppedRowsCheck(checkContext, graph, keys).checkJoin().stream()))
                .limit(1);
    }

    private Optional<Caveat> checkJoin() {
        boolean hasDeclaredKey = findForeignKey().filter(ForeignKey::declared).isPresent();
        boolean hasNullableKey =
                joinKey.findTableField().map(key -> key.column().nullable()).orElse(true);
        List<FunctionCall> totals = findAffectedTotals();
        if ((hasDeclaredKey && !hasNullableKey)
                || totals.isEmpty()
                || !isUnfilteredLookup(totals)
                || isRestrictionIntended()) {
            return Optional.empty();
        }
        // A declared key has no orphans, and a test of its own column needs no join.
        String condition = BlockJoinGraph.formatField(hasDeclaredKey ? joinKey : lookupKey) + " IS NULL";
        long droppedCount = checkContext
                .probeRunner()
                .runProbe(graph.buildCountProbe(lookup, condition), 1)
                .flatMap(ProbeQueryRunner::findFirstCell)
                .map(Long::parseLong)
                .orElse(0L);
        if (droppedCount == 0) {
            return Optional.empty();
        }
        // An amount that needs a looked-up value, such as an exchange rate, is lost in an outer join too.
        if (totals.stream().anyMatch(total -> findValueColumns(total).anyMatch(this::isLookupField))) {
            return Optional.of(
                    Caveat.createInformationalCaveat(CaveatCode.JOIN_DROPS_ROWS, describeDroppedRows(droppedCount)));
        }
        String soundSql = graph.makeBranchOptional(lookup, List.of()).renderQuery();
        return SoundRewrite.changesResult(checkContext, soundSql)
                ? Optional.of(createCaveat(droppedCount, soundSql))
                : Optional.empty();
    }

    private boolean isUnfilteredLookup(List<FunctionCall> totals) {
        // Without keys, a table that groups the amounts of another is taken to be its lookup.
        boolean hasOneMatch = findForeignKey().isPresent()
                || !block.findFanOutSources(graph.findAnchors(lookup), List.of())
                        .contains(lookup.root())
                || sumsBothSides(totals)
                || (isGroupedByLookup()
                        && query.findSourceTable(lookup.root()).stream()
                                .flatMap(table -> table.foreignKeys().stream())
                                .noneMatch(key -> key.columns().contains(lookupKey.name()))
                        && totals.stream()
                                .anyMatch(total -> total.isSumOrAverage()
                                        && findValueColumns(total).findAny().isPresent()
                                        && findValueColumns(total).noneMatch(this::isLookupField)));
        return hasOneMatch
                && !sourceTable.isEmpty()
                && !lookupTable.isEmpty()
                && (!block.isOnNullableSide(joinSource) || isBreakdownByPreservedLookup())
                && !block.isOnNullableSide(lookup.root())
                && lookup.sources().stream()
                        .allMatch(source -> query.findSourceTable(source).isPresent() || isShownAggregation(source))
                && graph.getInnerConditions().stream()
                        .noneMatch(condition -> condition.isFilter() && condition.readsAny(lookup.sources()));
    }

    private boolean isBreakdownByPreservedLookup() {
        QuestionWording wording = QuestionWording.of(checkContext);
        return graph.listOuterBranches().isEmpty()
                && isGroupedByLookup()
                && !block.isGroupedBySourceRow(lookup.root())
                && !wording.asksForUnmatchedRows()
                && !wording.asksForAll(lookupTable);
    }

    /// Returns whether the result adds up amounts of both sides, as revenue net of refunds does.
    private boolean sumsBothSides(List<FunctionCall> totals) {
        return listOutputAggregates()
                        .anyMatch(call -> call.getFunctionName().equals("sum")
                                && findValueColumns(call).anyMatch(this::isLookupField))
                && totals.stream()
                        .anyMatch(total -> total.getFunctionName().equals("sum")
                                && findValueColumns(total).findAny().isPresent()
                                && total.findNodes(Expression.BinaryOperation.class)
                                        .noneMatch(operation ->
                                                operation.operator().equals("*")));
    }

    /// Returns whether `source` aggregates another table for the result, rather than selecting rows.
    private boolean isShownAggregation(FromItem source) {
        return !lookupTable.equals(sourceTable)
                && checkContext
                        .analysis()
                        .findSourceBlock(source)
                        .filter(inner -> inner.getSelect().having().isEmpty()
                                && inner.findOwningQuery()
                                        .flatMap(SelectQuery::limit)
                                        .isEmpty())
                        .filter(inner -> listOutputAggregates()
                                .anyMatch(call -> inner.getSelect().span().containsSpan(call.span())))
                        .isPresent();
    }

    /// Returns the sums, averages and counts in the result that read the rows that the join may drop.
    private List<FunctionCall> findAffectedTotals() {
        return listOutputAggregates()
                .filter(call -> call.isSumOrAverage() || call.getFunctionName().equals("count"))
                .filter(call -> lookup.sources().stream()
                        .flatMap(source -> query.findSourceQuery(source).stream())
                        .noneMatch(inner -> inner.span().containsSpan(call.span())))
                .filter(call -> findValueColumns(call).findAny().isEmpty()
                        || !findValueColumns(call).allMatch(this::isLookupField))
                .toList();
    }

    private Stream<FunctionCall> listOutputAggregates() {
        return query.getOutputFields().stream()
                .flatMap(field -> checkContext.analysis().getLineage(field).aggregates().stream());
    }

    private Stream<ResolvedField> findValueColumns(FunctionCall total) {
        return total.arguments().stream()
                .flatMap(argument -> RowLineageTracer.findValueColumns(argument, query).stream());
    }

    /// Returns whether the query ranks or selects among the looked-up rows, or joins them only because
    /// the question is about rows that have one.
    private boolean isRestrictionIntended() {
        if (!isGroupedByLookup()) {
            return QuestionWording.of(checkContext).mentionsName(lookupTable)
                    && query.getOutputFields().stream()
                            .flatMap(field -> field.origins().stream())
                            .noneMatch(column -> column.table().name().equals(lookupTable));
        }
        boolean hasShare = query.findNodes(FunctionCall.class)
                .anyMatch(call -> call.window().isPresent() && call.isSumOrAverage());
        return !hasShare
                && (query.findNodes(SelectQuery.class)
                                .anyMatch(select -> select.limit().isPresent())
                        || block.getSelect().having().isPresent());
    }

    private boolean isGroupedByLookup() {
        return checkContext.getBlocks().stream()
                .flatMap(other -> other.getGroupingKeys().stream())
                .flatMap(key -> key.findNodesOutsideSubqueries(ColumnReference.class))
                .flatMap(column -> query.findField(column).stream())
                .anyMatch(field ->
                        isLookupField(field) || field.getDefiningField().equals(joinKey.getDefiningField()));
    }

    /// Returns whether `field` has its values only from the lookup, following subqueries and CTEs.
    private boolean isLookupField(ResolvedField field) {
        Stream<FromItem> sources = Stream.concat(
                field.findSourceFromItems(), field.findTableField().stream().map(ResolvedField.TableField::from));
        return sources.anyMatch(lookup.sources()::contains)
                || (!lookupTable.equals(sourceTable)
                        && !field.origins().isEmpty()
                        && field.origins().stream()
                                .allMatch(column -> column.table().name().equals(lookupTable)));
    }

    private Caveat createCaveat(long droppedCount, String soundSql) {
        Stream<String> measureNames = query.getOutputFields().stream()
                .filter(field ->
                        !checkContext.analysis().getLineage(field).aggregates().isEmpty())
                .map(ResolvedField::name);
        boolean isCertain = Stream.concat(measureNames, Stream.of(sourceTable))
                .anyMatch(QuestionWording.of(checkContext)::asksForAll);
        String repair =
                "The inner join to %1$s drops the rows of %2$s whose %3$s is NULL or has no match, but the question asks for all of them. Use LEFT JOIN, and coalesce for the values of unmatched rows."
                        .formatted(lookupTable, sourceTable, joinKey.name());
        return new Caveat(
                CaveatCode.JOIN_DROPS_ROWS,
                describeDroppedRows(droppedCount),
                Optional.of(repair).filter(_ -> isCertain),
                Optional.of(new AlternativeReading("Include those with no " + formatLookupName(), soundSql)));
    }

    private String describeDroppedRows(long droppedCount) {
        boolean countsTableRows = query.findSourceTable(joinSource).isPresent()
                && block.findFanOutSources(List.of(joinSource), List.of()).stream()
                        .allMatch(lookup.sources()::contains);
        return "%s with no matching %s were left out%s."
                .formatted(
                        TextFormatter.capitalizeFirstLetter(BlockJoinGraph.describeTableRows(sourceTable)),
                        formatLookupName(),
                        countsTableRows ? " (" + TextFormatter.formatCount(droppedCount) + " in all)" : "");
    }

    /// In a self-join the key names the lookup, as `manager_id` does.
    private String formatLookupName() {
        return lookupTable.equals(sourceTable)
                ? SchemaObjectNameFormatter.humanizeIdentifier(joinKey.name()).replaceFirst("(?i) id$", "")
                : EnglishInflector.singularizeName(SchemaObjectNameFormatter.humanizeIdentifier(lookupTable));
    }

    /// Returns the foreign key that the join follows, if the lookup is its whole target table.
    private Optional<ForeignKey> findForeignKey() {
        return joinKey.findTableField()
                .flatMap(column -> column.table().foreignKeys().stream()
                        .filter(key -> query.findSourceTable(lookup.root())
                                        .filter(table -> table.name().equals(key.target()))
                                        .isPresent()
                                && key.columns().contains(column.column().name())
                                && key.targetColumns()
                                        .contains(lookupKey.stripAlias().name()))
                        .findFirst());
    }
}
