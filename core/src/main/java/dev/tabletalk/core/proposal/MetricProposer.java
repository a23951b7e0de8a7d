package dev.tabletalk.core.proposal;

import dev.tabletalk.core.proposal.MeasureProposer.ProposedSum;
import dev.tabletalk.core.query.facts.RowFlagKind;
import dev.tabletalk.core.schema.Column;
import dev.tabletalk.core.semantic.model.MetricDefinition;
import dev.tabletalk.core.sql.lexer.SqlQuoter;
import dev.tabletalk.core.text.TextFormatter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/// Proposes the metrics of all examined tables, and gives short names to those that have no rival for
/// them.
final class MetricProposer {
    private static final String REVENUE = "revenue";
    private static final Pattern SALES_NOUN = Pattern.compile("(sales )?(order|sale|invoice|payment)");
    private static final Pattern BUYER_WORD = SchemaVocabulary.compileWords("customer|client|account|user|buyer");
    private static final Pattern SALES_AMOUNT_NAME =
            Pattern.compile("((order|invoice|payment|sale|grand|total) )?(total|amount|revenue)( \\w{3}| cents)?");
    private static final Pattern REVENUE_COMMENT = Pattern.compile("(?i)source of truth for revenue");

    private final ProposalProbeRunner probeRunner;
    private final Consumer<String> noteSink;

    MetricProposer(ProposalProbeRunner probeRunner, Consumer<String> noteSink) {
        this.probeRunner = probeRunner;
        this.noteSink = noteSink;
    }

    private record TableSum(ExaminedTable table, ProposedSum sum) {}

    /// Returns the metrics of each of `tables`, in their order.
    List<MetricDefinition> proposeMetrics(List<ExaminedTable> tables) {
        List<MetricDefinition> metrics = new ArrayList<>();
        List<TableSum> sums = new ArrayList<>();
        for (ExaminedTable table : tables) {
            if (!table.isDeprecated() && !hasRepeatedIds(table)) {
                MetricRowScope scope = MetricRowScope.of(table);
                for (ProposedSum sum : new MeasureProposer(scope, probeRunner, noteSink).proposeSums()) {
                    sums.add(new TableSum(table, sum));
                    metrics.add(sum.metric());
                }
                metrics.addAll(CountProposer.proposeCounts(scope));
            }
        }
        Map<MetricDefinition, String> shortNames = selectShortNames(sums);
        selectRevenue(tables, sums).ifPresent(metric -> shortNames.put(metric, REVENUE));
        return metrics.stream()
                .map(metric -> shortNames.containsKey(metric) ? renameMetric(metric, shortNames.get(metric)) : metric)
                .toList();
    }

    private static MetricDefinition renameMetric(MetricDefinition metric, String name) {
        List<String> synonyms =
                name.equals(REVENUE) && !name.equals(metric.name()) ? List.of(metric.name()) : List.of();
        return new MetricDefinition(
                name, metric.calculation(), metric.unit(), synonyms, metric.description(), List.of());
    }

    /// Of several sums with one short name, only a snapshot's gets it, because it has the history.
    private static Map<MetricDefinition, String> selectShortNames(List<TableSum> sums) {
        Map<MetricDefinition, String> shortNames = new HashMap<>();
        sums.stream()
                .filter(sum -> sum.sum().shortName().isPresent())
                .collect(Collectors.groupingBy(sum -> sum.sum().shortName().orElseThrow()))
                .forEach((name, rivals) -> {
                    List<TableSum> finalists = rivals.stream()
                            .filter(sum -> rivals.size() == 1 || sum.table().role() == TableRole.SNAPSHOT)
                            .toList();
                    if (finalists.size() == 1) {
                        shortNames.put(finalists.getFirst().sum().metric(), name);
                    }
                });
        return shortNames;
    }

    /// Returns the one sum that can be the revenue. Orders, invoices and payments each give another
    /// figure, so among several only a table's comment decides.
    private Optional<MetricDefinition> selectRevenue(List<ExaminedTable> tables, List<TableSum> sums) {
        List<ExaminedTable> declaredTables = tables.stream()
                .filter(table -> table.table()
                        .comment()
                        .filter(REVENUE_COMMENT.asPredicate())
                        .isPresent())
                .toList();
        List<ExaminedTable> salesTables = declaredTables.isEmpty()
                ? tables.stream().filter(MetricProposer::mayHoldRevenue).toList()
                : declaredTables;
        List<MetricDefinition> candidates = sums.stream()
                .filter(sum -> salesTables.contains(sum.table())
                        && isSalesAmount(sum.sum().column()))
                .map(sum -> sum.sum().metric())
                .toList();
        if (candidates.size() == 1 && salesTables.size() == 1) {
            return Optional.of(candidates.getFirst());
        }
        if (!candidates.isEmpty()) {
            noteSink.accept(
                    "No metric was named revenue, because it could come from more than one column. Candidates: %s."
                            .formatted(TextFormatter.formatList(candidates.stream()
                                    .map(MetricDefinition::name)
                                    .toList())));
        }
        return Optional.empty();
    }

    private static boolean mayHoldRevenue(ExaminedTable table) {
        List<Column> columns = table.table().columns();
        boolean hasSales = SALES_NOUN
                        .matcher(SchemaVocabulary.formatRowNoun(table.getName()))
                        .matches()
                && columns.stream().anyMatch(column -> SchemaVocabulary.hasWord(column.name(), BUYER_WORD));
        return !table.isDeprecated()
                && (hasSales
                        || columns.stream()
                                .anyMatch(column ->
                                        column.name().toLowerCase(Locale.ROOT).contains(REVENUE)));
    }

    private static boolean isSalesAmount(Column column) {
        return SALES_AMOUNT_NAME
                .matcher(SchemaVocabulary.formatWords(column.name()))
                .matches();
    }

    /// Returns whether the table has several rows per id, which every count and sum would repeat.
    private boolean hasRepeatedIds(ExaminedTable table) {
        boolean repeated = table.role() != TableRole.SNAPSHOT
                && table.streamFlags(RowFlagKind.SUPERSEDED).findAny().isEmpty()
                && table.findIdColumn()
                        .filter(id -> !table.table().uniqueKeys().contains(List.of(id.name())))
                        .flatMap(id -> probeRunner.evaluateCondition(
                                table.getName(),
                                "count(%1$s) > count(DISTINCT %1$s)".formatted(SqlQuoter.quoteIdentifier(id.name()))))
                        .orElse(false);
        if (repeated) {
            noteSink.accept("No metric of %s: it has several rows with the same id.".formatted(table.declaredName()));
        }
        return repeated;
    }
}
