package dev.tabletalk.charts;

import dev.tabletalk.core.text.TextTruncator;
import java.awt.Color;
import java.awt.Font;
import java.text.BreakIterator;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/// A font and a color, with methods to measure, truncate and wrap text.
record ChartTextStyle(Font font, Color color) {
    static final ChartTextStyle TITLE = createSemiboldStyle(27, ChartPalette.TEXT);
    static final ChartTextStyle SUBTITLE = createRegularStyle(18, ChartPalette.MUTED_TEXT);
    static final ChartTextStyle LABEL = createRegularStyle(17, ChartPalette.TEXT);
    static final ChartTextStyle VALUE = createSemiboldStyle(16, ChartPalette.TEXT);
    static final ChartTextStyle SMALL_VALUE = createRegularStyle(14, ChartPalette.TEXT);
    static final ChartTextStyle TICK = createRegularStyle(16, ChartPalette.MUTED_TEXT);
    static final ChartTextStyle NOTE = createRegularStyle(15, ChartPalette.MUTED_TEXT);
    static final ChartTextStyle WARNING = createSemiboldStyle(16, ChartPalette.WARNING);

    static ChartTextStyle createRegularStyle(float size, Color color) {
        return new ChartTextStyle(ChartFonts.REGULAR.deriveFont(size), color);
    }

    static ChartTextStyle createSemiboldStyle(float size, Color color) {
        return new ChartTextStyle(ChartFonts.SEMIBOLD.deriveFont(size), color);
    }

    boolean canDisplayText(String text) {
        return font.canDisplayUpTo(text) < 0;
    }

    double measureWidth(String text) {
        return canDisplayText(text)
                ? font.getStringBounds(text, ChartFonts.RENDER_CONTEXT).getWidth()
                : ChartFonts.createLayoutWithFallbacks(text, font).getAdvance();
    }

    double measureMaxWidth(List<String> texts) {
        return texts.stream().mapToDouble(this::measureWidth).max().orElse(0);
    }

    int getLineHeight() {
        return Math.round(font.getSize2D() * 1.3f);
    }

    /// Truncates `text` in the middle to fit `maxWidth` pixels. The end is kept because long names with a common
    /// prefix tend to differ there.
    String truncateToWidth(String text, double maxWidth) {
        String truncated = text;
        int[] codePoints = text.codePoints().toArray();
        for (int retainedLength = Math.min(codePoints.length - 1, (int) (maxWidth / 3));
                retainedLength >= 0 && measureWidth(truncated) > maxWidth;
                retainedLength--) {
            int suffixLength = retainedLength / 3;
            truncated = new String(codePoints, 0, retainedLength - suffixLength).stripTrailing()
                    + TextTruncator.ELLIPSIS
                    + new String(codePoints, codePoints.length - suffixLength, suffixLength).stripLeading();
        }
        return truncated;
    }

    /// Wraps `text` into at most `maxLines` lines of `maxWidth` pixels, truncating the last line if necessary.
    List<String> wrapText(String text, double maxWidth, int maxLines) {
        List<String> lines = new ArrayList<>();
        String remainingText = text;
        while (lines.size() < maxLines - 1 && measureWidth(remainingText) > maxWidth) {
            int end = findLastFittingBreak(remainingText, maxWidth, BreakIterator.getLineInstance(Locale.ROOT));
            if (end == 0) {
                end = findLastFittingBreak(remainingText, maxWidth, BreakIterator.getCharacterInstance(Locale.ROOT));
            }
            lines.add(remainingText.substring(0, end).strip());
            remainingText = remainingText.substring(end);
        }
        if (!remainingText.isEmpty()) {
            lines.add(truncateToWidth(remainingText, maxWidth));
        }
        return lines;
    }

    private int findLastFittingBreak(String text, double maxWidth, BreakIterator breaks) {
        breaks.setText(text);
        int lastBreak = 0;
        for (int end = breaks.next();
                end != BreakIterator.DONE && measureWidth(text.substring(0, end).strip()) <= maxWidth;
                end = breaks.next()) {
            lastBreak = end;
        }
        return lastBreak;
    }
}
