package dev.tabletalk.core.query.values.spelling;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/// Builds regular expressions with which the database prefilters a column to values that may be similar to a typed
/// value. They enumerate each letter's case and accent variants, so they need no extension and work in any locale.
public final class CandidatePatterns {
    private static final String PUNCTUATION = "[^a-zA-Z0-9]*";
    private static final int MAX_SEGMENT_LENGTH = 40;
    private static final int MAX_WORDS = 6;

    /// Maps each folded letter to the Latin, Greek and Cyrillic letters that fold to it.
    private static final Map<String, String> LETTER_VARIANTS = IntStream.concat(
                    IntStream.range('A', 0x530), IntStream.range(0x1E00, 0x1F00))
            .filter(Character::isLetter)
            .mapToObj(Character::toString)
            .collect(Collectors.groupingBy(NormalizedMatchText::foldCaseAndAccents, Collectors.joining()));

    private CandidatePatterns() {}

    /// Returns the patterns for `typed`, most selective first. A text with n edits still contains one of its n + 1
    /// segments unchanged.
    public static List<String> buildPatterns(NormalizedMatchText typed) {
        String letters = typed.joinWords();
        Set<String> patterns = new LinkedHashSet<>();
        patterns.add(buildWholeWordPattern(List.of(letters)));
        patterns.add(buildSubstringPattern(letters));
        int segmentCount = TextSimilarityLevel.getMaxEditDistance(letters) + 1;
        for (int segmentIndex = 0; segmentIndex < segmentCount; segmentIndex++) {
            patterns.add(buildSubstringPattern(letters.substring(
                    segmentIndex * letters.length() / segmentCount,
                    (segmentIndex + 1) * letters.length() / segmentCount)));
        }
        typed.words().stream()
                .limit(MAX_WORDS)
                .map(CandidatePatterns::buildSubstringPattern)
                .forEach(patterns::add);
        // Abbreviations in either direction, and transpositions across two segments, may preserve only the first
        // letter.
        patterns.add("^" + buildSubstringPattern(Character.toString(letters.codePointAt(0))));
        return List.copyOf(patterns);
    }

    /// Returns a pattern that matches values containing one of the folded `words` as a whole word.
    public static String buildWholeWordPattern(List<String> words) {
        return words.stream()
                .map(CandidatePatterns::buildSubstringPattern)
                .collect(Collectors.joining("|", "(^|[^a-zA-Z0-9])(", ")($|[^a-zA-Z0-9])"));
    }

    private static String buildSubstringPattern(String letters) {
        return letters.codePoints()
                .limit(MAX_SEGMENT_LENGTH)
                .filter(Character::isLetterOrDigit)
                .mapToObj(Character::toString)
                .map(letter -> "[" + LETTER_VARIANTS.getOrDefault(letter, letter) + "]")
                .collect(Collectors.joining(PUNCTUATION));
    }
}
