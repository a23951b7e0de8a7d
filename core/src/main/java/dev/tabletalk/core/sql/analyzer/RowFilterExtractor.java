package dev.tabletalk.core.sql.analyzer;

import dev.tabletalk.core.sql.analyzer.ResolvedField.DerivedTableField;
import dev.tabletalk.core.sql.analyzer.ResolvedField.TableField;
import dev.tabletalk.core.sql.ast.Expression;
import dev.tabletalk.core.sql.ast.FromItem;
import dev.tabletalk.core.sql.ast.FromItem.TableJoin;
import dev.tabletalk.core.sql.ast.FromItem.TableJoin.JoinKind;
import dev.tabletalk.core.sql.ast.SimpleSelect;
import dev.tabletalk.core.sql.lexer.SourceSpan;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/// Derives [RowFilterConditions] by separating the conditions that filter rows from those that join tables.
final class RowFilterExtractor {
    private final QueryAnalysis analysis;
    private final ResolvedQuery query;
    private final Map<SourceSpan, List<Expression>> conditionsByOwnerSpan = new HashMap<>();

    RowFilterExtractor(QueryAnalysis analysis) {
        this.analysis = analysis;
        this.query = analysis.getQuery();
    }

    RowFilterConditions extractFilters() {
        analysis.getAllBlocks().forEach(this::addBlockConditions);
        return new RowFilterConditions(conditionsByOwnerSpan);
    }

    private void addBlockConditions(QueryBlock block) {
        List<Expression> conditions = new ArrayList<>();
        for (TableJoin join : block.getJoins()) {
            List<Expression> joinFilters = join.on().stream()
                    .flatMap(Expression::splitConjuncts)
                    .filter(condition -> !isJoinCondition(condition) && !isAlwaysTrue(condition))
                    .toList();
            conditionsByOwnerSpan.put(join.span(), joinFilters);
            if (join.kind() == JoinKind.INNER) {
                conditions.addAll(joinFilters);
            }
        }
        SimpleSelect select = block.getSelect();
        boolean joinsInWhere = select.from().size() > 1;
        block.getWhereConjuncts()
                .filter(condition ->
                        !((joinsInWhere || isCorrelatedCondition(select, condition)) && isJoinCondition(condition)))
                .forEach(conditions::add);
        select.having().stream().flatMap(Expression::splitConjuncts).forEach(conditions::add);
        conditions.removeIf(RowFilterExtractor::isAlwaysTrue);
        conditionsByOwnerSpan.put(select.span(), List.copyOf(conditions));
    }

    private boolean isCorrelatedCondition(SimpleSelect select, Expression condition) {
        return query.findReferencedSources(condition)
                .anyMatch(source -> !select.span().containsSpan(source.span()));
    }

    /// Returns whether `condition` equates columns of two tables, and either uses a unique key or involves a table
    /// that no key joins yet.
    private boolean isJoinCondition(Expression condition) {
        return query.findEqualityOperands(condition)
                .filter(pair -> {
                    Optional<FromItem> left = findSourceItem(pair.left());
                    Optional<FromItem> right = findSourceItem(pair.right());
                    return left.isPresent()
                            && right.isPresent()
                            && !left.equals(right)
                            && (usesUniqueKey(pair.left(), pair.right())
                                    || !isJoinedByKey(left.get())
                                    || !isJoinedByKey(right.get()));
                })
                .isPresent();
    }

    private boolean isJoinedByKey(FromItem source) {
        return analysis.getBlocksWithSelectItems().stream()
                .flatMap(block -> block.getColumnEqualities().stream())
                .anyMatch(pair -> usesUniqueKey(pair.left(), pair.right())
                        && (pair.left().from().equals(source)
                                || pair.right().from().equals(source)));
    }

    private static boolean usesUniqueKey(ResolvedField left, ResolvedField right) {
        return Stream.of(left, right)
                .flatMap(side -> side.findTableField().stream())
                .anyMatch(side -> side.table().uniqueKeys().stream()
                        .anyMatch(key -> key.contains(side.column().name())));
    }

    /// Returns the FROM item that supplies `field`. Returns empty for an aggregate from a one-row CTE, as in
    /// `year = latest.year`, because comparing with it filters rows.
    private Optional<FromItem> findSourceItem(ResolvedField field) {
        return switch (field) {
            case TableField tableField -> Optional.of(tableField.from());
            case DerivedTableField derivedTableField
            when !analysis.getLineage(derivedTableField).isAggregated() -> Optional.of(derivedTableField.from());
            default -> Optional.empty();
        };
    }

    private static boolean isAlwaysTrue(Expression condition) {
        return condition instanceof Expression.Literal literal
                && literal.value().equalsIgnoreCase("true");
    }
}
