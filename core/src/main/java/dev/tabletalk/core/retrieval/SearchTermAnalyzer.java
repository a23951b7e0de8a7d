package dev.tabletalk.core.retrieval;

import dev.tabletalk.core.text.IdentifierSplitter;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.lucene.analysis.Analyzer;
import org.apache.lucene.analysis.CharArraySet;
import org.apache.lucene.analysis.LowerCaseFilter;
import org.apache.lucene.analysis.StopFilter;
import org.apache.lucene.analysis.TokenStream;
import org.apache.lucene.analysis.cjk.CJKBigramFilter;
import org.apache.lucene.analysis.en.EnglishPossessiveFilter;
import org.apache.lucene.analysis.en.PorterStemFilter;
import org.apache.lucene.analysis.miscellaneous.ASCIIFoldingFilter;
import org.apache.lucene.analysis.standard.StandardTokenizer;
import org.apache.lucene.analysis.tokenattributes.CharTermAttribute;

/// Converts prose and identifiers to search terms, so that "unit prices" matches `UnitPrice`.
public final class SearchTermAnalyzer {
    /// A dot or colon, or the boundary between a letter and a digit, as in `address2`.
    private static final Pattern WORD_BOUNDARY = Pattern.compile("[.:]|(?<=\\p{L})(?=\\d)|(?<=\\d)(?=\\p{L})");

    private static final CharArraySet STOP_WORDS = new CharArraySet(List.of("""
            a about all also an and any are as at be been by can could did do does each for from give had has have how i \
            in into is it its many me much my of on or our please show such tell than that the their them then there these \
            they this those to us was we were what when where which who whom whose will with would you""".split(" ")), false);

    private static final int CJK_SCRIPTS =
            CJKBigramFilter.HAN | CJKBigramFilter.HIRAGANA | CJKBigramFilter.KATAKANA | CJKBigramFilter.HANGUL;

    private static final Analyzer ANALYZER = new Analyzer() {
        @Override
        protected TokenStreamComponents createComponents(String field) {
            var tokenizer = new StandardTokenizer();
            TokenStream terms = new LowerCaseFilter(new EnglishPossessiveFilter(tokenizer));
            terms = new ASCIIFoldingFilter(new CJKBigramFilter(terms, CJK_SCRIPTS, true));
            return new TokenStreamComponents(tokenizer, new PorterStemFilter(new StopFilter(terms, STOP_WORDS)));
        }
    };

    private SearchTermAnalyzer() {}

    /// Returns the terms of `text` in order: stemmed, lower-cased, and without accents or stop words. Chinese,
    /// Japanese and Korean text yields character unigrams and bigrams.
    public static List<String> extractTerms(String text) {
        String separatedText = WORD_BOUNDARY
                .matcher(IdentifierSplitter.separateWords(Normalizer.normalize(text, Normalizer.Form.NFKC)))
                .replaceAll(" ");
        List<String> terms = new ArrayList<>();
        try (TokenStream stream = ANALYZER.tokenStream("", separatedText)) {
            CharTermAttribute term = stream.addAttribute(CharTermAttribute.class);
            stream.reset();
            while (stream.incrementToken()) {
                terms.add(term.toString());
            }
            stream.end();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return terms;
    }

    /// Returns each pair of adjacent `terms` joined by a space, because "phone number" is more specific than its
    /// separate words.
    static List<String> createBigrams(List<String> terms) {
        return IntStream.range(1, terms.size())
                .mapToObj(index -> terms.get(index - 1) + " " + terms.get(index))
                .toList();
    }

    static boolean isBigram(String term) {
        return term.contains(" ");
    }
}
