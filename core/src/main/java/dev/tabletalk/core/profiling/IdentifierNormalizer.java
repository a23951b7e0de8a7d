package dev.tabletalk.core.profiling;

import static java.util.stream.Collectors.joining;

import dev.tabletalk.core.text.IdentifierSplitter;
import java.text.Normalizer;
import java.util.Locale;
import java.util.regex.Pattern;

/// Normalizes table and column names for matching.
final class IdentifierNormalizer {
    private static final Pattern WORD_BREAK = Pattern.compile("[^\\p{L}\\p{M}\\p{N}]+|(?<=\\p{N})(?=\\p{Lu})");

    private static final Pattern DIGITS = Pattern.compile("\\p{N}+");

    private static final Pattern ACCENTS = Pattern.compile("\\p{InCombiningDiacriticalMarks}");

    private IdentifierNormalizer() {}

    static String foldCase(String name) {
        return name.toLowerCase(Locale.ROOT);
    }

    /// Like [#toSnakeCaseWithDigits], but removes digits and accents: `phone2` becomes `phone` and `téléphone`
    /// becomes `telephone`.
    static String toSnakeCase(String name) {
        // Most names are lower-case ASCII, and are converted without the slow regular expressions.
        var snakeName = new StringBuilder(name.length());
        boolean atWordStart = false;
        for (int index = 0; index < name.length(); index++) {
            char character = name.charAt(index);
            if (character >= 'a' && character <= 'z') {
                snakeName.append(atWordStart ? "_" : "").append(character);
                atWordStart = false;
            } else if (character == '_' || (character >= '0' && character <= '9')) {
                atWordStart = !snakeName.isEmpty();
            } else {
                return toSnakeCaseWithDigits(DIGITS.matcher(removeAccents(name)).replaceAll("_"));
            }
        }
        return snakeName.toString();
    }

    private static String removeAccents(String name) {
        String unaccented =
                ACCENTS.matcher(Normalizer.normalize(name, Normalizer.Form.NFD)).replaceAll("");
        return Normalizer.normalize(unaccented, Normalizer.Form.NFC);
    }

    /// Converts `name` to snake case: `HomeURLPath` and `home url-path` both become `home_url_path`.
    static String toSnakeCaseWithDigits(String name) {
        return WORD_BREAK
                .splitAsStream(IdentifierSplitter.separateWords(name))
                .filter(word -> !word.isEmpty())
                .map(IdentifierNormalizer::foldCase)
                .collect(joining("_"));
    }

    /// Returns a non-capturing group that matches any of `terms`. `terms` is a whitespace-separated list of
    /// regular expressions in which each underscore is optional, so `birth_date` also matches `birthdate`.
    static String buildAlternationRegex(String terms) {
        return "(?:" + terms.strip().replace("_", "_?").replaceAll("\\s+", "|") + ")";
    }
}
