package dev.tabletalk.core.sql.analyzer;

import dev.tabletalk.core.schema.TypeFamily;
import dev.tabletalk.core.sql.analyzer.OutputColumn.OutputColumnRole;
import dev.tabletalk.core.sql.analyzer.QueryOutputShape.OutputSortOrder;
import dev.tabletalk.core.sql.analyzer.ResolvedField.ComputedField;
import dev.tabletalk.core.sql.analyzer.ResolvedField.TableField;
import dev.tabletalk.core.sql.ast.Expression;
import dev.tabletalk.core.sql.ast.Expression.CaseExpression;
import dev.tabletalk.core.sql.ast.Expression.ColumnReference;
import dev.tabletalk.core.sql.ast.Expression.FunctionCall;
import dev.tabletalk.core.sql.ast.Expression.GroupingSet;
import dev.tabletalk.core.sql.ast.Expression.Literal;
import dev.tabletalk.core.sql.ast.Expression.TypeCast;
import dev.tabletalk.core.sql.ast.Expression.WhenClause;
import dev.tabletalk.core.sql.ast.QueryBody;
import dev.tabletalk.core.sql.ast.SelectQuery;
import dev.tabletalk.core.sql.ast.SimpleSelect;
import dev.tabletalk.core.sql.ast.SortKey;
import dev.tabletalk.core.sql.lexer.SqlLexer;
import dev.tabletalk.core.sql.lexer.Token;
import dev.tabletalk.core.text.TimeGrain;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/// Derives the [QueryOutputShape] of a query.
final class OutputColumnAnalyzer {
    private static final Pattern PERCENT = Pattern.compile("(?i)%|percent|pct");
    private static final Pattern ONE_HUNDRED = Pattern.compile("100(\\.0*)?");

    private final QueryAnalysis analysis;
    private final ResolvedQuery query;

    OutputColumnAnalyzer(QueryAnalysis analysis) {
        this.analysis = analysis;
        this.query = analysis.getQuery();
    }

    QueryOutputShape analyzeOutput() {
        SelectQuery outerQuery = query.getSyntaxTree();
        return new QueryOutputShape(
                query.getOutputFields().stream().map(this::analyzeColumn).toList(),
                findSortOrder(),
                outerQuery.offset().isPresent() || hasLimitingSubquery(outerQuery.body()) || hasRankFilter(),
                outerQuery.limit().stream()
                        .mapToInt(limit ->
                                limit instanceof Literal count && count.value().matches("\\d{1,9}")
                                        ? Integer.parseInt(count.value())
                                        : 0)
                        .findFirst(),
                query.findNodes(GroupingSet.class).findAny().isPresent());
    }

    private OutputColumn analyzeColumn(ResolvedField output) {
        ColumnLineage lineage = analysis.getLineage(output);
        Optional<FunctionCall> call = output.findExpression()
                .map(this::unwrapExpression)
                .filter(FunctionCall.class::isInstance)
                .map(FunctionCall.class::cast);
        Optional<DateFunctionCall> dateCall = call.flatMap(DateFunctionCall::of);
        Optional<TableField> source = output.findTableField()
                .or(() -> call.filter(extremum -> Set.of("min", "max").contains(extremum.getFunctionName()))
                        .flatMap(extremum ->
                                query.findTableField(extremum.arguments().getFirst())));
        boolean inPercent = lineage.hasMatchingConstant(ONE_HUNDRED)
                || output.origins().stream().anyMatch(this::isPercentColumn);
        String quantityKey = call.filter(FunctionCall::isAggregate)
                .map(aggregate -> aggregate.getFunctionName().equals("count")
                        ? "count"
                        : aggregate.getFunctionName() + findAggregatedColumns(aggregate))
                .orElse("");
        return new OutputColumn(
                classifyColumnRole(output, call, source),
                source.map(tableField -> tableField.column().name()).orElse(""),
                dateCall.flatMap(this::findOutputGrain),
                dateCall.filter(DateFunctionCall::isWeekdayExtraction).isPresent(),
                inPercent,
                quantityKey,
                lineage);
    }

    private Optional<TimeGrain> findOutputGrain(DateFunctionCall call) {
        return call.findGrain().filter(grain -> switch (call.operation()) {
            case TRUNCATION, ZONED_TRUNCATION -> true;
            case EXTRACTION -> query.inferTypeFamily(call.operand()).isDateOrTimestamp();
            case FORMATTING -> grain == TimeGrain.WEEK || grain == TimeGrain.YEAR;
        });
    }

    private Optional<OutputSortOrder> findSortOrder() {
        List<ResolvedField> outputs = query.getOutputFields();
        return query.getSyntaxTree().orderBy().stream()
                .limit(1)
                .map(this::resolveRankSortKey)
                .flatMap(key -> IntStream.range(0, outputs.size())
                        .filter(index -> matchesKeyExpression(outputs.get(index), key.expression()))
                        .mapToObj(index -> new OutputSortOrder(index, key.descending())))
                .findFirst();
    }

    /// Returns the window's sort key if `key` is an ascending, unpartitioned rank, because both give the same
    /// order. Otherwise returns `key`.
    private SortKey resolveRankSortKey(SortKey key) {
        return !key.descending()
                        && unwrapExpression(query.resolveKeyExpression(key.expression())) instanceof FunctionCall call
                        && call.isRanking()
                ? call.window()
                        .filter(windowSpecification ->
                                windowSpecification.partitionBy().isEmpty())
                        .flatMap(windowSpecification ->
                                windowSpecification.orderBy().stream().findFirst())
                        .orElse(key)
                : key;
    }

    /// Returns whether a subquery with LIMIT or OFFSET may omit result rows. One that supplies numeric output
    /// columns does. One that only selects names or dates is an ordinary filter.
    private boolean hasLimitingSubquery(QueryBody body) {
        List<SelectQuery> limitedSubqueries = query.findNodes(SelectQuery.class)
                .skip(1)
                .filter(subquery ->
                        subquery.limit().isPresent() || subquery.offset().isPresent())
                .toList();
        return limitedSubqueries.stream()
                .anyMatch(subquery -> !(body instanceof SimpleSelect)
                        || query.getOutputFields().stream()
                                .anyMatch(output ->
                                        output.family().isNumber() && isDerivedFromSubquery(output, subquery)));
    }

    private boolean isDerivedFromSubquery(ResolvedField output, SelectQuery subquery) {
        boolean storedInSubquery = output.findTableField()
                .filter(column -> subquery.span().containsSpan(column.from().span()))
                .isPresent();
        return storedInSubquery
                || (output.getDefiningField() instanceof ComputedField computedField
                        && subquery.span()
                                .containsSpan(unwrapExpression(computedField.expression())
                                        .span()));
    }

    private boolean hasRankFilter() {
        return analysis.getAllBlocks()
                .flatMap(QueryBlock::getWhereConjuncts)
                .flatMap(condition -> query.collectReferencedFields(condition).stream())
                .anyMatch(
                        field -> field.findExpression().orElse(null) instanceof FunctionCall call && call.isRanking());
    }

    private OutputColumnRole classifyColumnRole(
            ResolvedField output, Optional<FunctionCall> call, Optional<TableField> source) {
        if (source.filter(TableField::isKeyColumn).isPresent()
                || call.filter(FunctionCall::isRanking).isPresent()) {
            return OutputColumnRole.IDENTIFIER;
        }
        if (call.filter(count -> count.getFunctionName().equals("count")).isPresent()) {
            return OutputColumnRole.COUNT;
        }
        if (analysis.getLineage(output).isAggregated()) {
            return OutputColumnRole.AGGREGATE;
        }
        boolean grouped = analysis.getAllBlocks()
                .flatMap(block -> block.getSelect().groupBy().stream())
                .anyMatch(key -> matchesKeyExpression(output, key));
        return grouped
                        && query.getOutputFields().stream()
                                .anyMatch(otherOutput ->
                                        analysis.getLineage(otherOutput).isAggregated())
                ? OutputColumnRole.GROUP_KEY
                : OutputColumnRole.OTHER;
    }

    private boolean isPercentColumn(SourceColumn source) {
        return query.getReferencedTables().stream()
                .filter(table -> table.name().equals(source.table()))
                .flatMap(table -> table.findColumn(source.column()).stream())
                .anyMatch(column -> PERCENT.matcher(
                                column.name() + " " + column.comment().orElse(""))
                        .find());
    }

    /// Returns the source columns that `aggregate` aggregates, excluding those used only in CASE conditions.
    private Set<SourceColumn> findAggregatedColumns(FunctionCall aggregate) {
        return aggregate.arguments().stream()
                .flatMap(argument -> argument instanceof CaseExpression caseExpression
                        ? caseExpression.branches().stream().map(WhenClause::result)
                        : Stream.of(argument))
                .flatMap(value -> query.collectSourceColumns(value).stream())
                .collect(Collectors.toCollection(LinkedHashSet::new));
    }

    /// Returns whether the ORDER BY or GROUP BY expression `key` is the column `output`, ignoring rounding.
    private boolean matchesKeyExpression(ResolvedField output, Expression key) {
        Optional<ResolvedField> keyDefinition = query.findField(key).map(ResolvedField::getDefiningField);
        if (keyDefinition.filter(output.getDefiningField()::equals).isPresent()) {
            return true;
        }
        if (!(output.getDefiningField() instanceof ComputedField computedField)) {
            return false;
        }
        Expression outputExpression = unwrapExpression(computedField.expression());
        Expression keyExpression = unwrapExpression(query.resolveKeyExpression(key));
        return tokenizeExpression(outputExpression).equals(tokenizeExpression(keyExpression))
                || (keyDefinition.isPresent()
                        && query.findField(outputExpression)
                                .map(ResolvedField::getDefiningField)
                                .equals(keyDefinition));
    }

    private List<String> tokenizeExpression(Expression expression) {
        return SqlLexer.tokenizeSql(query.getSourceText(expression)).stream()
                .map(Token::value)
                .toList();
    }

    /// Returns `expression` without enclosing `round`, `coalesce` and non-text casts, following references to
    /// computed columns.
    private Expression unwrapExpression(Expression expression) {
        return switch (expression) {
            case TypeCast cast
            when !query.inferTypeFamily(cast).equals(TypeFamily.TEXT)
                    && query.inferTypeFamily(cast.operand()) != TypeFamily.TEXT -> unwrapExpression(cast.operand());
            case FunctionCall call
            when call.getFunctionName().equals("round")
                    || call.getFunctionName().equals("coalesce") ->
                unwrapExpression(call.arguments().getFirst());
            case ColumnReference reference
            when query.findField(reference).map(ResolvedField::getDefiningField).orElse(null)
                    instanceof ComputedField computedField -> unwrapExpression(computedField.expression());
            default -> expression;
        };
    }
}
