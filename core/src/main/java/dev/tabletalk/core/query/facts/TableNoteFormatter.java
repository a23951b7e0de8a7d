package dev.tabletalk.core.query.facts;

import dev.tabletalk.core.query.facts.FlagCondition.PatternFlagCondition;
import dev.tabletalk.core.query.facts.FlagCondition.ValueFlagCondition;
import dev.tabletalk.core.query.facts.TableFact.DeprecatedTable;
import dev.tabletalk.core.query.facts.TableFact.DisclaimedSubject;
import dev.tabletalk.core.query.facts.TableFact.EncodedColumn;
import dev.tabletalk.core.query.facts.TableFact.MinorUnitAmount;
import dev.tabletalk.core.query.facts.TableFact.RowCurrency;
import dev.tabletalk.core.query.facts.TableFact.RowFlag;
import dev.tabletalk.core.query.facts.TableFact.SnapshotGrain;
import dev.tabletalk.core.query.facts.TableFact.StoredMean;
import dev.tabletalk.core.sql.lexer.SqlQuoter;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/// Words the facts about a table as instructions for the model. A note contains no stored value that
/// the column's profile lacks.
final class TableNoteFormatter {
    private final List<String> tableNotes = new ArrayList<>();
    private final Map<String, List<String>> columnNotes = new LinkedHashMap<>();

    private TableNoteFormatter() {}

    static TableNotes formatNotes(List<TableFact> facts) {
        var formatter = new TableNoteFormatter();
        facts.forEach(formatter::addNotes);
        return new TableNotes(formatter.tableNotes, formatter.columnNotes);
    }

    private void addNotes(TableFact fact) {
        switch (fact) {
            case RowFlag flag ->
                formatFlagNote(flag)
                        .ifPresent(note -> addColumnNote(flag.column().name(), note));
            case SnapshotGrain snapshot
            when snapshot.listLevelColumns().isEmpty() && !snapshot.measures().isEmpty() ->
                tableNotes.add("one row per " + formatGrain(snapshot));
            case SnapshotGrain snapshot ->
                tableNotes.add(
                        "snapshots, one row per %s: never add up %s across dates; for the present, use the latest %s"
                                .formatted(
                                        formatGrain(snapshot),
                                        snapshot.listLevelColumns().isEmpty()
                                                ? "rows"
                                                : formatNames(snapshot.listLevelColumns().stream()),
                                        SqlQuoter.quoteIdentifier(snapshot.dateColumn())));
            case StoredMean mean when !mean.certain() -> {}
            case StoredMean mean ->
                addColumnNote(
                        mean.column(),
                        "to combine rows, weight it by " + SqlQuoter.quoteIdentifier(mean.weightColumn()));
            case MinorUnitAmount amount -> addColumnNote(amount.column(), "in minor units: divide by 100.0");
            case RowCurrency currency ->
                tableNotes.add("the currency of %s %s given by %s: if there are several, convert or group by it"
                        .formatted(
                                formatNames(currency.amountColumns().stream()),
                                currency.certain() ? "is" : "may be",
                                currency.parentKey()
                                                .map(key -> SqlQuoter.quoteIdentifier(
                                                                key.target().name()) + ".")
                                                .orElse("")
                                        + SqlQuoter.quoteIdentifier(currency.currencyColumn())));
            case EncodedColumn(String column, ValueEncoding encoding) ->
                addColumnNote(
                        column,
                        "%s: compare and sort %s"
                                .formatted(
                                        encoding.getDescription(),
                                        encoding.formatDecodingSql(SqlQuoter.quoteIdentifier(column))));
            case DeprecatedTable deprecated ->
                tableNotes.add(deprecated
                        .original()
                        .map(original -> "a copy or deprecated: use " + SqlQuoter.quoteTableName(original))
                        .orElse("deprecated: use it only if the question names it"));
            // The prompt already has the comment.
            case DisclaimedSubject _ -> {}
            case TableFact.UnreadSample _ -> {}
        }
    }

    /// Returns empty for a flag with two readings, so that the model adds no filter that nobody asked
    /// for.
    private static Optional<String> formatFlagNote(RowFlag flag) {
        FlagCondition condition = flag.condition();
        if (condition instanceof PatternFlagCondition pattern) {
            List<String> values = ColumnTraits.listProfiledValues(flag.column()).stream()
                    .filter(pattern::matchesValue)
                    .toList();
            if (values.isEmpty()) {
                return Optional.empty();
            }
            condition = ValueFlagCondition.of(flag.column(), values);
        }
        String advice = condition instanceof ValueFlagCondition values && !values.disclosable()
                ? "leave them out"
                : "keep only "
                        + condition.formatUnflaggedSql(
                                SqlQuoter.quoteIdentifier(flag.column().name()),
                                flag.column().nullable());
        String note = switch (flag.kind()) {
            case SUBTOTAL -> "some rows are totals of the others: to sum or rank, " + advice;
            case SUPERSEDED -> "rows are versions: for the present state, " + advice;
            default ->
                "marks %s rows: unless asked for them, %s".formatted(flag.kind().getAdjective(), advice);
        };
        return Optional.of(note).filter(_ -> flag.certain());
    }

    private void addColumnNote(String column, String note) {
        columnNotes.computeIfAbsent(column, _ -> new ArrayList<>()).add(note.replaceAll("\\R", " "));
    }

    private static String formatGrain(SnapshotGrain snapshot) {
        return formatNames(Stream.concat(Stream.of(snapshot.dateColumn()), snapshot.entityColumns().stream()));
    }

    private static String formatNames(Stream<String> names) {
        return names.map(SqlQuoter::quoteIdentifier).collect(Collectors.joining(", "));
    }
}
