package dev.tabletalk.core.proposal;

import dev.tabletalk.core.proposal.TimeColumnSelector.RowTime;
import dev.tabletalk.core.query.facts.TableFact;
import dev.tabletalk.core.query.facts.TableFact.SnapshotGrain;
import dev.tabletalk.core.schema.Schema;
import dev.tabletalk.core.schema.Table;
import dev.tabletalk.core.schema.TableName;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/// Learns the facts, the role and the time column of the selected tables.
final class TableExaminer {
    private static final Pattern LINE_ITEM_NOUN = Pattern.compile("(.* )?(item|line|detail|position|lineitem)");

    private final Schema schema;
    private final ProposalProbeRunner probeRunner;
    private final ProposalTableSelector selector;

    TableExaminer(Schema schema, ProposalProbeRunner probeRunner) {
        this.schema = schema;
        this.probeRunner = probeRunner;
        selector = new ProposalTableSelector(schema);
    }

    /// Returns the tables that could be examined before the deadline, most important first.
    List<ExaminedTable> examineTables() {
        Map<TableName, ExaminedTable> tablesByName = new LinkedHashMap<>();
        List<Table> tables = selector.selectTables();
        for (Table table : tables) {
            if (!probeRunner.deadline().isExpired()) {
                tablesByName.put(table.name(), examineTable(table, formatUniqueNoun(table, tables)));
            }
        }
        return tablesByName.values().stream()
                .map(table -> attachParent(table, tablesByName))
                .toList();
    }

    private ExaminedTable examineTable(Table table, String noun) {
        List<TableFact> facts = new RowFlagResolver(table, probeRunner)
                .resolveFlags(probeRunner.source().getFacts(probeRunner.model(), table));
        Optional<SnapshotGrain> grain = facts.stream()
                .filter(SnapshotGrain.class::isInstance)
                .map(SnapshotGrain.class::cast)
                .filter(snapshot -> isPlausibleSnapshot(table, snapshot))
                .findFirst();
        Optional<RowTime> time = grain.isPresent()
                ? table.findColumn(grain.get().dateColumn())
                        .flatMap(date -> TimeColumnSelector.convertToTime(date, facts))
                : TimeColumnSelector.selectTime(table, facts);
        boolean referenced = selector.isReferenced(table);
        boolean isEvent = TableRole.hasEventNoun(table)
                || (time.filter(rowTime -> !rowTime.start()).isPresent()
                        && !referenced
                        && !TableRole.hasEntityNoun(table));
        return new ExaminedTable(
                table,
                SchemaVocabulary.formatDeclaredName(table.name(), schema),
                noun,
                referenced,
                facts,
                grain.isPresent() ? TableRole.SNAPSHOT : isEvent ? TableRole.EVENT : TableRole.ENTITY,
                time,
                Optional.empty());
    }

    /// A partitioned table of events has its date in its key too, and subscriptions may all start on
    /// the first of a month.
    private static boolean isPlausibleSnapshot(Table table, SnapshotGrain grain) {
        return !TableRole.hasEventNoun(table)
                && !(TableRole.hasEntityNoun(table) && TimeColumnSelector.isStartName(grain.dateColumn()));
    }

    /// Qualifies a noun that tables of several schemas share, so that none of them stands for all.
    private String formatUniqueNoun(Table table, List<Table> selectedTables) {
        String noun = SchemaVocabulary.formatRowNoun(table.name());
        boolean shared = selectedTables.stream()
                .anyMatch(other -> !other.name().schema().equals(table.name().schema())
                        && SchemaVocabulary.formatRowNoun(other.name()).equals(noun));
        return shared ? SchemaVocabulary.formatWords(table.name().schema()) + " " + noun : noun;
    }

    private static ExaminedTable attachParent(ExaminedTable table, Map<TableName, ExaminedTable> tablesByName) {
        if (table.role() == TableRole.SNAPSHOT
                || !LINE_ITEM_NOUN.matcher(table.noun()).matches()) {
            return table;
        }
        List<ExaminedTable> parents = table.table().foreignKeys().stream()
                .flatMap(key -> Stream.ofNullable(tablesByName.get(key.target())))
                .filter(parent -> parent.role() == TableRole.EVENT && !parent.equals(table))
                .toList();
        return parents.size() != 1
                ? table
                : new ExaminedTable(
                        table.table(),
                        table.declaredName(),
                        table.noun(),
                        table.referenced(),
                        table.facts(),
                        TableRole.LINE_ITEM,
                        table.time(),
                        Optional.of(parents.getFirst()));
    }
}
