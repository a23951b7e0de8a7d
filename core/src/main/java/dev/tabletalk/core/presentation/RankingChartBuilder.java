package dev.tabletalk.core.presentation;

import dev.tabletalk.core.presentation.PlotData.BarPlot;
import dev.tabletalk.core.presentation.PlotData.PlotSeries;
import dev.tabletalk.core.presentation.ResultShape.LabeledResultRow;
import dev.tabletalk.core.presentation.ResultShape.RankingResultShape;
import dev.tabletalk.core.text.DisplayLanguage;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/// Builds the chart for a ranking: a bar plot, a grouped bar plot if there are two dimensions, or a scatter plot if
/// there are two measures and too many rows for bars.
record RankingChartBuilder(RankingResultShape ranking, DisplayLanguage language) {
    private static final int MAX_BARS = 20;
    private static final int MAX_BARS_IN_SEQUENCE = 31;
    private static final int MAX_GROUPED_BARS = 36;

    Optional<ChartCandidate> buildChart() {
        if (ranking.getRankedRows().size() < 2) {
            return Optional.empty();
        }
        return buildGroupedBarChart()
                .or(() -> canPlotAllRows()
                        ? Optional.empty()
                        : ScatterChartBuilder.buildChart(ranking.measures(), ranking.rows()))
                .or(() -> Optional.of(buildBarChart()));
    }

    private List<ResultField> getKeyFields() {
        return ranking.nameFormatter().keys();
    }

    private boolean canPlotAllRows() {
        return ranking.rows().size() <= (isNumericSequence() ? MAX_BARS_IN_SEQUENCE : MAX_BARS);
    }

    /// Returns whether the only key is numeric and not an id, such as an hour of the day or a star rating. Such
    /// keys are labeled with the bare number.
    private boolean isNumericSequence() {
        return getKeyFields().size() == 1
                && getKeyFields().getFirst() instanceof CategoryField key
                && key.family().isNumber()
                && !key.label().endsWith("ID");
    }

    private ChartCandidate buildBarChart() {
        List<LabeledResultRow> plottedRows = selectPlottedRows();
        MeasureAxis axis = MeasureAxis.createSharedAxis(
                ranking.measures(), Math.clamp(MAX_GROUPED_BARS / plottedRows.size(), 1, ChartCandidate.MAX_SERIES));
        List<String> names = plottedRows.stream()
                .map(labeledResultRow -> isNumericSequence()
                        ? ((CategoryField) getKeyFields().getFirst()).formatTickLabel(labeledResultRow.row())
                        : labeledResultRow.name())
                .toList();
        List<Optional<Integer>> rows = plottedRows.stream()
                .map(labeledResultRow -> Optional.of(labeledResultRow.row()))
                .toList();
        List<PlotSeries> series = axis.getMeasures().stream()
                .map(measure -> axis.buildSeries(measure.label(), measure, rows))
                .toList();
        List<String> notes = canPlotAllRows()
                ? List.of()
                : List.of(ChartCandidate.formatSubsetNote(
                        plottedRows.size(),
                        ranking.lowestFirst() ? "lowest" : "highest",
                        ranking.rows().size(),
                        language));
        List<String> dimensionLabels = ranking.nameFormatter().isFullName()
                ? List.of()
                : getKeyFields().stream().map(ResultField::label).toList();
        return new ChartCandidate(new BarPlot(names, series, axis.getUnit().symbol()), axis, dimensionLabels, notes);
    }

    /// Returns the rows to plot. If there are too many, it returns the top-ranked ones. Otherwise it uses the
    /// query's order if there is one, or else sorts by value with the rows that have no value last.
    private List<LabeledResultRow> selectPlottedRows() {
        if (!canPlotAllRows()) {
            return ranking.getRankedRows().stream().limit(MAX_BARS).toList();
        }
        return ranking.ordered()
                ? ranking.rows()
                : Stream.concat(ranking.getRankedRows().stream(), ranking.rows().stream())
                        .distinct()
                        .toList();
    }

    /// Builds a grouped bar plot if two dimensions fill more than half of a small grid, with a group for each
    /// value of one dimension and a series for each value of the other.
    private Optional<ChartCandidate> buildGroupedBarChart() {
        if (getKeyFields().size() != 2 || ranking.nameFormatter().isFullName() || !ranking.complete()) {
            return Optional.empty();
        }
        List<ResultField> keys = getKeyFields().stream()
                .sorted(Comparator.comparingInt(ResultField::countDistinctValues)
                        .reversed())
                .toList();
        Map<List<String>, Integer> rowByKeyValues = new LinkedHashMap<>();
        for (LabeledResultRow labeledResultRow : ranking.rows()) {
            rowByKeyValues.put(
                    keys.stream()
                            .map(key -> key instanceof CategoryField category
                                    ? category.formatRowName(labeledResultRow.row())
                                    : key.formatCell(labeledResultRow.row()))
                            .toList(),
                    labeledResultRow.row());
        }
        List<String> groups =
                rowByKeyValues.keySet().stream().map(List::getFirst).distinct().toList();
        List<String> seriesNames =
                rowByKeyValues.keySet().stream().map(List::getLast).distinct().toList();
        int gridSize = groups.size() * seriesNames.size();
        if (rowByKeyValues.size() < ranking.rows().size()
                || seriesNames.size() > ChartCandidate.MAX_SERIES
                || gridSize > MAX_GROUPED_BARS
                || 2 * rowByKeyValues.size() <= gridSize
                || groups.size() == rowByKeyValues.size()) {
            return Optional.empty();
        }
        MeasureAxis axis = new MeasureAxis(List.of(ranking.getPrimaryMeasure()));
        List<PlotSeries> series = seriesNames.stream()
                .map(seriesName -> axis.buildSeries(
                        seriesName,
                        ranking.getPrimaryMeasure(),
                        groups.stream()
                                .map(group -> Optional.ofNullable(rowByKeyValues.get(List.of(group, seriesName))))
                                .toList()))
                .toList();
        return Optional.of(new ChartCandidate(
                new BarPlot(groups, series, axis.getUnit().symbol()),
                axis,
                keys.stream().map(ResultField::label).toList(),
                List.of()));
    }
}
