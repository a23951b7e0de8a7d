package dev.tabletalk.core.presentation;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.tabletalk.core.presentation.PlotData.BarPlot;
import dev.tabletalk.core.presentation.PlotData.LinePlot;
import dev.tabletalk.core.presentation.PlotData.ScatterPlot;
import dev.tabletalk.core.presentation.PlotData.SingleValuePlot;
import java.util.List;

/// The description of a chart as plain data. The HTTP API serializes it unchanged.
///
/// @param subtitle the measure and its unit, if the title does not state them; may be empty
/// @param warnings caveats about the values, which must be drawn in the image
/// @param notes sentences about data that the chart omits or marks
/// @param language the ISO 639-1 code used to format numbers and dates
public record ChartSpec(
        String title,
        String subtitle,
        String altText,
        List<String> warnings,
        List<String> notes,
        String language,
        PlotData plot) {

    @JsonProperty
    public String getKind() {
        return switch (plot) {
            case SingleValuePlot _ -> "stat";
            case LinePlot _ -> "line";
            case BarPlot barPlot -> barPlot.series().size() > 1 ? "grouped_bar" : "bar";
            case ScatterPlot _ -> "scatter";
        };
    }
}
