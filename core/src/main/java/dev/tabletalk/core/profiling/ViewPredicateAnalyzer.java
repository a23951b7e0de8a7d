package dev.tabletalk.core.profiling;

import dev.tabletalk.core.schema.TypeFamily;
import dev.tabletalk.core.sql.analyzer.ResolvedField;
import dev.tabletalk.core.sql.analyzer.ResolvedQuery;
import dev.tabletalk.core.sql.analyzer.SourceColumn;
import dev.tabletalk.core.sql.ast.AstNode;
import dev.tabletalk.core.sql.ast.Expression;
import dev.tabletalk.core.sql.ast.Expression.AndExpression;
import dev.tabletalk.core.sql.ast.Expression.BinaryOperation;
import dev.tabletalk.core.sql.ast.Expression.ColumnWildcard;
import dev.tabletalk.core.sql.ast.Expression.ExistsPredicate;
import dev.tabletalk.core.sql.ast.Expression.InListPredicate;
import dev.tabletalk.core.sql.ast.Expression.InSubqueryPredicate;
import dev.tabletalk.core.sql.ast.Expression.IsPredicate;
import dev.tabletalk.core.sql.ast.Expression.LikePredicate;
import dev.tabletalk.core.sql.ast.Expression.OrExpression;
import dev.tabletalk.core.sql.ast.Expression.QuantifiedComparison;
import dev.tabletalk.core.sql.ast.Expression.UnaryOperation;
import dev.tabletalk.core.sql.ast.FromItem.TableJoin;
import dev.tabletalk.core.sql.ast.SelectItem;
import dev.tabletalk.core.sql.ast.SelectQuery;
import dev.tabletalk.core.sql.ast.SimpleSelect;
import dev.tabletalk.core.sql.ast.SortKey;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/// Finds the columns that a view discloses through its filters, joins and ordering. `WHERE salary > 100000` discloses
/// information about each salary without selecting it, and after `ON lead.contact = users.email` the contact equals
/// the e-mail address. A NULL test, or an exclusion such as `email NOT LIKE '%@test.example'`, discloses almost
/// nothing about the remaining rows.
final class ViewPredicateAnalyzer {
    private static final Set<String> EXCLUSION_OPERATORS = Set.of("<>", "is distinct from", "!~~", "!~~*", "!~", "!~*");

    private final ResolvedQuery query;
    private final Set<SourceColumn> disclosedColumns = new HashSet<>();
    private final List<Set<SourceColumn>> equalityGroups = new ArrayList<>();

    ViewPredicateAnalyzer(ResolvedQuery query) {
        this.query = query;
        // A subquery in a select list does not filter the view's rows. Its columns count as origins of that output
        // column.
        query.getSyntaxTree()
                .traverseTree(node -> !(node instanceof SelectItem))
                .forEach(this::analyzeNode);
    }

    /// Returns the columns about which the presence or position of a row discloses information.
    Set<SourceColumn> getDisclosedColumns() {
        return disclosedColumns;
    }

    /// Returns `columns` plus every column that the view's conditions equate with them, transitively.
    Set<SourceColumn> expandToEqualColumns(Set<SourceColumn> columns) {
        Set<SourceColumn> closure = new HashSet<>(columns);
        boolean changed = true;
        while (changed) {
            changed = false;
            for (Set<SourceColumn> group : equalityGroups) {
                changed |= !Collections.disjoint(closure, group) && closure.addAll(group);
            }
        }
        return closure;
    }

    private void analyzeNode(AstNode node) {
        switch (node) {
            case SimpleSelect select ->
                Stream.concat(select.where().stream(), select.having().stream()).forEach(this::analyzeCondition);
            case TableJoin join -> {
                join.on().ifPresent(this::analyzeCondition);
                query.getJoinColumnPairs(join)
                        .forEach(pair -> recordEquality(
                                pair.left().origins(), pair.right().origins()));
            }
            case SelectQuery orderedQuery ->
                orderedQuery.orderBy().stream()
                        .map(SortKey::expression)
                        // Ordering by a non-text key such as salary or birth date discloses a ranking. Alphabetical
                        // ordering does not.
                        .filter(key -> query.inferTypeFamily(key) != TypeFamily.TEXT)
                        .forEach(key -> disclosedColumns.addAll(query.collectSourceColumns(key)));
            default -> {}
        }
    }

    private void analyzeCondition(Expression condition) {
        switch (condition) {
            case AndExpression andExpression -> andExpression.operands().forEach(this::analyzeCondition);
            case OrExpression orExpression -> orExpression.operands().forEach(this::analyzeCondition);
            case UnaryOperation not when not.operator().equals("not") -> analyzeCondition(not.operand());
            // The conditions of EXISTS are analyzed when the walk reaches the subquery.
            case ExistsPredicate _ -> {}
            case BinaryOperation equal
            when equal.operator().equals("=") ->
                recordEquality(findSourceColumns(equal.left()), findSourceColumns(equal.right()));
            case InSubqueryPredicate in ->
                recordEquality(findSourceColumns(in.operand()), findSourceColumns(in.query()));
            default -> {
                if (!isExclusionCondition(condition)) {
                    disclosedColumns.addAll(findSourceColumns(condition));
                }
            }
        }
    }

    private static boolean isExclusionCondition(Expression condition) {
        return switch (condition) {
            case IsPredicate isPredicate -> isPredicate.test().equals("null");
            case BinaryOperation binaryOperation -> EXCLUSION_OPERATORS.contains(binaryOperation.operator());
            case QuantifiedComparison quantified -> EXCLUSION_OPERATORS.contains(quantified.operator());
            case LikePredicate likePredicate -> likePredicate.negated();
            case InListPredicate list -> list.negated();
            default -> false;
        };
    }

    /// Records that `left` equals `right`. A side with no column is a constant, which discloses the value of the
    /// other side.
    private void recordEquality(Set<SourceColumn> left, Set<SourceColumn> right) {
        Set<SourceColumn> union = new HashSet<>(left);
        union.addAll(right);
        if (left.isEmpty() || right.isEmpty()) {
            disclosedColumns.addAll(union);
        } else {
            equalityGroups.add(union);
        }
    }

    /// Returns the source columns of `value`. For a subquery, only its output columns count.
    private Set<SourceColumn> findSourceColumns(AstNode value) {
        return value.traverseTree(node -> !(node instanceof SelectQuery))
                .flatMap(node -> switch (node) {
                    case SelectQuery inner -> query.getOutputFields(inner).stream();
                    case ColumnWildcard columnWildcard -> query.getWildcardFields(columnWildcard).stream();
                    case Expression expression -> query.findField(expression).stream();
                    default -> Stream.<ResolvedField>empty();
                })
                .flatMap(field -> field.origins().stream())
                .collect(Collectors.toSet());
    }
}
