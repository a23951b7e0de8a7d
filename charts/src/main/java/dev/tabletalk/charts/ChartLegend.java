package dev.tabletalk.charts;

import dev.tabletalk.charts.ChartCanvas.TextAnchor;
import dev.tabletalk.core.presentation.PlotData.PlotSeries;
import java.util.ArrayList;
import java.util.List;

/// Draws each series' name beside its color swatch, wrapping onto as many rows as needed. A single series gets no
/// legend.
final class ChartLegend {
    private static final int ROW_HEIGHT = 26;
    private static final int SWATCH_SIZE = 14;
    private static final int LABEL_OFFSET = 22;
    private static final int SPACING = 24;

    private record LegendEntry(String name, double left, int rowIndex) {}

    private final List<LegendEntry> entries = new ArrayList<>();

    ChartLegend(List<PlotSeries> series) {
        double left = 0;
        int rowIndex = 0;
        for (PlotSeries plotSeries : series.size() > 1 ? series : List.<PlotSeries>of()) {
            String name = ChartTextStyle.LABEL.truncateToWidth(
                    plotSeries.name(), ChartTextLayout.INNER_WIDTH / 2.0 - LABEL_OFFSET - SPACING);
            double width = LABEL_OFFSET + ChartTextStyle.LABEL.measureWidth(name);
            if (left + width > ChartTextLayout.INNER_WIDTH) {
                left = 0;
                rowIndex++;
            }
            entries.add(new LegendEntry(name, left, rowIndex));
            left += width + SPACING;
        }
    }

    int getHeight() {
        return entries.isEmpty() ? 0 : (entries.getLast().rowIndex() + 1) * ROW_HEIGHT + 10;
    }

    /// Draws the legend at the top of `area`, and returns the remaining area.
    BoundingBox drawLegend(ChartCanvas canvas, BoundingBox area) {
        for (int index = 0; index < entries.size(); index++) {
            LegendEntry entry = entries.get(index);
            double left = area.left() + entry.left();
            double top = area.top() + entry.rowIndex() * ROW_HEIGHT;
            canvas.fillBox(
                    new BoundingBox(left, top, left + SWATCH_SIZE, top + SWATCH_SIZE),
                    ChartPalette.getSeriesColor(index));
            canvas.drawText(
                    entry.name(), ChartTextStyle.LABEL, left + LABEL_OFFSET, top + SWATCH_SIZE / 2.0, TextAnchor.LEFT);
        }
        return area.withInsets(0, getHeight(), 0, 0);
    }
}
