package dev.tabletalk.core.query.facts;

import dev.tabletalk.core.query.facts.TableFact.LevelEvidence;
import dev.tabletalk.core.query.facts.TableFact.SnapshotGrain;
import dev.tabletalk.core.schema.Column;
import dev.tabletalk.core.schema.Table;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Gatherers;
import java.util.stream.IntStream;

/// Finds whether a table repeats a level, such as a balance, for each date.
final class SnapshotDetector {
    private static final Pattern SNAPSHOT_WORD = ColumnTraits.compileWords(
            "snapshots?|snap|snaps|as of|asof|as at|point.in.time|stock.?take|as (?:it|they) stood|eod|eom|(?:day|month).end|end.of.(?:day|month)");
    private static final Pattern PERIODIC_WORD = ColumnTraits.compileWords(
            "daily|weekly|monthly|quarterly|yearly|nightly|history|(?:each|every|per) (?:day|night|week|month)");
    private static final Pattern LEVEL_WORD = ColumnTraits.compileWords(
            "balances?|bal|mrr|arr|on ?hand|qoh|stock|inventory|headcount|head count|fte|outstanding|level|backlog"
                    + "|subscribers|followers|members|seats|active|open|aum|population|cumulative|running|ytd"
                    + "|to date|closing|ending|(?:end of|at) (?:the |that )?(?:day|week|month)|month.end"
                    + "|occupied|owed|receivables?|payables?|available|point.in.time|(?:not|never) (?:be )?(?:sum|summed|add|added|additive)");
    private static final Pattern LEVEL_TABLE_WORD =
            ColumnTraits.compileWords("balances?|inventory|stock(?! prices?)|headcounts?|levels?|positions|holdings");
    private static final Pattern FLOW_WORD = ColumnTraits.compileWords(
            "new|change|delta|diff|added|removed|churn|churned|lost|gained|expansion|contraction|movements?|sold"
                    + "|sales|revenue|received|shipped|hires|spend|paid|adjustment|in$|out$|inflow|outflow"
                    + "|payments?|invoices?|payroll|charges?|expenses?|costs?|budgets?");

    /// A name such as `day`, `as_of` or `month_end_date`, as opposed to the date of an event such as
    /// `opened_on`.
    private static final Pattern OBSERVATION_DATE_NAME =
            Pattern.compile("(.* )?(date|dt|ds|day|week|month|quarter|year|period)( (end|ending|start|date|key|id))*"
                    + "|(snapshot|snap|as of|asof|as at|measured|recorded|captured|counted|taken|observed)( .*)?");

    private static final Pattern EVENT_WORD = ColumnTraits.compileWords(
            "^start|^end|due|birth|hire|signup|expiry|(?!(?:measur|record|captur|count|observ)ed)\\w{3,}ed");
    private static final double MIN_PANEL_DENSITY = 0.6;
    private static final double MAX_STEADY_CHANGE = 0.05;
    private static final int MIN_STEADY_CHANGE_COUNT = 6;

    private SnapshotDetector() {}

    static Optional<SnapshotGrain> detectSnapshot(Table table, RowSample sample) {
        if (FLOW_WORD.matcher(ColumnTraits.formatWords(table.name().name())).find()) {
            return Optional.empty();
        }
        return table.getVisibleColumns().stream()
                .filter(column -> isObservationDate(table, column)
                        || column.type().family().isDateOrTimestamp())
                .min(Comparator.comparing((Column column) -> !isObservationDate(table, column))
                        .thenComparing(column -> !ColumnTraits.hasNameWord(column, SNAPSHOT_WORD))
                        .thenComparing(column -> !column.type().family().isDateOrTimestamp())
                        .thenComparing(column -> column.name().matches("(?i).*year.*")))
                .flatMap(date -> detectGrain(table, sample, date));
    }

    private static Optional<SnapshotGrain> detectGrain(Table table, RowSample sample, Column date) {
        boolean namedDate = isObservationDate(table, date);
        boolean declared = ColumnTraits.hasNameWord(date, SNAPSHOT_WORD)
                || (namedDate && ColumnTraits.hasNameOrCommentWord(table, SNAPSHOT_WORD));
        List<Column> measures = table.getVisibleColumns().stream()
                .filter(column -> ColumnTraits.isAdditiveMeasure(table, column)
                        && !column.equals(date)
                        && !ColumnTraits.hasNameWord(column, FLOW_WORD))
                .toList();
        if (measures.isEmpty() && !declared) {
            return Optional.empty();
        }
        Optional<List<String>> key = table.uniqueKeys().stream()
                .filter(columns -> columns.contains(date.name()))
                .findFirst();
        List<Column> entityColumns = table.getVisibleColumns().stream()
                .filter(column -> !column.equals(date) && !ColumnTraits.isPeriodName(column))
                .filter(column -> key.map(columns -> columns.contains(column.name()))
                        .orElseGet(() -> !ColumnTraits.isUnique(table, column)
                                && (ColumnTraits.isIdentifier(table, column) || ColumnTraits.isText(column))
                                && !isRowIdentifier(column)))
                .toList();
        List<Optional<String>> dates = sample.listValues(date);
        Collection<List<Integer>> series = groupRowsByEntity(sample, dates, entityColumns);
        // One series alone is any table with a row for each of several dates.
        boolean confirmed = declared
                || (namedDate && (key.isPresent() || ColumnTraits.hasNameOrCommentWord(table, PERIODIC_WORD)))
                || ((namedDate || series.size() > 1) && isDensePanel(dates, series));
        if (!confirmed) {
            return Optional.empty();
        }
        boolean allMeasuresAreLevels = declared
                || LEVEL_TABLE_WORD
                        .matcher(ColumnTraits.formatWords(table.name().name()))
                        .find();
        Map<String, LevelEvidence> evidenceByMeasure = measures.stream()
                .collect(Collectors.toMap(Column::name, column -> {
                    if (allMeasuresAreLevels || ColumnTraits.hasNameOrCommentWord(column, LEVEL_WORD)) {
                        return LevelEvidence.DECLARED;
                    }
                    return isSteady(sample.listNumbers(column), series) ? LevelEvidence.STEADY : LevelEvidence.NONE;
                }));
        return Optional.of(new SnapshotGrain(
                date.name(), entityColumns.stream().map(Column::name).toList(), evidenceByMeasure));
    }

    private static boolean isRowIdentifier(Column column) {
        return ColumnTraits.formatWords(column.name()).matches("((row|snapshot|snap) )?(id|key)");
    }

    private static boolean isObservationDate(Table table, Column column) {
        boolean isDate = column.type().family().isDateOrTimestamp();
        boolean inKey = table.uniqueKeys().stream().anyMatch(key -> key.contains(column.name()));
        return (isDate && inKey && !column.name().matches("(?i).*(from|start|effective).*"))
                || (ColumnTraits.matchesName(column, OBSERVATION_DATE_NAME)
                        && !ColumnTraits.hasNameWord(column, EVENT_WORD)
                        && (isDate
                                || ColumnTraits.isPeriodName(column)
                                || !ColumnTraits.isMeasure(table, column)
                                || ColumnTraits.hasNameWord(column, SNAPSHOT_WORD)));
    }

    /// Returns the indexes of each entity's sampled rows, in the order of their dates.
    private static Collection<List<Integer>> groupRowsByEntity(
            RowSample sample, List<Optional<String>> dates, List<Column> entityColumns) {
        List<List<Optional<String>>> entityValues = entityColumns.stream()
                .map(sample::listValues)
                .filter(values -> !values.isEmpty())
                .toList();
        return IntStream.range(0, dates.size())
                .boxed()
                .sorted(Comparator.comparing(row -> dates.get(row).orElse("")))
                .collect(Collectors.groupingBy(row ->
                        entityValues.stream().map(values -> values.get(row)).toList()))
                .values();
    }

    /// Returns whether most entities have exactly one row on most dates.
    private static boolean isDensePanel(List<Optional<String>> dates, Collection<List<Integer>> series) {
        int dateCount = Set.copyOf(dates).size();
        return dateCount > 1
                && dates.size() >= MIN_PANEL_DENSITY * series.size() * dateCount
                && series.stream()
                        .allMatch(
                                rows -> rows.stream().map(dates::get).distinct().count() == rows.size());
    }

    /// Returns whether nearly all changes from one date to the next are small. A flow is noisier.
    private static boolean isSteady(double[] values, Collection<List<Integer>> series) {
        List<Boolean> smallChanges = series.stream()
                .filter(rows -> rows.size() > 1 && values.length > 0)
                .flatMap(rows -> rows.stream().map(row -> values[row]).gather(Gatherers.windowSliding(2)))
                .map(pair -> Math.abs(pair.getLast() - pair.getFirst()) < MAX_STEADY_CHANGE * Math.abs(pair.getFirst()))
                .toList();
        return smallChanges.size() >= MIN_STEADY_CHANGE_COUNT
                && Collections.frequency(smallChanges, true) >= 0.8 * smallChanges.size();
    }
}
