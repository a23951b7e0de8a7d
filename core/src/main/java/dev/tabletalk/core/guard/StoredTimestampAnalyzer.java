package dev.tabletalk.core.guard;

import dev.tabletalk.core.schema.Table.TableKind;
import dev.tabletalk.core.schema.TypeFamily;
import dev.tabletalk.core.sql.analyzer.ResolvedField;
import dev.tabletalk.core.sql.analyzer.ResolvedField.AliasedField;
import dev.tabletalk.core.sql.analyzer.ResolvedField.ComputedField;
import dev.tabletalk.core.sql.analyzer.ResolvedField.DerivedTableField;
import dev.tabletalk.core.sql.analyzer.ResolvedField.MergedField;
import dev.tabletalk.core.sql.analyzer.ResolvedField.TableField;
import dev.tabletalk.core.sql.analyzer.ResolvedQuery;
import dev.tabletalk.core.sql.analyzer.SourceColumn;
import dev.tabletalk.core.sql.ast.AstNode;
import dev.tabletalk.core.sql.ast.Expression;
import dev.tabletalk.core.sql.ast.Expression.BinaryOperation;
import dev.tabletalk.core.sql.ast.Expression.CaseExpression;
import dev.tabletalk.core.sql.ast.Expression.ColumnReference;
import dev.tabletalk.core.sql.ast.Expression.FunctionCall;
import dev.tabletalk.core.sql.ast.Expression.SubqueryExpression;
import dev.tabletalk.core.sql.ast.Expression.TypeCast;
import dev.tabletalk.core.sql.ast.Expression.WhenClause;
import dev.tabletalk.core.sql.ast.FromItem.TableJoin;
import dev.tabletalk.core.sql.ast.QueryBody;
import dev.tabletalk.core.sql.ast.SelectQuery;
import dev.tabletalk.core.sql.ast.SimpleSelect;
import dev.tabletalk.core.sql.lexer.WordSetParser;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/// Finds the *stored timestamps* of one query: the expressions whose value is a time in the
/// [StoredTimestampZone]. They are timestamp columns, and whatever returns such a value unchanged or
/// shifted by an interval: an alias, a subquery, `max` or `coalesce`. Not thread-safe.
final class StoredTimestampAnalyzer {
    private static final Set<String> VALUE_PRESERVING_FUNCTIONS = WordSetParser.parseWords(
            "min max any_value lag lead first_value last_value nth_value coalesce greatest least nullif");
    private static final Set<String> UNITS_BELOW_DAY =
            WordSetParser.parseWords("hour minute second milliseconds microseconds");

    private final ResolvedQuery query;
    private final StoredTimestampZone storedZone;
    private final TrustedSqlResolver trustedResolver;
    private final IdentityHashMap<Object, Boolean> resultsByExpressionOrField = new IdentityHashMap<>();
    private final Map<SourceColumn, Boolean> resultsByColumn;

    /// `operand AT TIME ZONE zone`, or `timezone(zone, operand)`.
    record ExplicitZoneConversion(Expression operand, Expression zone) {
        static Optional<ExplicitZoneConversion> from(AstNode node) {
            return switch (node) {
                case BinaryOperation operation
                when operation.operator().equals("at time zone") ->
                    Optional.of(new ExplicitZoneConversion(operation.left(), operation.right()));
                case FunctionCall call
                when call.getFunctionName().equals("timezone")
                        && call.arguments().size() == 2 ->
                    Optional.of(new ExplicitZoneConversion(
                            call.arguments().getLast(), call.arguments().getFirst()));
                default -> Optional.empty();
            };
        }
    }

    /// The columns and explicit conversions that a value is computed from. The operand of a conversion
    /// is not searched.
    private record TimestampInputs(List<TableField> columns, List<ExplicitZoneConversion> conversions) {}

    StoredTimestampAnalyzer(ResolvedQuery query, StoredTimestampZone storedZone, TrustedSqlResolver trustedResolver) {
        this(query, storedZone, trustedResolver, new HashMap<>());
    }

    private StoredTimestampAnalyzer(
            ResolvedQuery query,
            StoredTimestampZone storedZone,
            TrustedSqlResolver trustedResolver,
            Map<SourceColumn, Boolean> resultsByColumn) {
        this.query = query;
        this.storedZone = storedZone;
        this.trustedResolver = trustedResolver;
        this.resultsByColumn = resultsByColumn;
    }

    boolean isStoredTimestamp(Expression expression) {
        return computeOnce(expression, this::classifyExpression);
    }

    boolean isStoredTimestamp(ResolvedField field) {
        return computeOnce(field, this::classifyField);
    }

    /// Classifies the outputs of inner and earlier subqueries first, which bounds the depth of later
    /// recursion.
    void classifySubqueryOutputs() {
        query.findNodes(SimpleSelect.class)
                .sorted(Comparator.comparingInt(select -> select.span().end()))
                .flatMap(select -> query.getOutputFields(select).stream())
                .flatMap(field -> field.findExpression().stream())
                .forEachOrdered(
                        expression -> resultsByExpressionOrField.put(expression, classifyExpression(expression)));
    }

    private <T> boolean computeOnce(T key, Predicate<T> classifier) {
        Boolean result = resultsByExpressionOrField.get(key);
        if (result == null) {
            result = classifier.test(key);
            resultsByExpressionOrField.put(key, result);
        }
        return result;
    }

    private boolean classifyField(ResolvedField field) {
        return switch (field) {
            case TableField column -> isStoredColumn(column);
            case AliasedField aliased -> isStoredTimestamp(aliased.inner());
            case DerivedTableField derived ->
                (derived.from() instanceof TableJoin
                                || query.findSourceQuery(derived.from())
                                        .filter(StoredTimestampAnalyzer::returnsUnconvertedValues)
                                        .isPresent())
                        && isStoredTimestamp(derived.inner());
            case ComputedField computed -> isStoredTimestamp(computed.expression());
            case MergedField merged ->
                merged.family() == TypeFamily.TIMESTAMP
                        && merged.parts().stream().allMatch(this::isStoredTimestamp);
        };
    }

    /// Returns whether `body` is one `SELECT`. The branches of a set operation and the rows of `VALUES`
    /// may differ in zone, so each is converted.
    static boolean returnsUnconvertedValues(QueryBody body) {
        return body instanceof SelectQuery select
                ? returnsUnconvertedValues(select.body())
                : body instanceof SimpleSelect;
    }

    /// Returns whether `expression` is a timestamp without a zone that is computed from a stored one.
    boolean isComputedFromStoredTimestamp(Expression expression) {
        return query.inferTypeFamily(expression) == TypeFamily.TIMESTAMP
                && findInputs(Stream.of(expression), Stream.empty()).columns().stream()
                        .anyMatch(this::isStoredColumn);
    }

    /// Returns whether the SQL itself puts `expression` in the stored zone, as
    /// `now() AT TIME ZONE 'UTC'` does.
    boolean isExplicitlyInStoredZone(Expression expression) {
        return query.inferTypeFamily(expression).isDateOrTimestamp()
                && findInputs(Stream.of(expression), Stream.empty()).conversions().stream()
                        .anyMatch(this::convertsToStoredZone);
    }

    /// Returns the operands that the value of `expression` is computed from, without conditions or
    /// subqueries.
    static List<Expression> getValueOperands(Expression expression) {
        return switch (expression) {
            case FunctionCall call -> call.arguments();
            case BinaryOperation operation -> List.of(operation.left(), operation.right());
            case TypeCast cast -> List.of(cast.operand());
            case CaseExpression branching ->
                Stream.concat(branching.branches().stream().map(WhenClause::result), branching.elseResult().stream())
                        .toList();
            default -> List.of();
        };
    }

    private boolean classifyExpression(Expression expression) {
        return switch (expression) {
            case ColumnReference column ->
                query.findField(column).filter(this::isStoredTimestamp).isPresent();
            case SubqueryExpression subquery ->
                returnsUnconvertedValues(subquery.query())
                        && query.getOutputFields(subquery.query()).size() == 1
                        && isStoredTimestamp(
                                query.getOutputFields(subquery.query()).getFirst());
            case FunctionCall call
            when VALUE_PRESERVING_FUNCTIONS.contains(call.getFunctionName()) ->
                query.inferTypeFamily(call) == TypeFamily.TIMESTAMP
                        && call.arguments().stream()
                                .allMatch(argument -> isStoredTimestamp(argument)
                                        || query.inferTypeFamily(argument).isNumber());
            case BinaryOperation operation
            when operation.operator().equals("+") ->
                isStoredTimestamp(operation.left()) || isStoredTimestamp(operation.right());
            case BinaryOperation operation
            when operation.operator().equals("-") ->
                isStoredTimestamp(operation.left()) && query.inferTypeFamily(operation.right()) == TypeFamily.INTERVAL;
            case TypeCast cast ->
                cast.type().getTypeFamily() == TypeFamily.TIMESTAMP && isStoredTimestamp(cast.operand());
            default -> false;
        };
    }

    private boolean isStoredColumn(TableField field) {
        if (field.family() != TypeFamily.TIMESTAMP) {
            return false;
        }
        SourceColumn column = field.toSourceColumn();
        // The first entry ends the recursion for views that are defined in terms of each other.
        if (resultsByColumn.putIfAbsent(column, true) == null) {
            resultsByColumn.put(
                    column,
                    trustedResolver
                            .resolveViewDefinition(field.table())
                            .map(definition -> new StoredTimestampAnalyzer(
                                            definition, storedZone, trustedResolver, resultsByColumn)
                                    .isStoredViewColumn(field))
                            .orElseGet(() -> !storedZone.holdsOnlyDates().test(column)));
        }
        return resultsByColumn.getOrDefault(column, true);
    }

    /// Classifies `column` of the view that `query` defines. A view may have converted or truncated it.
    private boolean isStoredViewColumn(TableField column) {
        ResolvedField output =
                query.getOutputFields().get(column.table().columns().indexOf(column.column()));
        if (isStoredTimestamp(output) && returnsUnconvertedValues(query.getSyntaxTree())) {
            return true;
        }
        Optional<Expression> expression = output.findExpression();
        if (expression.filter(StoredTimestampAnalyzer::truncatesToDate).isPresent()
                || (column.table().kind() == TableKind.VIEW
                        && expression.filter(this::castsToSessionZone).isPresent())) {
            return false;
        }
        TimestampInputs inputs = findInputs(Stream.empty(), Stream.of(output));
        boolean isInStoredZone = inputs.conversions().isEmpty()
                ? inputs.columns().stream()
                        .anyMatch(input -> isStoredColumn(input)
                                || (input.family() != TypeFamily.TIMESTAMP && input.family() != TypeFamily.DATE))
                : inputs.conversions().stream().allMatch(this::convertsToStoredZone);
        return isInStoredZone && !storedZone.holdsOnlyDates().test(column.toSourceColumn());
    }

    private boolean castsToSessionZone(Expression expression) {
        return expression
                .findNodes(TypeCast.class)
                .anyMatch(cast -> cast.type().getTypeFamily() == TypeFamily.TIMESTAMP
                        && query.inferTypeFamily(cast.operand()) == TypeFamily.TIMESTAMP_WITH_ZONE);
    }

    private static boolean truncatesToDate(Expression expression) {
        return expression instanceof FunctionCall call
                && call.getFunctionName().equals("date_trunc")
                && call.arguments().stream()
                        .limit(1)
                        .flatMap(unit -> unit.findStringLiteral().stream())
                        .anyMatch(unit -> !UNITS_BELOW_DAY.contains(unit.value().toLowerCase(Locale.ROOT)));
    }

    private boolean convertsToStoredZone(ExplicitZoneConversion conversion) {
        return query.inferTypeFamily(conversion.operand()) != TypeFamily.TIMESTAMP
                && conversion
                        .zone()
                        .findStringLiteral()
                        .filter(zone -> storedZone.isNamedBy(zone.value()))
                        .isPresent();
    }

    private TimestampInputs findInputs(Stream<Expression> expressions, Stream<ResolvedField> fields) {
        var inputs = new TimestampInputs(new ArrayList<>(), new ArrayList<>());
        Set<Object> visited = Collections.newSetFromMap(new IdentityHashMap<>());
        Deque<Object> queue =
                new ArrayDeque<>(Stream.<Object>concat(expressions, fields).toList());
        while (!queue.isEmpty()) {
            Object item = queue.remove();
            if (!visited.add(item)) {
                continue;
            }
            switch (item) {
                case TableField column -> inputs.columns().add(column);
                case ComputedField computed -> queue.add(computed.expression());
                case MergedField merged -> queue.addAll(merged.parts());
                case ResolvedField field -> queue.add(field.getDefiningField());
                case ColumnReference column -> query.findField(column).ifPresent(queue::add);
                case SubqueryExpression subquery -> queue.addAll(query.getOutputFields(subquery.query()));
                case Expression expression ->
                    ExplicitZoneConversion.from(expression)
                            .ifPresentOrElse(
                                    inputs.conversions()::add, () -> queue.addAll(getValueOperands(expression)));
                default -> throw new IllegalStateException("Expected an expression or a field, got " + item);
            }
        }
        return inputs;
    }
}
