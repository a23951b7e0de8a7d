package dev.tabletalk.core.query.checks.periods;

import dev.tabletalk.core.query.ProbeQueryRunner.ProbeQueryResult;
import dev.tabletalk.core.query.checks.Caveat;
import dev.tabletalk.core.query.checks.CaveatCode;
import dev.tabletalk.core.query.checks.CheckContext;
import dev.tabletalk.core.query.checks.ProbeSqlBuilder;
import dev.tabletalk.core.sql.analyzer.QueryBlock;
import dev.tabletalk.core.sql.analyzer.QueryTextRewriter;
import dev.tabletalk.core.sql.analyzer.ResolvedQuery;
import dev.tabletalk.core.sql.ast.Expression.FunctionCall;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/// Detects an average of totals per period that ignores the periods without rows.
public final class PeriodAverageCheck {
    private PeriodAverageCheck() {}

    public static Stream<Caveat> findCaveats(CheckContext checkContext) {
        return checkContext.getBlocks().stream()
                .filter(block -> block.getGroupingKeys().size() == 1 && isTotalAveraged(checkContext, block))
                .flatMap(block -> checkBlock(checkContext, block).stream())
                .limit(1);
    }

    /// Returns whether another block takes the average of a sum or a count of `block`.
    public static boolean isTotalAveraged(CheckContext checkContext, QueryBlock block) {
        ResolvedQuery query = checkContext.getQuery();
        return query.findNodes(FunctionCall.class)
                .filter(call -> call.isAggregate() && call.getFunctionName().equals("avg"))
                .flatMap(average -> average.arguments().stream())
                .map(argument -> query.resolveDefiningExpression(argument.stripCasts()))
                .anyMatch(value -> value instanceof FunctionCall total
                        && Set.of("sum", "count").contains(total.getFunctionName())
                        && block.getSelect().span().containsSpan(total.span()));
    }

    private static Optional<Caveat> checkBlock(CheckContext checkContext, QueryBlock block) {
        return PeriodOrdinal.of(block.getGroupingKeys().getFirst(), block, checkContext)
                .filter(ordinal -> hasMissingPeriods(checkContext, block, ordinal))
                .map(ordinal -> Caveat.createInformationalCaveat(
                        CaveatCode.PERIODS_MISSING,
                        "The average covers only the %1$ss that have data. Some %1$ss have none, and were not counted as zero."
                                .formatted(ordinal.grain().name().toLowerCase(Locale.ROOT))));
    }

    private static boolean hasMissingPeriods(CheckContext checkContext, QueryBlock block, PeriodOrdinal ordinal) {
        QueryTextRewriter rewriter = checkContext.createRewriter();
        String probe = "SELECT 1 %1$s HAVING count(DISTINCT %2$s) <= max(%2$s) - min(%2$s)"
                .formatted(ProbeSqlBuilder.formatFromAndWhere(block, rewriter, List.of()), ordinal.sql());
        return checkContext.probeRunner().probeRowExistence(ProbeSqlBuilder.buildStandaloneSql(block, probe, rewriter))
                == ProbeQueryResult.CONFIRMED;
    }
}
