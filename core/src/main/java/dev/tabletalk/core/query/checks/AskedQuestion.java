package dev.tabletalk.core.query.checks;

import dev.tabletalk.core.text.period.PeriodPhrase;
import dev.tabletalk.core.text.period.PeriodPhraseParser;
import java.time.LocalDateTime;
import java.time.Month;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/// The question that a model's draft is meant to answer.
///
/// @param earlierQuestions the thread's earlier questions, oldest first
/// @param definitions the texts that the model received: each definition as `term: meaning`, and the
///     instructions
public record AskedQuestion(
        String text, List<String> earlierQuestions, List<String> definitions, Month fiscalYearStart) {
    /// Marks a follow-up that subdivides the previous answer.
    private static final Pattern REFINEMENT = Pattern.compile(
            "(?i)\\b(of (those|these|them)|(break|split) (that|this|it|those|them))\\b|^\\W*(and|now) (by|per)\\b");

    private static final Pattern WIDENING =
            Pattern.compile("(?i)\\b(all|overall|every\\w*|whole|any\\w*|instead|but|without|includ\\w+|too)\\b");

    /// Matches a remark about the occasion of the question: an event, a deadline, or a statement about
    /// the past.
    private static final Pattern ASIDE = Pattern.compile(
            "(?i)\\b(for|before|ahead of|at|in) (the|my|our|an?|this|next|\\w+['’]s) ((?!for |in |of |at |before |ahead )[\\w'’:-]+ ){0,4}"
                    + "(meeting|presentation|deck|slides?|stand-?up|all-hands|qbr|review|call)\\b[^,.?;:]{0,25}"
                    + "|\\b(I have|I['’]ve got|(I|we)(['’]m| am|['’]re| are) (meeting|presenting|seeing|prep\\w+)"
                    + "|(need|want|send) (it|this|that)(?! (year|quarter|month|week)))\\b[^,.?;:]{0,60}"
                    + "|\\b(asked|told|said)( me| us)? (yesterday|today|last \\w+|on \\w+)"
                    + "|(^|(?<=[.!] ))[^.!?]{0,80}\\b(was|were|had)\\b[^.!?]{0,80}[.!](?= [^.!?]{1,200}\\?)");

    /// Returns the previous question if this one only subdivides its answer, so that its filters still
    /// apply.
    public Optional<AskedQuestion> findRefinedQuestion() {
        return !earlierQuestions.isEmpty()
                        && REFINEMENT.matcher(text).find()
                        && !WIDENING.matcher(text).find()
                ? Optional.of(new AskedQuestion(
                        earlierQuestions.getLast(),
                        earlierQuestions.subList(0, earlierQuestions.size() - 1),
                        definitions,
                        fiscalYearStart))
                : Optional.empty();
    }

    public List<PeriodPhrase> findPeriodPhrases(LocalDateTime now) {
        return new PeriodPhraseParser(now.toLocalDate(), fiscalYearStart).findPhrases(text);
    }

    /// Returns `text` with spaces in place of each remark such as "for the meeting tomorrow".
    public String removeAsides() {
        return ASIDE.matcher(text).replaceAll(aside -> " ".repeat(aside.group().length()));
    }

    /// Returns [#removeAsides] with an ellipsis in place of each period phrase.
    public String removePeriodPhrases(LocalDateTime now) {
        var remainingText = new StringBuilder(removeAsides());
        findPeriodPhrases(now)
                .reversed()
                .forEach(phrase -> remainingText.replace(phrase.startIndex(), phrase.endIndex(), "…"));
        return remainingText.toString();
    }

    /// Returns the definitions whose term occurs in `text`.
    public List<String> findMentionedDefinitions() {
        List<String> terms = new QuestionWords(text).getTerms();
        return definitions.stream()
                .filter(definition -> definition.contains(":")
                        && terms.containsAll(QuestionWords.extractTerms(extractDefinedTerm(definition))))
                .toList();
    }

    public static String extractDefinedTerm(String definition) {
        return definition.substring(0, definition.indexOf(':'));
    }

    public String getPhraseText(PeriodPhrase phrase) {
        return text.substring(phrase.startIndex(), phrase.endIndex());
    }
}
