package dev.tabletalk.core.presentation;

import dev.tabletalk.core.presentation.MetricResultLayout.DerivedColumnKind;
import dev.tabletalk.core.presentation.MetricResultLayout.DerivedResultColumn;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/// The fields of a metric query's result, by role.
record MetricResultFields(MetricResultLayout layout, List<ResultField> fields) {
    List<ResultField> getKeys() {
        return fields.subList(0, layout.keyCount());
    }

    List<ResultField> getKeysAndMetrics() {
        return fields.subList(0, layout.keyCount() + layout.metricCount());
    }

    ResultField getMetric(int metricIndex) {
        return fields.get(layout.keyCount() + metricIndex);
    }

    Optional<MeasureField> findDerivedField(DerivedColumnKind kind, int metricIndex) {
        int index = layout.derivedColumns().indexOf(new DerivedResultColumn(kind, metricIndex));
        return index >= 0 && fields.get(getKeysAndMetrics().size() + index) instanceof MeasureField measure
                ? Optional.of(measure)
                : Optional.empty();
    }

    /// Returns the fields to plot: each running total instead of its metric, or else a single metric
    /// beside its previous values.
    List<ResultField> selectChartFields() {
        List<ResultField> chartFields = new ArrayList<>(getKeysAndMetrics());
        for (int index = 0; index < layout.metricCount(); index++) {
            int column = layout.keyCount() + index;
            findDerivedField(DerivedColumnKind.RUNNING_TOTAL, index).ifPresent(total -> chartFields.set(column, total));
        }
        if (layout.metricCount() == 1
                && chartFields.equals(getKeysAndMetrics())
                && getMetric(0) instanceof MeasureField metric) {
            findDerivedField(DerivedColumnKind.PREVIOUS_VALUE, 0)
                    .ifPresent(previous -> chartFields.add(previous.withQuantityOf(metric)));
        }
        return chartFields;
    }
}
