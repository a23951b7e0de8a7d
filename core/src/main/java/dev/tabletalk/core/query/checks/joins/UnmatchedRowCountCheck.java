package dev.tabletalk.core.query.checks.joins;

import dev.tabletalk.core.query.SchemaObjectNameFormatter;
import dev.tabletalk.core.query.checks.Caveat;
import dev.tabletalk.core.query.checks.CaveatCode;
import dev.tabletalk.core.query.checks.CheckContext;
import dev.tabletalk.core.query.checks.QuestionWording;
import dev.tabletalk.core.query.checks.SoundRewrite;
import dev.tabletalk.core.query.checks.joins.BlockJoinGraph.JoinBranch;
import dev.tabletalk.core.sql.ast.Expression.FunctionCall;
import dev.tabletalk.core.sql.ast.FromItem;
import dev.tabletalk.core.text.IdentifierSplitter;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/// Detects a count of the optional side of an outer join that also counts the rows without a match,
/// such as customers without orders in a count of orders.
public record UnmatchedRowCountCheck(CheckContext checkContext, JoinConsumer consumer, JoinBranch branch) {
    public static Stream<Caveat> findCaveats(CheckContext checkContext) {
        return JoinConsumer.findConsumers(checkContext)
                .flatMap(consumer -> consumer.graph().listOuterBranches().stream()
                        .flatMap(branch ->
                                new UnmatchedRowCountCheck(checkContext, consumer, branch).checkCounts().stream()))
                .limit(1);
    }

    private Optional<Caveat> checkCounts() {
        Optional<String> table = consumer.graph().findTableName(branch.root());
        Optional<String> matchColumn = consumer.graph().findMatchColumn(branch);
        if (table.isEmpty() || matchColumn.isEmpty() || !isUnfilteredOneToManyJoin()) {
            return Optional.empty();
        }
        List<FunctionCall> counts = consumer.listAggregates().stream()
                .filter(call -> call.getFunctionName().equals("count"))
                .toList();
        // Beside a count of the matches, a count of all rows includes the unmatched rows intentionally.
        boolean countsMatches = counts.stream().anyMatch(count -> consumer.readsBranch(count, branch));
        List<FunctionCall> wrongCounts = counts.stream()
                .filter(count -> !countsMatches && isMeantToCountTable(count, table.get()))
                .toList();
        if (wrongCounts.isEmpty()
                || !SoundRewrite.changesResult(
                        checkContext,
                        consumer.countMatchedRows(wrongCounts, matchColumn.get(), checkContext.createRewriter())
                                .renderQuery())) {
            return Optional.empty();
        }
        return Optional.of(Caveat.createRepairableCaveat(
                CaveatCode.UNMATCHED_ROW_COUNTED,
                "Some counts are too high: a row with no match in %s counts as 1 where it should count as 0."
                        .formatted(SchemaObjectNameFormatter.humanizeIdentifier(table.get())),
                "%s also counts the row that the outer join adds where nothing matches. Use count(%s)."
                        .formatted(checkContext.getQuery().getSourceText(wrongCounts.getFirst()), matchColumn.get())));
    }

    private boolean isUnfilteredOneToManyJoin() {
        return consumer.isOneToMany(branch)
                && consumer.graph().getInnerConditions().stream()
                        .noneMatch(condition -> condition.readsAny(branch.sources()))
                && consumer.listOuterFilters(branch).isEmpty()
                && consumer.block().getGroupingKeys().stream().noneMatch(key -> consumer.readsBranch(key, branch));
    }

    /// Decides from the alias of `count`, or else from the grouping and the question.
    private boolean isMeantToCountTable(FunctionCall count, String table) {
        var alias = new QuestionWording(consumer.block().getSelect().items().stream()
                .filter(item -> item.expression().equals(count))
                .flatMap(item -> item.alias().stream())
                .flatMap(name -> IdentifierSplitter.splitIdentifier(name.value()).stream())
                .collect(Collectors.joining(" ")));
        if (alias.mentionsName(table)) {
            return !count.distinct() && count.filter().isEmpty();
        }
        List<FromItem> anchors = consumer.graph().findAnchors(branch);
        boolean namesAnchor = anchors.stream()
                .flatMap(anchor -> consumer.graph().findTableName(anchor).stream())
                .anyMatch(alias::mentionsName);
        boolean hasGroupPerAnchorRow = !consumer.block().getGroupingKeys().isEmpty()
                && anchors.stream()
                        .allMatch(anchor -> consumer.block().isGroupedBySourceRow(anchor)
                                || checkContext
                                        .getQuery()
                                        .findSourceTable(anchor)
                                        .isEmpty());
        return JoinConsumer.isRowCount(count)
                && !namesAnchor
                && (hasGroupPerAnchorRow || QuestionWording.of(checkContext).mentionsName(table));
    }
}
