package dev.tabletalk.core.query.checks.tables;

import dev.tabletalk.core.query.ProbeQueryRunner.ProbeQueryResult;
import dev.tabletalk.core.query.checks.Caveat;
import dev.tabletalk.core.query.checks.Caveat.AlternativeReading;
import dev.tabletalk.core.query.checks.CaveatCode;
import dev.tabletalk.core.query.checks.ProbeSqlBuilder;
import dev.tabletalk.core.query.facts.TableFact.StoredMean;
import dev.tabletalk.core.sql.analyzer.QueryTextRewriter;
import dev.tabletalk.core.sql.analyzer.ResolvedField.ComputedField;
import dev.tabletalk.core.sql.analyzer.ResolvedQuery;
import dev.tabletalk.core.sql.ast.Expression;
import dev.tabletalk.core.sql.ast.Expression.BinaryOperation;
import dev.tabletalk.core.sql.ast.Expression.ColumnReference;
import dev.tabletalk.core.sql.ast.Expression.FunctionCall;
import dev.tabletalk.core.sql.ast.Expression.Literal;
import dev.tabletalk.core.sql.ast.Expression.SubqueryExpression;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/// Detects a plain average of averages or ratios, stored or computed, whose weights differ enough to
/// change it.
final class UnweightedAverageCheck {
    private static final Pattern UNWEIGHTED_REQUEST = Pattern.compile(
            "(?i)\\b(unweighted|(simple|plain|straight) (average|mean)|(average|mean) of (the|all|each|our|their))\\b");
    private static final Pattern OVERALL_REQUEST = Pattern.compile("(?i)\\b(overall|blended|combined|weighted)\\b");
    private static final Pattern AVERAGE_REQUEST = Pattern.compile("(?i)\\b(average|avg|mean|typical)\\b");
    private static final Pattern AVERAGE_NAME = Pattern.compile("(?i)avg|average|mean");
    private static final String MIN_RELATIVE_DIFFERENCE = "0.005";

    /// The weight of each averaged value.
    ///
    /// @param sql an expression of the block that evaluates the averaged value
    /// @param ofAverage whether the averaged value is an average, as opposed to a ratio
    /// @param certain whether `sql` is known to be the weight
    private record AverageWeight(String sql, boolean stored, boolean ofAverage, boolean certain) {}

    private UnweightedAverageCheck() {}

    static Stream<Caveat> findCaveats(QueryTableFacts facts) {
        if (facts.getWording().containsPattern(UNWEIGHTED_REQUEST)) {
            return Stream.empty();
        }
        return AggregateInput.traceInputs(facts.getCheckContext(), Set.of("avg"))
                .filter(input -> input.expressions().stream()
                        .allMatch(expression -> stripScaling(expression) instanceof ColumnReference))
                .flatMap(input -> findWeight(facts, input)
                        .filter(weight -> (weight.stored() && weight.certain()) || facts.hasQuestion())
                        .flatMap(weight -> checkAverage(facts, input, weight))
                        .stream())
                .limit(1);
    }

    private static Optional<AverageWeight> findWeight(QueryTableFacts facts, AggregateInput input) {
        ResolvedQuery query = facts.getQuery();
        if (!(input.field() instanceof ComputedField computed)) {
            return input.findTableSource()
                    .flatMap(source -> facts.findFacts(source.table(), StoredMean.class)
                            .filter(mean -> mean.column().equals(input.field().name()))
                            .map(mean -> new AverageWeight(
                                    source.formatColumn(mean.weightColumn()),
                                    true,
                                    AVERAGE_NAME.matcher(mean.column()).find(),
                                    mean.certain()))
                            .findFirst());
        }
        return switch (stripScaling(computed.expression())) {
            case FunctionCall call
            when call.isAggregate() && call.getFunctionName().equals("avg") ->
                Optional.of(new AverageWeight(
                        query.getSourceText(call).replaceFirst("(?i)avg", "count"), false, true, true));
            case BinaryOperation division
            when division.operator().equals("/")
                    && query.inferTypeFamily(division).isNumber()
                    // A looked-up divisor, such as an exchange rate, converts the value and is no weight.
                    && division.right()
                            .findNodes(SubqueryExpression.class)
                            .allMatch(subquery -> subquery.query()
                                    .findNodes(FunctionCall.class)
                                    .anyMatch(FunctionCall::isAggregate))
                    && (!query.collectReferencedFields(division.right()).isEmpty()
                            || division.right().hasAggregate()) ->
                Optional.of(new AverageWeight("(" + query.getSourceText(division.right()) + ")", false, false, true));
            default -> Optional.empty();
        };
    }

    /// Returns `expression` without the casts, rounding and constant factors around it.
    private static Expression stripScaling(Expression expression) {
        return switch (expression.stripCasts()) {
            case FunctionCall call
            when Set.of("round", "coalesce").contains(call.getFunctionName()) ->
                stripScaling(call.arguments().getFirst());
            case BinaryOperation operation
            when Set.of("*", "/").contains(operation.operator())
                    && operation.right().stripCasts() instanceof Literal -> stripScaling(operation.left());
            case BinaryOperation operation
            when operation.operator().equals("*") && operation.left().stripCasts() instanceof Literal ->
                stripScaling(operation.right());
            case Expression other -> other;
        };
    }

    private static Optional<Caveat> checkAverage(QueryTableFacts facts, AggregateInput input, AverageWeight weight) {
        ResolvedQuery query = facts.getQuery();
        FunctionCall average = input.aggregate();
        if (!query.inferTypeFamily(average).isNumber()) {
            return Optional.empty();
        }
        QueryTextRewriter rewriter = facts.getCheckContext().createRewriter();
        String weightSql = input.exposeExpression(rewriter, weight.sql(), "weight", !weight.stored());
        String valueSql = "(" + query.getSourceText(average.arguments().getFirst()) + ")";
        ProbeQueryResult probeResult = input.probeGroups(
                facts.getCheckContext(),
                rewriter,
                "%s::text AS group_key, %s::numeric AS v, %s::numeric AS w"
                        .formatted(
                                ProbeSqlBuilder.formatGroupingKeysAsRow(
                                        input.blocks().getFirst()),
                                valueSql,
                                weightSql),
                List.of(valueSql + " IS NOT NULL"),
                "",
                "abs(avg(v) - sum(v * w) / nullif(sum(w), 0)) > " + MIN_RELATIVE_DIFFERENCE + " * abs(avg(v))");
        if (probeResult != ProbeQueryResult.CONFIRMED) {
            return Optional.empty();
        }
        String filter = average.filter()
                .map(condition -> "(" + query.getSourceText(condition) + ") AND ")
                .orElse("");
        String weightedAverage = "(sum(%1$s::numeric * %2$s::numeric) %3$s / nullif(sum(%2$s::numeric) %3$s, 0))"
                .formatted(valueSql, weightSql, "FILTER (WHERE " + filter + valueSql + " IS NOT NULL)");
        // A sort key or a HAVING condition may repeat the average.
        input.blocks()
                .getFirst()
                .findNodes(FunctionCall.class)
                .filter(call -> query.getSourceText(call).equalsIgnoreCase(query.getSourceText(average)))
                .forEach(call -> rewriter.replaceNode(call, weightedAverage));
        boolean certain = facts.getWording().containsPattern(OVERALL_REQUEST)
                || (weight.stored() && weight.ofAverage())
                || !facts.getWording().containsPattern(AVERAGE_REQUEST);
        return Optional.of(new Caveat(
                CaveatCode.AVERAGE_OF_AVERAGES,
                "This is a plain average of %s, in which small groups count as much as large ones. The overall figure is different."
                        .formatted(weight.ofAverage() ? "averages" : "rates"),
                Optional.of(
                                "%s averages values that are already averages or ratios. Weight each by %s, or divide the sum of the numerators by the sum of the denominators."
                                        .formatted(query.getSourceText(average), weight.sql()))
                        .filter(_ -> certain && weight.certain()),
                Optional.of(new AlternativeReading("Weighted by size", rewriter.renderQuery()))));
    }
}
