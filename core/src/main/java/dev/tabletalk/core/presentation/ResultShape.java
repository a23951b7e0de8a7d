package dev.tabletalk.core.presentation;

import java.time.LocalDateTime;
import java.util.Comparator;
import java.util.List;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;

/// The structural class of a result, which determines both its finding and its chart.
sealed interface ResultShape {

    record EmptyResultShape(List<ResultField> fields) implements ResultShape {}

    record SingleRowResultShape(List<ResultField> fields) implements ResultShape {}

    /// Named rows that each have a measure value.
    ///
    /// @param rows the rows to rank, in the result's order
    /// @param measures the measures, with the one to rank by first
    /// @param lowestFirst whether the query asks for the lowest values
    /// @param hasExtreme whether the requested minimum or maximum is certain to be among `rows`
    /// @param complete whether no row was omitted, so that the opposite extreme is also among `rows`
    /// @param ordered whether the query specifies the order of the rows
    record RankingResultShape(
            List<LabeledResultRow> rows,
            RowLabelFormatter nameFormatter,
            List<MeasureField> measures,
            boolean lowestFirst,
            boolean hasExtreme,
            boolean complete,
            boolean ordered)
            implements ResultShape {
        MeasureField getPrimaryMeasure() {
            return measures.getFirst();
        }

        /// Returns the rows that have a value, sorted in the requested direction.
        List<LabeledResultRow> getRankedRows() {
            Comparator<LabeledResultRow> ascending = Comparator.comparing(
                    LabeledResultRow::row, getPrimaryMeasure().getRowComparator());
            return rows.stream()
                    .filter(labeledResultRow -> getPrimaryMeasure().hasFiniteValue(labeledResultRow.row()))
                    .sorted(lowestFirst ? ascending : ascending.reversed())
                    .toList();
        }
    }

    record LabeledResultRow(String name, int row) {}

    /// Measures over time: one series for each measure, or for each value of `seriesField`.
    ///
    /// @param periods every period that has a row, ascending
    /// @param completePeriods the periods that are covered completely, and so can be compared
    record TrendResultShape(
            TimeField timeField,
            Optional<CategoryField> seriesField,
            List<TrendSeries> series,
            List<LocalDateTime> periods,
            List<LocalDateTime> completePeriods,
            ResultPeriodCoverage coverage,
            boolean complete)
            implements ResultShape {}

    /// One series of a trend. `rowByPeriod` has the row index for each period in which the series has a value.
    record TrendSeries(String name, MeasureField measure, NavigableMap<LocalDateTime, Integer> rowByPeriod) {
        int getRowIndex(LocalDateTime period) {
            return Objects.requireNonNull(rowByPeriod.get(period));
        }
    }

    /// Rows that are neither a ranking nor a trend.
    ///
    /// @param rowNames one name for each row, or empty if no field names the rows
    record ListingResultShape(
            int rowCount,
            List<String> rowNames,
            List<ResultField> fields,
            List<MeasureField> measures,
            boolean complete,
            boolean truncated)
            implements ResultShape {}
}
