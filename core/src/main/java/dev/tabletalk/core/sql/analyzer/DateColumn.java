package dev.tabletalk.core.sql.analyzer;

import dev.tabletalk.core.sql.analyzer.DateFunctionCall.DateOperation;
import dev.tabletalk.core.sql.analyzer.ResolvedField.ComputedField;
import dev.tabletalk.core.sql.analyzer.ResolvedField.MergedField;
import dev.tabletalk.core.sql.analyzer.ResolvedField.TableField;
import dev.tabletalk.core.sql.ast.Expression;
import dev.tabletalk.core.sql.ast.Expression.BinaryOperation;
import dev.tabletalk.core.sql.ast.Expression.ColumnReference;
import dev.tabletalk.core.sql.ast.Expression.FunctionCall;
import dev.tabletalk.core.sql.ast.Expression.TypeCast;
import dev.tabletalk.core.text.TimeGrain;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/// A stored date column as an expression uses it: unchanged, or truncated to `unit`.
public record DateColumn(TableField field, TimeGrain unit) {
    private static final Pattern YEAR_NAME = Pattern.compile("(?i)year|yr");

    static Optional<DateColumn> of(ResolvedField field, ResolvedQuery query) {
        return switch (field.getDefiningField()) {
            case ComputedField computedField -> of(computedField.expression(), query);
            // A union of stored and generated periods is a series of the first stored date.
            case MergedField mergedField ->
                mergedField.parts().stream()
                        .flatMap(part -> of(part, query).stream())
                        .findFirst();
            case TableField tableField ->
                switch (tableField.family()) {
                    case DATE -> Optional.of(new DateColumn(tableField, TimeGrain.DAY));
                    case TIMESTAMP, TIMESTAMP_WITH_ZONE -> Optional.of(new DateColumn(tableField, TimeGrain.MOMENT));
                    case INTEGER ->
                        Optional.of(new DateColumn(tableField, TimeGrain.YEAR))
                                .filter(_ -> YEAR_NAME
                                        .matcher(tableField.column().name())
                                        .matches());
                    default -> Optional.empty();
                };
            default -> Optional.empty();
        };
    }

    public static Optional<DateColumn> of(Expression expression, ResolvedQuery query) {
        return switch (expression) {
            case ColumnReference column -> query.findField(column).flatMap(field -> of(field, query));
            case TypeCast cast
            when cast.type().name().equals("date") ->
                createTruncatedColumn(cast.operand(), Optional.of(TimeGrain.DAY), query);
            case TypeCast cast -> of(cast.operand(), query);
            case BinaryOperation shift when shift.operator().equals("at time zone") -> of(shift.left(), query);
            case FunctionCall call
            when call.getFunctionName().equals("date") && !call.arguments().isEmpty() ->
                createTruncatedColumn(call.arguments().getFirst(), Optional.of(TimeGrain.DAY), query);
            default ->
                DateFunctionCall.of(expression)
                        .flatMap(call -> createTruncatedColumn(call.operand(), findPeriodUnit(call), query));
        };
    }

    /// Matches `extract(month FROM …)` and `extract(quarter FROM …)`, which identify a period only together with a
    /// year.
    static Optional<DateColumn> ofPartOfYear(Expression expression, ResolvedQuery query) {
        return DateFunctionCall.of(expression.stripCasts())
                .filter(call -> call.operation() == DateOperation.EXTRACTION)
                .flatMap(call -> createTruncatedColumn(
                        call.operand(),
                        call.findGrain().filter(unit -> unit == TimeGrain.MONTH || unit == TimeGrain.QUARTER),
                        query));
    }

    /// Matches a date that is shifted before truncation, as for fiscal years. The periods then need not align with
    /// the calendar.
    static Optional<DateColumn> ofShiftedDate(Expression expression, ResolvedQuery query) {
        List<TableField> dates = query.collectReferencedFields(expression).stream()
                .flatMap(field -> field.findTableField().stream())
                .filter(field -> field.family().isDateOrTimestamp())
                .toList();
        return expression
                .findNodesOutsideSubqueries(FunctionCall.class)
                .flatMap(call -> DateFunctionCall.of(call).stream())
                .filter(call -> dates.size() == 1 && call.operation() != DateOperation.FORMATTING)
                .filter(call -> call.operand().stripCasts() instanceof BinaryOperation)
                .findFirst()
                .flatMap(DateFunctionCall::findGrain)
                .map(unit -> new DateColumn(dates.getFirst(), unit));
    }

    /// Returns the unit of the periods that the result of `call` identifies, if their start can be parsed from it.
    private static Optional<TimeGrain> findPeriodUnit(DateFunctionCall call) {
        return call.findGrain().filter(unit -> switch (call.operation()) {
            case TRUNCATION, ZONED_TRUNCATION -> true;
            case EXTRACTION -> unit == TimeGrain.YEAR;
            case FORMATTING -> unit != TimeGrain.WEEK;
        });
    }

    private static Optional<DateColumn> createTruncatedColumn(
            Expression operand, Optional<TimeGrain> unit, ResolvedQuery query) {
        return unit.flatMap(outer -> of(operand, query)
                .map(inner -> new DateColumn(inner.field, outer.isLongerThan(inner.unit) ? outer : inner.unit)));
    }
}
