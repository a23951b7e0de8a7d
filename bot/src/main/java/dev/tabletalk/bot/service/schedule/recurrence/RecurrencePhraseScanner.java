package dev.tabletalk.bot.service.schedule.recurrence;

import java.text.Normalizer;
import java.util.List;
import java.util.Locale;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/// Normalized text from which the parsers consume recognized words, one pattern at a time, so that only unrecognized
/// words remain.
final class RecurrencePhraseScanner {
    private static final Pattern DOTTED_AM_PM = Pattern.compile("(?<![a-z])([ap])\\.m\\b\\.?");
    private static final Pattern IGNORED_TEXT = Pattern.compile("(?<!\\w):[a-z0-9_+-]++:|o['’ ]?clock|['’]");
    private static final Pattern PUNCTUATION =
            Pattern.compile("[^\\p{L}\\p{N}:./#@_+-]|(?<!\\d)[:.]|[:.](?!\\d)|(?<![a-z])_|_(?![a-z])");

    private String remainingText;

    RecurrencePhraseScanner(String text) {
        String lowercaseText = Normalizer.normalize(text, Normalizer.Form.NFKC)
                .toLowerCase(Locale.ROOT)
                .replace("&", " and ")
                .replaceAll("@(?= ?\\d)", " at ")
                .replaceAll("\\p{Pd}", "-");
        String cleanedText = IGNORED_TEXT
                .matcher(DOTTED_AM_PM.matcher(lowercaseText).replaceAll("$1m"))
                .replaceAll("");
        remainingText = collapseSpaces(PUNCTUATION.matcher(cleanedText).replaceAll(" "));
    }

    /// Compiles `regex` into a pattern that matches only whole words.
    static Pattern compileWordPattern(String regex) {
        return Pattern.compile("(?<![\\p{L}\\p{N}])(?:" + regex + ")(?![\\p{L}\\p{N}])");
    }

    List<MatchResult> consumeMatches(Pattern pattern) {
        List<MatchResult> matches = pattern.matcher(remainingText).results().toList();
        remainingText = collapseSpaces(pattern.matcher(remainingText).replaceAll(" "));
        return matches;
    }

    boolean tryConsumeRegexMatches(Pattern pattern) {
        return !consumeMatches(pattern).isEmpty();
    }

    boolean containsMatch(Pattern pattern) {
        return pattern.matcher(remainingText).find();
    }

    String getRemainingText() {
        return remainingText;
    }

    private static String collapseSpaces(String text) {
        return text.replaceAll(" +", " ").strip();
    }
}
