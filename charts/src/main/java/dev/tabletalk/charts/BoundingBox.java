package dev.tabletalk.charts;

/// A rectangle in pixels.
record BoundingBox(double left, double top, double right, double bottom) {
    double getWidth() {
        return right - left;
    }

    double getHeight() {
        return bottom - top;
    }

    /// Returns this box shrunk by the given insets, rounded to whole pixels so that edges are not blurred.
    BoundingBox withInsets(double leftInset, double topInset, double rightInset, double bottomInset) {
        return new BoundingBox(
                Math.round(left + leftInset),
                Math.round(top + topInset),
                Math.round(right - rightInset),
                Math.round(bottom - bottomInset));
    }

    boolean overlapsBox(BoundingBox other) {
        return left < other.right && other.left < right && top < other.bottom && other.top < bottom;
    }

    boolean containsBox(BoundingBox other) {
        return left <= other.left && other.right <= right && top <= other.top && other.bottom <= bottom;
    }
}
