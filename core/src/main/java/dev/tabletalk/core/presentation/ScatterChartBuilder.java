package dev.tabletalk.core.presentation;

import dev.tabletalk.core.presentation.PlotData.ScatterPlot;
import dev.tabletalk.core.presentation.PlotData.ScatterPlotAxis;
import dev.tabletalk.core.presentation.PlotData.ScatterPlotPoint;
import dev.tabletalk.core.presentation.ResultShape.LabeledResultRow;
import java.util.List;
import java.util.Optional;

/// Builds a scatter plot of one measure against another.
final class ScatterChartBuilder {
    private static final int MIN_POINTS = 5;

    private ScatterChartBuilder() {}

    static Optional<ChartCandidate> buildChart(List<MeasureField> measures, List<LabeledResultRow> rows) {
        if (measures.size() != 2) {
            return Optional.empty();
        }
        MeasureField xMeasure = measures.get(0);
        MeasureField yMeasure = measures.get(1);
        MeasureAxis xAxis = new MeasureAxis(List.of(xMeasure));
        MeasureAxis yAxis = new MeasureAxis(List.of(yMeasure));
        List<ScatterPlotPoint> points = rows.stream()
                .filter(labeledResultRow -> xMeasure.hasFiniteValue(labeledResultRow.row())
                        && yMeasure.hasFiniteValue(labeledResultRow.row()))
                .map(labeledResultRow -> new ScatterPlotPoint(
                        labeledResultRow.name(),
                        xAxis.getScaledValue(xMeasure, labeledResultRow.row()),
                        yAxis.getScaledValue(yMeasure, labeledResultRow.row())))
                .toList();
        if (points.size() < MIN_POINTS || !xAxis.isDrawable() || !yMeasure.hasComparableValues()) {
            return Optional.empty();
        }
        PlotData plot = new ScatterPlot(
                new ScatterPlotAxis(xMeasure.label(), xAxis.getUnit().symbol()),
                new ScatterPlotAxis(yMeasure.label(), yAxis.getUnit().symbol()),
                points);
        return Optional.of(new ChartCandidate(plot, yAxis, List.of(xMeasure.label()), List.of()));
    }
}
