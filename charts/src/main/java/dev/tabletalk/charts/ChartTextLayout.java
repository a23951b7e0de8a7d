package dev.tabletalk.charts;

import dev.tabletalk.charts.ChartCanvas.TextAnchor;
import dev.tabletalk.core.presentation.ChartSpec;
import dev.tabletalk.core.text.TextTruncator;
import java.util.List;

/// Lays out and draws the text around a plot: the title, subtitle and warnings above it, and the notes below.
final class ChartTextLayout {
    /// The image width in pixels, which is the maximum that Teams displays.
    static final int WIDTH = 1024;

    static final int MARGIN = 36;
    static final int INNER_WIDTH = WIDTH - 2 * MARGIN;

    private static final int PADDING = 26;
    private static final int GAP = 10;
    private static final int WARNING_INDENT = 14;
    private static final int MAX_WARNING_LINES = 6;

    private final List<String> titleLines;
    private final List<String> subtitleLines;
    private final List<String> warningLines;
    private final List<String> noteLines;

    ChartTextLayout(ChartSpec spec) {
        titleLines = ChartTextStyle.TITLE.wrapText(spec.title(), INNER_WIDTH, 2);
        subtitleLines = ChartTextStyle.SUBTITLE.wrapText(spec.subtitle(), INNER_WIDTH, 1);
        warningLines = ChartTextStyle.WARNING.wrapText(
                TextTruncator.truncateToSingleLine(String.join(" ", spec.warnings()), Integer.MAX_VALUE),
                INNER_WIDTH - WARNING_INDENT,
                MAX_WARNING_LINES);
        noteLines = ChartTextStyle.NOTE.wrapText(String.join("   ", spec.notes()), INNER_WIDTH, 2);
    }

    int getHeight() {
        return getHeaderHeight() + getFooterHeight();
    }

    private int getHeaderHeight() {
        return PADDING
                + titleLines.size() * ChartTextStyle.TITLE.getLineHeight()
                + subtitleLines.size() * ChartTextStyle.SUBTITLE.getLineHeight()
                + computeTextBlockHeight(warningLines, ChartTextStyle.WARNING)
                + 2 * GAP;
    }

    private int getFooterHeight() {
        return computeTextBlockHeight(noteLines, ChartTextStyle.NOTE) + PADDING;
    }

    private static int computeTextBlockHeight(List<String> lines, ChartTextStyle style) {
        return lines.isEmpty() ? 0 : GAP + lines.size() * style.getLineHeight();
    }

    /// Draws the text and returns the area that remains for the plot.
    BoundingBox drawFrame(ChartCanvas canvas) {
        BoundingBox area = canvas.getBounds().withInsets(MARGIN, getHeaderHeight(), MARGIN, getFooterHeight());
        double titleBottom = canvas.drawTextLines(titleLines, ChartTextStyle.TITLE, MARGIN, PADDING, TextAnchor.LEFT);
        double warningsTop =
                canvas.drawTextLines(subtitleLines, ChartTextStyle.SUBTITLE, MARGIN, titleBottom, TextAnchor.LEFT)
                        + GAP;
        double warningsBottom = canvas.drawTextLines(
                warningLines, ChartTextStyle.WARNING, MARGIN + WARNING_INDENT, warningsTop, TextAnchor.LEFT);
        canvas.fillBox(new BoundingBox(MARGIN, warningsTop, MARGIN + 4, warningsBottom), ChartPalette.WARNING);
        canvas.drawTextLines(noteLines, ChartTextStyle.NOTE, MARGIN, area.bottom() + GAP, TextAnchor.LEFT);
        return area;
    }
}
