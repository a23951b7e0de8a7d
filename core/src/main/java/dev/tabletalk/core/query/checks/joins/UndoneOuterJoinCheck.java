package dev.tabletalk.core.query.checks.joins;

import dev.tabletalk.core.query.checks.Caveat;
import dev.tabletalk.core.query.checks.Caveat.AlternativeReading;
import dev.tabletalk.core.query.checks.CaveatCode;
import dev.tabletalk.core.query.checks.CheckContext;
import dev.tabletalk.core.query.checks.QuestionWording;
import dev.tabletalk.core.query.checks.SoundRewrite;
import dev.tabletalk.core.query.checks.joins.BlockJoinGraph.JoinBranch;
import dev.tabletalk.core.query.checks.joins.BlockJoinGraph.JoinCondition;
import dev.tabletalk.core.query.checks.periods.PeriodAverageCheck;
import dev.tabletalk.core.sql.analyzer.QueryBlock;
import dev.tabletalk.core.sql.analyzer.QueryTextRewriter;
import dev.tabletalk.core.sql.ast.Expression;
import dev.tabletalk.core.sql.ast.Expression.FunctionCall;
import dev.tabletalk.core.sql.ast.Expression.IsPredicate;
import dev.tabletalk.core.sql.ast.FromItem;
import dev.tabletalk.core.sql.ast.QueryBody;
import dev.tabletalk.core.text.TextFormatter;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/// Detects the loss of rows with no activity, such as customers without open tickets: a filter or an
/// inner join undoes an outer join, or the question asks for those rows and the query has no outer
/// join.
public record UndoneOuterJoinCheck(CheckContext checkContext, JoinConsumer consumer, JoinBranch branch) {
    private static final Pattern LEAST_ACTIVE = Pattern.compile("\\b(?:fewest|least active)\\b");

    private static final Pattern DETAIL_REQUEST =
            Pattern.compile("\\b(?:and|with|plus|alongside) (?:their|its|any)\\b|\\balong with\\b");

    public static Stream<Caveat> findCaveats(CheckContext checkContext) {
        return JoinConsumer.findConsumers(checkContext)
                .flatMap(consumer -> findCandidateBranches(checkContext, consumer).stream()
                        .flatMap(branch ->
                                new UndoneOuterJoinCheck(checkContext, consumer, branch).checkBranch().stream()))
                .limit(1);
    }

    private static List<JoinBranch> findCandidateBranches(CheckContext checkContext, JoinConsumer consumer) {
        boolean canKeepUnmatchedRows = checkContext.getQuery().getNodes().stream()
                        .anyMatch(node -> node instanceof QueryBody.SetOperation
                                || (node instanceof FromItem.TableJoin join && join.isOuter()))
                || checkContext.getBlocks().stream().anyMatch(QueryBlock::isCorrelated);
        List<FromItem> anchors = consumer.traceSources(
                        consumer.block().getSelect().items().getFirst())
                .limit(1)
                .toList();
        QuestionWording wording = QuestionWording.of(checkContext);
        boolean asksForAllAnchorRows = wording.asksForUnmatchedRows()
                || wording.containsPattern(LEAST_ACTIVE)
                || PeriodAverageCheck.isTotalAveraged(checkContext, consumer.block())
                || anchors.stream()
                        .flatMap(anchor -> consumer.graph().findTableName(anchor).stream())
                        .anyMatch(wording::asksForAll);
        if (canKeepUnmatchedRows || !asksForAllAnchorRows) {
            return consumer.graph().listOuterBranches();
        }
        return consumer.graph().getBlock().getSources().stream()
                .filter(source -> !anchors.contains(source))
                .map(source -> consumer.graph().findBranch(source, anchors))
                .filter(branch -> consumer.graph().findAnchors(branch).equals(anchors))
                .toList();
    }

    private Optional<Caveat> checkBranch() {
        QuestionWording wording = QuestionWording.of(checkContext);
        Optional<String> matchColumn = consumer.graph().findMatchColumn(branch);
        Optional<String> table = consumer.graph().findTableName(branch.root());
        List<FromItem> anchors = consumer.graph().findAnchors(branch);
        boolean needsUnmatchedRows = consumer.block().isAggregated()
                ? aggregatesBranch()
                : (wording.asksForUnmatchedRows() || asksForEveryAnchorRow(wording, anchors)) && listsBranch();
        if (matchColumn.isEmpty() || table.isEmpty() || anchors.isEmpty() || !needsUnmatchedRows || !removesRows()) {
            return Optional.empty();
        }
        String soundSql = rewriteQuery(matchColumn.get());
        if (!SoundRewrite.changesResult(checkContext, soundSql)) {
            return Optional.empty();
        }
        Optional<String> anchorTable = consumer.graph().findTableName(anchors.getFirst());
        boolean isOuterJoin = consumer.graph().getBlock().isOnNullableSide(branch.root());
        boolean isCertain = wording.asksForUnmatchedRows()
                || (isOuterJoin && anchorTable.map(wording::asksForAll).orElse(true));
        String anchorName = anchorTable.map(BlockJoinGraph::describeTableRows).orElse("rows");
        return Optional.of(new Caveat(
                isOuterJoin ? CaveatCode.OUTER_JOIN_UNDONE : CaveatCode.JOIN_DROPS_ROWS,
                "%s with no matching %s were left out."
                        .formatted(
                                TextFormatter.capitalizeFirstLetter(anchorName),
                                BlockJoinGraph.describeTableRows(table.get())),
                Optional.of(
                                "Rows with no match in %1$s are lost. LEFT JOIN %1$s and every table joined through it, put their conditions in ON, not in WHERE, and count %2$s, not *."
                                        .formatted(table.get(), matchColumn.get()))
                        .filter(_ -> isCertain),
                Optional.of(new AlternativeReading("Include " + anchorName + " with none", soundSql))));
    }

    /// Returns whether the question lists every row of `anchors`, with the branch as a detail and not
    /// as a condition: "all customers and their orders", but not "all customers with overdue orders".
    private boolean asksForEveryAnchorRow(QuestionWording wording, List<FromItem> anchors) {
        boolean isFiltered = !consumer.listOuterFilters(branch).isEmpty()
                || consumer.graph().getInnerConditions().stream()
                        .anyMatch(condition -> condition.isFilter() && condition.readsAny(branch.sources()));
        boolean isDetail = consumer.graph().getBlock().isOnNullableSide(branch.root())
                ? wording.containsPattern(DETAIL_REQUEST)
                : !isFiltered
                        && (wording.containsPattern(DETAIL_REQUEST)
                                || checkContext.analysis().findSourceBlock(branch.root()).stream()
                                        .anyMatch(inner -> inner.isAggregated()
                                                && inner.getSelect().having().isEmpty()));
        return isDetail
                && anchors.stream()
                        .flatMap(anchor -> consumer.graph().findTableName(anchor).stream())
                        .anyMatch(wording::asksForAll);
    }

    /// Returns whether the block measures the branch per group of the other sources, or beside their
    /// own figures. Otherwise a condition on the branch is an ordinary filter.
    private boolean aggregatesBranch() {
        List<Expression> groupingKeys = consumer.block().getGroupingKeys();
        List<FunctionCall> aggregates = consumer.listAggregates();
        if (!consumer.isOneToMany(branch) || groupingKeys.stream().anyMatch(key -> consumer.readsBranch(key, branch))) {
            return false;
        }
        if (aggregates.stream().allMatch(call -> JoinConsumer.isRowCount(call) || consumer.readsBranch(call, branch))) {
            return !groupingKeys.isEmpty() && !aggregates.isEmpty();
        }
        return aggregates.stream().anyMatch(call -> consumer.readsBranch(call, branch));
    }

    /// Returns whether the block shows the branch, and no other outer join can be what the question
    /// means.
    private boolean listsBranch() {
        return consumer.block().getSelect().items().stream().anyMatch(item -> consumer.readsBranch(item, branch))
                && consumer.graph().listOuterBranches().stream()
                        .allMatch(other -> branch.sources().contains(other.root()));
    }

    /// Returns whether a condition on the branch removes rows and is not the `IS NULL` of an anti-join.
    private boolean removesRows() {
        List<Optional<Expression>> conditions = Stream.concat(
                        consumer.graph().getInnerConditions().stream()
                                .filter(condition -> condition.readsAny(branch.sources()))
                                .map(JoinCondition::expression),
                        consumer.listOuterFilters(branch).stream().map(Optional::of))
                .toList();
        List<Expression> nullTestOperands = conditions.stream()
                .flatMap(Optional::stream)
                .flatMap(condition ->
                        condition instanceof IsPredicate test && test.test().equals("null") && !test.negated()
                                ? Stream.of(test.operand())
                                : Stream.empty())
                .toList();
        return conditions.size() > nullTestOperands.size()
                && nullTestOperands.stream()
                        .allMatch(operand -> checkContext
                                .getQuery()
                                .findTableField(operand)
                                .filter(field -> field.column().nullable() && !field.isKeyColumn())
                                .isPresent());
    }

    private String rewriteQuery(String matchColumn) {
        List<Expression> outerFilters = consumer.listOuterFilters(branch);
        QueryTextRewriter rewriter = consumer.graph()
                .makeBranchOptional(
                        branch,
                        outerFilters.stream().map(consumer::translateCondition).toList());
        outerFilters.forEach(filter -> rewriter.replaceNode(filter, "TRUE"));
        List<FunctionCall> rowCounts = consumer.listAggregates().stream()
                .filter(JoinConsumer::isRowCount)
                .toList();
        return consumer.countMatchedRows(rowCounts, matchColumn, rewriter).renderQuery();
    }
}
