package dev.tabletalk.core.semantic.catalog;

import dev.tabletalk.core.schema.TableName;
import dev.tabletalk.core.semantic.catalog.MetricExpression.AggregateTerm;
import dev.tabletalk.core.semantic.catalog.MetricExpression.AggregatedRows;
import dev.tabletalk.core.semantic.model.MetricCalculation.FormulaInput;
import dev.tabletalk.core.semantic.model.MetricDefinition;
import dev.tabletalk.core.text.period.PeriodUnit;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/// A valid metric.
///
/// @param expression the value that formulas read
/// @param fraction whether the metric's unit is "%" and `expression` must be multiplied by 100 for
///     display
/// @param filteredInputRows for each formula input that has a filter, rows whose last filter is that
///     one
public record ResolvedMetric(
        MetricDefinition definition,
        MetricExpression expression,
        boolean fraction,
        Map<FormulaInput, AggregatedRows> filteredInputRows) {
    public String getName() {
        return definition.name();
    }

    /// Returns the tables whose rows the metric aggregates.
    public List<TableName> getTables() {
        return expression
                .streamTerms()
                .map(term -> term.rows().table())
                .distinct()
                .toList();
    }

    /// Returns whether the metric can be limited to a period or grouped by time.
    public boolean hasTime() {
        return expression.streamTerms().allMatch(term -> term.rows().time().isPresent());
    }

    /// Returns whether the metric reads the snapshot of one date instead of all rows of a period.
    public boolean isBalance() {
        return expression.streamTerms().anyMatch(term -> term.rows().isBalance());
    }

    /// Returns the units by which the metric can be grouped, finest first.
    public List<PeriodUnit> getSupportedGrains() {
        return Arrays.stream(PeriodUnit.values())
                .filter(unit -> expression.streamTerms().allMatch(term -> supportsGrain(term, unit)))
                .toList();
    }

    private static boolean supportsGrain(AggregateTerm term, PeriodUnit unit) {
        return term.rows()
                .time()
                .filter(time -> switch (time.family()) {
                    case INTEGER -> unit == PeriodUnit.YEAR;
                    case DATE -> unit != PeriodUnit.HOUR;
                    default -> unit != PeriodUnit.HOUR || term.rows().window().isEmpty();
                })
                .isPresent();
    }
}
