package dev.tabletalk.core.presentation.receipt;

import dev.tabletalk.core.guard.ValidatedQuery;
import dev.tabletalk.core.query.SchemaObjectNameFormatter;
import dev.tabletalk.core.query.checks.FilterDateRange;
import dev.tabletalk.core.schema.Table;
import dev.tabletalk.core.sql.analyzer.QueryAnalysis;
import dev.tabletalk.core.sql.analyzer.QueryBlock;
import dev.tabletalk.core.sql.analyzer.ResolvedField;
import dev.tabletalk.core.sql.analyzer.ResolvedQuery;
import dev.tabletalk.core.sql.ast.SimpleSelect;
import dev.tabletalk.core.text.TextFormatter;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/// Builds the receipt, the English description of a query. For example: "Sum of amount by month, from the orders
/// table. Only where status is “paid” and date ordered is from 1 August to 31 October 2026."
public final class QueryDescriptionBuilder {
    private static final int MAX_COLUMNS = 4;
    private static final int MAX_TABLES = 5;

    private final ResolvedQuery query;
    private final QueryAnalysis analysis;
    private final QueryNodeDescriber nodeDescriber;

    private QueryDescriptionBuilder(QueryAnalysis analysis, List<FilterDateRange> dateRanges) {
        this.query = analysis.getQuery();
        this.analysis = analysis;
        this.nodeDescriber = new QueryNodeDescriber(analysis, dateRanges);
    }

    public static String describeQuery(ValidatedQuery query, List<FilterDateRange> dateRanges) {
        return query.findCompleteAnalysis()
                .map(analysis -> new QueryDescriptionBuilder(analysis, dateRanges).buildDescription())
                .orElseGet(() -> "Read " + describeSourceTables(query.getTables())
                        + ". Any conditions could not be put into words; the SQL has them.");
    }

    /// Returns the sentence that describes the conditions of `query`, or empty if there is none.
    public static Optional<String> describeConditions(ValidatedQuery query) {
        return query.findCompleteAnalysis()
                .flatMap(analysis -> new FilterDescriptionBuilder(analysis, new QueryNodeDescriber(analysis, List.of()))
                        .buildSentence());
    }

    /// Describes the result column `column`, such as "number of orders".
    public static String describeColumn(QueryAnalysis analysis, ResolvedField column) {
        return new QueryNodeDescriber(analysis, List.of()).describeColumn(column);
    }

    private String buildDescription() {
        String outputSentence = TextFormatter.capitalizeFirstLetter(describeOutputs()) + ", "
                + describeSourceTables(query.getReferencedTables())
                + nodeDescriber
                        .describeLimit(query.getSyntaxTree())
                        .map(limit -> "; " + limit)
                        .orElse("") + ".";
        return Stream.concat(
                        Stream.of(outputSentence),
                        new FilterDescriptionBuilder(analysis, nodeDescriber).buildSentence().stream())
                .collect(Collectors.joining(" "));
    }

    private String describeOutputs() {
        List<ResolvedField> aggregates = query.getOutputFields().stream()
                .filter(field -> analysis.getLineage(field).isAggregated())
                .toList();
        if (!aggregates.isEmpty()) {

            return describeColumns(aggregates)
                    + analysis.findBlockChain().stream()
                            .filter(QueryBlock::isAggregated)
                            .findFirst()
                            .or(() -> findAggregatingBlock(aggregates))
                            .flatMap(nodeDescriber::describeGrouping)
                            .map(keys -> " by " + keys)
                            .orElse("");
        }
        boolean distinct = query.getSyntaxTree().body() instanceof SimpleSelect select && select.hasPlainDistinct();
        return (distinct ? "distinct " : "")
                + (query.getOutputFields().isEmpty() ? "rows" : describeColumns(query.getOutputFields()));
    }

    /// Returns the one SELECT that computes `aggregates`, for a query whose outer SELECT only joins names or
    /// periods to them.
    private Optional<QueryBlock> findAggregatingBlock(List<ResolvedField> aggregates) {
        List<QueryBlock> blocks = aggregates.stream()
                .flatMap(field -> analysis.getLineage(field).aggregates().stream())
                .flatMap(call -> analysis.findEnclosingBlock(call).stream())
                .distinct()
                .toList();
        return blocks.size() == 1 ? Optional.of(blocks.getFirst()) : Optional.empty();
    }

    private String describeColumns(List<ResolvedField> fields) {
        int shownCount = fields.size() > MAX_COLUMNS ? MAX_COLUMNS - 1 : fields.size();
        Stream<String> overflowPhrase = shownCount < fields.size()
                ? Stream.of(TextFormatter.formatCount(fields.size() - shownCount, "more column"))
                : Stream.empty();
        return TextFormatter.formatList(Stream.concat(
                        fields.stream()
                                .limit(shownCount)
                                .map(nodeDescriber::describeColumn)
                                .distinct(),
                        overflowPhrase)
                .toList());
    }

    private static String describeSourceTables(List<Table> tables) {
        if (tables.isEmpty()) {
            return "from no table";
        }
        List<String> names = tables.stream()
                .map(table -> SchemaObjectNameFormatter.formatTableName(table, tables))
                .toList();
        return "from the " + TextFormatter.formatList(names, MAX_TABLES) + (tables.size() == 1 ? " table" : " tables");
    }
}
