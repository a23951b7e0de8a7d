package dev.tabletalk.core.text.period;

import java.time.LocalDate;
import java.time.Month;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/// Parses English names of periods. Immutable.
///
/// - "Last month" is the previous calendar month. "The last 7 days" and "the past 3 months" are whole
///   units, and exclude the current day or month. Weeks start on Monday.
/// - "March" and "Q3" are the latest that has begun.
/// - Quarters and halves are fiscal, and years are calendar years, unless the phrase says otherwise.
///   FY2026 is the fiscal year that ends in 2026.
/// - A range includes both of its ends, as do "since" and "until". "Before" and "after" exclude theirs.
public final class PeriodPhraseParser {
    private static final Set<String> PREPOSITIONS = Set.of("in", "for", "during", "on", "over", "of");
    private static final Set<String> WORDS_BEFORE_QUANTITY = Set.of(
            "top", "bottom", "first", "than", "over", "under", "above", "below", "least", "most", "exactly", "number",
            "id", "$", "€", "£", "#", ">", "<", "=");

    private final PeriodCalendar calendar;

    public PeriodPhraseParser(LocalDate today, Month fiscalYearStart) {
        this.calendar = new PeriodCalendar(today.atStartOfDay(), fiscalYearStart);
    }

    /// Returns the period if all of `phrase`, apart from a leading preposition, names one. An
    /// underscore counts as a space, as in `last_month`.
    public Optional<PeriodReference> parse(String phrase) {
        List<TextWord> words = TextWord.splitText(phrase.replace('_', ' '));
        int startIndex =
                !words.isEmpty() && PREPOSITIONS.contains(words.getFirst().text()) ? 1 : 0;
        return new PeriodGrammar(words, calendar)
                .parsePeriod(startIndex)
                .filter(parsed -> parsed.endIndex() == words.size())
                .map(ParsedPeriod::period);
    }

    /// Returns the longest phrases of `text` that name periods, in order and without overlap. A phrase
    /// includes "the", "since" or "between", but not "in" or "for".
    public List<PeriodPhrase> findPhrases(String text) {
        List<TextWord> words = TextWord.splitText(text);
        PeriodGrammar grammar = new PeriodGrammar(words, calendar);
        List<PeriodPhrase> phrases = new ArrayList<>();
        int index = 0;
        while (index < words.size()) {
            ParsedPeriod parsed = grammar.parsePeriod(index).orElse(null);
            if (parsed == null || (parsed.endIndex() == index + 1 && isHomonym(words, index))) {
                index++;
                continue;
            }
            int endIndex = words.get(parsed.endIndex() - 1).endIndex();
            phrases.add(new PeriodPhrase(words.get(index).startIndex(), endIndex, parsed.period(), parsed.ambiguous()));
            index = parsed.endIndex();
        }
        return phrases;
    }

    /// Returns whether the word at `index` is a quantity, as in "more than 2000", or the verb "may".
    private static boolean isHomonym(List<TextWord> words, int index) {
        String previous = index == 0 ? "" : words.get(index - 1).text();
        if (words.get(index).text().equals("may")) {
            boolean isLastWord = words.stream()
                    .skip(index + 1L)
                    .noneMatch(word -> word.text().chars().anyMatch(Character::isLetter));
            return !isLastWord && !PREPOSITIONS.contains(previous);
        }
        boolean followsSuperlative = (previous.equals("most") || previous.equals("least"))
                && (index < 2 || !words.get(index - 2).text().equals("at"));
        return TextWord.parseCount(words.get(index).text()).isPresent()
                && WORDS_BEFORE_QUANTITY.contains(previous)
                && !followsSuperlative;
    }
}
