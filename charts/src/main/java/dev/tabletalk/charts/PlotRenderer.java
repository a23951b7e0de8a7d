package dev.tabletalk.charts;

/// Draws the data area of a chart.
interface PlotRenderer {
    /// The image height in pixels that gives a 16:9 aspect ratio, as on a slide.
    int DEFAULT_IMAGE_HEIGHT = 576;

    int MIN_PLOT_HEIGHT = 340;

    /// Returns the plot's height in pixels, given the `frameHeight` that the title and notes occupy.
    default int computeHeight(int frameHeight) {
        return Math.max(MIN_PLOT_HEIGHT, DEFAULT_IMAGE_HEIGHT - frameHeight);
    }

    void drawPlot(ChartCanvas canvas, BoundingBox area);
}
