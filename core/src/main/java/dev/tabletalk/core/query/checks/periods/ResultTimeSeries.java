package dev.tabletalk.core.query.checks.periods;

import dev.tabletalk.core.query.checks.CheckContext;
import dev.tabletalk.core.sql.analyzer.DateColumn;
import dev.tabletalk.core.sql.analyzer.ResolvedField;
import dev.tabletalk.core.sql.analyzer.ResolvedField.TableField;
import dev.tabletalk.core.sql.analyzer.TimePeriodLineage;
import dev.tabletalk.core.text.TextFormatter;
import dev.tabletalk.core.text.TimeGrain;
import java.time.LocalDateTime;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/// The time periods for which a result has values.
///
/// @param source the stored date column that was bucketed into the periods, if known
/// @param fiscal whether the periods are numbered years that need not align with the calendar
record ResultTimeSeries(
        Optional<TableField> source, TimeGrain grain, List<LocalDateTime> periodStarts, boolean fiscal) {
    private static final int MIN_DATES_TO_INFER_GRAIN = 3;

    /// Returns the series with the finest grain among the result columns.
    static Optional<ResultTimeSeries> findFinestSeries(CheckContext checkContext) {
        return checkContext.analysis().getOutputPeriods().stream()
                .flatMap(lineage -> fromResultColumn(checkContext, lineage).stream())
                .filter(series -> !series.periodStarts.isEmpty() && series.grain != TimeGrain.MOMENT)
                .max(Comparator.comparing(ResultTimeSeries::grain));
    }

    LocalDateTime getFirstPeriodStart() {
        return Collections.min(periodStarts);
    }

    LocalDateTime getLastPeriodStart() {
        return Collections.max(periodStarts);
    }

    LocalDateTime getPeriodEnd(LocalDateTime start) {
        return grain.addPeriods(start, 1);
    }

    /// Returns the start of the period that contains `timestamp`.
    Optional<LocalDateTime> findContainingPeriod(LocalDateTime timestamp) {
        return periodStarts.stream()
                .filter(start ->
                        !start.isAfter(timestamp) && getPeriodEnd(start).isAfter(timestamp))
                .findFirst();
    }

    /// Returns the capitalized name of the period that begins at `start`.
    String formatPeriodName(LocalDateTime start) {
        return TextFormatter.capitalizeFirstLetter(grain.formatPeriodPhrase(start));
    }

    private static Optional<ResultTimeSeries> fromResultColumn(CheckContext checkContext, TimePeriodLineage lineage) {
        int column = lineage.columnIndex();
        ResolvedField output = checkContext.getQuery().getOutputFields().get(column);
        Optional<DateColumn> dateColumn = lineage.dateColumn();
        boolean hasDateType =
                checkContext.result().columns().get(column).type().family().isDateOrTimestamp();
        List<LocalDateTime> periodStarts = checkContext.result().rows().stream()
                .flatMap(row -> parseTimestampCell(row.get(column)).stream())
                .distinct()
                .toList();
        Optional<DateColumn> shifted = lineage.shiftedColumn();
        if (!hasDateType && lineage.fiscalYear()) {
            return Optional.of(
                    new ResultTimeSeries(shifted.map(DateColumn::field), TimeGrain.YEAR, periodStarts, true));
        }
        if (hasDateType && shifted.isPresent()) {
            return shifted.map(
                    fiscal -> new ResultTimeSeries(Optional.of(fiscal.field()), fiscal.unit(), periodStarts, false));
        }
        if (!hasDateType && dateColumn.isEmpty()) {
            return Optional.empty();
        }
        // For dates that were stored or generated already truncated, the grain can only be inferred from the values.
        boolean canInferGrain = (output.findTableField().isPresent() || dateColumn.isEmpty())
                && periodStarts.size() >= MIN_DATES_TO_INFER_GRAIN;
        Optional<TableField> source = dateColumn.or(lineage::joinedColumn).map(DateColumn::field);
        return (canInferGrain ? Optional.of(TimeGrain.findCommonGrain(periodStarts)) : dateColumn.map(DateColumn::unit))
                .map(grain -> new ResultTimeSeries(source, grain, periodStarts, false))
                .map(series -> series.grain == TimeGrain.YEAR ? series.refineYearGrain(checkContext, column) : series);
    }

    /// Returns a monthly or quarterly series if another result column numbers the months or quarters of
    /// `yearColumnIndex`; otherwise returns this series.
    private ResultTimeSeries refineYearGrain(CheckContext checkContext, int yearColumnIndex) {
        for (TimePeriodLineage lineage : checkContext.analysis().getOutputPeriods()) {
            int partColumnIndex = lineage.columnIndex();
            Optional<DateColumn> part = lineage.partOfYear();
            if (part.isPresent() && source.equals(part.map(DateColumn::field))) {
                TimeGrain finerGrain = part.get().unit();
                List<LocalDateTime> combinedStarts = checkContext.result().rows().stream()
                        .filter(row -> String.valueOf(row.get(partColumnIndex)).matches("\\d\\d?"))
                        .flatMap(row -> parseTimestampCell(row.get(yearColumnIndex))
                                .map(year -> finerGrain.addPeriods(
                                        year, Long.parseLong(String.valueOf(row.get(partColumnIndex))) - 1))
                                .stream())
                        .distinct()
                        .toList();
                return new ResultTimeSeries(source, finerGrain, combinedStarts, false);
            }
        }
        return this;
    }

    private static Optional<LocalDateTime> parseTimestampCell(@Nullable String cell) {
        return Optional.ofNullable(cell).flatMap(TimestampParser::parseTimestamp);
    }
}
