package dev.tabletalk.core.sql.analyzer;

import dev.tabletalk.core.sql.ast.Expression;
import dev.tabletalk.core.sql.ast.Expression.ArrayConstructor;
import dev.tabletalk.core.sql.ast.Expression.ArraySubquery;
import dev.tabletalk.core.sql.ast.Expression.ArraySubscript;
import dev.tabletalk.core.sql.ast.Expression.BinaryOperation;
import dev.tabletalk.core.sql.ast.Expression.CaseExpression;
import dev.tabletalk.core.sql.ast.Expression.CollateExpression;
import dev.tabletalk.core.sql.ast.Expression.ColumnReference;
import dev.tabletalk.core.sql.ast.Expression.ExistsPredicate;
import dev.tabletalk.core.sql.ast.Expression.FieldAccess;
import dev.tabletalk.core.sql.ast.Expression.FunctionCall;
import dev.tabletalk.core.sql.ast.Expression.RowConstructor;
import dev.tabletalk.core.sql.ast.Expression.SessionValueFunction;
import dev.tabletalk.core.sql.ast.Expression.SubqueryExpression;
import dev.tabletalk.core.sql.ast.Expression.TypeCast;
import dev.tabletalk.core.sql.ast.Identifier;
import java.util.List;
import java.util.Optional;

/// Infers the name that PostgreSQL assigns to an output column without an alias.
final class OutputColumnNameInferrer {
    private OutputColumnNameInferrer() {}

    static String inferOutputName(Expression expression, SqlNameBindings bindings) {
        return findPreferredOutputName(expression, bindings).orElseGet(() -> getFallbackOutputName(expression));
    }

    /// Returns the name of `expression` that takes precedence over the type name of an enclosing cast, if it has
    /// one.
    private static Optional<String> findPreferredOutputName(Expression expression, SqlNameBindings bindings) {
        return switch (expression) {
            case ColumnReference column ->
                Optional.ofNullable(bindings.fields.get(column)).map(ResolvedField::name);
            case FunctionCall call ->
                Optional.of(call.getFunctionName().equals("trim") ? "btrim" : call.getFunctionName());
            case SessionValueFunction value -> Optional.of(value.keyword());
            case TypeCast cast -> findPreferredOutputName(cast.operand(), bindings);
            case CollateExpression collateExpression -> findPreferredOutputName(collateExpression.operand(), bindings);
            case ArraySubscript subscript -> findPreferredOutputName(subscript.container(), bindings);
            case FieldAccess access -> access.field().map(Identifier::value);
            case CaseExpression caseExpression ->
                caseExpression.elseResult().flatMap(elseResult -> findPreferredOutputName(elseResult, bindings));
            case SubqueryExpression subqueryExpression ->
                ResolvedFieldLookup.filterVisibleFields(
                                bindings.outputs.getOrDefault(subqueryExpression.query(), List.of()))
                        .stream()
                        .findFirst()
                        .map(ResolvedField::name);
            case ExistsPredicate _ -> Optional.of("exists");
            case ArrayConstructor _ -> Optional.of("array");
            case ArraySubquery _ -> Optional.of("array");
            case RowConstructor _ -> Optional.of("row");
            case BinaryOperation binaryOperation
            when binaryOperation.operator().equals("at time zone") -> Optional.of("timezone");
            case BinaryOperation binaryOperation
            when binaryOperation.operator().equals("overlaps") -> Optional.of("overlaps");
            default -> Optional.empty();
        };
    }

    private static String getFallbackOutputName(Expression expression) {
        return switch (expression) {
            case TypeCast cast -> cast.type().name();
            case CaseExpression _ -> "case";
            default -> "?column?";
        };
    }
}
