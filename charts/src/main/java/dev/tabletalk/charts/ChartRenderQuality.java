package dev.tabletalk.charts;

import java.util.List;

/// The antialiasing and label width settings of a chart. Charts with thousands of noisy points or a lot of text use a
/// lower quality to keep the PNG small.
///
/// @param maxCategoryLabelWidth the maximum width of a bar's category label, in pixels
record ChartRenderQuality(ChartPalette palette, boolean antialiasMarks, int maxCategoryLabelWidth) {
    private static final ChartPalette COARSE_PALETTE = new ChartPalette(4);

    /// All quality levels, from highest to lowest.
    static final List<ChartRenderQuality> LEVELS = List.of(
            new ChartRenderQuality(new ChartPalette(15), true, 500),
            new ChartRenderQuality(COARSE_PALETTE, true, 500),
            new ChartRenderQuality(COARSE_PALETTE, false, 360),
            new ChartRenderQuality(COARSE_PALETTE, false, 260),
            new ChartRenderQuality(new ChartPalette(2), false, 200),
            new ChartRenderQuality(new ChartPalette(2), false, 130));
}
