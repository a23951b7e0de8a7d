package dev.tabletalk.core.query.facts;

import dev.tabletalk.core.execution.ResultTable;
import dev.tabletalk.core.query.facts.TableFact.MinorUnitAmount;
import dev.tabletalk.core.query.facts.TableFact.RowFlag;
import dev.tabletalk.core.query.facts.TableFact.UnreadSample;
import dev.tabletalk.core.schema.Schema;
import dev.tabletalk.core.schema.Table;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// Derives all facts about one table. It reads the sample only if a name or a type proposes a fact that
/// needs it.
final class TableFactLearner {
    private static final Logger LOG = LoggerFactory.getLogger(TableFactLearner.class);

    private TableFactLearner() {}

    /// Returns the facts about `storedTable`.
    ///
    /// @param sampleReader runs a statement, and returns empty if it failed
    static List<TableFact> learnFacts(
            Table storedTable, Schema schema, Function<String, Optional<ResultTable>> sampleReader) {
        // The guard lets a query join on a pseudonymized column, but not read it.
        Table table = storedTable.withVisibilityAndColumns(
                storedTable.visibility(),
                storedTable.getVisibleColumns().stream()
                        .filter(column -> !column.masking().isPseudonymized())
                        .toList());
        var sample = new RowSample(table, sampleReader);
        try {
            List<TableFact> facts = detectFacts(table, schema, sample);
            return sample.hasReadFailed()
                    ? Stream.concat(facts.stream(), Stream.of(new UnreadSample()))
                            .toList()
                    : facts;
        } catch (RuntimeException e) {
            LOG.warn("Could not learn the facts about a table", e);
            return List.of(new UnreadSample());
        }
    }

    private static List<TableFact> detectFacts(Table table, Schema schema, RowSample sample) {
        List<RowFlag> flags = new RowFlagDetector(table, sample).detectFlags();
        Predicate<RowFlag> marksVersions = flag -> flag.kind() == RowFlagKind.SUPERSEDED;
        Optional<RowFlag> history = HistoryDetector.detectHistory(
                table, sample, flags.stream().filter(marksVersions).findFirst());
        return Stream.<Stream<? extends TableFact>>of(
                        DeprecationDetector.detectDeprecation(table, schema),
                        flags.stream().filter(marksVersions.negate()),
                        history.stream(),
                        SubtotalDetector.detectSubtotals(table, sample),
                        history.isEmpty() ? SnapshotDetector.detectSnapshot(table, sample).stream() : Stream.empty(),
                        StoredMeanDetector.detectMeans(table, sample),
                        table.getVisibleColumns().stream()
                                .filter(column -> MinorUnitAnalyzer.isMinorUnitColumn(table, column))
                                .map(column -> new MinorUnitAmount(column.name())),
                        CurrencyDetector.detectCurrency(table, schema).stream(),
                        ValueEncodingDetector.detectEncodings(table, sample))
                .<TableFact>flatMap(facts -> facts)
                .toList();
    }
}
