package dev.tabletalk.core.presentation;

import dev.tabletalk.core.schema.TypeFamily;
import dev.tabletalk.core.text.DisplayLanguage;
import dev.tabletalk.core.text.TextFormatter;
import dev.tabletalk.core.text.TextTruncator;
import java.time.Month;
import java.time.format.TextStyle;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/// A column that identifies or describes its rows. Ids and codes are categories, so they get no grouping separators
/// and are never compared.
record CategoryField(String label, List<@Nullable String> rawValues, TypeFamily family, DisplayLanguage language)
        implements ResultField {
    private static final int MAX_CELL_LENGTH = 300;

    @Override
    public String formatCell(int row) {
        String value = rawValues.get(row);
        if (value == null) {
            return TextFormatter.NULL_PLACEHOLDER;
        }
        if (family == TypeFamily.BOOLEAN) {
            boolean isTrue = value.startsWith("t");
            return language.isEnglish() ? (isTrue ? "Yes" : "No") : (isTrue ? "✓" : "✗");
        }
        return TextTruncator.truncateToSingleLine(value, MAX_CELL_LENGTH);
    }

    /// Returns the name of `row` for a sentence or an axis. Numbers and booleans are prefixed with the column
    /// label, because "17" or "Yes" alone is ambiguous.
    String formatRowName(int row) {
        if (isNull(row) || formatCell(row).isEmpty()) {
            return language.isEnglish()
                    ? "(no " + TextFormatter.toMidSentenceCase(label) + ")"
                    : TextFormatter.NULL_PLACEHOLDER;
        }
        if (family == TypeFamily.BOOLEAN) {
            return label + " (" + formatCell(row) + ")";
        }
        return findMonthName(row, TextStyle.FULL)
                .orElse(family.isNumber() ? label + " " + formatInlineValue(row) : formatInlineValue(row));
    }

    /// Returns the label of `row` on an axis of numeric categories.
    String formatTickLabel(int row) {
        return findMonthName(row, TextStyle.SHORT).orElse(formatCell(row));
    }

    private Optional<String> findMonthName(int row, TextStyle style) {
        return family.isNumber() && label.equals("Month") && formatCell(row).matches("[1-9]|1[0-2]")
                ? Optional.of(Month.of(Integer.parseInt(formatCell(row))).getDisplayName(style, Locale.ENGLISH))
                : Optional.empty();
    }

    boolean isText() {
        return family == TypeFamily.TEXT || family == TypeFamily.ENUM;
    }
}
