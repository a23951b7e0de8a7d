package dev.tabletalk.core.query.values.spelling;

import dev.tabletalk.core.text.EditDistance;
import java.util.Collections;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/// The similarity of a stored value to a typed value, in descending order.
public enum TextSimilarityLevel {
    /// The values differ only in case, accents or punctuation.
    SAME,
    /// One value has additional words, as with "acme" and "ACME Corp.".
    EXTRA_WORDS,
    /// A possible typo or abbreviation, or a different value. The user must confirm the match.
    FUZZY_MATCH,
    UNRELATED;

    private static final Set<String> COMPANY_NAME_AFFIXES = Set.of(
            "the", "inc", "corp", "corporation", "co", "company", "ltd", "limited", "llc", "plc", "gmbh", "ag", "sa");

    /// Additional words that negate or narrow a value, as in "not paid".
    private static final Set<String> NEGATING_WORDS = Set.of(
            "not",
            "no",
            "non",
            "un",
            "never",
            "without",
            "excl",
            "excluding",
            "except",
            "ex",
            "former",
            "partially",
            "partly");

    private static final int MIN_ABBREVIATION_LENGTH = 3;

    public static TextSimilarityLevel classifySimilarity(String typedValue, String storedValue) {
        NormalizedMatchText typed = NormalizedMatchText.of(typedValue);
        NormalizedMatchText stored = NormalizedMatchText.of(storedValue);
        if (typed.words().isEmpty() || stored.words().isEmpty()) {
            return UNRELATED;
        }
        if (typed.equals(stored)
                || (typed.extractDigits().isEmpty() && typed.joinWords().equals(stored.joinWords()))) {
            return SAME;
        }
        if (Collections.indexOfSubList(stored.words(), typed.words()) >= 0) {
            boolean distinctive =
                    typed.joinWords().length() > 1 && !typed.joinWords().equals(typed.extractDigits());
            return distinctive && Collections.disjoint(stored.subtractWords(typed), NEGATING_WORDS)
                    ? EXTRA_WORDS
                    : FUZZY_MATCH;
        }
        if (Collections.indexOfSubList(typed.words(), stored.words()) >= 0) {
            // Only company affixes may be dropped: "Acme Inc" matches "Acme", but "South Sudan" is not "Sudan".
            return COMPANY_NAME_AFFIXES.containsAll(typed.subtractWords(stored)) ? EXTRA_WORDS : FUZZY_MATCH;
        }
        return isFuzzyMatch(typed, stored) ? FUZZY_MATCH : UNRELATED;
    }

    /// Returns the edit distance between the normalized values, for ranking fuzzy matches.
    public static int computeNormalizedEditDistance(String typedValue, String storedValue) {
        return EditDistance.computeEditDistance(
                NormalizedMatchText.of(typedValue).joinWords(),
                NormalizedMatchText.of(storedValue).joinWords());
    }

    /// Returns the maximum edit distance at which a text of the length of `letters` is still a fuzzy match.
    static int getMaxEditDistance(String letters) {
        return letters.length() < 4 ? 0 : letters.length() < 7 ? 1 : 2;
    }

    private static boolean isFuzzyMatch(NormalizedMatchText typed, NormalizedMatchText stored) {
        if (!typed.extractDigits().isEmpty() && !typed.extractDigits().equals(stored.extractDigits())) {
            return false; // Different digits are not a typo: invoice 1001 is not invoice 1002.
        }
        return typed.subtractWords(stored).isEmpty()
                || isAbbreviation(typed, stored)
                || isAbbreviation(stored, typed)
                || isIdeographicSubstring(typed, stored)
                || isMisspelling(typed, stored);
    }

    private static boolean isAbbreviation(NormalizedMatchText shortForm, NormalizedMatchText longForm) {
        String letters = shortForm.joinWords();
        String initials = longForm.extractInitials();
        // The abbreviation may have one extra letter, as in "USA" for "United States".
        return (letters.length() > 1 && initials.startsWith(letters))
                || (initials.length() > 1 && letters.length() == initials.length() + 1 && letters.startsWith(initials))
                || (letters.length() >= MIN_ABBREVIATION_LENGTH
                        && longForm.joinWords().startsWith(letters));
    }

    private static boolean isIdeographicSubstring(NormalizedMatchText typed, NormalizedMatchText stored) {
        return typed.joinWords().codePoints().anyMatch(Character::isIdeographic)
                && stored.joinWords().contains(typed.joinWords());
    }

    /// Compares `typed` with the whole of `stored` and with each of its word n-grams of the same length, so that
    /// "Globx" matches "Globex Inc".
    private static boolean isMisspelling(NormalizedMatchText typed, NormalizedMatchText stored) {
        String letters = typed.joinWords();
        int wordCount = typed.words().size();
        Stream<String> ngrams = IntStream.rangeClosed(0, stored.words().size() - wordCount)
                .mapToObj(start -> String.join("", stored.words().subList(start, start + wordCount)));
        return Stream.concat(Stream.of(stored.joinWords()), ngrams)
                .anyMatch(ngram -> EditDistance.computeEditDistance(letters, ngram) <= getMaxEditDistance(letters));
    }
}
