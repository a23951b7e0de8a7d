package dev.tabletalk.core.sql.ast;

import dev.tabletalk.core.sql.ast.Expression.AndExpression;
import dev.tabletalk.core.sql.ast.Expression.ArrayConstructor;
import dev.tabletalk.core.sql.ast.Expression.ArraySubquery;
import dev.tabletalk.core.sql.ast.Expression.ArraySubscript;
import dev.tabletalk.core.sql.ast.Expression.BetweenPredicate;
import dev.tabletalk.core.sql.ast.Expression.BinaryOperation;
import dev.tabletalk.core.sql.ast.Expression.CaseExpression;
import dev.tabletalk.core.sql.ast.Expression.CollateExpression;
import dev.tabletalk.core.sql.ast.Expression.ColumnReference;
import dev.tabletalk.core.sql.ast.Expression.ColumnWildcard;
import dev.tabletalk.core.sql.ast.Expression.ExistsPredicate;
import dev.tabletalk.core.sql.ast.Expression.FieldAccess;
import dev.tabletalk.core.sql.ast.Expression.FunctionCall;
import dev.tabletalk.core.sql.ast.Expression.GroupingSet;
import dev.tabletalk.core.sql.ast.Expression.InListPredicate;
import dev.tabletalk.core.sql.ast.Expression.InSubqueryPredicate;
import dev.tabletalk.core.sql.ast.Expression.IsPredicate;
import dev.tabletalk.core.sql.ast.Expression.LikePredicate;
import dev.tabletalk.core.sql.ast.Expression.Literal;
import dev.tabletalk.core.sql.ast.Expression.NamedArgument;
import dev.tabletalk.core.sql.ast.Expression.OrExpression;
import dev.tabletalk.core.sql.ast.Expression.QuantifiedComparison;
import dev.tabletalk.core.sql.ast.Expression.RowConstructor;
import dev.tabletalk.core.sql.ast.Expression.SessionValueFunction;
import dev.tabletalk.core.sql.ast.Expression.SubqueryExpression;
import dev.tabletalk.core.sql.ast.Expression.TypeCast;
import dev.tabletalk.core.sql.ast.Expression.UnaryOperation;
import dev.tabletalk.core.sql.ast.FromItem.DeclaredColumn;
import dev.tabletalk.core.sql.ast.FromItem.DerivedTable;
import dev.tabletalk.core.sql.ast.FromItem.FunctionTable;
import dev.tabletalk.core.sql.ast.FromItem.TableFunctionCall;
import dev.tabletalk.core.sql.ast.FromItem.TableJoin;
import dev.tabletalk.core.sql.ast.FromItem.TableReference;
import dev.tabletalk.core.sql.ast.FromItem.TableSampleClause;
import dev.tabletalk.core.sql.ast.QueryBody.SetOperation;
import dev.tabletalk.core.sql.ast.QueryBody.ValuesClause;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/// Collects the direct children of an AST node. The switches have no default, so the compiler reports an unhandled
/// node type.
final class ChildNodeCollector {
    private final List<AstNode> nodes = new ArrayList<>();

    private ChildNodeCollector() {}

    static List<AstNode> collectChildren(AstNode node) {
        return new ChildNodeCollector().addChildren(node).nodes;
    }

    private ChildNodeCollector addChildren(AstNode node) {
        return switch (node) {
            case Expression expression -> addExpressionChildren(expression);
            case SelectItem item -> addNode(item.expression());
            case SortKey key -> addNode(key.expression());
            case FromItem item -> addFromItemChildren(item);
            case SelectQuery query ->
                addNodes(query.ctes())
                        .addNode(query.body())
                        .addNodes(query.orderBy())
                        .addNode(query.limit())
                        .addNode(query.offset());
            case SimpleSelect select ->
                addNodes(select.distinctOn())
                        .addNodes(select.items())
                        .addNodes(select.from())
                        .addNode(select.where())
                        .addNodes(select.groupBy())
                        .addNode(select.having())
                        .addNodes(select.windows());
            case SetOperation operation -> addNode(operation.left()).addNode(operation.right());
            case ValuesClause valuesClause -> addNodes(valuesClause.rows());
            case CommonTableExpression cte -> addNode(cte.query()).addNodes(cte.cycleMarks());
            case WindowSpecification windowSpecification ->
                addNodes(windowSpecification.partitionBy())
                        .addNodes(windowSpecification.orderBy())
                        .addNodes(windowSpecification.frameOffsets());
            case TypeName _ -> this;
        };
    }

    private ChildNodeCollector addFromItemChildren(FromItem item) {
        return switch (item) {
            case TableReference table ->
                addNodes(table.sample().map(TableSampleClause::arguments).orElse(List.of()));
            case DerivedTable derivedTable -> addNode(derivedTable.query());
            case TableJoin join -> addNode(join.left()).addNode(join.right()).addNode(join.on());
            case FunctionTable table -> {
                for (TableFunctionCall source : table.sources()) {
                    addNode(source.function())
                            .addNodes(source.declaredColumns().stream()
                                    .map(DeclaredColumn::type)
                                    .toList());
                }
                yield this;
            }
        };
    }

    private ChildNodeCollector addExpressionChildren(Expression expression) {
        return switch (expression) {
            case ColumnReference _ -> this;
            case Literal _ -> this;
            case BinaryOperation binaryOperation ->
                addNode(binaryOperation.left()).addNode(binaryOperation.right());
            case FunctionCall call ->
                addNodes(call.arguments())
                        .addNodes(call.orderBy())
                        .addNode(call.filter())
                        .addNode(call.window());
            case AndExpression andExpression -> addNodes(andExpression.operands());
            case OrExpression orExpression -> addNodes(orExpression.operands());
            case TypeCast cast -> addNode(cast.operand()).addNode(cast.type());
            case ColumnWildcard _ -> this;
            case SessionValueFunction _ -> this;
            case UnaryOperation unaryOperation -> addNode(unaryOperation.operand());
            case IsPredicate isPredicate -> addNode(isPredicate.operand());
            case LikePredicate likePredicate ->
                addNode(likePredicate.operand())
                        .addNode(likePredicate.pattern())
                        .addNode(likePredicate.escape());
            case BetweenPredicate betweenPredicate ->
                addNode(betweenPredicate.operand())
                        .addNode(betweenPredicate.low())
                        .addNode(betweenPredicate.high());
            case InListPredicate predicate -> addNode(predicate.operand()).addNodes(predicate.values());
            case InSubqueryPredicate predicate -> addNode(predicate.operand()).addNode(predicate.query());
            case QuantifiedComparison quantifiedComparison ->
                addNode(quantifiedComparison.operand()).addNode(quantifiedComparison.candidates());
            case ExistsPredicate existsPredicate -> addNode(existsPredicate.query());
            case SubqueryExpression subqueryExpression -> addNode(subqueryExpression.query());
            case ArraySubquery array -> addNode(array.query());
            case ArrayConstructor array -> addNodes(array.elements());
            case RowConstructor rowConstructor -> addNodes(rowConstructor.elements());
            case NamedArgument argument -> addNode(argument.value());
            case ArraySubscript subscript -> addNode(subscript.container()).addNodes(subscript.bounds());
            case FieldAccess access -> addNode(access.row());
            case CollateExpression collateExpression -> addNode(collateExpression.operand());
            case GroupingSet set -> addNodes(set.elements());
            case CaseExpression caseExpression -> {
                addNode(caseExpression.operand());
                caseExpression
                        .branches()
                        .forEach(branch -> addNode(branch.condition()).addNode(branch.result()));
                yield addNode(caseExpression.elseResult());
            }
        };
    }

    private ChildNodeCollector addNode(AstNode node) {
        nodes.add(node);
        return this;
    }

    private ChildNodeCollector addNode(Optional<? extends AstNode> node) {
        node.ifPresent(nodes::add);
        return this;
    }

    private ChildNodeCollector addNodes(List<? extends AstNode> children) {
        nodes.addAll(children);
        return this;
    }
}
