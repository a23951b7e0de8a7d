package dev.tabletalk.core.presentation.receipt;

import dev.tabletalk.core.schema.TypeFamily;
import dev.tabletalk.core.sql.analyzer.QueryAnalysis;
import dev.tabletalk.core.sql.analyzer.QueryBlock;
import dev.tabletalk.core.sql.analyzer.ResolvedQuery;
import dev.tabletalk.core.sql.ast.AstNode;
import dev.tabletalk.core.sql.ast.Expression;
import dev.tabletalk.core.sql.ast.Expression.CaseExpression;
import dev.tabletalk.core.sql.ast.Expression.FunctionCall;
import dev.tabletalk.core.sql.ast.Expression.TypeCast;
import dev.tabletalk.core.sql.ast.FromItem;
import dev.tabletalk.core.sql.ast.FromItem.TableJoin;
import dev.tabletalk.core.sql.ast.FromItem.TableJoin.JoinKind;
import dev.tabletalk.core.sql.ast.FromItem.TableReference;
import dev.tabletalk.core.sql.ast.QueryBody;
import dev.tabletalk.core.sql.ast.QueryBody.SetOperation;
import dev.tabletalk.core.sql.ast.QueryBody.SetOperation.SetOperator;
import dev.tabletalk.core.sql.ast.QueryBody.ValuesClause;
import dev.tabletalk.core.sql.ast.SelectQuery;
import dev.tabletalk.core.sql.ast.SimpleSelect;
import dev.tabletalk.core.sql.lexer.SourceSpan;
import dev.tabletalk.core.text.TextFormatter;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/// Builds the sentence that describes a query's filters. Every condition is either described or counted among the
/// "more conditions", so none is silently omitted.
final class FilterDescriptionBuilder {
    /// Once the descriptions reach this many characters, further conditions are only counted. Date conditions are
    /// always described.
    private static final int MAX_DESCRIPTION_LENGTH = 220;

    private static final String RESULT_SCOPE = "only";

    private final ResolvedQuery query;
    private final QueryAnalysis analysis;
    private final QueryNodeDescriber nodeDescriber;

    /// The described conditions, keyed by the phrase that names the part of the query they apply to.
    private final Map<String, Set<String>> conditionsByScope = new LinkedHashMap<>();

    private final Set<QueryBlock> visitedBlocks = new HashSet<>();
    private int descriptionLength;
    private int setOperandCount;

    FilterDescriptionBuilder(QueryAnalysis analysis, QueryNodeDescriber nodeDescriber) {
        this.query = analysis.getQuery();
        this.analysis = analysis;
        this.nodeDescriber = nodeDescriber;
    }

    Optional<String> buildSentence() {
        visitQueryBody(query.getSyntaxTree().body(), RESULT_SCOPE);
        String description = conditionsByScope.entrySet().stream()
                .map(entry -> entry.getKey() + " where " + TextFormatter.formatList(List.copyOf(entry.getValue())))
                .collect(Collectors.joining("; "));
        long undescribedCount = countUndescribedConditions();
        if (undescribedCount == 0) {
            return Optional.of(description)
                    .filter(text -> !text.isEmpty())
                    .map(text -> TextFormatter.capitalizeFirstLetter(text) + ".");
        }
        return Optional.of(
                description.isEmpty()
                        ? "The SQL also has " + TextFormatter.formatCount(undescribedCount, "condition")
                                + " not described here."
                        : TextFormatter.capitalizeFirstLetter(description) + ", with "
                                + TextFormatter.formatCount(undescribedCount, "more condition") + " in the SQL.");
    }

    private void visitQueryBody(QueryBody body, String scope) {
        switch (body) {
            case SimpleSelect select -> visitBlock(analysis.findBlock(select).orElseThrow(), scope);
            case SelectQuery inner -> {
                nodeDescriber.describeLimit(inner).ifPresent(limit -> addCondition(scope, "rows are " + limit));
                visitQueryBody(inner.body(), scope);
            }
            case SetOperation operation -> visitSetOperation(operation, scope);
            case ValuesClause _ -> {}
        }
    }

    private void visitSetOperation(SetOperation operation, String scope) {
        for (QueryBody operand : List.of(operation.left(), operation.right())) {
            visitQueryBody(
                    operand, operand instanceof SetOperation ? scope : "in part " + ++setOperandCount + ", only");
        }
        if (operation.operator() != SetOperator.UNION) {
            boolean except = operation.operator() == SetOperator.EXCEPT;
            addCondition(
                    "keeping rows",
                    except ? "the first part has them and the second does not" : "both parts have them");
        }
    }

    private void visitBlock(QueryBlock block, String scope) {
        SimpleSelect select = block.getSelect();
        // A CTE may be referenced twice, or recursively.
        if (!visitedBlocks.add(block)) {
            return;
        }
        describeConditions(analysis.getRowFilters().getConditions(select), scope);
        nodeDescriber
                .describeAndMarkDistinctOnKeys(select)
                .ifPresent(keys -> addCondition(scope, "one row is kept for each " + keys));
        block.getJoins().stream().filter(join -> join.kind() != JoinKind.INNER).forEach(join -> {
            FromItem nullableSide = join.kind() == JoinKind.RIGHT ? join.left() : join.right();
            describeConditions(
                    analysis.getRowFilters().getConditions(join),
                    "matching " + QuerySourceNameFormatter.formatSourceName(nullableSide, query) + " only");
        });
        for (FromItem item : block.getSources()) {
            String innerScope = block.findSingleSource().isPresent()
                    ? scope
                    : "for " + QuerySourceNameFormatter.formatSourceName(item, query) + ", only";
            query.findSourceQuery(item).ifPresent(inner -> visitQueryBody(inner, innerScope));
        }
    }

    private void describeConditions(List<Expression> conditions, String scope) {
        for (Expression condition : conditions) {
            if (descriptionLength < MAX_DESCRIPTION_LENGTH || nodeDescriber.isDateCondition(condition)) {
                nodeDescriber.tryDescribeCondition(condition).ifPresent(text -> addCondition(scope, text));
            }
        }
    }

    private void addCondition(String scope, String condition) {
        if (conditionsByScope.computeIfAbsent(scope, _ -> new LinkedHashSet<>()).add(condition)) {
            descriptionLength += condition.length();
        }
    }

    /// Counts the conditions that were not described. A condition nested in another undescribed one is not counted
    /// separately.
    private long countUndescribedConditions() {
        List<SourceSpan> spans = query.getNodes().stream()
                .flatMap(this::findRowRestrictions)
                .filter(node -> !nodeDescriber.isNodeDescribed(node))
                .map(AstNode::span)
                .distinct()
                .sorted(Comparator.comparingInt(SourceSpan::start).thenComparingInt(span -> -span.end()))
                .toList();
        long count = 0;
        int coveredEnd = 0;
        for (SourceSpan span : spans) {
            count += span.end() > coveredEnd ? 1 : 0;
            coveredEnd = Math.max(coveredEnd, span.end());
        }
        return count;
    }

    /// Returns the parts of `node` that exclude rows from the result or from an aggregate.
    private Stream<? extends AstNode> findRowRestrictions(AstNode node) {
        return switch (node) {
            case SimpleSelect select ->
                Stream.concat(
                        analysis.getRowFilters().getConditions(select).stream(),
                        select.distinctOn().stream().limit(1));
            case TableJoin join -> analysis.getRowFilters().getConditions(join).stream();
            case TableReference table when table.sample().isPresent() -> Stream.of(table);
            case SelectQuery limitedQuery ->
                Stream.concat(limitedQuery.limit().stream(), limitedQuery.offset().stream());
            case FunctionCall call
            when call.isAggregate() ->
                Stream.concat(
                        call.filter().stream(),
                        call.arguments().stream().flatMap(argument -> argument.findNodes(CaseExpression.class)));
            case FunctionCall call -> call.filter().stream();
            case TypeCast cast when query.inferTypeFamily(cast.operand()) == TypeFamily.BOOLEAN -> Stream.of(cast);
            case CaseExpression caseExpression
            when query.inferTypeFamily(caseExpression) != TypeFamily.TEXT && !isSortKey(caseExpression) ->
                Stream.of(caseExpression);
            default -> Stream.empty();
        };
    }

    private boolean isSortKey(Expression expression) {
        return query.getSyntaxTree().orderBy().stream()
                .anyMatch(key -> key.span().containsSpan(expression.span()));
    }
}
