package dev.tabletalk.core.presentation.receipt;

import dev.tabletalk.core.presentation.receipt.QueryNodeDescriber.UndescribableNodeException;
import dev.tabletalk.core.query.SchemaObjectNameFormatter;
import dev.tabletalk.core.schema.Table;
import dev.tabletalk.core.sql.analyzer.QueryAnalysis;
import dev.tabletalk.core.sql.analyzer.QueryBlock;
import dev.tabletalk.core.sql.analyzer.ResolvedField;
import dev.tabletalk.core.sql.analyzer.ResolvedField.TableField;
import dev.tabletalk.core.sql.analyzer.ResolvedQuery;
import dev.tabletalk.core.sql.ast.Expression;
import dev.tabletalk.core.sql.ast.Expression.CaseExpression;
import dev.tabletalk.core.sql.ast.Expression.FunctionCall;
import dev.tabletalk.core.sql.ast.Expression.Literal;
import dev.tabletalk.core.sql.ast.Expression.WhenClause;
import dev.tabletalk.core.sql.ast.FromItem;
import dev.tabletalk.core.sql.ast.SortKey;
import dev.tabletalk.core.sql.ast.WindowSpecification;
import dev.tabletalk.core.text.EnglishInflector;
import dev.tabletalk.core.text.TextFormatter;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/// Describes aggregate and window function calls as noun phrases, such as "number of orders (where status is “paid”)".
record AggregateDescriber(
        ResolvedQuery query,
        QueryAnalysis analysis,
        QueryNodeDescriber nodeDescriber,
        ExpressionDescriber expressionDescriber) {
    private static final Map<String, String> PHRASE_BY_AGGREGATE = Map.of(
            "sum",
            "sum of",
            "avg",
            "average",
            "min",
            "minimum",
            "max",
            "maximum",
            "stddev",
            "standard deviation of",
            "mode",
            "most common",
            "string_agg",
            "list of",
            "array_agg",
            "list of");

    String describeCall(FunctionCall call) {
        return call.window().isPresent()
                ? describeWindowFunction(call)
                : describeAggregate(call)
                        + call.filter()
                                .map(filter -> " (where " + nodeDescriber.describeCondition(filter) + ")")
                                .orElse("");
    }

    private String describeAggregate(FunctionCall call) {
        if (!call.arguments().isEmpty() && call.arguments().getFirst() instanceof CaseExpression caseExpression) {
            return describeConditionalAggregate(call, caseExpression);
        }
        if (call.getFunctionName().equals("count")) {
            return describeCount(call);
        }
        if (call.getFunctionName().startsWith("percentile")
                && call.arguments().getFirst() instanceof Literal fraction
                && fraction.value().matches("0?\\.50*")) {
            return "median "
                    + expressionDescriber.describeOperand(
                            call.orderBy().getFirst().expression());
        }
        Expression argument = Stream.concat(
                        call.arguments().stream(), call.orderBy().stream().map(SortKey::expression))
                .findFirst()
                .orElseThrow(UndescribableNodeException::new);
        String name = Optional.ofNullable(PHRASE_BY_AGGREGATE.get(call.getFunctionName()))
                .orElseThrow(UndescribableNodeException::new);
        if (query.inferTypeFamily(argument).isDateOrTimestamp()
                && (call.getFunctionName().equals("min")
                        || call.getFunctionName().equals("max"))) {
            name = call.getFunctionName().equals("min") ? "earliest" : "latest";
        }

        return name
                + (call.distinct() ? " distinct " : " ")
                + expressionDescriber.describeOperand(argument)
                + describeInnerGrouping(argument);
    }

    /// Describes a conditional aggregate such as `sum(CASE WHEN … THEN amount ELSE 0 END)`, which is equivalent to
    /// a FILTER clause.
    private String describeConditionalAggregate(FunctionCall call, CaseExpression caseExpression) {
        boolean isSum = call.getFunctionName().equals("sum");
        boolean hasNeutralElse = caseExpression
                .elseResult()
                .map(elseResult -> isSum && ExpressionDescriber.isNumberLiteral(elseResult, "0"))
                .orElse(true);
        if (!(isSum || call.getFunctionName().equals("count"))
                || caseExpression.operand().isPresent()
                || caseExpression.branches().size() != 1
                || !hasNeutralElse
                || call.distinct()) {
            throw new UndescribableNodeException();
        }
        nodeDescriber.markNodeDescribed(caseExpression);
        WhenClause onlyBranch = caseExpression.branches().getFirst();
        String aggregatePhrase = ExpressionDescriber.isNumberLiteral(onlyBranch.result(), "1")
                ? describeRowCount(call)
                : isSum
                        ? "sum of " + expressionDescriber.describeOperand(onlyBranch.result())
                        : "number of " + expressionDescriber.describeOperand(onlyBranch.result()) + " values";
        return aggregatePhrase + " (where " + nodeDescriber.describeCondition(onlyBranch.condition()) + ")";
    }

    /// Returns the grouping of a nested aggregate, such as the " per customer" of an average of counts, or an
    /// empty string.
    private String describeInnerGrouping(Expression argument) {
        return query.findField(argument)
                .filter(field -> analysis.getLineage(field).isAggregated())
                .flatMap(ResolvedField::findExpression)
                .flatMap(analysis::findEnclosingBlock)
                .flatMap(nodeDescriber::describeGrouping)
                .map(keys -> " per " + keys)
                .orElse("");
    }

    private String describeCount(FunctionCall call) {
        if (call.arguments().isEmpty()
                || ExpressionDescriber.isNumberLiteral(call.arguments().getFirst(), "1")) {
            return describeRowCount(call);
        }
        Expression argument = call.arguments().getFirst();
        Optional<TableField> key =
                query.findField(argument).flatMap(ResolvedField::findTableField).filter(TableField::isPrimaryKey);
        Optional<String> rowCountPhrase =
                key.filter(_ -> !call.distinct()).flatMap(tableField -> describeJoinRowCount(tableField, call));
        if (rowCountPhrase.isPresent()) {
            return rowCountPhrase.get();
        }
        Optional<Table> keyTable = key.map(TableField::table);
        Optional<String> referencedTableName = query.findField(argument)
                .flatMap(ResolvedField::findTableField)
                .filter(_ -> call.distinct())
                .flatMap(this::findReferencedTableName);
        String countedNoun = keyTable.map(this::describeTableRows)
                .or(() -> referencedTableName)
                .orElseGet(() -> expressionDescriber.describeOperand(argument) + " values");
        return "number of " + (call.distinct() ? "different " : "") + countedNoun;
    }

    /// Describes a count of `key` that only serves to count the rows of a join, where the key's own table is not
    /// what is counted. Returns empty for other counts.
    private Optional<String> describeJoinRowCount(TableField key, FunctionCall call) {
        return analysis.findEnclosingBlock(call).flatMap(block -> {
            if (block.isOptionalLookup(key.from())) {
                return Optional.of(describeRowCount(call) + " with a match in "
                        + SchemaObjectNameFormatter.formatOwningTableName(key));
            }
            return block.isGroupedBySourceRow(key.from()) && !block.isOnNullableSide(key.from())
                    ? Optional.of(describeRowCount(call))
                    : Optional.empty();
        });
    }

    /// Returns the name of the table that the foreign key `tableField` references. For example, the distinct
    /// values of `orders.customer_id` are distinct customers.
    private Optional<String> findReferencedTableName(TableField tableField) {
        return tableField.table().foreignKeys().stream()
                .filter(key -> key.columns().equals(List.of(tableField.column().name())))
                .filter(key -> EnglishInflector.endsWithPluralWord(SchemaObjectNameFormatter.humanizeIdentifier(
                        key.target().name())))
                .map(key -> SchemaObjectNameFormatter.humanizeIdentifier(
                                key.target().name())
                        + (query.getReferencedTables().stream()
                                        .anyMatch(table -> table.name().equals(key.target()))
                                ? " in " + SchemaObjectNameFormatter.formatOwningTableName(tableField)
                                : ""))
                .findFirst();
    }

    /// Describes a row count. The rows of a join are named after a table only if the keys prove that each
    /// corresponds to one row of that table.
    private String describeRowCount(FunctionCall call) {
        Optional<FromItem> source = analysis.findEnclosingBlock(call).flatMap(QueryBlock::findSingleSource);
        Optional<Table> table = analysis.findEnclosingBlock(call)
                .flatMap(block ->
                        block.findGrainSource().filter(finestGrainSource -> !block.isOnNullableSide(finestGrainSource)))
                .flatMap(finestGrainSource -> query.findSourceTable(finestGrainSource));
        Optional<String> groupPhrase = source.flatMap(analysis::findSourceBlock)
                .flatMap(nodeDescriber::describeGrouping)
                .map(keys -> "different " + keys + " values");
        return "number of "
                + table.map(this::describeTableRows).or(() -> groupPhrase).orElse("rows");
    }

    private String describeTableRows(Table table) {
        String name = SchemaObjectNameFormatter.formatTableName(table, query.getReferencedTables());
        return EnglishInflector.endsWithPluralWord(name) ? name : name + " rows";
    }

    private String describeWindowFunction(FunctionCall call) {
        WindowSpecification windowSpecification = call.window().orElseThrow();
        if (windowSpecification.base().isPresent()
                || !windowSpecification.frameOffsets().isEmpty()
                || call.filter().isPresent()) {
            throw new UndescribableNodeException();
        }
        String partitionPhrase = windowSpecification.partitionBy().isEmpty()
                ? ""
                : " within each "
                        + TextFormatter.formatList(windowSpecification.partitionBy().stream()
                                .map(nodeDescriber::describeExpression)
                                .toList());
        return switch (call.getFunctionName()) {
            case "rank", "dense_rank", "row_number" ->
                "rank"
                        + windowSpecification.orderBy().stream()
                                .findFirst()
                                .map(key -> " by " + (key.descending() ? "highest " : "lowest ")
                                        + nodeDescriber.describeExpression(key.expression()))
                                .orElse("")
                        + partitionPhrase;
            case "sum" ->
                (windowSpecification.orderBy().isEmpty() ? "overall " : "running ")
                        + expressionDescriber.describeOperand(call.arguments().getFirst())
                        + partitionPhrase;
            case "lag" ->
                (call.arguments().size() == 1 ? "previous " : "earlier ")
                        + expressionDescriber.describeOperand(call.arguments().getFirst())
                        + partitionPhrase;
            default -> throw new UndescribableNodeException();
        };
    }
}
