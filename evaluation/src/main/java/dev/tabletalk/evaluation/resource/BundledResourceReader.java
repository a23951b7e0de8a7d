package dev.tabletalk.evaluation.resource;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;

/// Reads a class path resource as UTF-8 text.
public final class BundledResourceReader {
    private BundledResourceReader() {}

    /// Returns the resource `name`, which is relative to the package of `owner` unless it starts with a slash.
    public static String readText(Class<?> owner, String name) {
        try (InputStream input = requireNonNull(owner.getResourceAsStream(name), name)) {
            return new String(input.readAllBytes(), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
