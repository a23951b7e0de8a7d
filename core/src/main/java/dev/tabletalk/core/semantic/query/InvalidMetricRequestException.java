package dev.tabletalk.core.semantic.query;

/// A field of a metric query's JSON form is invalid. The message names the field and the valid values.
public final class InvalidMetricRequestException extends RuntimeException {
    private static final long serialVersionUID = 1;

    InvalidMetricRequestException(String message) {
        super(message);
    }
}
