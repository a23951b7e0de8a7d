package dev.tabletalk.core.text;

import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/// Finds the words in a table or column name.
public final class IdentifierSplitter {
    /// An underscore, or the word boundary in `createdAt` or `HTTPStatus`.
    private static final Pattern WORD_BOUNDARY =
            Pattern.compile("_|(?<=\\p{Ll})(?=\\p{Lu})|(?<=\\p{Lu})(?=\\p{Lu}\\p{Ll}{2})");

    private static final Pattern SEPARATORS = Pattern.compile("[_\\s]+");

    /// A symbol such as `pH` or `tCO2`, whose capitals do not start a word.
    private static final Pattern UNIT_SYMBOL = Pattern.compile("\\p{Ll}[\\p{Lu}\\d]+");

    private IdentifierSplitter() {}

    /// Returns `text` with a space at each word boundary, and in place of each underscore.
    public static String separateWords(String text) {
        return WORD_BOUNDARY.matcher(text).replaceAll(" ");
    }

    /// Returns the lower-case words of `name` for display. Punctuation and unit symbols stay intact.
    public static List<String> splitIdentifier(String name) {
        return SEPARATORS
                .splitAsStream(name)
                .map(segment -> UNIT_SYMBOL.matcher(segment).matches() ? segment : separateWords(segment))
                .flatMap(SEPARATORS::splitAsStream)
                .filter(word -> !word.isEmpty())
                .map(word -> word.toLowerCase(Locale.ROOT))
                .toList();
    }
}
