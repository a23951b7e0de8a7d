package dev.tabletalk.charts;

import java.awt.Color;
import java.awt.image.BufferedImage;
import java.awt.image.DataBufferByte;
import java.awt.image.DataBufferInt;
import java.awt.image.IndexColorModel;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/// The indexed color palette of charts: each color plus tints towards white for antialiased edges. At one byte per
/// pixel, a PNG is a third of the size and compresses much faster.
final class ChartPalette {
    static final Color TEXT = new Color(0x1B2430);
    static final Color MUTED_TEXT = createTint(TEXT, 0.75);
    static final Color AXIS_LINE = createTint(TEXT, 0.5);
    static final Color GRID_LINE = createTint(TEXT, 2.0 / 15);
    static final Color WARNING = new Color(0xA8400A);

    /// The series colors, from the Okabe-Ito color-blind-safe palette.
    private static final List<Color> SERIES_COLORS = Stream.of(
                    0x0072B2, 0xE69F00, 0x009E73, 0xCC79A7, 0x56B4E9, 0xD55E00)
            .map(Color::new)
            .toList();

    private static final int HUE_WEIGHT = 24;

    private final IndexColorModel colorModel;

    /// The index of the nearest palette entry for every color with five bits per channel.
    private final byte[] nearestIndexByColor = new byte[1 << 15];

    ChartPalette(int tintCount) {
        Stream<Color> tints = Stream.concat(Stream.of(TEXT, WARNING), SERIES_COLORS.stream())
                .flatMap(color -> IntStream.rangeClosed(1, tintCount)
                        .mapToObj(step -> createTint(color, (double) step / tintCount)));
        int[] entries = Stream.concat(Stream.of(Color.WHITE, GRID_LINE), tints)
                .mapToInt(Color::getRGB)
                .toArray();
        colorModel = new IndexColorModel(8, entries.length, entries, 0, false, -1, DataBufferByte.TYPE_BYTE);
        for (int key = 0; key < nearestIndexByColor.length; key++) {
            nearestIndexByColor[key] = (byte) findNearestColorIndex(
                    entries, (key >> 10) * 255 / 31, (key >> 5 & 31) * 255 / 31, (key & 31) * 255 / 31);
        }
    }

    static Color getSeriesColor(int index) {
        return SERIES_COLORS.get(index % SERIES_COLORS.size());
    }

    BufferedImage toIndexedImage(BufferedImage image) {
        BufferedImage indexedImage =
                new BufferedImage(image.getWidth(), image.getHeight(), BufferedImage.TYPE_BYTE_INDEXED, colorModel);
        int[] pixels = ((DataBufferInt) image.getRaster().getDataBuffer()).getData();
        byte[] indexes = ((DataBufferByte) indexedImage.getRaster().getDataBuffer()).getData();
        for (int pixelIndex = 0; pixelIndex < pixels.length; pixelIndex++) {
            int rgb = pixels[pixelIndex];
            // Skip white, the most common color: it is entry 0, the array's initial value.
            if (rgb != 0xFFFFFFFF) {
                indexes[pixelIndex] = nearestIndexByColor[(rgb >> 9 & 0x7C00) | (rgb >> 6 & 0x3E0) | (rgb >> 3 & 0x1F)];
            }
        }
        return indexedImage;
    }

    private static int findNearestColorIndex(int[] entries, int red, int green, int blue) {
        int nearestIndex = 0;
        int minDistance = Integer.MAX_VALUE;
        for (int index = 0; index < entries.length; index++) {
            int entry = entries[index];
            int dRed = (entry >> 16 & 255) - red;
            int dGreen = (entry >> 8 & 255) - green;
            int dBlue = (entry & 255) - blue;
            // Weight hue above lightness, or the gray antialiased edges of text would map to pale blues and pinks.
            int distance = squareValue(dRed + dGreen + dBlue)
                    + HUE_WEIGHT
                            * (squareValue(dRed - dGreen) + squareValue(dGreen - dBlue) + squareValue(dBlue - dRed));
            if (distance < minDistance) {
                minDistance = distance;
                nearestIndex = index;
            }
        }
        return nearestIndex;
    }

    private static int squareValue(int number) {
        return number * number;
    }

    private static Color createTint(Color color, double strength) {
        return new Color(
                blendChannelWithWhite(color.getRed(), strength),
                blendChannelWithWhite(color.getGreen(), strength),
                blendChannelWithWhite(color.getBlue(), strength));
    }

    private static int blendChannelWithWhite(int channel, double strength) {
        return (int) Math.round(255 - (255 - channel) * strength);
    }
}
