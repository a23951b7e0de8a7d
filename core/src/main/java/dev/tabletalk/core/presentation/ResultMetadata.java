package dev.tabletalk.core.presentation;

import dev.tabletalk.core.execution.ResultTable;
import dev.tabletalk.core.guard.ValidatedQuery;
import dev.tabletalk.core.presentation.receipt.QueryDescriptionBuilder;
import dev.tabletalk.core.query.facts.MinorUnitAnalyzer;
import dev.tabletalk.core.sql.analyzer.OutputColumn;
import dev.tabletalk.core.sql.analyzer.QueryAnalysis;
import dev.tabletalk.core.sql.analyzer.QueryOutputShape;
import dev.tabletalk.core.sql.analyzer.QueryOutputShape.OutputSortOrder;
import dev.tabletalk.core.sql.analyzer.ResolvedField;
import dev.tabletalk.core.sql.analyzer.ResolvedField.ComputedField;
import dev.tabletalk.core.sql.analyzer.ResolvedQuery;
import dev.tabletalk.core.sql.ast.Expression.FunctionCall;
import dev.tabletalk.core.sql.ast.Expression.Literal;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/// The facts from a query's [QueryAnalysis] that determine which claims a finding can make about one result.
///
/// @param columns one entry for each result column, or empty if the query could not be resolved
/// @param descriptions for each of `columns`, a generated description if the query did not name it
/// @param minorUnitColumns the indexes of the columns that are in minor currency units, such as cents
/// @param numericLiterals the numbers in the query's literals, which a label may contain
record ResultMetadata(
        List<OutputColumn> columns,
        List<Optional<String>> descriptions,
        Optional<OutputSortOrder> order,
        ResultCompleteness completeness,
        boolean hasSubtotals,
        Set<Integer> minorUnitColumns,
        Set<String> numericLiterals) {
    private static final Pattern NUMBER = Pattern.compile("\\d+(?:\\.\\d+)?");
    private static final ResultMetadata UNKNOWN = new ResultMetadata(
            List.of(), List.of(), Optional.empty(), ResultCompleteness.SUBSET, false, Set.of(), Set.of());

    /// Which of the matching rows the result contains.
    enum ResultCompleteness {
        ALL,
        /// The first rows in the query's order.
        FIRST_ROWS,
        /// A subset that may not include the first rows.
        SUBSET
    }

    static ResultMetadata of(ValidatedQuery query, ResultTable result) {
        return query.findCompleteAnalysis()
                .filter(analysis -> analysis.getQuery().getOutputFields().size()
                        == result.columns().size())
                .map(analysis -> fromAnalysis(analysis, result.rows().size()))
                .orElse(UNKNOWN);
    }

    OutputColumn getOutputColumn(int index) {
        return index < columns.size() ? columns.get(index) : OutputColumn.UNKNOWN;
    }

    Optional<String> findDescription(int index) {
        return index < descriptions.size() ? descriptions.get(index) : Optional.empty();
    }

    private static ResultMetadata fromAnalysis(QueryAnalysis analysis, int rowCount) {
        QueryOutputShape shape = analysis.getOutputShape();
        boolean limitReached = shape.rowLimit().stream().anyMatch(limit -> rowCount >= limit);
        return new ResultMetadata(
                shape.columns(),
                analysis.getQuery().getOutputFields().stream()
                        .map(output -> describeUnnamedColumn(output, analysis))
                        .toList(),
                shape.order(),
                shape.mayOmitLeadingRows()
                        ? ResultCompleteness.SUBSET
                        : limitReached ? ResultCompleteness.FIRST_ROWS : ResultCompleteness.ALL,
                shape.hasSubtotals(),
                findMinorUnitColumns(analysis.getQuery()),
                analysis.getQuery()
                        .findNodes(Literal.class)
                        .flatMap(literal -> NUMBER.matcher(literal.value()).results())
                        .map(MatchResult::group)
                        .collect(Collectors.toSet()));
    }

    private static Set<Integer> findMinorUnitColumns(ResolvedQuery query) {
        var analyzer = new MinorUnitAnalyzer(query);
        List<ResolvedField> outputs = query.getOutputFields();
        return IntStream.range(0, outputs.size())
                .filter(index -> analyzer.isInMinorUnits(outputs.get(index)))
                .boxed()
                .collect(Collectors.toSet());
    }

    /// Returns a generated description for a column whose name, such as "sum", "count" or "name", does not
    /// identify its source.
    private static Optional<String> describeUnnamedColumn(ResolvedField output, QueryAnalysis analysis) {
        if (output.name().equalsIgnoreCase("name") && output.findTableField().isPresent()) {
            return Optional.of(QueryDescriptionBuilder.describeColumn(analysis, output));
        }
        boolean unnamed = output instanceof ComputedField computedField
                && computedField
                        .expression()
                        .findNodes(FunctionCall.class)
                        .anyMatch(call -> call.getFunctionName().equals(output.name()));
        return unnamed && analysis.getLineage(output).isAggregated()
                ? Optional.of(QueryDescriptionBuilder.describeColumn(analysis, output))
                : Optional.empty();
    }
}
