package dev.tabletalk.core.semantic.query;

import dev.tabletalk.core.text.period.PeriodReference;
import dev.tabletalk.core.text.period.PeriodUnit;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;

/// A request for metrics. Metrics and dimensions are given by name or synonym.
///
/// @param grain the unit by which to group time, if the result is a time series
public record MetricQuery(
        List<String> metrics,
        List<String> groupBy,
        Optional<PeriodUnit> grain,
        List<DimensionFilter> filters,
        Optional<PeriodReference> period,
        Optional<PeriodComparison> comparison,
        Optional<MetricTransform> transform,
        List<MetricSortKey> orderBy,
        OptionalInt limit) {
    /// Keeps the rows whose `dimension` has one of `values`, or none of them if `negated`.
    public record DimensionFilter(String dimension, List<String> values, boolean negated) {}

    /// Sorts by the metric or dimension `name`.
    public record MetricSortKey(String name, boolean descending) {}

    /// The period with which to compare each value.
    public enum PeriodComparison {
        PREVIOUS_PERIOD,
        PREVIOUS_YEAR
    }

    /// A column to derive from each metric.
    public enum MetricTransform {
        RUNNING_TOTAL,
        SHARE_OF_TOTAL
    }
}
