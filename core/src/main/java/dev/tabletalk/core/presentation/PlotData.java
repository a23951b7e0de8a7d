package dev.tabletalk.core.presentation;

import dev.tabletalk.core.text.TimeGrain;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// The data of a chart. All values on one axis have the same unit, which is empty if unknown.
public sealed interface PlotData {

    /// A single value, already formatted.
    record SingleValuePlot(String figure) implements PlotData {}

    /// Values over time.
    ///
    /// @param times the start of each period, as ascending ISO date-times in the user's time zone
    /// @param wholeFrom the index of the first period that the result covers completely
    /// @param wholeUntil the index after the last such period
    record LinePlot(
            TimeGrain grain, List<String> times, List<PlotSeries> series, String unit, int wholeFrom, int wholeUntil)
            implements PlotData {}

    /// One bar for each category and series.
    record BarPlot(List<String> categories, List<PlotSeries> series, String unit) implements PlotData {}

    record ScatterPlot(ScatterPlotAxis x, ScatterPlotAxis y, List<ScatterPlotPoint> points) implements PlotData {}

    /// One value for each time or category. A null value is a gap.
    record PlotSeries(String name, List<@Nullable Double> values) {}

    record ScatterPlotAxis(String label, String unit) {}

    /// One point of a scatter plot. `name` may be empty.
    record ScatterPlotPoint(String name, double x, double y) {}
}
