package dev.tabletalk.core.query.checks.joins;

import dev.tabletalk.core.execution.ResultTable;
import dev.tabletalk.core.query.ProbeQueryRunner;
import dev.tabletalk.core.query.checks.Caveat;
import dev.tabletalk.core.query.checks.CheckContext;
import dev.tabletalk.core.query.checks.ProbeSqlBuilder;
import dev.tabletalk.core.schema.Schema;
import dev.tabletalk.core.schema.TableName;
import dev.tabletalk.core.sql.analyzer.QueryBlock;
import dev.tabletalk.core.sql.analyzer.QueryTextRewriter;
import dev.tabletalk.core.sql.analyzer.ResolvedField;
import dev.tabletalk.core.sql.analyzer.ResolvedQuery;
import dev.tabletalk.core.sql.analyzer.SourceColumn;
import dev.tabletalk.core.sql.ast.Expression;
import dev.tabletalk.core.sql.ast.Expression.BetweenPredicate;
import dev.tabletalk.core.sql.ast.Expression.BinaryOperation;
import dev.tabletalk.core.sql.ast.Expression.FunctionCall;
import dev.tabletalk.core.sql.ast.Identifier;
import dev.tabletalk.core.sql.ast.WindowSpecification;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/// Detects a sum or average that join fan-out has inflated. Key constraints rule out most queries without a probe. For
/// the rest, a probe counts how often each source row occurs in its group.
public final class JoinFanOutCheck {
    private static final Set<String> RANGE_OPERATORS = Set.of("<", "<=", ">", ">=");
    private static final int MAX_VIEW_DEPTH = 4;

    private final CheckContext checkContext;
    private final ResolvedQuery query;

    private JoinFanOutCheck(CheckContext checkContext) {
        this.checkContext = checkContext;
        this.query = checkContext.getQuery();
    }

    public static Stream<Caveat> findCaveats(CheckContext checkContext, Schema schema) {
        var check = new JoinFanOutCheck(inlineAggregatedViews(checkContext, schema, MAX_VIEW_DEPTH));
        return check.checkContext.getBlocks().stream()
                .flatMap(block ->
                        findSumAndAvgCalls(block).flatMap(aggregate -> check.checkAggregate(block, aggregate)));
    }

    /// Returns the non-distinct `sum` and `avg` calls. Skips window functions over groups, which read each group
    /// once regardless of joins.
    private static Stream<FunctionCall> findSumAndAvgCalls(QueryBlock block) {
        return block.findNodes(FunctionCall.class)
                .filter(call -> call.isSumOrAverage() && !call.distinct())
                .filter(call -> call.isAggregate() || !block.isAggregated());
    }

    /// Inlines the views that supply aggregated values, recursively up to `depth` levels.
    private static CheckContext inlineAggregatedViews(CheckContext checkContext, Schema schema, int depth) {
        ResolvedQuery query = checkContext.getQuery();
        Set<TableName> sourceTables = checkContext.getBlocks().stream()
                .flatMap(JoinFanOutCheck::findSumAndAvgCalls)
                .flatMap(aggregate ->
                        query.collectSourceColumns(aggregate.arguments().getFirst()).stream())
                .map(SourceColumn::table)
                .collect(Collectors.toSet());
        return depth == 0
                ? checkContext
                : ViewInliner.inlineViews(checkContext, sourceTables, schema)
                        .map(inlinedContext -> inlineAggregatedViews(inlinedContext, schema, depth - 1))
                        .orElse(checkContext);
    }

    private Stream<Caveat> checkAggregate(QueryBlock block, FunctionCall aggregate) {
        Expression argument = aggregate.arguments().getFirst();
        return (aggregate.getFunctionName().equals("sum") ? splitAddends(argument) : Stream.of(argument))
                .flatMap(addend -> checkAddend(block, aggregate, addend).stream());
    }

    /// Splits `expression` at `+` and `-`, because `sum(a - b)` equals `sum(a) - sum(b)` and each term has its own
    /// grain. A product has the finer grain of its factors.
    private Stream<Expression> splitAddends(Expression expression) {
        return expression.stripCasts() instanceof BinaryOperation binaryOperation
                        && Set.of("+", "-").contains(binaryOperation.operator())
                        && query.inferTypeFamily(binaryOperation.left()).isNumber()
                ? Stream.concat(splitAddends(binaryOperation.left()), splitAddends(binaryOperation.right()))
                : Stream.of(expression);
    }

    private Optional<Caveat> checkAddend(QueryBlock block, FunctionCall aggregate, Expression addend) {
        List<Expression> groups = aggregate
                .window()
                .map(windowSpecification -> collectPartitionKeys(block, windowSpecification))
                .orElseGet(block::getGroupingKeys);
        Supplier<Optional<Caveat>> withinGroups =
                () -> detectFanOut(block, aggregate, addend, groups).map(JoinFanOut::createWithinGroupCaveat);
        if (groups.isEmpty() || aggregate.getFunctionName().equals("avg") || hasRangeJoin(block)) {
            return withinGroups.get();
        }
        // Rows that are not duplicated overall are not duplicated in any group, so a correct query needs only this
        // probe.
        return detectFanOut(block, aggregate, addend, List.of())
                .map(overall -> withinGroups
                        .get()
                        .orElseGet(() -> overall.createCrossGroupCaveat(isReaggregated(block, aggregate))));
    }

    private boolean isReaggregated(QueryBlock block, FunctionCall aggregate) {
        Set<SourceColumn> amounts =
                query.collectSourceColumns(aggregate.arguments().getFirst());
        return checkContext.getBlocks().stream()
                .filter(other -> !other.equals(block))
                .flatMap(JoinFanOutCheck::findSumAndAvgCalls)
                .anyMatch(other -> !Collections.disjoint(
                        query.collectSourceColumns(other.arguments().getFirst()), amounts));
    }

    /// Returns whether `block` joins on a range. Such a join, as in a running total or contracts active per month,
    /// intentionally puts a row in several groups.
    private boolean hasRangeJoin(QueryBlock block) {
        return block.findNodes(Expression.class)
                .filter(condition -> condition instanceof BetweenPredicate
                        || (condition instanceof BinaryOperation binaryOperation
                                && RANGE_OPERATORS.contains(binaryOperation.operator())))
                .anyMatch(condition -> query.findReferencedSources(condition)
                                .filter(block.getSources()::contains)
                                .distinct()
                                .count()
                        > 1);
    }

    private Optional<JoinFanOut> detectFanOut(
            QueryBlock block, FunctionCall aggregate, Expression addend, List<Expression> groups) {
        List<ResolvedField> columns = RowLineageTracer.findValueColumns(addend, query);
        var tracer = new RowLineageTracer(checkContext.analysis());
        List<String> rowIdExpressions = tracer.traceRowIds(block, columns, groups);
        if (rowIdExpressions.isEmpty() || tracer.getMultiplyingSources().isEmpty()) {
            return Optional.empty();
        }
        Optional<ResultTable> probeResult = checkContext
                .probeRunner()
                .runProbe(
                        buildFanOutProbe(block, aggregate, addend, groups, rowIdExpressions, tracer.getRewriter()), 1);
        if (probeResult.isPresent() && probeResult.get().rows().isEmpty()) {
            return Optional.empty();
        }
        return Optional.of(new JoinFanOut(
                query,
                aggregate,
                columns,
                tracer.getMultiplyingSources(),
                tracer.hasFinerGrainedAmount(),
                probeResult.flatMap(ProbeQueryRunner::findFirstCell)));
    }

    private static List<Expression> collectPartitionKeys(QueryBlock block, WindowSpecification windowSpecification) {
        Stream<WindowSpecification> baseWindows = block.getSelect().windows().stream()
                .filter(other -> windowSpecification.base().isPresent()
                        && other.name()
                                .map(Identifier::value)
                                .equals(windowSpecification.base().map(Identifier::value)));
        return Stream.concat(Stream.of(windowSpecification), baseWindows)
                .flatMap(part -> part.partitionBy().stream())
                .toList();
    }

    /// Returns SQL that yields the maximum number of times one row is counted, or no row if no aggregate is
    /// affected.
    private String buildFanOutProbe(
            QueryBlock block,
            FunctionCall aggregate,
            Expression addend,
            List<Expression> groups,
            List<String> rowIdExpressions,
            QueryTextRewriter queryTextRewriter) {
        boolean isSum = aggregate.getFunctionName().equals("sum");
        List<String> rowConditions = new ArrayList<>();
        rowConditions.add("(%s) IS NOT NULL"
                .formatted(query.getSourceText(aggregate.arguments().getFirst())));
        aggregate.filter().map(query::getSourceText).ifPresent(rowConditions::add);
        if (isSum && query.inferTypeFamily(addend).isNumber()) {
            rowConditions.add("(%s)::numeric <> 0".formatted(query.getSourceText(addend)));
        }
        List<String> keys = groups.isEmpty()
                ? List.of("true")
                : groups.stream().map(query::getSourceText).toList();
        String positions =
                IntStream.rangeClosed(1, keys.size()).mapToObj(String::valueOf).collect(Collectors.joining(", "));
        String names = positions.replaceAll("\\d+", "key_$0");
        // An average is unchanged if all of its rows are repeated equally often.
        String repeatThreshold = isSum ? "1" : "min(times)";
        String perRowCountSql = "SELECT %s, count(*) %s GROUP BY %s, %s"
                .formatted(
                        String.join(", ", keys),
                        ProbeSqlBuilder.formatFromAndWhere(block, queryTextRewriter, rowConditions),
                        positions,
                        String.join(", ", rowIdExpressions));
        String maxRepeatsSql =
                "SELECT max(times) FROM (%s) AS repeats (%s, times) GROUP BY %s HAVING max(times) > %s ORDER BY 1 DESC LIMIT 1"
                        .formatted(perRowCountSql, names, names, repeatThreshold);
        return ProbeSqlBuilder.buildStandaloneSql(block, maxRepeatsSql, queryTextRewriter);
    }
}
