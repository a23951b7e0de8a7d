package dev.tabletalk.core.semantic.compiler;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.HashSet;
import java.util.Locale;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/// Derives distinct identifiers from the names of metrics, dimensions and tables.
final class SqlNameAllocator {
    /// Leaves room for a suffix within the 63 bytes to which PostgreSQL truncates an identifier.
    private static final int MAX_BYTES = 56;

    private static final Pattern SEPARATORS = Pattern.compile("[^\\p{L}\\p{N}]+");

    private final Set<String> allocatedNames = new HashSet<>();
    private final Predicate<String> isReserved;

    SqlNameAllocator() {
        this(_ -> false);
    }

    SqlNameAllocator(Predicate<String> isReserved) {
        this.isReserved = isReserved;
    }

    /// Returns an unquoted identifier that resembles `text` and that no earlier call returned.
    String allocateName(String text) {
        String words = SEPARATORS
                .matcher(text.toLowerCase(Locale.ROOT))
                .replaceAll(" ")
                .strip();
        String stem = words.isEmpty() ? "value" : words.replace(' ', '_');
        while (stem.getBytes(UTF_8).length > MAX_BYTES) {
            stem = stem.substring(0, stem.offsetByCodePoints(stem.length(), -1));
        }
        String name = stem;
        for (int suffix = 2; isReserved.test(name) || !allocatedNames.add(name); suffix++) {
            name = stem + "_" + suffix;
        }
        return name;
    }
}
