package dev.tabletalk.core.query.facts;

import dev.tabletalk.core.query.facts.TableFact.EncodedColumn;
import dev.tabletalk.core.schema.Column;
import dev.tabletalk.core.schema.Table;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/// Finds numbers and dates that are stored as text or integers.
final class ValueEncodingDetector {
    /// Text that is not a quantity even if it consists of digits.
    private static final Pattern LABEL_NAME =
            Pattern.compile("(.* )?(name|title|description|notes?|status|type|category"
                    + "|email|url|city|country|region|currency|zip|zipcode|postcode|phone|fax|version|address)");

    private static final Pattern TIME_WORD =
            ColumnTraits.compileWords("date|dt|day|time|timestamp|ts|at|on|epoch|unix|yyyymmdd|created|updated");
    private static final Pattern DAY_FIRST_COMMENT = Pattern.compile("(?i)dd.mm");
    private static final Pattern PLACEHOLDER = Pattern.compile("(?i)\\W*(n/?a|null|none|unknown|tb[cd])?\\W*");
    private static final double MIN_MATCHING_SHARE = 0.75;

    private ValueEncodingDetector() {}

    static Stream<EncodedColumn> detectEncodings(Table table, RowSample sample) {
        return table.getVisibleColumns().stream()
                .filter(column -> mayBeEncoded(table, column))
                .flatMap(column -> selectEncoding(column, sample).stream()
                        .map(encoding -> new EncodedColumn(column.name(), encoding)));
    }

    private static boolean mayBeEncoded(Table table, Column column) {
        List<String> profiledValues = ColumnTraits.listProfiledValues(column);
        return switch (column.type().family()) {
            case INTEGER -> ColumnTraits.hasNameOrCommentWord(column, TIME_WORD);
            case TEXT ->
                !ColumnTraits.isIdentifier(table, column)
                        && !ColumnTraits.matchesName(column, LABEL_NAME)
                        && (profiledValues.size() < 3
                                || profiledValues.stream().anyMatch(value -> value.matches(".*\\d.*")));
            default -> false;
        };
    }

    /// Returns the encoding that matches the most values, or the first of several that match equally
    /// many.
    private static Optional<ValueEncoding> selectEncoding(Column column, RowSample sample) {
        List<String> values = sample.listValues(column).stream()
                .flatMap(Optional::stream)
                .filter(value -> !PLACEHOLDER.matcher(value).matches())
                .toList();
        boolean dayFirst =
                DAY_FIRST_COMMENT.matcher(column.comment().orElse("")).find();
        Function<ValueEncoding, Long> countMatches =
                encoding -> values.stream().filter(encoding::matchesValue).count();
        return Stream.of(ValueEncoding.values())
                .filter(encoding -> encoding.isStoredAsText() == ColumnTraits.isText(column)
                        && !(dayFirst && encoding == ValueEncoding.MONTH_FIRST_TEXT))
                .filter(encoding -> countMatches.apply(encoding) > MIN_MATCHING_SHARE * values.size())
                .max(Comparator.comparing(countMatches).thenComparing(Comparator.<ValueEncoding>reverseOrder()))
                // Digits with leading zeros are codes.
                .filter(_ -> values.stream().noneMatch(value -> value.matches("0\\d+")));
    }
}
