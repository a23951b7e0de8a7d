package dev.tabletalk.core.text.period;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.concurrent.ConcurrentHashMap;

/// The words of a text, with look-ups that accept any index.
record PeriodWordSequence(List<TextWord> words) {
    /// The keys are constants of the grammars, so the cache is bounded.
    private static final Map<String, List<List<String>>> SPLIT_ALTERNATIVES = new ConcurrentHashMap<>();

    /// Returns the word at `index`, or the empty string if there is none.
    String getText(int index) {
        return index >= 0 && index < words.size() ? words.get(index).text() : "";
    }

    OptionalInt parseCount(int index) {
        return TextWord.parseCount(getText(index));
    }

    /// Returns the index after the first of the `|`-separated `alternatives` that starts at `index`.
    Optional<Integer> matchPhrase(int index, String alternatives) {
        for (List<String> phrase : SPLIT_ALTERNATIVES.computeIfAbsent(alternatives, PeriodWordSequence::splitPhrases)) {
            int length = 0;
            while (length < phrase.size() && phrase.get(length).equals(getText(index + length))) {
                length++;
            }
            if (length == phrase.size()) {
                return Optional.of(index + length);
            }
        }
        return Optional.empty();
    }

    /// Returns the index after an optional phrase.
    int skipPhrase(int index, String alternatives) {
        return matchPhrase(index, alternatives).orElse(index);
    }

    private static List<List<String>> splitPhrases(String alternatives) {
        return Arrays.stream(alternatives.split("\\|", -1))
                .map(phrase -> List.of(phrase.split(" ", -1)))
                .toList();
    }
}
