package dev.tabletalk.core.semantic.compiler;

import static dev.tabletalk.core.semantic.compiler.DateSqlFormatter.formatPoint;

import dev.tabletalk.core.semantic.catalog.MetricExpression.AggregatedRows;
import dev.tabletalk.core.semantic.compiler.QueryTimeRange.RangePosition;
import dev.tabletalk.core.text.period.PeriodUnit;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/// Writes the `SELECT` that lists the periods of a time series, none of which is in the future. An open
/// end of the query's period, and each end of a series of integer years, is that of the data.
///
/// @param allRows every set of rows that the query aggregates
/// @param cteNamesByRows the CTEs of those that are grouped by their own period
record CalendarSelectBuilder(
        SqlBuildContext context, Collection<AggregatedRows> allRows, Map<AggregatedRows, String> cteNamesByRows) {
    String buildSelect() {
        PeriodUnit grain = context.plan().query().grain().orElseThrow();
        String series = context.plan().hasIntegerYears()
                ? DateSqlFormatter.formatYearSeries(
                        formatDataBound("min", "least"),
                        "least(%s, %s)"
                                .formatted(
                                        formatDataBound("max", "greatest"),
                                        DateSqlFormatter.formatYear(DateSqlFormatter.TODAY)))
                : DateSqlFormatter.formatPeriodSeries(formatFirstPeriod(grain), formatLastTime(grain), grain);
        return "SELECT " + series + " AS " + context.formatPeriodName();
    }

    private String formatFirstPeriod(PeriodUnit grain) {
        return context.range()
                .from()
                .map(from -> formatPoint(context.dates().truncatePoint(from, grain)))
                .orElseGet(() -> formatDataBound("min", "least"));
    }

    private String formatLastTime(PeriodUnit grain) {
        QueryTimeRange range = context.range();
        boolean hourly = grain == PeriodUnit.HOUR || range.hourly();
        String current = formatPoint(hourly ? DateSqlFormatter.NOW : DateSqlFormatter.TODAY);
        if (range.from().isEmpty() && range.until().isEmpty()) {
            return "least(" + formatDataBound("max", "greatest") + ", " + current + ")";
        }
        Optional<String> last = (range.isCurrent() ? range.findFixedEnd() : range.until())
                .map(until -> formatPoint(until.addShift(TimeShift.of(-1, hourly ? PeriodUnit.HOUR : PeriodUnit.DAY))));
        return last.map(time -> range.position() == RangePosition.PAST ? time : "least(" + time + ", " + current + ")")
                .orElse(current);
    }

    private String formatDataBound(String aggregate, String combiner) {
        List<String> bounds = allRows.stream()
                .map(rows -> new AggregatedRows(
                        rows.table(),
                        rows.filters(),
                        rows.time(),
                        rows.overTime(),
                        rows.snapshotKeys(),
                        List.of(),
                        Optional.empty()))
                .map(rows -> cteNamesByRows.containsKey(rows)
                        ? "(SELECT %s(%s) FROM %s)"
                                .formatted(aggregate, context.formatPeriodName(), cteNamesByRows.get(rows))
                        : AggregateSelectBuilder.buildPeriodBoundSubquery(context, rows, aggregate))
                .distinct()
                .toList();
        return bounds.size() == 1 ? bounds.getFirst() : combiner + "(" + String.join(", ", bounds) + ")";
    }
}
