package dev.tabletalk.core.semantic.matcher;

import static dev.tabletalk.core.semantic.matcher.UnmatchedQuestionException.declineIf;

import dev.tabletalk.core.text.period.PeriodCalendar;
import dev.tabletalk.core.text.period.PeriodPhrase;
import dev.tabletalk.core.text.period.PeriodPhraseParser;
import dev.tabletalk.core.text.period.TextWord;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/// Splits a question into the longest phrases that are periods, names or keywords. Any other word is
/// `UNKNOWN` until a later pass finds it to be a qualifier or a stored value.
final class QuestionTokenizer {
    private static final int MAX_QUESTION_WORDS = 40;
    private static final int MAX_PHRASE_WORDS = 8;

    private final MetricLexicon lexicon;
    private final String question;
    private final List<TextWord> words;
    private final List<PeriodPhrase> periods;
    private final List<QuestionToken> tokens = new ArrayList<>();

    private QuestionTokenizer(MetricLexicon lexicon, String question, PeriodCalendar calendar) {
        this.lexicon = lexicon;
        this.question = question;
        words = PhraseNormalizer.extractWords(question);
        declineIf(words.size() > MAX_QUESTION_WORDS, "too many words");
        periods =
                new PeriodPhraseParser(calendar.now().toLocalDate(), calendar.fiscalYearStart()).findPhrases(question);
    }

    static List<QuestionToken> tokenizeQuestion(String question, MetricLexicon lexicon, PeriodCalendar calendar) {
        var tokenizer = new QuestionTokenizer(lexicon, question, calendar);
        for (int index = 0; index < tokenizer.words.size(); ) {
            index = tokenizer.readToken(index);
        }
        return tokenizer.tokens;
    }

    /// Appends the token that starts at the word `index`, and returns the index of the word after it.
    private int readToken(int index) {
        for (int end = words.size(); end > index; end--) {
            Optional<QuestionToken> token = findToken(index, end);
            if (token.isPresent()) {
                tokens.add(token.get());
                return end;
            }
        }
        TextWord word = words.get(index);
        String text = toParticiple(word.text());
        var type = TextWord.parseCount(word.text()).isPresent() ? QuestionTokenType.NUMBER : QuestionTokenType.UNKNOWN;
        tokens.add(lexicon.findToken(text)
                .orElseGet(() -> QuestionToken.of(type, text, type == QuestionTokenType.UNKNOWN)));
        return index + 1;
    }

    private Optional<QuestionToken> findToken(int start, int end) {
        Optional<PeriodPhrase> period = periods.stream()
                .filter(phrase -> coversWords(phrase, start, end))
                .findFirst();
        if (period.isEmpty() && end - start > MAX_PHRASE_WORDS) {
            return Optional.empty();
        }
        String text = words.subList(start, end).stream().map(TextWord::text).collect(Collectors.joining(" "));
        return lexicon.findToken(text)
                .filter(token -> token.type() == QuestionTokenType.NAME || !endsInsidePeriod(start, end))
                .map(token -> token.type() != QuestionTokenType.NAME && end == start + 1 && isCode(words.get(start))
                        ? QuestionToken.of(token.type(), text, true)
                        : token)
                .or(() -> period.map(phrase -> {
                    declineIf(phrase.ambiguous(), "ambiguous period");
                    return QuestionToken.ofPeriod(text, phrase.period());
                }));
    }

    /// Returns whether the words take the start of a later period, as in "by month before 2025".
    private boolean endsInsidePeriod(int start, int end) {
        int endIndex = words.get(end - 1).endIndex();
        return periods.stream()
                .anyMatch(phrase -> phrase.startIndex() > words.get(start).startIndex()
                        && phrase.startIndex() < endIndex
                        && phrase.endIndex() > endIndex);
    }

    private boolean coversWords(PeriodPhrase phrase, int start, int end) {
        return phrase.startIndex() == words.get(start).startIndex()
                && phrase.endIndex() == words.get(end - 1).endIndex();
    }

    /// Returns whether `word` alone is in capitals, like the codes "IT" and "OK" that spell a keyword.
    private boolean isCode(TextWord word) {
        String typed = question.substring(word.startIndex(), word.endIndex());
        return typed.length() > 1
                && typed.chars().allMatch(Character::isUpperCase)
                && question.chars().anyMatch(Character::isLowerCase);
    }

    /// Returns the participle if `word` is the main verb, as in "did we sell" and "who emits". In "do
    /// we have open", it is not.
    private String toParticiple(String word) {
        boolean followsAuxiliary = tokens.stream()
                        .anyMatch(token -> token.hasType(QuestionTokenType.HABITUAL)
                                || token.text().equals("did"))
                && tokens.stream().noneMatch(token -> token.hasType(QuestionTokenType.VERB));
        boolean followsSubject =
                !tokens.isEmpty() && tokens.getFirst().hasType(QuestionTokenType.WHICH) && word.endsWith("s");
        return followsAuxiliary || followsSubject
                ? lexicon.findParticiple(PhraseNormalizer.toSingular(word)).orElse(word)
                : word;
    }
}
