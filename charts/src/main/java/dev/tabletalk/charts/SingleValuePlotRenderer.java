package dev.tabletalk.charts;

import dev.tabletalk.charts.ChartCanvas.TextAnchor;
import dev.tabletalk.core.presentation.PlotData.SingleValuePlot;

/// Draws a single value in the largest font size that fits.
record SingleValuePlotRenderer(SingleValuePlot stat) implements PlotRenderer {
    private static final float MAX_FONT_SIZE = 104;

    @Override
    public int computeHeight(int frameHeight) {
        return 124;
    }

    @Override
    public void drawPlot(ChartCanvas canvas, BoundingBox area) {
        double fullWidth = ChartTextStyle.createSemiboldStyle(MAX_FONT_SIZE, ChartPalette.getSeriesColor(0))
                .measureWidth(stat.figure());
        float fontSize = (float) Math.floor(MAX_FONT_SIZE * Math.min(1, area.getWidth() / fullWidth));
        canvas.drawText(
                stat.figure(),
                ChartTextStyle.createSemiboldStyle(fontSize, ChartPalette.getSeriesColor(0)),
                area.left(),
                area.top() + area.getHeight() / 2,
                TextAnchor.LEFT);
    }
}
