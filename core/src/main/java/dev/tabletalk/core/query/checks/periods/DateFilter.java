package dev.tabletalk.core.query.checks.periods;

import dev.tabletalk.core.query.checks.FilterDateRange;
import dev.tabletalk.core.sql.analyzer.ResolvedField.TableField;
import dev.tabletalk.core.sql.analyzer.ResolvedQuery;
import dev.tabletalk.core.sql.ast.Expression;
import dev.tabletalk.core.text.TimeGrain;
import java.time.LocalDateTime;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/// The conjunction of conditions on one date column, with evaluated bounds.
///
/// @param limitsRows true in `WHERE` or `ON`; false if the conditions only select the rows of a single figure
public record DateFilter(TableField field, List<DateFilterBound> bounds, boolean limitsRows) {
    /// One comparison, normalized so that the column is the left operand.
    ///
    /// @param unit the unit to which the column is truncated before the comparison
    public record DateFilterBound(Expression condition, TimeGrain unit, String operator, LocalDateTime value) {
        Optional<LocalDateTime> getInclusiveStart() {
            return switch (operator) {
                case ">=", "=" -> Optional.of(unit == TimeGrain.MOMENT ? value : unit.roundUpToPeriodStart(value));
                case ">" -> Optional.of(unit == TimeGrain.MOMENT ? value : unit.getNextPeriodStart(value));
                default -> Optional.empty();
            };
        }

        Optional<LocalDateTime> getExclusiveEnd() {
            return switch (operator) {
                case "<" -> Optional.of(unit.roundUpToPeriodStart(value));
                case "<=", "=" -> Optional.of(unit.getNextPeriodStart(value));
                default -> Optional.empty();
            };
        }
    }

    public Optional<LocalDateTime> getInclusiveStart() {
        return bounds.stream()
                .flatMap(bound -> bound.getInclusiveStart().stream())
                .max(Comparator.naturalOrder());
    }

    public Optional<LocalDateTime> getExclusiveEnd() {
        return bounds.stream()
                .flatMap(bound -> bound.getExclusiveEnd().stream())
                .min(Comparator.naturalOrder());
    }

    public FilterDateRange toDateRange(ResolvedQuery query) {
        List<String> conditions = bounds.stream()
                .map(bound -> query.getSourceText(bound.condition()))
                .distinct()
                .toList();
        return new FilterDateRange(
                field.table().name(), field.column().name(), getInclusiveStart(), getExclusiveEnd(), conditions);
    }
}
