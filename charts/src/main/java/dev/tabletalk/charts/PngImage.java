package dev.tabletalk.charts;

/// An immutable PNG-encoded image.
public final class PngImage {
    private final byte[] bytes;

    public PngImage(byte[] bytes) {
        this.bytes = bytes.clone();
    }

    public byte[] getBytes() {
        return bytes.clone();
    }
}
