package dev.tabletalk.core.semantic.matcher;

import dev.tabletalk.core.schema.TableName;
import dev.tabletalk.core.text.EnglishInflector;
import dev.tabletalk.core.text.period.TextWord;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/// Brings questions, names and stored values to the form in which they are compared.
final class PhraseNormalizer {
    private static final Set<String> IGNORED_SYMBOLS = Set.of(".", "?", "!", "\"", "'", "`", "_", "(", ")");

    private PhraseNormalizer() {}

    /// Returns the words of `text` without sentence punctuation, quotes, "'s" and hyphens inside words.
    static List<TextWord> extractWords(String text) {
        List<TextWord> words = TextWord.splitText(text);
        return IntStream.range(0, words.size())
                .filter(index -> !isIgnored(words, index))
                .mapToObj(words::get)
                .toList();
    }

    static String normalizePhrase(String text) {
        return extractWords(text).stream().map(TextWord::text).collect(Collectors.joining(" "));
    }

    static String toSingular(String phrase) {
        return phrase.endsWith("s") ? EnglishInflector.singularizeName(phrase) : phrase;
    }

    /// Returns "ticket" for `support_tickets`.
    static String toRowNoun(TableName table) {
        String name = normalizePhrase(table.name());
        return toSingular(name.substring(name.lastIndexOf(' ') + 1));
    }

    private static boolean isIgnored(List<TextWord> words, int index) {
        return switch (words.get(index).text()) {
            case "-" -> isAttachedToPrevious(words, index) && isAttachedToPrevious(words, index + 1);
            case "s" ->
                isAttachedToPrevious(words, index)
                        && words.get(index - 1).text().equals("'")
                        && isAttachedToPrevious(words, index - 1);
            default -> IGNORED_SYMBOLS.contains(words.get(index).text());
        };
    }

    private static boolean isAttachedToPrevious(List<TextWord> words, int index) {
        return index > 0
                && index < words.size()
                && words.get(index - 1).endIndex() == words.get(index).startIndex();
    }
}
