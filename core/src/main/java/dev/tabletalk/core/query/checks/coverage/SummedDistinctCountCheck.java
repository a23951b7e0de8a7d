package dev.tabletalk.core.query.checks.coverage;

import dev.tabletalk.core.query.ProbeQueryRunner.ProbeQueryResult;
import dev.tabletalk.core.query.checks.Caveat;
import dev.tabletalk.core.query.checks.CaveatCode;
import dev.tabletalk.core.query.checks.CheckContext;
import dev.tabletalk.core.query.checks.ProbeSqlBuilder;
import dev.tabletalk.core.query.checks.tables.AggregateInput;
import dev.tabletalk.core.sql.analyzer.QueryBlock;
import dev.tabletalk.core.sql.analyzer.QueryTextRewriter;
import dev.tabletalk.core.sql.analyzer.ResolvedField.ComputedField;
import dev.tabletalk.core.sql.ast.Expression.FunctionCall;
import java.util.Set;
import java.util.stream.Stream;

/// Detects one total of the distinct counts of several groups, where the groups share some of what they count.
final class SummedDistinctCountCheck {
    private SummedDistinctCountCheck() {}

    static Stream<Caveat> findCaveats(CheckContext checkContext) {
        return AggregateInput.traceInputs(checkContext, Set.of("sum"))
                .filter(SummedDistinctCountCheck::sumsAllGroups)
                .flatMap(input -> input.field() instanceof ComputedField computed
                                && computed.expression().stripCasts() instanceof FunctionCall count
                                && count.getFunctionName().equals("count")
                                && count.distinct()
                                && probeForSharedValue(
                                        checkContext, input.blocks().getLast(), count)
                        ? Stream.of(createCaveat(checkContext.getQuery().getSourceText(count)))
                        : Stream.empty())
                .limit(1);
    }

    private static boolean sumsAllGroups(AggregateInput input) {
        QueryBlock outer = input.blocks().getFirst();
        QueryBlock inner = input.blocks().getLast();
        return input.blocks().size() == 2
                && input.aggregate().filter().isEmpty()
                && outer.getGroupingKeys().isEmpty()
                && outer.getSelect().where().isEmpty()
                && !inner.getGroupingKeys().isEmpty()
                && inner.getSelect().having().isEmpty();
    }

    private static boolean probeForSharedValue(CheckContext checkContext, QueryBlock block, FunctionCall count) {
        QueryTextRewriter rewriter = checkContext.createRewriter();
        String value = "(" + rewriter.renderNode(count.arguments().getFirst()) + ")";
        Stream<String> conditions =
                Stream.concat(Stream.of(value + " IS NOT NULL"), count.filter().map(rewriter::renderNode).stream());
        String probe = "SELECT 1 %s GROUP BY %s HAVING count(DISTINCT %s) > 1 LIMIT 1"
                .formatted(
                        ProbeSqlBuilder.formatFromAndWhere(block, rewriter, conditions.toList()),
                        value,
                        ProbeSqlBuilder.formatGroupingKeysAsRow(block));
        return checkContext.probeRunner().probeRowExistence(ProbeSqlBuilder.buildStandaloneSql(block, probe, rewriter))
                == ProbeQueryResult.CONFIRMED;
    }

    private static Caveat createCaveat(String countSql) {
        return Caveat.createRepairableCaveat(
                CaveatCode.ROWS_COUNTED_FOR_ENTITIES,
                "This total is probably too high: it adds up separate counts, and some of what they count is in more than one.",
                "The query sums %s over groups that share values. Count distinct values once, over all rows."
                        .formatted(countSql));
    }
}
