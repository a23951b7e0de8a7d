package dev.tabletalk.core.query.checks;

import dev.tabletalk.core.execution.ResultTable;
import dev.tabletalk.core.query.ProbeQueryRunner;
import dev.tabletalk.core.sql.analyzer.QueryBlock;
import dev.tabletalk.core.sql.analyzer.QueryTextRewriter;
import dev.tabletalk.core.sql.analyzer.ResolvedQuery;
import dev.tabletalk.core.sql.ast.Expression;
import dev.tabletalk.core.sql.ast.SortKey;
import dev.tabletalk.core.text.TextFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// Detects a `LIMIT` that cuts between rows with equal sort keys.
///
/// @param keys the sort keys that determine the ranking
public record LimitTieCheck(QueryBlock block, Expression limit, List<SortKey> keys) {
    static Optional<LimitTieCheck> of(QueryBlock block) {
        ResolvedQuery query = block.getQuery();
        return block.findOwningQuery()
                .filter(owner -> !owner.orderBy().isEmpty()
                        && !owner.withTies()
                        && owner.offset().isEmpty())
                .filter(_ -> block.getSelect().distinctOn().isEmpty() && !block.isCorrelated())
                .flatMap(owner -> owner.limit()
                        .filter(limit -> query.getSourceText(limit).matches("[1-9]\\d{0,5}"))
                        .map(limit -> new LimitTieCheck(block, limit, selectRankingKeys(owner.orderBy(), query))))
                .filter(LimitTieCheck::canHaveTies);
    }

    public static Stream<Caveat> findCaveats(CheckContext checkContext) {
        return checkContext.getBlocks().stream()
                .flatMap(block -> of(block).stream())
                .flatMap(tieCheck -> tieCheck.checkTieAtLimit(checkContext).stream());
    }

    /// Returns only the first key if it is an aggregate: later keys just make the order deterministic, and the
    /// reader still sees a tie.
    private static List<SortKey> selectRankingKeys(List<SortKey> keys, ResolvedQuery query) {
        Expression first = query.resolveDefiningExpression(
                query.resolveKeyExpression(keys.getFirst().expression()));
        return first.hasAggregate() ? keys.subList(0, 1) : keys;
    }

    int getRowLimit() {
        return Integer.parseInt(block.getQuery().getSourceText(limit));
    }

    /// Returns the SQL of the whole query with its limit replaced by `rowLimit`.
    String rewriteLimit(int rowLimit) {
        return new QueryTextRewriter(block.getQuery())
                .replaceNode(limit, String.valueOf(rowLimit))
                .renderQuery();
    }

    /// Returns the result column index of each key, or empty unless every key is a column of the outermost block.
    Optional<List<Integer>> findKeyColumnIndexes() {
        List<Integer> columns = keys.stream()
                .flatMapToInt(key -> block.getQuery().findOutputIndex(key.expression(), block.getSelect()).stream())
                .boxed()
                .toList();
        return block.isOutermost() && columns.size() == keys.size() ? Optional.of(columns) : Optional.empty();
    }

    private boolean canHaveTies() {
        ResolvedQuery query = block.getQuery();
        List<Expression> values = keys.stream()
                .map(key -> query.resolveKeyExpression(key.expression()))
                .toList();
        return block.isAggregated()
                ? !values.stream()
                        .map(query::getSourceText)
                        .toList()
                        .containsAll(block.getGroupingKeys().stream()
                                .map(query::getSourceText)
                                .toList())
                : !block.findFanOutSources(List.of(), values).isEmpty();
    }

    private Optional<Caveat> checkTieAtLimit(CheckContext checkContext) {
        if (block.isOutermost() && checkContext.result().rows().size() < getRowLimit()) {
            return Optional.empty();
        }
        Optional<Long> lookaheadTieCount = findKeyColumnIndexes()
                .flatMap(columns -> checkContext
                        .lookaheadRows()
                        .map(extraRows -> countTiedRows(extraRows, columns, checkContext.result())));
        String lowerBoundPrefix = lookaheadTieCount
                        .filter(tieCount -> tieCount == LookaheadQuery.EXTRA_ROWS)
                        .isPresent()
                ? "at least "
                : "";
        return lookaheadTieCount
                .or(() -> probeTieCount(checkContext))
                .filter(tieCount -> tieCount > 0)
                .map(tieCount -> Caveat.createInformationalCaveat(
                        CaveatCode.TIE_AT_CUT_OFF,
                        "There is a tie for %s: %s%s with the same value %s left out."
                                .formatted(
                                        getRowLimit() == 1 ? "first place" : "place " + getRowLimit(),
                                        lowerBoundPrefix,
                                        TextFormatter.formatCount(tieCount, "other"),
                                        tieCount == 1 ? "was" : "were")));
    }

    private static long countTiedRows(
            List<List<@Nullable String>> extraRows, List<Integer> columns, ResultTable result) {
        List<String> lastRow = ResultRowNormalizer.normalizeRow(result.rows().getLast());
        return extraRows.stream()
                .map(ResultRowNormalizer::normalizeRow)
                .takeWhile(row ->
                        columns.stream().allMatch(column -> row.get(column).equals(lastRow.get(column))))
                .count();
    }

    private Optional<Long> probeTieCount(CheckContext checkContext) {
        ResolvedQuery query = block.getQuery();
        QueryTextRewriter queryTextRewriter = checkContext.createRewriter();
        List<String> order = new ArrayList<>();
        for (SortKey key : keys) {
            String name = "ranked_by_" + order.size();
            queryTextRewriter.addColumn(
                    block.getSelect(), query.getSourceText(query.resolveKeyExpression(key.expression())), name);
            order.add(name + (key.descending() ? " DESC" : "") + (key.nullsFirst() ? " NULLS FIRST" : " NULLS LAST"));
        }
        String probe = "SELECT count(*) - %d FROM (%s ORDER BY %s FETCH FIRST %d ROWS WITH TIES) AS ranked"
                .formatted(
                        getRowLimit(),
                        queryTextRewriter.renderNode(block.getSelect()),
                        String.join(", ", order),
                        getRowLimit());
        return checkContext
                .probeRunner()
                .runProbeWithAdaptiveTimeout(
                        ProbeSqlBuilder.buildStandaloneSql(block, probe, checkContext.createRewriter()),
                        query.getReferencedTables())
                .flatMap(ProbeQueryRunner::findFirstCell)
                .map(Long::parseLong);
    }
}
