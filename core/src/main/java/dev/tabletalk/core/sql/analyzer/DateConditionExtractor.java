package dev.tabletalk.core.sql.analyzer;

import dev.tabletalk.core.sql.analyzer.DateCondition.DateComparison;
import dev.tabletalk.core.sql.analyzer.ResolvedField.TableField;
import dev.tabletalk.core.sql.ast.Expression;
import dev.tabletalk.core.sql.ast.Expression.BinaryOperation;
import dev.tabletalk.core.sql.ast.Expression.CaseExpression;
import dev.tabletalk.core.sql.ast.Expression.ColumnReference;
import dev.tabletalk.core.sql.ast.Expression.FunctionCall;
import dev.tabletalk.core.sql.ast.Expression.OrExpression;
import dev.tabletalk.core.sql.ast.Expression.WhenClause;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/// Derives the [DateCondition]s of a query.
final class DateConditionExtractor {
    private static final Set<String> BOUND_OPERATORS = Set.of("=", "<", "<=", ">", ">=");
    private static final Set<String> SET_RETURNING_FUNCTIONS = Set.of("generate_series", "unnest");

    private final QueryBlock block;
    private final ResolvedQuery query;

    private DateConditionExtractor(QueryBlock block) {
        this.block = block;
        this.query = block.getQuery();
    }

    static List<DateCondition> extractConditions(QueryAnalysis analysis) {
        return analysis.getBlocksWithSelectItems().stream()
                .flatMap(block -> new DateConditionExtractor(block).extractBlockConditions())
                .toList();
    }

    private Stream<DateCondition> extractBlockConditions() {
        Stream<Expression> nestedConditions = block.findNodes(Expression.class)
                .flatMap(expression -> switch (expression) {
                    case FunctionCall call -> call.filter().stream();
                    case CaseExpression caseExpression ->
                        caseExpression.branches().stream().map(WhenClause::condition);
                    case OrExpression orExpression -> orExpression.operands().stream();
                    default -> Stream.empty();
                });
        return Stream.concat(
                groupComparisonsByColumn(Stream.concat(block.getWhereConjuncts(), block.getJoinConjuncts()), true),
                nestedConditions.flatMap(condition -> groupComparisonsByColumn(condition.splitConjuncts(), false)));
    }

    private Stream<DateCondition> groupComparisonsByColumn(Stream<Expression> conjuncts, boolean limitsRows) {
        Map<TableField, List<DateComparison>> comparisonsByField = conjuncts
                .flatMap(ComparisonPredicate::normalizePredicate)
                .flatMap(this::extractDateComparisons)
                .collect(Collectors.groupingBy(
                        comparison -> comparison.column().field(),
                        LinkedHashMap::new,
                        Collectors.toUnmodifiableList()));
        return comparisonsByField.entrySet().stream()
                .map(entry -> new DateCondition(block, entry.getKey(), entry.getValue(), limitsRows));
    }

    private Stream<DateComparison> extractDateComparisons(ComparisonPredicate comparisonPredicate) {
        List<Expression> values = comparisonPredicate.values();
        if (comparisonPredicate.operator().equals("between")) {
            return createComparison(comparisonPredicate, ">=", values.getFirst()).stream()
                    .flatMap(low -> createComparison(comparisonPredicate, "<=", values.getLast()).stream()
                            .flatMap(high -> Stream.of(low, high)));
        }
        return comparisonPredicate.predicate() instanceof BinaryOperation
                        && BOUND_OPERATORS.contains(comparisonPredicate.operator())
                ? createComparison(comparisonPredicate, comparisonPredicate.operator(), values.getFirst()).stream()
                : Stream.empty();
    }

    private Optional<DateComparison> createComparison(
            ComparisonPredicate comparisonPredicate, String operator, Expression value) {
        Expression operand = comparisonPredicate.operand();
        Expression bound = query.resolveDefiningExpression(value);
        Optional<DateColumn> partOfYear =
                DateColumn.ofPartOfYear(operand, query).filter(_ -> operator.equals("="));
        return partOfYear
                .or(() -> DateColumn.of(operand, query))
                .filter(_ -> isConstantExpression(bound))
                .map(column -> new DateComparison(
                        comparisonPredicate.predicate(), operand, column, operator, bound, partOfYear.isPresent()));
    }

    /// Returns whether `bound` has the same value for every row. It may contain an uncorrelated subquery, such as
    /// one for the latest date.
    private boolean isConstantExpression(Expression bound) {
        return bound.findNodesOutsideSubqueries(FunctionCall.class)
                        .noneMatch(
                                call -> call.isAggregate() || SET_RETURNING_FUNCTIONS.contains(call.getFunctionName()))
                && bound.findNodesOutsideSubqueries(ColumnReference.class)
                        .findAny()
                        .isEmpty()
                && query.findReferencedSources(bound)
                        .allMatch(source -> bound.span().containsSpan(source.span()));
    }
}
