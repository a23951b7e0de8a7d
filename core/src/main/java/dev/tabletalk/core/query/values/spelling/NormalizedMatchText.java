package dev.tabletalk.core.query.values.spelling;

import java.text.Normalizer;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.lucene.analysis.miscellaneous.ASCIIFoldingFilter;

/// The words of a value, normalized to ignore case, accents and punctuation.
public record NormalizedMatchText(List<String> words) {
    /// Keeps the symbols that distinguish C, C++ and C#, or A+ and A-.
    private static final Pattern WORD = Pattern.compile("(?:^-)?[\\p{L}\\p{N}\\p{M}+#<>]+(?:-$)?");

    private static final Pattern ACCENTS = Pattern.compile("\\p{InCombiningDiacriticalMarks}+");

    public static NormalizedMatchText of(String value) {
        return new NormalizedMatchText(WORD.matcher(foldCaseAndAccents(value).strip())
                .results()
                .map(MatchResult::group)
                .toList());
    }

    /// Returns `text` in lower case without accents.
    public static String foldCaseAndAccents(String text) {
        char[] unaccented = ACCENTS.matcher(Normalizer.normalize(text, Normalizer.Form.NFKD))
                .replaceAll("")
                .toCharArray();
        char[] folded = new char[4 * unaccented.length];
        int length = ASCIIFoldingFilter.foldToASCII(unaccented, 0, folded, 0, unaccented.length);
        return Normalizer.normalize(new String(folded, 0, length), Normalizer.Form.NFC)
                .toLowerCase(Locale.ROOT);
    }

    public String joinWords() {
        return String.join("", words);
    }

    String extractDigits() {
        return joinWords().replaceAll("\\D", "");
    }

    /// Returns the initials, such as "usa" for "United States of America", or an empty string for a single word.
    String extractInitials() {
        return words.size() < 2
                ? ""
                : words.stream()
                        .filter(word -> !Set.of("of", "the", "and").contains(word))
                        .map(word -> word.substring(0, 1))
                        .collect(Collectors.joining());
    }

    /// Returns the words that are not in `other`.
    List<String> subtractWords(NormalizedMatchText other) {
        return words.stream().filter(word -> !other.words.contains(word)).toList();
    }
}
