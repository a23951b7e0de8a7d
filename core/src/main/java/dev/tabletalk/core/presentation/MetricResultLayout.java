package dev.tabletalk.core.presentation;

import java.time.LocalDateTime;
import java.util.List;

/// The roles of the columns of a compiled metric query: `keyCount` keys, `metricCount` metrics, and
/// then `derivedColumns`.
///
/// @param scope the filters and the period, such as "web, last month", or empty if there are none
/// @param comparedPeriod such as "previous month", or empty if nothing is compared
/// @param unfinished whether the comparison of the current period ends at the same point of the earlier
///     one
/// @param periodBounds the closed bounds of the query's period, without those of compared or cumulative
///     rows
public record MetricResultLayout(
        int keyCount,
        int metricCount,
        List<DerivedResultColumn> derivedColumns,
        String scope,
        String comparedPeriod,
        boolean unfinished,
        List<LocalDateTime> periodBounds) {
    /// A column that is derived from the metric at `metricIndex` among the metrics.
    public record DerivedResultColumn(DerivedColumnKind kind, int metricIndex) {}

    public enum DerivedColumnKind {
        PREVIOUS_VALUE,
        /// The change from the previous value: relative if its unit is "%", and otherwise the
        /// difference.
        CHANGE,
        RUNNING_TOTAL,
        SHARE_OF_TOTAL
    }
}
