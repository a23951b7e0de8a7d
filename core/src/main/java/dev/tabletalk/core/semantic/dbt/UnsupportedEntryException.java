package dev.tabletalk.core.semantic.dbt;

import static java.util.Objects.requireNonNull;

/// Aborts the import of one entry. It leaves the package as a [SkippedDbtEntry].
final class UnsupportedEntryException extends RuntimeException {
    UnsupportedEntryException(String cause) {
        super(cause, null, false, false);
    }

    SkippedDbtEntry toSkippedEntry(String kind, String name) {
        return new SkippedDbtEntry(kind, name, requireNonNull(getMessage()));
    }
}
