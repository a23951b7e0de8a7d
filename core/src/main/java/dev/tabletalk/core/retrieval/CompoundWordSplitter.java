package dev.tabletalk.core.retrieval;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/// Splits identifiers without separators, such as `orderlineitems`, into words that occur elsewhere in the schema.
final class CompoundWordSplitter {
    private static final int MIN_WORD_LENGTH = 4;
    private static final int MIN_COMPOUND_LENGTH = 7;
    private static final int MAX_COMPOUND_LENGTH = 63;

    private final Set<String> vocabulary;

    CompoundWordSplitter(Set<String> vocabulary) {
        this.vocabulary = vocabulary;
    }

    /// Returns the vocabulary words in `term`, by longest match from left to right.
    List<String> splitCompound(String term) {
        if (term.length() < MIN_COMPOUND_LENGTH
                || term.length() > MAX_COMPOUND_LENGTH
                || SearchTermAnalyzer.isBigram(term)) {
            return List.of();
        }
        List<String> parts = new ArrayList<>();
        int start = 0;
        while (start < term.length()) {
            Optional<String> word = findLongestWord(term, start);
            word.ifPresent(parts::add);
            start += word.map(String::length).orElse(1);
        }
        return List.copyOf(parts);
    }

    private Optional<String> findLongestWord(String term, int start) {
        int maxEnd = start == 0 ? term.length() - 2 : term.length();
        for (int end = maxEnd; end - start >= MIN_WORD_LENGTH; end--) {
            String word = term.substring(start, end);
            if (vocabulary.contains(word)) {
                return Optional.of(word);
            }
        }
        return Optional.empty();
    }
}
