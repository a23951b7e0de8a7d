package dev.tabletalk.core.query.checks.expressions;

import dev.tabletalk.core.query.ProbeQueryRunner.ProbeQueryResult;
import dev.tabletalk.core.query.checks.Caveat;
import dev.tabletalk.core.query.checks.CaveatCode;
import dev.tabletalk.core.query.checks.CheckContext;
import dev.tabletalk.core.query.checks.ProbeSqlBuilder;
import dev.tabletalk.core.sql.analyzer.QueryBlock;
import dev.tabletalk.core.sql.analyzer.QueryTextRewriter;
import dev.tabletalk.core.sql.analyzer.ResolvedQuery;
import dev.tabletalk.core.sql.ast.Expression;
import dev.tabletalk.core.sql.ast.Expression.FunctionCall;
import dev.tabletalk.core.sql.ast.SortKey;
import java.util.List;
import java.util.OptionalInt;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// Detects a descending ranking that starts with NULL values.
public final class NullOrderingCheck {

    private final CheckContext checkContext;
    private final ResolvedQuery query;

    public NullOrderingCheck(CheckContext checkContext) {
        this.checkContext = checkContext;
        this.query = checkContext.getQuery();
    }

    /// Returns a caveat for each affected sort key. PostgreSQL sorts NULL above every value, so `DESC` returns
    /// NULL rows first.
    public Stream<Caveat> findCaveats() {
        Stream<SortKey> outputKeys =
                findLeadingNullsFirstKey(query.getSyntaxTree().orderBy()).filter(this::startsWithNullRow);
        Stream<SortKey> nonOutputKeys = checkContext.getBlocks().stream()
                .flatMap(block -> findNonOutputRankingKeys(block).filter(key -> mixesNullsAndValues(block, key)));
        return Stream.concat(outputKeys, nonOutputKeys)
                .map(key -> Caveat.createRepairableCaveat(
                        CaveatCode.RANKING_LED_BY_NULL,
                        "The ranking starts with rows that have no value, which the database puts above the true highest.",
                        "ORDER BY %s puts NULLs first, and there are some. Add NULLS LAST."
                                .formatted(query.getSourceText(key))));
    }

    private Stream<SortKey> findLeadingNullsFirstKey(List<SortKey> keys) {
        return keys.stream().limit(1).filter(key -> key.descending() && key.nullsFirst());
    }

    private boolean startsWithNullRow(SortKey key) {
        List<List<@Nullable String>> rows = checkContext.result().rows();
        boolean valuesMayFollow = query.getSyntaxTree().limit().isPresent()
                || checkContext.result().truncated();
        return !rows.isEmpty()
                && findOutputColumnIndex(key).stream()
                        .anyMatch(column -> rows.getFirst().get(column) == null
                                && (valuesMayFollow || rows.getLast().get(column) != null));
    }

    private OptionalInt findOutputColumnIndex(SortKey key) {
        return query.findOutputIndex(key.expression(), query.getSyntaxTree().body());
    }

    /// Returns the sort keys that rank the rows of `block` but are not columns of the result.
    private Stream<SortKey> findNonOutputRankingKeys(QueryBlock block) {
        Stream<SortKey> ordering = block.findOwningQuery().stream()
                .flatMap(owner -> findLeadingNullsFirstKey(owner.orderBy())
                        .filter(key -> block.isOutermost()
                                ? findOutputColumnIndex(key).isEmpty()
                                : owner.limit().isPresent()));
        Stream<SortKey> windows = block.findNodes(FunctionCall.class)
                .filter(call -> call.isRanking() || call.getFunctionName().equals("first_value"))
                .flatMap(call -> call.window().stream())
                .flatMap(windowSpecification -> findLeadingNullsFirstKey(windowSpecification.orderBy()));
        return Stream.concat(ordering, windows);
    }

    private boolean mixesNullsAndValues(QueryBlock block, SortKey key) {
        Expression value = query.resolveKeyExpression(key.expression());
        if (!query.isNullable(query.resolveDefiningExpression(value))) {
            return false;
        }
        QueryTextRewriter queryTextRewriter =
                checkContext.createRewriter().addColumn(block.getSelect(), query.getSourceText(value), "ranked_by");
        String probe = "SELECT 1 FROM (%s) AS ranked HAVING count(ranked_by) BETWEEN 1 AND count(*) - 1"
                .formatted(queryTextRewriter.renderNode(block.getSelect()));
        return checkContext
                        .probeRunner()
                        .probeRowExistence(
                                ProbeSqlBuilder.buildStandaloneSql(block, probe, checkContext.createRewriter()))
                == ProbeQueryResult.CONFIRMED;
    }
}
