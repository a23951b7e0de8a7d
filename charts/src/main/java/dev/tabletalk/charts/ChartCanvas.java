package dev.tabletalk.charts;

import com.pngencoder.PngEncoder;
import java.awt.Color;
import java.awt.Graphics2D;
import java.awt.RenderingHints;
import java.awt.image.BufferedImage;
import java.util.ArrayList;
import java.util.List;
import org.knowm.xchart.internal.chartpart.Chart;

/// The image that a chart is drawn on. It records the bounds of all drawn text, so that optional labels can avoid
/// overlapping it.
final class ChartCanvas {
    private static final int COMPRESSION_LEVEL = 6;

    /// The horizontal alignment of text relative to its x coordinate.
    enum TextAnchor {
        LEFT(0),
        CENTER(0.5),
        RIGHT(1);

        private final double widthFraction;

        TextAnchor(double widthFraction) {
            this.widthFraction = widthFraction;
        }
    }

    private final BufferedImage image;
    private final Graphics2D graphics;
    private final ChartRenderQuality quality;
    private final List<BoundingBox> textBounds = new ArrayList<>();

    ChartCanvas(int width, int height, ChartRenderQuality quality) {
        this.image = new BufferedImage(width, height, BufferedImage.TYPE_INT_RGB);
        this.graphics = image.createGraphics();
        this.quality = quality;
        fillBox(getBounds(), Color.WHITE);
        graphics.setRenderingHint(RenderingHints.KEY_TEXT_ANTIALIASING, RenderingHints.VALUE_TEXT_ANTIALIAS_ON);
        graphics.setRenderingHint(RenderingHints.KEY_FRACTIONALMETRICS, RenderingHints.VALUE_FRACTIONALMETRICS_ON);
    }

    BoundingBox getBounds() {
        return new BoundingBox(0, 0, image.getWidth(), image.getHeight());
    }

    List<BoundingBox> getTextBounds() {
        return List.copyOf(textBounds);
    }

    void fillBox(BoundingBox box, Color color) {
        BoundingBox roundedBox = box.withInsets(0, 0, 0, 0);
        graphics.setColor(color);
        graphics.fillRect((int) roundedBox.left(), (int) roundedBox.top(), (int) roundedBox.getWidth(), (int)
                roundedBox.getHeight());
    }

    void drawHorizontalLine(double left, double right, double y, Color color) {
        fillBox(new BoundingBox(left, y, right, y + 1), color);
    }

    void drawVerticalLine(double x, double top, double bottom, Color color) {
        fillBox(new BoundingBox(x, top, x + 1, bottom), color);
    }

    /// Returns the bounds that `text` would occupy, vertically centered on `y`.
    static BoundingBox computeTextBounds(String text, ChartTextStyle style, double x, double y, TextAnchor anchor) {
        double width = style.measureWidth(text);
        double left = x - width * anchor.widthFraction;
        double halfHeight = style.font().getSize2D() / 2;
        return new BoundingBox(left, y - halfHeight, left + width, y + halfHeight);
    }

    /// Draws one line of text, vertically centered on `y`.
    void drawText(String text, ChartTextStyle style, double x, double y, TextAnchor anchor) {
        if (text.isEmpty()) {
            return;
        }
        BoundingBox textBox = computeTextBounds(text, style, x, y, anchor);
        int left = (int) Math.round(textBox.left());
        int baseline = (int) Math.round(y + style.font().getSize2D() * 0.36);
        graphics.setColor(style.color());
        if (style.canDisplayText(text)) {
            graphics.setFont(style.font());
            graphics.drawString(text, left, baseline);
        } else {
            ChartFonts.createLayoutWithFallbacks(text, style.font()).draw(graphics, left, baseline);
        }
        textBounds.add(textBox);
    }

    /// Draws `lines` downwards from `top`, and returns the y coordinate of their bottom edge.
    double drawTextLines(List<String> lines, ChartTextStyle style, double x, double top, TextAnchor anchor) {
        for (int lineIndex = 0; lineIndex < lines.size(); lineIndex++) {
            drawText(lines.get(lineIndex), style, x, top + (lineIndex + 0.5) * style.getLineHeight(), anchor);
        }
        return top + lines.size() * style.getLineHeight();
    }

    boolean isAreaFree(BoundingBox box) {
        return getBounds().containsBox(box) && textBounds.stream().noneMatch(box::overlapsBox);
    }

    void paintChart(Chart<?, ?> chart, BoundingBox box) {
        chart.getStyler().setAntiAlias(quality.antialiasMarks());
        Graphics2D clippedGraphics = (Graphics2D)
                graphics.create((int) box.left(), (int) box.top(), (int) box.getWidth(), (int) box.getHeight());
        try {
            chart.paint(clippedGraphics, (int) box.getWidth(), (int) box.getHeight());
        } finally {
            clippedGraphics.dispose();
        }
    }

    byte[] encodePng() {
        return new PngEncoder()
                .withBufferedImage(quality.palette().toIndexedImage(image))
                .withCompressionLevel(COMPRESSION_LEVEL)
                .withMultiThreadedCompressionEnabled(false)
                .toBytes();
    }
}
