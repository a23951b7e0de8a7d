package dev.tabletalk.core.profiling;

import dev.tabletalk.core.schema.Column;
import dev.tabletalk.core.schema.TypeFamily;
import java.util.List;

/// The information that sampling collects for a column.
enum ColumnSamplingMode {
    RANGE,
    /// Only whether the text is sensitive.
    SENSITIVITY,
    /// Whether the text is sensitive, and its repeated values.
    CATEGORIES,
    JSON_KEYS;

    boolean readsText() {
        return this == SENSITIVITY || this == CATEGORIES;
    }

    static boolean isJsonColumn(Column column) {
        return column.type().family() == TypeFamily.JSON
                || List.of("json[]", "jsonb[]", "hstore").contains(column.type().name());
    }

    static boolean isTextArrayColumn(Column column) {
        return List.of("text[]", "character varying[]").contains(column.type().name());
    }

    /// Returns whether `column` is a number that is wide enough for a payment card number.
    static boolean isLongIntegerColumn(Column column) {
        return column.type().name().equals("bigint");
    }
}
