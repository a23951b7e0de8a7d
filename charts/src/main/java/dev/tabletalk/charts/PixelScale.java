package dev.tabletalk.charts;

/// Maps data values linearly to pixel coordinates along one axis.
record PixelScale(double low, double high, double lowPixel, double highPixel) {
    double toPixel(double value) {
        return lowPixel + (value - low) / (high - low) * (highPixel - lowPixel);
    }
}
