package dev.tabletalk.core.text.period;

import java.text.Normalizer;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalInt;
import java.util.regex.Pattern;

/// A word, number or symbol of a text, with its position.
///
/// @param text in lower case and without accents; all apostrophes are `'` and all dashes `-`
public record TextWord(String text, int startIndex, int endIndex) {
    private static final Pattern WORD = Pattern.compile(
            "\\d{4}-\\d\\d(?:-\\d\\d)?(?!\\d)|\\d+(?:[.,]\\d+)+|[\\p{L}\\p{M}\\p{N}]+|[^\\s\\p{Z}\\p{Cf}]");
    private static final Pattern ACCENTS = Pattern.compile("[\\u0300-\\u036f]");
    private static final Map<String, String> SYMBOLS =
            Map.of("’", "'", "‘", "'", "“", "\"", "”", "\"", "–", "-", "—", "-");
    private static final List<String> NUMBER_WORDS = List.of(("one two three four five six seven eight nine ten "
                    + "eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen twenty")
            .split(" ", -1));
    private static final int MAX_COUNT_DIGITS = 4;

    /// Splits `text` at whitespace and around each symbol. An ISO date or a decimal number is one word.
    public static List<TextWord> splitText(String text) {
        return WORD.matcher(text)
                .results()
                .map(match -> new TextWord(normalizeWord(match.group()), match.start(), match.end()))
                .toList();
    }

    /// Returns the count from 1 to 9999 that `text` states in digits, or up to twenty in letters.
    public static OptionalInt parseCount(String text) {
        boolean isNumeric = !text.isEmpty()
                && text.length() <= MAX_COUNT_DIGITS
                && text.chars().allMatch(character -> character >= '0' && character <= '9');
        int count = isNumeric ? Integer.parseInt(text) : NUMBER_WORDS.indexOf(text) + 1;
        return count > 0 ? OptionalInt.of(count) : OptionalInt.empty();
    }

    private static String normalizeWord(String word) {
        String decomposed = Normalizer.normalize(SYMBOLS.getOrDefault(word, word), Normalizer.Form.NFKD);
        return ACCENTS.matcher(decomposed).replaceAll("").toLowerCase(Locale.ROOT);
    }
}
