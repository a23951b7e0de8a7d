package dev.tabletalk.core.query.values;

import dev.tabletalk.core.schema.ColumnValueProfile.CategoricalValueProfile;
import dev.tabletalk.core.schema.TypeFamily;
import dev.tabletalk.core.sql.analyzer.ResolvedField.TableField;
import dev.tabletalk.core.sql.analyzer.ResolvedQuery;
import dev.tabletalk.core.sql.ast.Expression;
import dev.tabletalk.core.sql.ast.Expression.BinaryOperation;
import dev.tabletalk.core.sql.ast.Expression.ColumnReference;
import dev.tabletalk.core.sql.ast.Expression.FunctionCall;
import dev.tabletalk.core.sql.ast.Expression.TypeCast;
import dev.tabletalk.core.sql.lexer.SqlQuoter;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/// The stored text that one operand of a comparison reads. Both expressions are SQL over the column's own table.
///
/// @param displaySql the expression for the value as stored
/// @param comparisonSql the expression for the value as the query compares it, such as in lower case
record TextColumnOperand(TableField field, String displaySql, String comparisonSql) {
    static final Set<String> CASE_CONVERSION_FUNCTIONS = Set.of("lower", "upper", "initcap");
    private static final Pattern NON_TEXT_TYPE_NAME =
            Pattern.compile("^_?(date|time|interval|uuid|(small|big)?int|numeric|real|double|float|bool|json)");
    private static final Set<String> JSON_PATH_OPERATORS = Set.of("->", "->>", "#>", "#>>");

    static Optional<TextColumnOperand> of(Expression operand, ResolvedQuery query) {
        TypeFamily family = query.inferTypeFamily(operand);
        boolean isUnnest = query.resolveDefiningExpression(operand) instanceof FunctionCall call
                && call.getFunctionName().equals("unnest");
        return family == TypeFamily.TEXT || family == TypeFamily.ENUM || isUnnest
                ? resolveOperand(operand, query)
                : Optional.empty();
    }

    /// Returns the operand for the text elements of the stored `array`.
    static Optional<TextColumnOperand> fromArrayElements(Expression array, ResolvedQuery query) {
        return query.findTableField(array.stripCasts())
                .filter(field ->
                        field.family() == TypeFamily.ARRAY && !field.column().isHidden())
                .filter(field -> !NON_TEXT_TYPE_NAME
                        .matcher(field.column().type().name())
                        .find())
                .map(field -> new TextColumnOperand(
                        field,
                        SqlQuoter.quoteIdentifier(field.column().name()),
                        SqlQuoter.quoteIdentifier(field.column().name())));
    }

    private static Optional<TextColumnOperand> resolveOperand(Expression operand, ResolvedQuery query) {
        return switch (query.resolveDefiningExpression(operand)) {
            case ColumnReference column -> query.findTableField(column).flatMap(TextColumnOperand::fromStoredColumn);
            case TypeCast cast
            when Set.of("text", "varchar").contains(cast.type().name()) ->
                resolveOperand(cast.operand(), query).map(source -> source.wrapExpressions("(", ")::text"));
            case FunctionCall call
            when call.arguments().size() == 1
                    && (CASE_CONVERSION_FUNCTIONS.contains(call.getFunctionName())
                            || call.getFunctionName().endsWith("trim")) ->
                resolveOperand(call.arguments().getFirst(), query)
                        .map(source -> source.withComparisonFunction(call.getFunctionName()));
            case FunctionCall call
            when call.getFunctionName().equals("unnest") ->
                fromArrayElements(call.arguments().getFirst(), query);
            case FunctionCall call
            when call.getFunctionName().equals("coalesce")
                    && call.arguments().getLast().findStringLiteral().isPresent()
                    && call.arguments().size() == 2 ->
                resolveOperand(call.arguments().getFirst(), query)
                        .map(source -> source.wrapExpressions(
                                "coalesce(",
                                ", " + query.getSourceText(call.arguments().getLast()) + ")"));
            case BinaryOperation jsonAccess
            when JSON_PATH_OPERATORS.contains(jsonAccess.operator())
                    && jsonAccess.right() instanceof Expression.Literal key ->
                resolveOperand(jsonAccess.left(), query)
                        .map(source -> source.wrapExpressions(
                                "(", " " + jsonAccess.operator() + " " + query.getSourceText(key) + ")"));
            default -> Optional.empty();
        };
    }

    private static Optional<TextColumnOperand> fromStoredColumn(TableField field) {
        String name = SqlQuoter.quoteIdentifier(field.column().name());
        String text = field.family() == TypeFamily.ENUM ? name + "::text" : name;
        boolean holdsText =
                Set.of(TypeFamily.TEXT, TypeFamily.ENUM, TypeFamily.JSON).contains(field.family());
        return holdsText && !field.column().isHidden()
                ? Optional.of(new TextColumnOperand(field, text, text))
                : Optional.empty();
    }

    /// Returns the `FROM` item for a probe. All labels of an enum count as stored, even if no row uses them.
    String buildProbeRelation() {
        String table = SqlQuoter.quoteTableName(field.table().name());
        String column = SqlQuoter.quoteIdentifier(field.column().name());
        return switch (field.family()) {
            case ENUM ->
                "unnest(enum_range((SELECT %s FROM %s LIMIT 0))) AS labels (%s)".formatted(column, table, column);
            case ARRAY -> "(SELECT unnest(%s)::text FROM %s) AS elements (%s)".formatted(column, table, column);
            default -> table;
        };
    }

    /// Returns the column's values in the schema profile, which may be only the most common ones.
    List<String> getProfiledValues() {
        return displaySql.equals(comparisonSql)
                        && field.column().values() instanceof CategoricalValueProfile categoricalValueProfile
                ? categoricalValueProfile.values()
                : List.of();
    }

    private TextColumnOperand wrapExpressions(String prefix, String suffix) {
        return new TextColumnOperand(field, prefix + displaySql + suffix, prefix + comparisonSql + suffix);
    }

    private TextColumnOperand withComparisonFunction(String function) {
        return new TextColumnOperand(field, displaySql, function + "(" + comparisonSql + ")");
    }
}
