package dev.tabletalk.core.sql.analyzer;

import dev.tabletalk.core.sql.analyzer.ResolvedField.ComputedField;
import dev.tabletalk.core.sql.analyzer.ResolvedField.MergedField;
import dev.tabletalk.core.sql.ast.AstNode;
import dev.tabletalk.core.sql.ast.Expression.BinaryOperation;
import dev.tabletalk.core.sql.ast.Expression.ColumnReference;
import dev.tabletalk.core.sql.ast.Expression.FunctionCall;
import dev.tabletalk.core.sql.ast.Expression.Literal;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/// What contributes to the value of a column, through aliases, subqueries, CTEs and set operations.
///
/// @param aggregates the contributing aggregate calls
/// @param constants the values of the contributing literals, such as the "Total" of a last row
/// @param hasDivision whether a division contributes
public record ColumnLineage(List<FunctionCall> aggregates, Set<String> constants, boolean hasDivision) {
    static final ColumnLineage EMPTY = new ColumnLineage(List.of(), Set.of(), false);

    static ColumnLineage of(ResolvedField column, ResolvedQuery query) {
        List<FunctionCall> aggregates = new ArrayList<>();
        Set<String> constants = new HashSet<>();
        boolean hasDivision = false;
        Set<ResolvedField> visited = Collections.newSetFromMap(new IdentityHashMap<>());
        Deque<ResolvedField> pending = new ArrayDeque<>(List.of(column));
        while (!pending.isEmpty()) {
            ResolvedField field = pending.pop().getDefiningField();
            if (!visited.add(field)) {
                continue;
            }
            if (field instanceof MergedField merged) {
                pending.addAll(merged.parts());
            } else if (field instanceof ComputedField computed) {
                for (AstNode node : computed.expression().traverseTree().toList()) {
                    switch (node) {
                        case FunctionCall call when call.isAggregate() -> aggregates.add(call);
                        case Literal literal -> constants.add(literal.value());
                        case BinaryOperation operation ->
                            hasDivision |= operation.operator().equals("/");
                        case ColumnReference reference ->
                            query.findField(reference).ifPresent(pending::add);
                        default -> {}
                    }
                }
            }
        }
        return new ColumnLineage(List.copyOf(aggregates), Set.copyOf(constants), hasDivision);
    }

    public boolean isAggregated() {
        return !aggregates.isEmpty();
    }

    boolean hasMatchingConstant(Pattern pattern) {
        return constants.stream().anyMatch(pattern.asMatchPredicate());
    }
}
