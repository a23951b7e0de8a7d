package dev.tabletalk.core.text;

import java.text.BreakIterator;
import java.util.Locale;
import java.util.regex.Pattern;

/// Shortens text without splitting a character, an accented letter or an emoji sequence. Lengths are in UTF-16
/// code units, as `String.length()` counts them.
public final class TextTruncator {
    public static final String ELLIPSIS = "…";

    /// Matches whitespace, control characters and bidirectional formatting characters.
    private static final Pattern WHITESPACE_OR_CONTROL =
            Pattern.compile("[\\p{Z}\\p{Cc}\\u202A-\\u202E\\u2066-\\u2069]+");

    private TextTruncator() {}

    /// Returns the longest prefix of `text` that has at most `maxLength` code units.
    public static String takePrefix(String text, int maxLength) {
        if (text.length() <= maxLength) {
            return text;
        }
        // The code point after the limit decides whether the limit is a character boundary.
        BreakIterator characters = BreakIterator.getCharacterInstance(Locale.ROOT);
        characters.setText(text.substring(0, text.offsetByCodePoints(maxLength, 1)));
        return text.substring(0, characters.preceding(maxLength + 1));
    }

    /// Returns `text` if it fits in `maxLength`, and otherwise a prefix and an ellipsis that fit together.
    public static String truncateText(String text, int maxLength) {
        return text.length() <= maxLength
                ? text
                : takePrefix(text, maxLength - 1).stripTrailing() + ELLIPSIS;
    }

    /// Collapses `text` to one line, so that it cannot add lines to a prompt or a message, and truncates it.
    public static String truncateToSingleLine(String text, int maxLength) {
        return truncateText(WHITESPACE_OR_CONTROL.matcher(text).replaceAll(" ").strip(), maxLength);
    }
}
