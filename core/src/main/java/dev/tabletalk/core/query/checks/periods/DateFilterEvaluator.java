package dev.tabletalk.core.query.checks.periods;

import dev.tabletalk.core.query.checks.CheckContext;
import dev.tabletalk.core.query.checks.ProbeSqlBuilder;
import dev.tabletalk.core.query.checks.periods.DateFilter.DateFilterBound;
import dev.tabletalk.core.schema.TypeFamily;
import dev.tabletalk.core.sql.analyzer.DateCondition;
import dev.tabletalk.core.sql.analyzer.DateCondition.DateComparison;
import dev.tabletalk.core.sql.analyzer.QueryBlock;
import dev.tabletalk.core.sql.analyzer.ResolvedQuery;
import dev.tabletalk.core.sql.ast.Expression;
import dev.tabletalk.core.sql.ast.Expression.FunctionCall;
import dev.tabletalk.core.sql.ast.Expression.Literal;
import dev.tabletalk.core.sql.ast.SelectQuery;
import dev.tabletalk.core.text.TimeGrain;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;

/// Evaluates the bounds of a query's [DateCondition]s, using a single probe for all non-literal bounds.
public final class DateFilterEvaluator {
    private final CheckContext checkContext;
    private final ResolvedQuery query;

    private DateFilterEvaluator(CheckContext checkContext) {
        this.checkContext = checkContext;
        this.query = checkContext.getQuery();
    }

    public static List<DateFilter> evaluateFilters(CheckContext checkContext) {
        return new DateFilterEvaluator(checkContext)
                .evaluateConditions(checkContext.analysis().getDateConditions());
    }

    private List<DateFilter> evaluateConditions(List<DateCondition> conditions) {
        Map<String, String> valuesBySelect = evaluateBounds(conditions.stream()
                .flatMap(condition -> condition.comparisons().stream()
                        .filter(comparison -> findLiteralBound(comparison).isEmpty())
                        .map(comparison -> buildBoundQuery(condition.block(), comparison)))
                .distinct()
                .toList());
        return conditions.stream()
                .flatMap(condition -> createFilter(
                        condition,
                        comparison -> findLiteralBound(comparison)
                                .orElseGet(() -> valuesBySelect.getOrDefault(
                                        buildBoundQuery(condition.block(), comparison), "")))
                        .stream())
                .toList();
    }

    /// Returns the text of the bound if it is a literal that needs no conversion by the database.
    private Optional<String> findLiteralBound(DateComparison comparison) {
        boolean comparesDates = query.inferTypeFamily(comparison.bound()) == TypeFamily.DATE
                || query.inferTypeFamily(comparison.operand()) == TypeFamily.DATE;
        return !comparison.partOfYear()
                        && comparison.bound().stripCasts() instanceof Literal literal
                        && literal.value().matches(comparesDates ? "[\\d-]{10}" : "[\\d-]{4,10}([ T][\\d:.]+)?")
                        && TimestampParser.parseTimestamp(literal.value()).isPresent()
                ? Optional.of(literal.value())
                : Optional.empty();
    }

    private String buildBoundQuery(QueryBlock block, DateComparison comparison) {
        Expression bound = comparison.bound();
        String cast = !query.inferTypeFamily(comparison.operand()).isDateOrTimestamp()
                ? ""
                : query.inferTypeFamily(bound).isDateOrTimestamp() ? "::timestamp" : "::timestamptz::timestamp";
        String sql = "SELECT (" + query.getSourceText(bound) + ")" + cast;
        return bound.findNodes(SelectQuery.class).findAny().isPresent()
                ? ProbeSqlBuilder.buildStandaloneSql(block, sql, checkContext.createRewriter())
                : sql;
    }

    private Map<String, String> evaluateBounds(List<String> selects) {
        Map<String, String> values = new HashMap<>();
        if (!selects.isEmpty()) {
            checkContext
                    .probeRunner()
                    .runProbe("SELECT (" + String.join("), (", selects) + ")", 1)
                    .ifPresent(result -> {
                        for (int column = 0; column < selects.size(); column++) {
                            values.put(
                                    selects.get(column),
                                    Objects.toString(result.rows().getFirst().get(column), ""));
                        }
                    });
        }
        return values;
    }

    /// Returns empty unless every bound can be evaluated, because a partial date range would be misleading.
    private Optional<DateFilter> createFilter(DateCondition condition, Function<DateComparison, String> boundValues) {
        List<DateFilterBound> bounds = new ArrayList<>();
        for (DateComparison comparison : condition.comparisons()) {
            if (!comparison.partOfYear()) {
                Optional<LocalDateTime> value = TimestampParser.parseTimestamp(boundValues.apply(comparison));
                if (value.isEmpty()) {
                    return Optional.empty();
                }
                bounds.add(new DateFilterBound(
                        comparison.predicate(),
                        comparison.column().unit(),
                        comparison.operator(),
                        alignZonedBound(comparison, value.get())));
            }
        }
        Optional<DateFilterBound> year = bounds.stream()
                .filter(bound ->
                        bound.unit() == TimeGrain.YEAR && bound.operator().equals("="))
                .findFirst();
        year.ifPresent(yearBound -> condition.comparisons().stream()
                .filter(part -> part.partOfYear() && boundValues.apply(part).matches("[1-9]|1[0-2]"))
                .forEach(part -> bounds.add(
                        createPartOfYearBound(yearBound.value(), part, Integer.parseInt(boundValues.apply(part))))));
        return bounds.isEmpty()
                ? Optional.empty()
                : Optional.of(new DateFilter(condition.field(), bounds, condition.limitsRows()));
    }

    /// `date_trunc` with a zone starts its periods at midnight in that zone, but `bound` is in the
    /// asker's. Returns the period start that is within half a day of `bound`, if there is one.
    private LocalDateTime alignZonedBound(DateComparison comparison, LocalDateTime bound) {
        boolean isZoned = query.resolveDefiningExpression(comparison.operand()) instanceof FunctionCall call
                && call.getFunctionName().equals("date_trunc")
                && call.arguments().size() == 3;
        LocalDateTime periodStart = comparison.column().unit().getPeriodStart(bound.plusHours(12));
        return isZoned
                        && comparison.column().unit().isLongerThan(TimeGrain.HOUR)
                        && !periodStart.isBefore(bound.minusHours(12))
                ? periodStart
                : bound;
    }

    private static DateFilterBound createPartOfYearBound(LocalDateTime year, DateComparison part, int partNumber) {
        TimeGrain unit = part.column().unit();
        long monthsBefore = (partNumber - 1L) * (unit == TimeGrain.QUARTER ? 3 : 1);
        return new DateFilterBound(part.predicate(), unit, "=", year.plusMonths(monthsBefore));
    }
}
