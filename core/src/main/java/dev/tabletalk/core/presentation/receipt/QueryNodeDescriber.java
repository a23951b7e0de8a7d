package dev.tabletalk.core.presentation.receipt;

import dev.tabletalk.core.query.SchemaObjectNameFormatter;
import dev.tabletalk.core.query.checks.FilterDateRange;
import dev.tabletalk.core.schema.TypeFamily;
import dev.tabletalk.core.sql.analyzer.QueryAnalysis;
import dev.tabletalk.core.sql.analyzer.QueryBlock;
import dev.tabletalk.core.sql.analyzer.ResolvedField;
import dev.tabletalk.core.sql.analyzer.ResolvedField.ComputedField;
import dev.tabletalk.core.sql.analyzer.ResolvedField.MergedField;
import dev.tabletalk.core.sql.analyzer.ResolvedField.TableField;
import dev.tabletalk.core.sql.analyzer.ResolvedQuery;
import dev.tabletalk.core.sql.ast.AstNode;
import dev.tabletalk.core.sql.ast.Expression;
import dev.tabletalk.core.sql.ast.Expression.FunctionCall;
import dev.tabletalk.core.sql.ast.Expression.GroupingSet;
import dev.tabletalk.core.sql.ast.SelectQuery;
import dev.tabletalk.core.sql.ast.SimpleSelect;
import dev.tabletalk.core.sql.ast.SortKey;
import dev.tabletalk.core.sql.lexer.SourceSpan;
import dev.tabletalk.core.text.TextFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;

/// Describes the nodes of one query in English, and records which nodes were described. A node is described completely
/// or not at all, because a partial condition would be false.
final class QueryNodeDescriber {
    private static final int MAX_PHRASE_LENGTH = 150;

    /// The limit on description steps. Each CTE can reference the previous one twice, so the work could otherwise
    /// grow exponentially.
    private static final int MAX_STEPS = 5000;

    /// Thrown when a node has no plain English description.
    static final class UndescribableNodeException extends RuntimeException {
        private static final long serialVersionUID = 1;

        UndescribableNodeException() {
            super(null, null, false, false);
        }
    }

    private final ResolvedQuery query;
    private final QueryAnalysis analysis;
    private final ColumnNameDisambiguator columnNames;
    private final ExpressionDescriber expressionDescriber;
    private final ConditionDescriber conditionDescriber;
    private final List<SourceSpan> describedSpans = new ArrayList<>();
    private int stepCount;

    QueryNodeDescriber(QueryAnalysis analysis, List<FilterDateRange> dateRanges) {
        this.query = analysis.getQuery();
        this.analysis = analysis;
        this.columnNames = new ColumnNameDisambiguator(analysis);
        this.expressionDescriber = new ExpressionDescriber(query, analysis, this);
        this.conditionDescriber = new ConditionDescriber(query, analysis, this, dateRanges);
    }

    boolean isNodeDescribed(AstNode node) {
        return describedSpans.contains(node.span());
    }

    void markNodeDescribed(AstNode node) {
        describedSpans.add(node.span());
    }

    boolean isDateCondition(Expression condition) {
        return conditionDescriber.findDateRange(condition).isPresent();
    }

    /// Describes the value of `field`, falling back to its name in the query.
    String describeColumn(ResolvedField field) {
        return describeFieldValue(field)
                + QuerySourceNameFormatter.findDisambiguatingSourceName(field, analysis)
                        .map(sourceName -> " for " + sourceName)
                        .orElse("");
    }

    private String describeFieldValue(ResolvedField field) {
        return switch (field.getDefiningField()) {
            case TableField tableField -> columnNames.formatColumnName(tableField);
            case ComputedField computedField ->
                tryBuildPhrase(() -> describeExpression(computedField.expression()))
                        .orElseGet(() -> describeComputedFieldByName(field, computedField));
            case MergedField mergedField
            when field.origins().size() == 1 ->
                tryBuildPhrase(() -> describeMergedField(mergedField))
                        .orElse(SchemaObjectNameFormatter.humanizeIdentifier(field.name()));
            default -> SchemaObjectNameFormatter.humanizeIdentifier(field.name());
        };
    }

    private String describeMergedField(MergedField mergedField) {
        incrementStepCount();
        List<String> descriptions = mergedField.parts().stream()
                .map(this::describeColumn)
                .distinct()
                .toList();
        if (descriptions.size() != 1) {
            throw new UndescribableNodeException();
        }
        return descriptions.getFirst();
    }

    private static String describeComputedFieldByName(ResolvedField field, ComputedField computedField) {
        if (computedField.expression() instanceof FunctionCall call
                && call.getFunctionName().equals("generate_series")
                && computedField.family().isDateOrTimestamp()) {
            return "the period's date";
        }
        boolean unnamed = field.name().equals("?column?")
                || field.name().equals("case")
                || (computedField.expression() instanceof FunctionCall call
                        && call.getFunctionName().equals(field.name()));
        return unnamed
                ? "a calculated value"
                : "calculated " + SchemaObjectNameFormatter.humanizeIdentifier(field.name());
    }

    Optional<String> tryDescribeCondition(Expression condition) {
        return tryBuildPhrase(() -> describeCondition(condition));
    }

    /// Describes the GROUP BY keys of `block`, such as "month and region".
    Optional<String> describeGrouping(QueryBlock block) {
        return describeKeys(block.getSelect().groupBy().stream()
                .flatMap(key -> key instanceof GroupingSet set ? set.elements().stream() : Stream.of(key))
                .toList());
    }

    Optional<String> describeAndMarkDistinctOnKeys(SimpleSelect select) {
        select.distinctOn().forEach(key -> describedSpans.add(key.span()));
        return describeKeys(select.distinctOn());
    }

    private Optional<String> describeKeys(List<Expression> keys) {
        List<TableField> primaryKeys = keys.stream()
                .flatMap(key -> query.findField(key).flatMap(ResolvedField::findTableField).stream())
                .filter(TableField::isPrimaryKey)
                .toList();
        // A primary key identifies the whole row, so other keys from the same table are folded into the entity name.
        List<String> descriptions = keys.stream()
                .map(key -> query.findField(key)
                        .flatMap(ResolvedField::findTableField)
                        .filter(tableField -> primaryKeys.stream()
                                .anyMatch(primaryKey -> primaryKey.from().equals(tableField.from())))
                        .map(columnNames::getEntityName)
                        .or(() -> tryBuildPhrase(() -> describeKey(key)))
                        .orElse("a calculated value"))
                .distinct()
                .toList();
        return descriptions.isEmpty() ? Optional.empty() : Optional.of(TextFormatter.formatList(descriptions, 4));
    }

    private String describeKey(Expression key) {
        return query.findField(key).map(this::describeColumn).orElseGet(() -> describeExpression(key));
    }

    /// Describes the LIMIT of `limitedQuery`, such as "limited to the 5 with the highest sum of amount". Returns
    /// empty if there is no LIMIT or it is not a literal.
    Optional<String> describeLimit(SelectQuery limitedQuery) {
        return limitedQuery
                .limit()
                .flatMap(limit -> tryBuildPhrase(() -> {
                    if (!(limit instanceof Expression.Literal)) {
                        throw new UndescribableNodeException();
                    }
                    String count = describeExpression(limit);
                    String offsetPhrase = limitedQuery
                            .offset()
                            .map(offset -> ", after skipping " + describeExpression(offset))
                            .orElse("");
                    Optional<String> order = limitedQuery.orderBy().stream()
                            .findFirst()
                            .flatMap(key -> tryBuildPhrase(() -> describeSortKey(key)));
                    return "limited to "
                            + order.map(orderPhrase -> "the " + (count.equals("1") ? "one" : count) + " " + orderPhrase)
                                    .orElse(count)
                            + offsetPhrase;
                }));
    }

    private String describeSortKey(SortKey key) {
        TypeFamily family = query.inferTypeFamily(query.resolveKeyExpression(key.expression()));
        String keyPhrase = describeKey(key.expression()).replaceFirst("^the ", "");
        if (family.isDateOrTimestamp()) {
            return (key.descending() ? "with the latest " : "with the earliest ")
                    + keyPhrase.replaceFirst("^(latest|earliest) .*", "of these dates");
        }
        return family == TypeFamily.TEXT
                ? (key.descending() ? "last by " : "first by ") + keyPhrase
                : (key.descending() ? "with the highest " : "with the lowest ") + keyPhrase;
    }

    /// Describes `expression` as a noun phrase and marks it as described. Throws [UndescribableNodeException] if
    /// it has no description.
    String describeExpression(Expression expression) {
        incrementStepCount();
        describedSpans.add(expression.span());
        return expressionDescriber.describeExpression(expression);
    }

    /// Describes `condition` as a clause and marks it as described. Throws [UndescribableNodeException] if it has
    /// no description.
    String describeCondition(Expression condition) {
        incrementStepCount();
        condition.splitConjuncts().forEach(conjunct -> describedSpans.add(conjunct.span()));
        describedSpans.add(condition.span());
        return conditionDescriber.describeCondition(condition);
    }

    /// Returns " (where …)" for the filters of `subquery`, or an empty string if it has none. Throws
    /// [UndescribableNodeException] unless the subquery only reads and filters stored tables.
    String describeSubqueryFilters(SelectQuery subquery) {
        QueryBlock block = analysis.findBlock(subquery).orElseThrow(UndescribableNodeException::new);
        SimpleSelect select = block.getSelect();
        if (!select.groupBy().isEmpty()
                || subquery.limit().isPresent()
                || block.getSources().stream()
                        .anyMatch(item -> query.findSourceQuery(item).isPresent())) {
            throw new UndescribableNodeException();
        }
        List<String> clauses = analysis.getRowFilters().getConditions(select).stream()
                .map(this::describeCondition)
                .distinct()
                .toList();
        return clauses.isEmpty() ? "" : " (where " + TextFormatter.formatList(clauses) + ")";
    }

    private void incrementStepCount() {
        if (++stepCount > MAX_STEPS) {
            throw new UndescribableNodeException();
        }
    }

    private Optional<String> tryBuildPhrase(Supplier<String> phraseSupplier) {
        int checkpoint = describedSpans.size();
        try {
            String text = phraseSupplier.get();
            if (text.length() > MAX_PHRASE_LENGTH) {
                throw new UndescribableNodeException();
            }
            return Optional.of(text);
        } catch (UndescribableNodeException _) {
            describedSpans.subList(checkpoint, describedSpans.size()).clear();
            return Optional.empty();
        }
    }
}
