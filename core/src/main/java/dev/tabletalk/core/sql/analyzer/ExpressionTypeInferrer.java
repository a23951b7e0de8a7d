package dev.tabletalk.core.sql.analyzer;

import static dev.tabletalk.core.schema.TypeFamily.ARRAY;
import static dev.tabletalk.core.schema.TypeFamily.BOOLEAN;
import static dev.tabletalk.core.schema.TypeFamily.DATE;
import static dev.tabletalk.core.schema.TypeFamily.DECIMAL;
import static dev.tabletalk.core.schema.TypeFamily.FLOAT;
import static dev.tabletalk.core.schema.TypeFamily.INTEGER;
import static dev.tabletalk.core.schema.TypeFamily.INTERVAL;
import static dev.tabletalk.core.schema.TypeFamily.JSON;
import static dev.tabletalk.core.schema.TypeFamily.MONEY;
import static dev.tabletalk.core.schema.TypeFamily.OTHER;
import static dev.tabletalk.core.schema.TypeFamily.TEXT;
import static dev.tabletalk.core.schema.TypeFamily.TIME;
import static dev.tabletalk.core.schema.TypeFamily.TIMESTAMP;
import static dev.tabletalk.core.schema.TypeFamily.TIMESTAMP_WITH_ZONE;

import dev.tabletalk.core.schema.TypeFamily;
import dev.tabletalk.core.sql.analyzer.ResolvedField.ComputedField;
import dev.tabletalk.core.sql.analyzer.ResolvedField.TableField;
import dev.tabletalk.core.sql.ast.BuiltInFunctionCatalog;
import dev.tabletalk.core.sql.ast.Expression;
import dev.tabletalk.core.sql.ast.Expression.AndExpression;
import dev.tabletalk.core.sql.ast.Expression.ArrayConstructor;
import dev.tabletalk.core.sql.ast.Expression.ArraySubquery;
import dev.tabletalk.core.sql.ast.Expression.BetweenPredicate;
import dev.tabletalk.core.sql.ast.Expression.BinaryOperation;
import dev.tabletalk.core.sql.ast.Expression.CaseExpression;
import dev.tabletalk.core.sql.ast.Expression.CollateExpression;
import dev.tabletalk.core.sql.ast.Expression.ExistsPredicate;
import dev.tabletalk.core.sql.ast.Expression.FunctionCall;
import dev.tabletalk.core.sql.ast.Expression.InListPredicate;
import dev.tabletalk.core.sql.ast.Expression.InSubqueryPredicate;
import dev.tabletalk.core.sql.ast.Expression.IsPredicate;
import dev.tabletalk.core.sql.ast.Expression.LikePredicate;
import dev.tabletalk.core.sql.ast.Expression.Literal;
import dev.tabletalk.core.sql.ast.Expression.Literal.LiteralKind;
import dev.tabletalk.core.sql.ast.Expression.NamedArgument;
import dev.tabletalk.core.sql.ast.Expression.OrExpression;
import dev.tabletalk.core.sql.ast.Expression.QuantifiedComparison;
import dev.tabletalk.core.sql.ast.Expression.SessionValueFunction;
import dev.tabletalk.core.sql.ast.Expression.SubqueryExpression;
import dev.tabletalk.core.sql.ast.Expression.TypeCast;
import dev.tabletalk.core.sql.ast.Expression.UnaryOperation;
import dev.tabletalk.core.sql.ast.Expression.WhenClause;
import dev.tabletalk.core.sql.ast.SortKey;
import java.util.List;
import java.util.stream.Stream;

/// Infers the type family of an expression whose names are resolved. The result is `OTHER` if the family cannot be
/// determined.
final class ExpressionTypeInferrer {
    /// When values of several of these families are combined, PostgreSQL converts them to the one that is last in
    /// this list.
    private static final List<TypeFamily> WIDENING_ORDER =
            List.of(TEXT, INTEGER, DECIMAL, FLOAT, MONEY, DATE, TIMESTAMP, TIMESTAMP_WITH_ZONE);

    private final SqlNameBindings bindings;

    ExpressionTypeInferrer(SqlNameBindings bindings) {
        this.bindings = bindings;
    }

    TypeFamily inferTypeFamily(Expression expression) {
        ResolvedField field = bindings.fields.get(expression);
        if (field != null) {
            return field.family();
        }
        return switch (expression) {
            case Literal literal -> getLiteralTypeFamily(literal.kind());
            case FunctionCall call -> inferFunctionCallTypeFamily(call);
            case TypeCast cast -> cast.type().getTypeFamily();
            case BinaryOperation operation -> inferBinaryOperationTypeFamily(operation);
            case UnaryOperation unaryOperation ->
                unaryOperation.operator().equals("not")
                        ? BOOLEAN
                        : unaryOperation.operator().length() == 1 ? inferTypeFamily(unaryOperation.operand()) : OTHER;
            case CaseExpression caseExpression ->
                inferCommonTypeFamily(Stream.concat(
                        caseExpression.branches().stream().map(WhenClause::result),
                        caseExpression.elseResult().stream()));
            case SessionValueFunction value ->
                BuiltInFunctionCatalog.findResultTypeFamily(value.keyword()).orElse(TEXT);
            case SubqueryExpression subqueryExpression ->
                ResolvedFieldLookup.filterVisibleFields(
                                bindings.outputs.getOrDefault(subqueryExpression.query(), List.of()))
                        .stream()
                        .findFirst()
                        .map(ResolvedField::family)
                        .orElse(OTHER);
            case CollateExpression collateExpression -> inferTypeFamily(collateExpression.operand());
            case NamedArgument argumentFamily -> inferTypeFamily(argumentFamily.value());
            case ArrayConstructor _ -> ARRAY;
            case ArraySubquery _ -> ARRAY;
            case AndExpression _ -> BOOLEAN;
            case OrExpression _ -> BOOLEAN;
            case IsPredicate _ -> BOOLEAN;
            case LikePredicate _ -> BOOLEAN;
            case BetweenPredicate _ -> BOOLEAN;
            case InListPredicate _ -> BOOLEAN;
            case InSubqueryPredicate _ -> BOOLEAN;
            case QuantifiedComparison _ -> BOOLEAN;
            case ExistsPredicate _ -> BOOLEAN;
            default -> OTHER;
        };
    }

    /// Returns the family that all `families` convert to. `TEXT` converts to any other family, because here it can
    /// only be an untyped literal.
    static TypeFamily findCommonTypeFamily(List<TypeFamily> families) {
        return families.stream()
                .reduce((left, right) -> {
                    if (left == right || left == TEXT || right == TEXT) {
                        return left == TEXT ? right : left;
                    }
                    return WIDENING_ORDER.contains(left) && WIDENING_ORDER.contains(right)
                            ? WIDENING_ORDER.get(Math.max(WIDENING_ORDER.indexOf(left), WIDENING_ORDER.indexOf(right)))
                            : OTHER;
                })
                .orElse(OTHER);
    }

    private static TypeFamily getLiteralTypeFamily(LiteralKind kind) {
        return switch (kind) {
            case STRING -> TEXT;
            case INTEGER -> INTEGER;
            case DECIMAL -> DECIMAL;
            case BOOLEAN -> BOOLEAN;
            case BITS, NULL -> OTHER;
        };
    }

    private TypeFamily inferCommonTypeFamily(Stream<Expression> expressions) {
        return findCommonTypeFamily(expressions
                .filter(expression -> !(expression instanceof Literal literal && literal.kind() == LiteralKind.NULL))
                .map(this::inferTypeFamily)
                .toList());
    }

    private TypeFamily inferBinaryOperationTypeFamily(BinaryOperation operation) {
        return switch (operation.operator()) {
            case "+", "-", "*", "/", "%" ->
                inferArithmeticTypeFamily(
                        inferTypeFamily(operation.left()), operation.operator(), inferTypeFamily(operation.right()));
            case "^" ->
                inferCommonTypeFamily(Stream.of(operation.left(), operation.right())) == DECIMAL ? DECIMAL : FLOAT;
            case "||" -> {
                List<TypeFamily> operandFamilies =
                        List.of(inferTypeFamily(operation.left()), inferTypeFamily(operation.right()));
                yield Stream.of(ARRAY, JSON, TEXT)
                        .filter(operandFamilies::contains)
                        .findFirst()
                        .orElse(OTHER);
            }
            case "->", "#>", "#-" -> inferTypeFamily(operation.left()) == JSON ? JSON : OTHER;
            case "->>", "#>>" -> TEXT;
            case "at time zone" ->
                switch (inferTypeFamily(operation.left())) {
                    case TIMESTAMP -> TIMESTAMP_WITH_ZONE;
                    case TIMESTAMP_WITH_ZONE, DATE -> TIMESTAMP;
                    default -> OTHER;
                };
            case "=",
                    "<>",
                    "<",
                    ">",
                    "<=",
                    ">=",
                    "is distinct from",
                    "is not distinct from",
                    "overlaps",
                    "~",
                    "~*",
                    "!~",
                    "!~*",
                    "~~",
                    "~~*",
                    "!~~",
                    "!~~*",
                    "^@",
                    "@>",
                    "<@",
                    "&&",
                    "?",
                    "?|",
                    "?&",
                    "@?",
                    "@@" -> BOOLEAN;
            default -> OTHER;
        };
    }

    private static TypeFamily inferArithmeticTypeFamily(TypeFamily left, String operator, TypeFamily right) {
        if (left.isNumber() && right.isNumber()) {
            return left == MONEY && right == MONEY && operator.equals("/")
                    ? FLOAT
                    : findCommonTypeFamily(List.of(left, right));
        }
        if (left.isDateOrTimestamp() && right.isDateOrTimestamp()) {
            return left == DATE && right == DATE ? INTEGER : INTERVAL;
        }
        if (right.isDateOrTimestamp() && operator.equals("+")) {
            return inferArithmeticTypeFamily(right, operator, left);
        }
        if (left == DATE) {
            return right == INTEGER ? DATE : right == INTERVAL || right == TIME ? TIMESTAMP : OTHER;
        }
        if (left.isDateOrTimestamp()) {
            return right == INTERVAL ? left : OTHER;
        }
        boolean isScaledInterval = (left == INTERVAL && right.isNumber()) || (left.isNumber() && right == INTERVAL);
        return isScaledInterval || (left == INTERVAL && right == INTERVAL) ? INTERVAL : OTHER;
    }

    private TypeFamily inferFunctionCallTypeFamily(FunctionCall call) {
        return switch (call.getFunctionName()) {
            case "coalesce", "greatest", "least", "mod" -> inferCommonTypeFamily(call.arguments().stream());
            case "min", "max", "abs", "nullif", "any_value", "lag", "lead", "first_value", "last_value", "nth_value" ->
                inferArgumentTypeFamily(call, 0);
            case "sum" -> inferSumTypeFamily(call);
            case "generate_series" -> widenDateToTimestamp(inferArgumentTypeFamily(call, 0));
            case "avg", "stddev", "stddev_pop", "stddev_samp", "variance", "var_pop", "var_samp" ->
                widenIntegerTypeFamily(inferArgumentTypeFamily(call, 0), DECIMAL);
            case "round", "trunc", "ceil", "ceiling", "floor", "sqrt", "ln", "log", "exp", "power", "sign" ->
                widenIntegerTypeFamily(
                        inferArgumentTypeFamily(call, 0),
                        call.arguments().size() > 1 && !call.getFunctionName().equals("power") ? DECIMAL : FLOAT);
            case "date_trunc", "date_bin" -> widenDateToTimestamp(inferArgumentTypeFamily(call, 1));
            case "mode", "percentile_disc", "percentile_cont" -> inferPercentileTypeFamily(call);
            default ->
                BuiltInFunctionCatalog.findResultTypeFamily(call.getFunctionName())
                        .orElse(OTHER);
        };
    }

    private TypeFamily inferPercentileTypeFamily(FunctionCall call) {
        if (inferArgumentTypeFamily(call, 0) == ARRAY) {
            return ARRAY;
        }
        TypeFamily sortKeyFamily = inferCommonTypeFamily(call.orderBy().stream().map(SortKey::expression));
        return sortKeyFamily.isNumber() && call.getFunctionName().equals("percentile_cont") ? FLOAT : sortKeyFamily;
    }

    /// Infers the family of a `sum` call. The sum of `bigint` values, including counts, is `numeric`, so dividing
    /// it does not truncate.
    private TypeFamily inferSumTypeFamily(FunctionCall call) {
        TypeFamily family = inferArgumentTypeFamily(call, 0);
        return family == INTEGER && isBigint(call.arguments().getFirst()) ? DECIMAL : family;
    }

    private boolean isBigint(Expression expression) {
        ResolvedField field = bindings.fields.get(expression);
        if (field != null) {
            return switch (field.getDefiningField()) {
                case TableField tableField -> tableField.column().type().name().equals("bigint");
                case ComputedField computedField ->
                    computedField.expression() instanceof FunctionCall call && isCountOrSum(call);
                default -> false;
            };
        }
        return switch (expression) {
            case TypeCast cast -> cast.type().name().equals("int8");
            case BinaryOperation operation -> isBigint(operation.left()) || isBigint(operation.right());
            case CaseExpression caseExpression ->
                caseExpression.branches().stream().map(WhenClause::result).anyMatch(this::isBigint);
            case FunctionCall call ->
                isCountOrSum(call)
                        || (call.getFunctionName().equals("coalesce")
                                && call.arguments().stream().anyMatch(this::isBigint));
            default -> false;
        };
    }

    private static boolean isCountOrSum(FunctionCall call) {
        return call.getFunctionName().equals("count") || call.getFunctionName().equals("sum");
    }

    /// Returns `TIMESTAMP_WITH_ZONE` for `DATE`, as PostgreSQL does for a function without a `date` overload, and
    /// otherwise `argumentFamily`.
    private static TypeFamily widenDateToTimestamp(TypeFamily argumentFamily) {
        return argumentFamily == DATE ? TIMESTAMP_WITH_ZONE : argumentFamily;
    }

    private static TypeFamily widenIntegerTypeFamily(TypeFamily argumentFamily, TypeFamily integerResultFamily) {
        return argumentFamily == INTEGER ? integerResultFamily : argumentFamily;
    }

    private TypeFamily inferArgumentTypeFamily(FunctionCall call, int index) {
        return index < call.arguments().size()
                ? inferTypeFamily(call.arguments().get(index))
                : OTHER;
    }
}
