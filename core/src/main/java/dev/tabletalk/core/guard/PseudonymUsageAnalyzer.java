package dev.tabletalk.core.guard;

import dev.tabletalk.core.schema.HiddenDataProblemFactory;
import dev.tabletalk.core.sql.analyzer.ResolvedField;
import dev.tabletalk.core.sql.analyzer.ResolvedField.MergedField;
import dev.tabletalk.core.sql.analyzer.ResolvedField.TableField;
import dev.tabletalk.core.sql.analyzer.ResolvedQuery;
import dev.tabletalk.core.sql.analyzer.SourceColumn;
import dev.tabletalk.core.sql.ast.AstNode;
import dev.tabletalk.core.sql.ast.Expression;
import dev.tabletalk.core.sql.ast.Expression.BinaryOperation;
import dev.tabletalk.core.sql.ast.Expression.ColumnReference;
import dev.tabletalk.core.sql.ast.Expression.FunctionCall;
import dev.tabletalk.core.sql.ast.Expression.InSubqueryPredicate;
import dev.tabletalk.core.sql.ast.Expression.IsPredicate;
import dev.tabletalk.core.sql.ast.FromItem.TableJoin;
import dev.tabletalk.core.sql.ast.FromItem.TableReference;
import dev.tabletalk.core.sql.ast.SelectItem;
import dev.tabletalk.core.sql.ast.SimpleSelect;
import dev.tabletalk.core.sql.lexer.SqlException;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/// Finds out whether a query has the same result with pseudonyms as with the values that they replace.
/// [KeyMaskSqlBuilder] protects the values regardless; this keeps a filter on one from finding nothing.
final class PseudonymUsageAnalyzer {
    private final ResolvedQuery query;

    /// The expressions of which only equality matters, which pseudonyms preserve.
    private final Set<AstNode> equalityOperands;

    PseudonymUsageAnalyzer(ResolvedQuery query) {
        this.query = query;
        equalityOperands =
                query.getNodes().stream().flatMap(this::findEqualityOperands).collect(Collectors.toSet());
    }

    /// Throws `SqlException` if the query computes with a pseudonym, or returns one that it names.
    void rejectValueAccess() {
        Stream.concat(
                        query.getNodes().stream()
                                .filter(Expression.class::isInstance)
                                .flatMap(expression -> expression.getChildren().stream())
                                .filter(operand -> !equalityOperands.contains(operand))
                                .flatMap(this::findPseudonyms),
                        query.findNodes(SelectItem.class)
                                .flatMap(item -> item.getChildren().stream())
                                .flatMap(this::findPseudonyms)
                                .filter(field -> isReturned(field.toSourceColumn())))
                .findFirst()
                .ifPresent(field -> {
                    throw new SqlException(
                            HiddenDataProblemFactory.createPseudonymProblem(field.table(), field.column()));
                });
    }

    /// Returns whether the query uses the pseudonymized `column` in a way that is not known to
    /// preserve the result.
    boolean mayAffectResult(SourceColumn column) {
        return isReturned(column)
                || query.findNodes(TableReference.class).anyMatch(query::hasImplicitColumnUse)
                || query.findNodes(TableJoin.class)
                        .flatMap(join -> join.using().stream())
                        .anyMatch(name -> name.value().equals(column.column()))
                || query.findNodes(ColumnReference.class)
                        .filter(reference -> !equalityOperands.contains(reference))
                        .flatMap(this::findPseudonyms)
                        .anyMatch(field -> field.toSourceColumn().equals(column));
    }

    private Stream<? extends AstNode> findEqualityOperands(AstNode node) {
        return switch (node) {
            case BinaryOperation(var _, Expression left, String operator, Expression right)
            when (operator.equals("=") || operator.equals("<>")) && isPseudonym(left) && isPseudonym(right) ->
                Stream.of(left, right);
            case InSubqueryPredicate predicate
            when query.getOutputFields(predicate.query()).stream()
                    .allMatch(field -> findPseudonyms(field).findAny().isPresent()) -> Stream.of(predicate.operand());
            case FunctionCall call when call.getFunctionName().equals("count") -> call.arguments().stream();
            case IsPredicate predicate -> Stream.of(predicate.operand());
            case SimpleSelect select -> select.groupBy().stream();
            default -> Stream.empty();
        };
    }

    private boolean isReturned(SourceColumn column) {
        return query.getOutputFields().stream()
                .flatMap(PseudonymUsageAnalyzer::findPseudonyms)
                .anyMatch(field -> field.toSourceColumn().equals(column));
    }

    private boolean isPseudonym(Expression expression) {
        return findPseudonyms(expression).findAny().isPresent();
    }

    private Stream<TableField> findPseudonyms(AstNode node) {
        return node instanceof ColumnReference reference
                ? query.findField(reference).stream().flatMap(PseudonymUsageAnalyzer::findPseudonyms)
                : Stream.empty();
    }

    private static Stream<TableField> findPseudonyms(ResolvedField field) {
        return switch (field.getDefiningField()) {
            case TableField stored when stored.column().masking().isPseudonymized() -> Stream.of(stored);
            case MergedField merged -> merged.parts().stream().flatMap(PseudonymUsageAnalyzer::findPseudonyms);
            default -> Stream.empty();
        };
    }
}
