package dev.tabletalk.core.query.checks.expressions;

import dev.tabletalk.core.execution.ResultTable;
import dev.tabletalk.core.query.ProbeQueryRunner.ProbeQueryResult;
import dev.tabletalk.core.query.checks.Caveat;
import dev.tabletalk.core.query.checks.CaveatCode;
import dev.tabletalk.core.query.checks.CheckContext;
import dev.tabletalk.core.query.checks.ProbeSqlBuilder;
import dev.tabletalk.core.query.checks.ResultShapeCheck;
import dev.tabletalk.core.sql.analyzer.QueryTextRewriter;
import dev.tabletalk.core.sql.analyzer.ResolvedField;
import dev.tabletalk.core.sql.ast.Expression;
import dev.tabletalk.core.sql.ast.Expression.BinaryOperation;
import dev.tabletalk.core.sql.ast.Expression.FunctionCall;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// Checks that need the outermost select list as well as the result rows.
public final class SelectListCheck {
    private SelectListCheck() {}

    /// Returns a caveat if a zero or NULL aggregate results from no input rows rather than from the data's values.
    public static Optional<Caveat> checkEmptyAggregateInput(CheckContext checkContext) {
        List<List<@Nullable String>> rows = checkContext.result().rows();
        return checkContext
                .analysis()
                .findOutermostBlock()
                .filter(block -> rows.size() == 1
                        && block.isAggregated()
                        && block.getSelect().groupBy().isEmpty())
                .filter(_ -> hasOnlyBlankAggregates(checkContext.getQuery().getOutputFields(), checkContext.result()))
                .filter(block -> {
                    QueryTextRewriter queryTextRewriter = checkContext.createRewriter();
                    String probe = ProbeSqlBuilder.buildStandaloneSql(
                            block,
                            "SELECT 1 " + ProbeSqlBuilder.formatFromAndWhere(block, queryTextRewriter, List.of())
                                    + " LIMIT 1",
                            queryTextRewriter);
                    return checkContext.probeRunner().probeRowExistence(probe) == ProbeQueryResult.RULED_OUT;
                })
                .map(_ -> Caveat.createInformationalCaveat(
                        CaveatCode.AGGREGATE_OVER_NOTHING,
                        "No rows matched, so there was nothing to count or add up."));
    }

    /// Detects a label and an aggregate concatenated into one column, as in `name || ': ' || sum(amount)`.
    public static Stream<Caveat> checkConcatenatedColumns(CheckContext checkContext) {
        return checkContext.analysis().findOutermostBlock().stream()
                .flatMap(block -> block.getSelect().items().stream())
                .map(item -> splitConcatenation(item.expression())
                        .filter(operand -> !(operand instanceof Expression.Literal))
                        .toList())
                .filter(operands -> operands.stream().anyMatch(Expression::hasAggregate)
                        && !operands.stream().allMatch(Expression::hasAggregate))
                .map(_ -> ResultShapeCheck.createConcatenatedColumnsCaveat());
    }

    private static boolean hasOnlyBlankAggregates(List<ResolvedField> outputs, ResultTable result) {
        List<@Nullable String> aggregateValues = new ArrayList<>();
        for (int column = 0; column < outputs.size(); column++) {
            if (outputs.get(column)
                    .findExpression()
                    .filter(Expression::hasAggregate)
                    .isPresent()) {
                aggregateValues.add(result.rows().getFirst().get(column));
            }
        }
        return ResultShapeCheck.isBlankResult(new ResultTable(List.of(), List.of(aggregateValues), false));
    }

    private static Stream<Expression> splitConcatenation(Expression expression) {
        return switch (expression) {
            case BinaryOperation concatenation
            when concatenation.operator().equals("||") ->
                Stream.concat(splitConcatenation(concatenation.left()), splitConcatenation(concatenation.right()));
            case FunctionCall call
            when Set.of("concat", "concat_ws", "format").contains(call.getFunctionName()) -> call.arguments().stream();
            default -> Stream.of(expression);
        };
    }
}
