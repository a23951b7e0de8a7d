package dev.tabletalk.core.retrieval;

import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Set;
import java.util.SortedSet;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.lucene.util.automaton.CharacterRunAutomaton;
import org.apache.lucene.util.automaton.LevenshteinAutomata;

/// A search term of a text, with its query expansion.
///
/// @param variantWeights the indexed terms that match `term`, each with its weight
record ExpandedSearchTerm(String term, Map<String, Double> variantWeights) {
    private static final double PHRASE_WEIGHT = 0.7;
    private static final double SYNONYM_WEIGHT = 0.55;
    private static final double FUZZY_MATCH_WEIGHT = 0.5;
    private static final double INSTRUCTION_WEIGHT = 0.4;
    private static final int MIN_STEM_LENGTH = 4;
    private static final int MAX_SUFFIX_LENGTH = 2;
    private static final int MAX_WORD_LENGTH = 40;

    /// Returns the expanded terms of `text` that have at least one variant in `vocabulary`.
    static List<ExpandedSearchTerm> extractExpandedTerms(String text, NavigableSet<String> vocabulary) {
        List<String> words = SearchTermAnalyzer.extractTerms(text);
        Set<String> terms = new LinkedHashSet<>(words);
        terms.removeIf(term -> term.length() == 1 && term.charAt(0) < 128);
        for (String phrase : SearchTermAnalyzer.createBigrams(words)) {
            // "zip code" may be stored as zip_code or as zipcode.
            Stream.of(phrase, phrase.replace(" ", ""))
                    .filter(vocabulary::contains)
                    .forEach(terms::add);
        }
        return terms.stream()
                .map(term -> expandTerm(term, vocabulary))
                .filter(expandedTerm -> !expandedTerm.variantWeights.isEmpty())
                .toList();
    }

    private static ExpandedSearchTerm expandTerm(String term, NavigableSet<String> vocabulary) {
        if (SearchTermAnalyzer.isBigram(term)) {
            return new ExpandedSearchTerm(term, Map.of(term, PHRASE_WEIGHT));
        }
        if (SynonymDictionary.isInstructionTerm(term)) {
            return new ExpandedSearchTerm(
                    term, vocabulary.contains(term) ? Map.of(term, INSTRUCTION_WEIGHT) : Map.of());
        }
        Map<String, Double> variantWeights = new HashMap<>();
        if (!vocabulary.contains(term) && term.length() > MIN_STEM_LENGTH && term.length() <= MAX_WORD_LENGTH) {
            findFuzzyMatches(term, vocabulary).forEach(variant -> variantWeights.put(variant, FUZZY_MATCH_WEIGHT));
        }
        SynonymDictionary.getSynonyms(term).forEach(variant -> variantWeights.put(variant, SYNONYM_WEIGHT));
        variantWeights.put(term, 1.0);
        variantWeights.keySet().removeIf(variant -> !vocabulary.contains(variant));
        return new ExpandedSearchTerm(term, variantWeights);
    }

    /// Returns candidate variants of `term`: abbreviations, other inflections (the stemmer handles only English
    /// suffixes) and terms at edit distance 1.
    private static Stream<String> findFuzzyMatches(String term, NavigableSet<String> vocabulary) {
        Stream<String> abbreviations =
                IntStream.range(MIN_STEM_LENGTH, term.length()).mapToObj(end -> term.substring(0, end));
        String stem = term.substring(0, Math.max(MIN_STEM_LENGTH, term.length() - MAX_SUFFIX_LENGTH));
        Stream<String> inflections = findTermsWithPrefix(stem, vocabulary).stream()
                .filter(variant -> variant.length() <= term.length() + MAX_SUFFIX_LENGTH);
        // A misspelling can prevent the stemmer from removing a suffix, so the term is also matched without its
        // suffix.
        Stream<String> misspellings = Stream.of(term, stem)
                .filter(spelling -> spelling.length() > MIN_STEM_LENGTH)
                .map(spelling -> new CharacterRunAutomaton(new LevenshteinAutomata(spelling, true).toAutomaton(1)))
                .flatMap(automaton -> findTermsWithPrefix(term.substring(0, 2), vocabulary).stream()
                        .filter(automaton::run));
        return Stream.of(abbreviations, inflections, misspellings).flatMap(variants -> variants);
    }

    private static SortedSet<String> findTermsWithPrefix(String prefix, NavigableSet<String> vocabulary) {
        return vocabulary.subSet(prefix, prefix + Character.MAX_VALUE);
    }
}
