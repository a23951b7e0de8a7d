package dev.tabletalk.bot.chat.admin;

import java.time.Month;
import java.time.format.TextStyle;
import java.util.List;
import java.util.Locale;

/// Formats lists and names for the admin screens and the audit log.
final class AdminTextFormatter {
    private AdminTextFormatter() {}

    static String formatList(List<String> items) {
        return items.isEmpty() ? "none" : String.join(", ", items);
    }

    static String formatMonth(Month month) {
        return month.getDisplayName(TextStyle.FULL, Locale.ENGLISH);
    }

    /// Converts a constant name to sentence case: `MODEL_BUSY` becomes "Model busy".
    static String toSentenceCase(String code) {
        return code.isEmpty()
                ? code
                : code.substring(0, 1).toUpperCase(Locale.ROOT)
                        + code.substring(1).toLowerCase(Locale.ROOT).replace('_', ' ');
    }
}
