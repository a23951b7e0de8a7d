package dev.tabletalk.core.semantic.compiler;

import static java.util.Objects.requireNonNull;

import dev.tabletalk.core.presentation.MetricResultLayout.DerivedColumnKind;
import dev.tabletalk.core.presentation.MetricResultLayout.DerivedResultColumn;
import dev.tabletalk.core.presentation.ResultLabels.ColumnLabel;
import dev.tabletalk.core.schema.TableName;
import dev.tabletalk.core.semantic.catalog.DimensionRoute;
import dev.tabletalk.core.semantic.catalog.MetricExpression;
import dev.tabletalk.core.semantic.catalog.ResolvedDimension;
import dev.tabletalk.core.semantic.catalog.ResolvedMetric;
import dev.tabletalk.core.semantic.query.MetricQuery;
import dev.tabletalk.core.text.period.PeriodLength;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.Stream;

/// A valid metric query with its names, join paths and result columns resolved.
///
/// @param comparisonOffset how much earlier the compared values are
/// @param ranking the query for the groups to keep, if a time series is limited to its top groups
record MetricQueryPlan(
        MetricQuery query,
        List<ResolvedMetric> metrics,
        Optional<ColumnLabel> periodColumn,
        List<GroupColumn> groupColumns,
        List<MetricColumn> metricColumns,
        List<PlannedFilter> filters,
        Optional<PeriodLength> comparisonOffset,
        List<PlannedSortKey> sortKeys,
        OptionalInt limit,
        Optional<MetricQueryPlan> ranking) {
    /// A dimension with its route from each table of the query.
    ///
    /// @param label the name, with the join path if the asker chose one
    record RoutedDimension(ResolvedDimension dimension, String label, Map<TableName, DimensionRoute> routes) {
        DimensionRoute getRoute(TableName table) {
            return requireNonNull(routes.get(table));
        }
    }

    record GroupColumn(ColumnLabel label, RoutedDimension dimension) {}

    /// A column that is `expression` of each result row, or is derived from that of several rows.
    ///
    /// @param role empty for a metric that was asked for
    record MetricColumn(
            ColumnLabel label,
            MetricExpression expression,
            ColumnDerivation derivation,
            Optional<DerivedResultColumn> role) {
        MetricColumn(ColumnLabel label, MetricExpression expression, ColumnDerivation derivation) {
            this(label, expression, derivation, Optional.empty());
        }

        MetricColumn withRole(DerivedColumnKind kind, int metricIndex) {
            return new MetricColumn(
                    label, expression, derivation, Optional.of(new DerivedResultColumn(kind, metricIndex)));
        }
    }

    enum ColumnDerivation {
        NONE,
        RUNNING_SUM,
        /// The percentage of the sum of the groups.
        SHARE_OF_SUM,
        /// The percentage of the ungrouped value, for groups that overlap.
        SHARE_OF_UNGROUPED
    }

    record PlannedFilter(RoutedDimension dimension, List<String> values, boolean negated) {}

    record PlannedSortKey(ColumnLabel column, boolean descending) {}

    List<ColumnLabel> getKeyLabels() {
        return Stream.concat(periodColumn.stream(), groupColumns.stream().map(GroupColumn::label))
                .toList();
    }

    List<ColumnLabel> getColumnLabels() {
        return Stream.concat(getKeyLabels().stream(), metricColumns.stream().map(MetricColumn::label))
                .toList();
    }

    /// Returns whether periods are integer years instead of dates.
    boolean hasIntegerYears() {
        return metrics.stream()
                .flatMap(metric -> metric.expression().streamTerms())
                .anyMatch(term -> term.rows().hasIntegerYear());
    }
}
