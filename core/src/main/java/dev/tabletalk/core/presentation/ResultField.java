package dev.tabletalk.core.presentation;

import dev.tabletalk.core.text.TextTruncator;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/// One result column, classified as a measure, a time or a category.
sealed interface ResultField permits MeasureField, TimeField, CategoryField {
    int MAX_INLINE_LENGTH = 80;

    String label();

    /// Returns the cells in PostgreSQL's text format.
    List<@Nullable String> rawValues();

    /// Formats the value in `row` as a table cell, to be shown under [#formatHeading()].
    String formatCell(int row);

    default String formatHeading() {
        return label();
    }

    /// Formats the value in `row` for use in a sentence, where there is no column heading.
    default String formatInlineValue(int row) {
        return TextTruncator.truncateToSingleLine(formatCell(row), MAX_INLINE_LENGTH);
    }

    default boolean isNull(int row) {
        return rawValues().get(row) == null;
    }

    default int countDistinctValues() {
        return new HashSet<>(rawValues()).size();
    }

    /// Returns whether `rawValues` has at least one non-null value, and all its non-null values match `pattern`.
    static boolean matchesAllValues(List<@Nullable String> rawValues, Pattern pattern) {
        return rawValues.stream().anyMatch(Objects::nonNull)
                && rawValues.stream()
                        .allMatch(text -> text == null || pattern.matcher(text).matches());
    }

    /// Returns whether `fields` form a unique key over `rows`.
    static boolean isUniqueKey(List<ResultField> fields, List<Integer> rows) {
        return rows.stream()
                        .map(row -> fields.stream()
                                .map(field ->
                                        Optional.ofNullable(field.rawValues().get(row)))
                                .toList())
                        .distinct()
                        .count()
                == rows.size();
    }

    static <T extends ResultField> List<T> filterFieldsByType(Class<T> fieldClass, List<ResultField> fields) {
        return fields.stream()
                .filter(fieldClass::isInstance)
                .map(fieldClass::cast)
                .toList();
    }
}
