package dev.tabletalk.core.query.checks;

import dev.tabletalk.core.text.EnglishInflector;
import dev.tabletalk.core.text.IdentifierSplitter;
import java.text.Normalizer;
import java.util.List;
import java.util.Locale;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/// The words of a question or of a stored value, with their positions in the text.
public final class QuestionWords {
    private static final Pattern WORD = Pattern.compile("[\\p{L}\\p{N}][\\p{L}\\p{N}\\p{M}+#]*");
    private static final Pattern ACCENTS = Pattern.compile("\\p{M}+");
    private static final Pattern SENTENCE_START = Pattern.compile("(?s)(.*[.?!:])?\\s*");

    /// Bounds the cost of the patterns that are matched against the text before each word.
    private static final int MAX_CONTEXT_LENGTH = 200;

    private final String text;
    private final List<MatchResult> matches;
    private final List<String> terms;

    public QuestionWords(String text) {
        this.text = text;
        this.matches = WORD.matcher(text).results().toList();
        this.terms = matches.stream().map(match -> normalizeWord(match.group())).toList();
    }

    /// Returns the terms of a stored value or of an identifier such as `unitPrices`.
    public static List<String> extractTerms(String name) {
        return new QuestionWords(IdentifierSplitter.separateWords(name)).terms;
    }

    /// Returns whether `term` is `word` or an abbreviation of it, as `cust` and `cstmr` are of `customer`.
    public static boolean abbreviatesWord(String term, String word) {
        return term.equals(word)
                || (term.length() > 3 && word.length() > term.length() + 2 && word.startsWith(term))
                || (term.matches("\\p{L}[\\p{L}&&[^aeiou]]{2,7}")
                        && word.matches(String.join("\\p{L}*", term.split("")) + "\\p{L}*"));
    }

    /// Returns each word in the singular, in lower case and without accents.
    public List<String> getTerms() {
        return terms;
    }

    /// Returns each index at which `phraseTerms` occur in sequence.
    public IntStream findPhrase(List<String> phraseTerms) {
        return IntStream.rangeClosed(0, terms.size() - phraseTerms.size())
                .filter(start ->
                        terms.subList(start, start + phraseTerms.size()).equals(phraseTerms));
    }

    /// Returns the term at `index`, or an empty string if `index` is out of range.
    public String getTerm(int index) {
        return index >= 0 && index < terms.size() ? terms.get(index) : "";
    }

    /// Returns the text of the words from `start`, inclusive, to `end`, exclusive, as typed.
    public String getText(int start, int end) {
        return text.substring(matches.get(start).start(), matches.get(end - 1).end());
    }

    public String getTextBefore(int index) {
        int start = matches.get(index).start();
        return text.substring(Math.max(0, start - MAX_CONTEXT_LENGTH), start);
    }

    String getTextAfter(int index) {
        return text.substring(matches.get(index).end());
    }

    /// Returns whether the word at `index` follows a quote, or is capitalized inside a sentence.
    public boolean isProperName(int index) {
        String before = getTextBefore(index);
        return before.matches("(?s)(.*\\s)?[\"'“‘]")
                || (Character.isUpperCase(text.charAt(matches.get(index).start()))
                        && !SENTENCE_START.matcher(before).matches());
    }

    private static String normalizeWord(String word) {
        String unaccented = ACCENTS.matcher(Normalizer.normalize(word, Normalizer.Form.NFKD))
                .replaceAll("");
        return EnglishInflector.singularizeName(unaccented.toLowerCase(Locale.ROOT));
    }
}
