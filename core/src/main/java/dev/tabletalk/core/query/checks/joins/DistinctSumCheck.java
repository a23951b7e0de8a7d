package dev.tabletalk.core.query.checks.joins;

import dev.tabletalk.core.query.ProbeQueryRunner.ProbeQueryResult;
import dev.tabletalk.core.query.checks.Caveat;
import dev.tabletalk.core.query.checks.CaveatCode;
import dev.tabletalk.core.query.checks.CheckContext;
import dev.tabletalk.core.query.checks.ProbeSqlBuilder;
import dev.tabletalk.core.sql.analyzer.QueryBlock;
import dev.tabletalk.core.sql.analyzer.ResolvedField;
import dev.tabletalk.core.sql.analyzer.ResolvedField.DerivedTableField;
import dev.tabletalk.core.sql.analyzer.ResolvedField.TableField;
import dev.tabletalk.core.sql.analyzer.ResolvedQuery;
import dev.tabletalk.core.sql.ast.Expression;
import dev.tabletalk.core.sql.ast.Expression.ColumnWildcard;
import dev.tabletalk.core.sql.ast.Expression.FunctionCall;
import dev.tabletalk.core.sql.ast.QueryBody;
import dev.tabletalk.core.sql.ast.QueryBody.SetOperation;
import dev.tabletalk.core.sql.ast.QueryBody.SetOperation.SetOperator;
import dev.tabletalk.core.sql.ast.SelectQuery;
import dev.tabletalk.core.sql.ast.SimpleSelect;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/// Detects `DISTINCT` applied to summed or averaged amounts. It is an incorrect fix for join fan-out, because it also
/// drops equal amounts from different rows.
public final class DistinctSumCheck {

    private final CheckContext checkContext;
    private final ResolvedQuery query;

    private DistinctSumCheck(CheckContext checkContext) {
        this.checkContext = checkContext;
        this.query = checkContext.getQuery();
    }

    public static Stream<Caveat> findCaveats(CheckContext checkContext) {
        var check = new DistinctSumCheck(checkContext);
        return checkContext.getBlocks().stream()
                .flatMap(block -> block.findNodes(FunctionCall.class)
                        .filter(FunctionCall::isSumOrAverage)
                        .filter(aggregate -> aggregate.distinct()
                                ? check.dropsRowsByDistinctAggregate(block, aggregate)
                                : RowLineageTracer.findValueColumns(
                                                aggregate.arguments().getFirst(), check.query)
                                        .stream()
                                        .anyMatch(check::dropsRowsByDistinctSubquery))
                        .map(check::createCaveat));
    }

    /// Returns true if the block has several sources. Over a single table `DISTINCT` is probably intended, so it
    /// is reported only if it changes the value.
    private boolean dropsRowsByDistinctAggregate(QueryBlock block, FunctionCall aggregate) {
        Expression amount = aggregate.arguments().getFirst();
        List<String> comparedExpressions = Stream.concat(block.getGroupingKeys().stream(), Stream.of(amount))
                .map(query::getSourceText)
                .toList();
        return block.getSources().size() > 1
                || mergesDifferentRows(block, RowLineageTracer.findValueColumns(amount, query), comparedExpressions);
    }

    /// Detects the subquery form: `SELECT sum(amount) FROM (SELECT DISTINCT amount FROM a JOIN b …)`.
    private boolean dropsRowsByDistinctSubquery(ResolvedField column) {
        if (!(column.stripAlias() instanceof DerivedTableField derivedTableField)) {
            return false;
        }
        return dropsRowsByUnion(derivedTableField)
                || checkContext
                        .analysis()
                        .findSourceBlock(derivedTableField.from())
                        .filter(block -> block.getSelect().hasPlainDistinct())
                        .filter(block -> block.getSources().size() > 1
                                && !block.isAggregated()
                                && derivedTableField.findTableField().isPresent())
                        .filter(block -> block.getSelect().items().stream()
                                .noneMatch(item -> item.expression() instanceof ColumnWildcard))
                        .filter(block -> mergesDifferentRows(
                                block,
                                List.of(derivedTableField.inner()),
                                block.getSelect().items().stream()
                                        .map(item -> query.getSourceText(item.expression()))
                                        .toList()))
                        .isPresent();
    }

    /// Detects a `UNION` without `ALL` that removes rows. It is safe only if its columns include a primary key.
    private boolean dropsRowsByUnion(DerivedTableField amount) {
        return query.findSourceQuery(amount.from())
                .map(SelectQuery::body)
                .filter(body ->
                        body instanceof SetOperation union && union.operator() == SetOperator.UNION && !union.all())
                .flatMap(union -> {
                    List<QueryBlock> branches = checkContext.getBlocks().stream()
                            .filter(block -> isSetOperationBranch(union, block.getSelect()))
                            .toList();
                    boolean hasPrimaryKey = branches.stream()
                            .flatMap(branch -> query.getOutputFields(branch.getSelect()).stream())
                            .anyMatch(column -> column.findTableField()
                                    .filter(TableField::isPrimaryKey)
                                    .isPresent());
                    String branchCountSum = branches.stream()
                            .map(branch -> buildRowCountQuery(branch.getSelect()))
                            .collect(Collectors.joining(" + "));
                    return branches.stream()
                            .filter(_ -> !hasPrimaryKey)
                            .findFirst()
                            .map(first -> ProbeSqlBuilder.buildStandaloneSql(
                                    first,
                                    "SELECT 1 WHERE " + buildRowCountQuery(union) + " < " + branchCountSum,
                                    checkContext.createRewriter()));
                })
                .filter(probe -> checkContext.probeRunner().probeRowExistence(probe) == ProbeQueryResult.CONFIRMED)
                .isPresent();
    }

    private static boolean isSetOperationBranch(QueryBody body, SimpleSelect select) {
        return switch (body) {
            case SetOperation union ->
                isSetOperationBranch(union.left(), select) || isSetOperationBranch(union.right(), select);
            default -> body.span().equals(select.span());
        };
    }

    private String buildRowCountQuery(QueryBody body) {
        return "(SELECT count(*) FROM (" + query.getSourceText(body) + ") AS counted)";
    }

    /// Returns whether two different source rows of `amounts` may be equal in all `comparedExpressions`. Returns
    /// true if the probe is inconclusive.
    private boolean mergesDifferentRows(
            QueryBlock block, List<ResolvedField> amounts, List<String> comparedExpressions) {
        var tracer = new RowLineageTracer(checkContext.analysis());
        List<String> rowIdExpressions = tracer.traceRowIds(block, amounts, List.of());
        String probe = "SELECT ROW(%s) AS compared %s GROUP BY 1 HAVING count(DISTINCT ROW(%s)) > 1 LIMIT 1"
                .formatted(
                        String.join(", ", comparedExpressions),
                        ProbeSqlBuilder.formatFromAndWhere(block, tracer.getRewriter(), List.of()),
                        String.join(", ", rowIdExpressions));
        return !rowIdExpressions.isEmpty()
                && checkContext
                                .probeRunner()
                                .probeRowExistence(
                                        ProbeSqlBuilder.buildStandaloneSql(block, probe, tracer.getRewriter()))
                        != ProbeQueryResult.RULED_OUT;
    }

    private Caveat createCaveat(FunctionCall aggregate) {
        return Caveat.createRepairableCaveat(
                CaveatCode.SUM_OF_DISTINCT_VALUES,
                "The %s: where several rows have the same amount, it is counted only once."
                        .formatted(
                                aggregate.getFunctionName().equals("sum")
                                        ? "total may be too low"
                                        : "average may be skewed"),
                """
                DISTINCT makes %s drop equal amounts that belong to different rows. Remove it, or use UNION ALL. If a join repeats rows, leave \
                the join out, turn it into EXISTS, or aggregate each side in its own subquery first.""".formatted(query.getSourceText(aggregate)));
    }
}
