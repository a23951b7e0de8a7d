package dev.tabletalk.charts;

import java.awt.Font;
import java.awt.FontFormatException;
import java.awt.GraphicsEnvironment;
import java.awt.font.FontRenderContext;
import java.awt.font.TextAttribute;
import java.awt.font.TextLayout;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.text.AttributedString;
import java.util.Comparator;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/// Loads the bundled Inter fonts, and finds system fonts for the scripts that Inter lacks.
final class ChartFonts {
    private static final String FONT_CONFIGURATION_PROPERTY = "sun.awt.fontconfig";

    static final FontRenderContext RENDER_CONTEXT = new FontRenderContext(null, true, true);
    static final Font REGULAR;
    static final Font SEMIBOLD;

    private static final Map<Integer, Optional<Font>> FALLBACK_FONT_BY_CODE_POINT = new ConcurrentHashMap<>();

    static {
        try {
            System.setProperty("java.awt.headless", "true");
            Path regular = extractBundledFont("Inter-Regular.otf");
            installFontConfiguration(regular);
            REGULAR = Font.createFont(Font.TRUETYPE_FONT, regular.toFile());
            SEMIBOLD = Font.createFont(
                    Font.TRUETYPE_FONT, extractBundledFont("Inter-SemiBold.otf").toFile());
        } catch (IOException | FontFormatException failure) {
            throw new IllegalStateException("The bundled font could not be loaded", failure);
        }
    }

    /// Thrown when no installed font has a glyph for some character. The chart is then omitted rather than drawn
    /// with placeholder boxes.
    static final class MissingGlyphException extends RuntimeException {
        private static final long serialVersionUID = 1;
    }

    private ChartFonts() {}

    /// Lays out `text` in `font`, using a system font for each character that `font` lacks.
    static TextLayout createLayoutWithFallbacks(String text, Font font) {
        AttributedString styledText = new AttributedString(text, Map.of(TextAttribute.FONT, font));
        for (int index = 0; index < text.length(); index = text.offsetByCodePoints(index, 1)) {
            int codePoint = text.codePointAt(index);
            if (!font.canDisplay(codePoint)) {
                Font fallback = FALLBACK_FONT_BY_CODE_POINT
                        .computeIfAbsent(codePoint, ChartFonts::findFallbackFont)
                        .orElseThrow(MissingGlyphException::new);
                styledText.addAttribute(
                        TextAttribute.FONT,
                        fallback.deriveFont(font.getSize2D()),
                        index,
                        index + Character.charCount(codePoint));
            }
        }
        return new TextLayout(styledText.getIterator(), RENDER_CONTEXT);
    }

    /// Finds a system font that can draw `codePoint`. Color emoji fonts are skipped: they report support for their
    /// characters, but have no outlines that Java can draw.
    private static Optional<Font> findFallbackFont(int codePoint) {
        return Stream.of(GraphicsEnvironment.getLocalGraphicsEnvironment().getAllFonts())
                .sorted(Comparator.comparing((Font font) -> !font.getName().contains("Sans"))
                        .thenComparingInt(
                                font -> font.getName().replace(" Regular", "").length()))
                .filter(font -> font.canDisplay(codePoint))
                .filter(font -> !font.deriveFont(20f)
                        .createGlyphVector(RENDER_CONTEXT, Character.toString(codePoint))
                        .getOutline()
                        .getBounds()
                        .isEmpty())
                .findFirst();
    }

    /// Writes a minimal Java font configuration that refers to `font`. On Linux, Java loads no font, even from a
    /// file, unless fontconfig is installed and knows at least one font. Slim containers meet neither condition.
    private static void installFontConfiguration(Path font) throws IOException {
        if (System.getProperty("os.name").equals("Linux") && System.getProperty(FONT_CONFIGURATION_PROPERTY) == null) {
            Path configuration = createTemporaryFile(".properties");
            Files.writeString(
                    configuration,
                    "version=1\nsequence.allfonts=default\nallfonts.default=Inter\nfilename.Inter=" + font + "\n");
            System.setProperty(FONT_CONFIGURATION_PROPERTY, configuration.toString());
        }
    }

    private static Path extractBundledFont(String name) throws IOException {
        Path file = createTemporaryFile(".otf");
        try (InputStream resourceStream = Objects.requireNonNull(
                ChartFonts.class.getResourceAsStream("/com/formdev/flatlaf/fonts/inter/" + name))) {
            Files.write(file, resourceStream.readAllBytes());
        }
        return file;
    }

    private static Path createTemporaryFile(String suffix) throws IOException {
        Path file = Files.createTempFile("tabletalk-font", suffix);
        file.toFile().deleteOnExit();
        return file;
    }
}
