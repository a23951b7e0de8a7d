package dev.tabletalk.core.sql.lexer;

import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/// Creates the word sets that the parsers and the guard use.
public final class WordSetParser {
    private WordSetParser() {}

    /// Returns the whitespace-separated words of `text` as an unmodifiable, ordered set.
    public static Set<String> parseWords(String text) {
        return Collections.unmodifiableSet(
                new LinkedHashSet<>(List.of(text.strip().split("\\s+"))));
    }
}
