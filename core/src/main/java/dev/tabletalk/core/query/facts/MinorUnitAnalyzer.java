package dev.tabletalk.core.query.facts;

import dev.tabletalk.core.schema.Column;
import dev.tabletalk.core.schema.Table;
import dev.tabletalk.core.schema.TypeFamily;
import dev.tabletalk.core.sql.analyzer.ResolvedField;
import dev.tabletalk.core.sql.analyzer.ResolvedField.ComputedField;
import dev.tabletalk.core.sql.analyzer.ResolvedField.MergedField;
import dev.tabletalk.core.sql.analyzer.ResolvedField.TableField;
import dev.tabletalk.core.sql.analyzer.ResolvedQuery;
import dev.tabletalk.core.sql.ast.Expression;
import dev.tabletalk.core.sql.ast.Expression.BinaryOperation;
import dev.tabletalk.core.sql.ast.Expression.CaseExpression;
import dev.tabletalk.core.sql.ast.Expression.ColumnReference;
import dev.tabletalk.core.sql.ast.Expression.FunctionCall;
import dev.tabletalk.core.sql.ast.Expression.Literal;
import dev.tabletalk.core.sql.ast.Expression.SubqueryExpression;
import dev.tabletalk.core.sql.ast.Expression.TypeCast;
import dev.tabletalk.core.sql.ast.Expression.UnaryOperation;
import dev.tabletalk.core.sql.ast.Expression.WhenClause;
import dev.tabletalk.core.sql.ast.SortKey;
import dev.tabletalk.core.sql.lexer.WordSetParser;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/// Decides whether a value is in minor currency units such as cents, from the names and comments of its
/// columns and the arithmetic that the query applies to them.
public final class MinorUnitAnalyzer {
    private static final Pattern MINOR_UNIT_NAME =
            ColumnTraits.compileWords("(?<!per )cents?|pence|pennies|paise|cts$|minor$|minor units?");
    private static final Pattern MINOR_UNIT_COMMENT = Pattern.compile("(?i)(?<!not |not in |from |and )"
            + "\\b((euro)?cents|pence|pennies|paise|minor (currency )?units?|smallest (currency )?unit)\\b");
    /// Means minor units only for an amount: a percentage is also stored "times 100".
    private static final Pattern HUNDREDFOLD_COMMENT = Pattern.compile(
            "(?i)(\\b(x|times|(multiplied|divide|scaled) by)|[*×]) ?100(?![\\d%]|[.,]\\d)|\\bhundredths\\b|\\b1/100(th)?s?\\b"
                    + "|\\b(two|2) implied decimal|\\b(?<major>\\d+)(?<minor>\\d\\d) (=|is|means) \\p{Sc}?\\k<major>\\.\\k<minor>\\b");

    private static final Pattern DIVISOR_WORD =
            ColumnTraits.compileWords("factor|divisor|exponent|scale|subunits?|minor");
    private static final Pattern SCALING_DIVISOR = Pattern.compile("100+(\\.0*)?|1e\\d+");
    private static final Pattern SCALING_FACTOR = Pattern.compile("0?\\.0+10*|1e-\\d+");
    private static final Set<String> UNIT_PRESERVING_FUNCTIONS = WordSetParser.parseWords(
            "sum avg min max round trunc floor ceil abs coalesce nullif greatest least lag lead first_value"
                    + " last_value any_value stddev");

    private final ResolvedQuery query;
    private final Set<ResolvedField> fieldsInProgress = Collections.newSetFromMap(new IdentityHashMap<>());

    public MinorUnitAnalyzer(ResolvedQuery query) {
        this.query = query;
    }

    static boolean isMinorUnitColumn(Table table, Column column) {
        if (!ColumnTraits.isMeasure(table, column)) {
            return false;
        }
        boolean declaredByTable = column.type().family() == TypeFamily.INTEGER
                && column.comment().isEmpty()
                && CurrencyDetector.hasAmountName(column)
                && MINOR_UNIT_COMMENT.matcher(table.comment().orElse("")).find();
        boolean declaredHundredfold = CurrencyDetector.hasAmountName(column)
                && HUNDREDFOLD_COMMENT.matcher(column.comment().orElse("")).find();
        return declaredByTable
                || declaredHundredfold
                || isMinorUnitName(column.name())
                || MINOR_UNIT_COMMENT.matcher(column.comment().orElse("")).find();
    }

    /// Returns whether `text`, an identifier or a sentence, names a minor unit.
    public static boolean isMinorUnitName(String text) {
        return MINOR_UNIT_NAME.matcher(ColumnTraits.formatWords(text)).find();
    }

    public boolean isInMinorUnits(ResolvedField field) {
        ResolvedField definition = field.getDefiningField();
        if (!fieldsInProgress.add(definition)) {
            return false;
        }
        boolean inMinorUnits = switch (definition) {
            case TableField stored -> isMinorUnitColumn(stored.table(), stored.column());
            case ComputedField computed -> isInMinorUnits(computed.expression());
            case MergedField merged ->
                merged.parts().stream().anyMatch(this::isInMinorUnits)
                        && merged.parts().stream().allMatch(part -> isInMinorUnits(part) || isConstant(part));
            default -> false;
        };
        fieldsInProgress.remove(definition);
        return inMinorUnits;
    }

    /// Returns whether `field` only fills a column of a union, as `NULL::integer` does.
    private static boolean isConstant(ResolvedField field) {
        return field.getDefiningField() instanceof MergedField merged
                ? merged.parts().stream().allMatch(MinorUnitAnalyzer::isConstant)
                : field.findExpression().map(Expression::stripCasts).orElse(null) instanceof Literal;
    }

    public boolean isInMinorUnits(Expression expression) {
        return switch (expression) {
            case ColumnReference _ ->
                query.findField(expression).filter(this::isInMinorUnits).isPresent();
            case TypeCast cast -> cast.type().getTypeFamily().isNumber() && isInMinorUnits(cast.operand());
            case UnaryOperation unary -> isInMinorUnits(unary.operand());
            case SubqueryExpression subquery ->
                query.getOutputFields(subquery.query()).stream().anyMatch(this::isInMinorUnits);
            case CaseExpression choice ->
                areAllInMinorUnits(Stream.concat(
                        choice.branches().stream().map(WhenClause::result), choice.elseResult().stream()));
            case FunctionCall call
            when call.getFunctionName().startsWith("percentile_") ->
                areAllInMinorUnits(call.orderBy().stream().map(SortKey::expression));
            case FunctionCall call ->
                UNIT_PRESERVING_FUNCTIONS.contains(call.getFunctionName())
                        && areAllInMinorUnits(call.arguments().stream());
            case BinaryOperation operation ->
                switch (operation.operator()) {
                    case "+", "-" -> areAllInMinorUnits(Stream.of(operation.left(), operation.right()));
                    case "*" ->
                        (isInMinorUnits(operation.left()) && preservesUnit(operation.right(), SCALING_FACTOR))
                                || (isInMinorUnits(operation.right())
                                        && preservesUnit(operation.left(), SCALING_FACTOR));
                    case "/" -> isInMinorUnits(operation.left()) && preservesUnit(operation.right(), SCALING_DIVISOR);
                    default -> false;
                };
            default -> false;
        };
    }

    private boolean areAllInMinorUnits(Stream<Expression> expressions) {
        List<Expression> variables = expressions
                .filter(expression -> !(expression.stripCasts() instanceof Literal))
                .toList();
        return !variables.isEmpty() && variables.stream().allMatch(this::isInMinorUnits);
    }

    /// Returns false if multiplying or dividing by `operand` may convert minor units or cancel them
    /// out.
    private boolean preservesUnit(Expression operand, Pattern scalingLiteral) {
        return operand.traverseTree(node -> !(node instanceof FunctionCall call
                        && call.getFunctionName().equals("count")))
                .noneMatch(node -> switch (node) {
                    case Literal literal ->
                        scalingLiteral.matcher(literal.value()).matches()
                                || (!node.equals(operand.stripCasts())
                                        && SCALING_DIVISOR
                                                .matcher(literal.value())
                                                .matches());
                    case FunctionCall call -> call.getFunctionName().startsWith("pow");
                    case BinaryOperation operation -> operation.operator().equals("^");
                    case ColumnReference reference ->
                        isInMinorUnits(reference)
                                || DIVISOR_WORD
                                        .matcher(ColumnTraits.formatWords(
                                                reference.name().value()))
                                        .find()
                                || Stream.of(query.resolveDefiningExpression(reference))
                                        .anyMatch(definition -> !definition.equals(reference)
                                                && !preservesUnit(definition, scalingLiteral));
                    default -> false;
                });
    }
}
