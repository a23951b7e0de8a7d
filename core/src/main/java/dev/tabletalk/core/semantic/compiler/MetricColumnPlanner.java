package dev.tabletalk.core.semantic.compiler;

import static dev.tabletalk.core.semantic.compiler.CompilationAbortedException.forInvalidQuery;

import dev.tabletalk.core.presentation.MetricResultLayout.DerivedColumnKind;
import dev.tabletalk.core.presentation.ResultLabels.ColumnLabel;
import dev.tabletalk.core.schema.TypeFamily;
import dev.tabletalk.core.semantic.catalog.MetricExpression;
import dev.tabletalk.core.semantic.catalog.MetricExpression.AggregateKind;
import dev.tabletalk.core.semantic.catalog.MetricExpression.AggregateTerm;
import dev.tabletalk.core.semantic.catalog.MetricExpression.ArithmeticTerm;
import dev.tabletalk.core.semantic.catalog.MetricExpression.ConstantTerm;
import dev.tabletalk.core.semantic.catalog.MetricExpression.CumulativeWindow;
import dev.tabletalk.core.semantic.catalog.MetricExpression.TemplateTerm;
import dev.tabletalk.core.semantic.catalog.ResolvedMetric;
import dev.tabletalk.core.semantic.compiler.MetricQueryPlan.ColumnDerivation;
import dev.tabletalk.core.semantic.compiler.MetricQueryPlan.MetricColumn;
import dev.tabletalk.core.semantic.model.MetricCalculation.CumulativeCutoff;
import dev.tabletalk.core.semantic.query.MetricQuery;
import dev.tabletalk.core.text.MeasurementUnit;
import dev.tabletalk.core.text.period.PeriodCalendar;
import dev.tabletalk.core.text.period.PeriodLength;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/// Plans the metric columns of a result, and the columns that are derived from them.
record MetricColumnPlanner(MetricQuery query, SqlNameAllocator columnNames, PeriodCalendar calendar) {
    private static final MetricExpression HUNDRED = new ConstantTerm("100.0");

    List<MetricColumn> planColumns(List<ResolvedMetric> metrics, Optional<PeriodLength> comparisonOffset) {
        List<MetricColumn> columns = new ArrayList<>();
        metrics.forEach(
                metric -> columns.add(planColumn(metric, "", metric.definition().unit(), getValue(metric))));
        comparisonOffset.ifPresent(offset -> metrics.forEach(metric -> {
            int index = metrics.indexOf(metric);
            MetricColumn previous = planColumn(
                    metric,
                    MetricQueryDescriber.describeComparedPeriod(query, offset, calendar),
                    metric.definition().unit(),
                    getValue(metric).mapRows(rows -> rows.withOffset(offset)));
            columns.add(previous.withRole(DerivedColumnKind.PREVIOUS_VALUE, index));
            if (isNumber(metric)) {
                columns.add(planChange(metric, previous.expression()).withRole(DerivedColumnKind.CHANGE, index));
            }
        }));
        query.transform()
                .ifPresent(transform -> metrics.forEach(metric -> columns.add(
                        switch (transform) {
                            case RUNNING_TOTAL ->
                                planRunningTotal(metric)
                                        .withRole(DerivedColumnKind.RUNNING_TOTAL, metrics.indexOf(metric));
                            case SHARE_OF_TOTAL ->
                                planShare(metric).withRole(DerivedColumnKind.SHARE_OF_TOTAL, metrics.indexOf(metric));
                        })));
        return columns;
    }

    private MetricColumn planChange(ResolvedMetric metric, MetricExpression previous) {
        var difference = new ArithmeticTerm(getValue(metric), "-", previous);
        MeasurementUnit unit = MeasurementUnit.of(metric.definition().unit());
        if (unit.isPercent() || !unit.hasTrueZero()) {
            return planColumn(
                    metric,
                    "change",
                    unit.isPercent() ? "points" : metric.definition().unit(),
                    difference);
        }
        var relativeChange = new ArithmeticTerm(
                new ArithmeticTerm(HUNDRED, "*", difference), "/", new TemplateTerm("abs(%s)", List.of(previous)));
        return planColumn(metric, "change", "%", relativeChange);
    }

    private MetricColumn planRunningTotal(ResolvedMetric metric) {
        if (query.grain().isEmpty()) {
            throw forInvalidQuery("A running total needs a grain, such as by month.");
        }
        if (metric.isBalance() || isCumulative(metric)) {
            throw forInvalidQuery(MetricQueryDescriber.formatLabel(metric.getName())
                    + " is a balance or already cumulative, so it has no running total.");
        }
        ColumnLabel label =
                createLabel(metric, "running total", metric.definition().unit());
        var window = new CumulativeWindow(Optional.empty(), Optional.empty(), true, CumulativeCutoff.PERIOD_END);
        return metric.expression().isAdditive()
                ? new MetricColumn(label, getValue(metric), ColumnDerivation.RUNNING_SUM)
                : new MetricColumn(
                        label, getValue(metric).mapRows(rows -> rows.withWindow(window)), ColumnDerivation.NONE);
    }

    private MetricColumn planShare(ResolvedMetric metric) {
        boolean hasGroups = !query.groupBy().isEmpty();
        if (!hasGroups && query.grain().isEmpty()) {
            throw forInvalidQuery("A share of the total needs a dimension or a grain.");
        }
        ColumnLabel label = createLabel(metric, "share of total", "%");
        if (metric.expression().isAdditive() && (hasGroups || !(metric.isBalance() || isCumulative(metric)))) {
            return new MetricColumn(label, metric.expression(), ColumnDerivation.SHARE_OF_SUM);
        }
        if (hasGroups
                && metric.expression() instanceof AggregateTerm term
                && term.kind() == AggregateKind.DISTINCT_COUNT) {
            return new MetricColumn(label, term, ColumnDerivation.SHARE_OF_UNGROUPED);
        }
        throw forInvalidQuery("The values of " + MetricQueryDescriber.formatName(metric.getName())
                + " do not add up, so they have no share of a total.");
    }

    private MetricColumn planColumn(ResolvedMetric metric, String suffix, String unit, MetricExpression expression) {
        return new MetricColumn(createLabel(metric, suffix, unit), expression, ColumnDerivation.NONE);
    }

    private ColumnLabel createLabel(ResolvedMetric metric, String suffix, String unit) {
        String label = MetricQueryDescriber.formatLabel(metric.getName()) + (suffix.isEmpty() ? "" : " " + suffix);
        return new ColumnLabel(columnNames.allocateName(label), label, unit);
    }

    private static MetricExpression getValue(ResolvedMetric metric) {
        return metric.fraction() ? new ArithmeticTerm(HUNDRED, "*", metric.expression()) : metric.expression();
    }

    private static boolean isNumber(ResolvedMetric metric) {
        return metric.expression()
                .streamTerms()
                .map(term -> term.sql().family())
                .allMatch(family -> family.isNumber() || family == TypeFamily.OTHER);
    }

    private static boolean isCumulative(ResolvedMetric metric) {
        return metric.expression()
                .streamTerms()
                .anyMatch(term -> term.rows().window().isPresent());
    }
}
