package dev.tabletalk.core.query.checks;

import dev.tabletalk.core.text.EnglishInflector;
import dev.tabletalk.core.text.IdentifierSplitter;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/// The lower-case text of a thread's questions, which decides whether a suspected fault is certain or
/// is one of two fair readings. Empty if no model drafted the query.
///
/// @param text the latest question
/// @param threadText the earlier questions and the latest one, one per line
public record QuestionWording(String text, String threadText) {
    /// Matches a word or phrase that negates what follows it.
    public static final String NEGATION_REGEX =
            "(?:\\b(?:not?|non|never|without|exclud\\w*|except|outside|ignor\\w*|omit\\w*"
                    + "|other than|apart from|besides|net of|leav\\w* out)|n['’]t)\\b";

    private static final Pattern NON_LETTERS = Pattern.compile("\\P{L}+");

    /// The words after a quantifier, as "sales orders" in "all of our sales orders".
    private static final Pattern QUANTIFIED_WORDS = Pattern.compile(
            "\\b(?:all|every|entire|whole|each of|(?:full|complete) (?:list|roster))(?: (?:of|our|the|my|single|\\d+))*((?: (?!by\\b|per\\b|for\\b|and\\b|with\\b)\\p{L}+){1,2})");

    private static final Pattern UNMATCHED_ROWS_REQUEST = Pattern.compile(
            "\\b(?:includ\\w+|incl|even|also|keep)\\b[^.?,]{0,40}(?:\\b(?:no|none|nothing|zero(?:e?s)?|0s?|empty|without|never|not|un(?:assigned|matched|categori[sz]ed))|n['’]t)\\b"
                    + "|\\b(?:if any|show(?:ing)? (?:the )?zeroe?s|whether or not|regardless of whether|with or without|(?:zero|0)(?:e?s)? (?:if|for|when|where|included))\\b");

    public QuestionWording(String text) {
        this(text, text);
    }

    public static QuestionWording of(CheckContext checkContext) {
        return checkContext
                .question()
                .map(question -> new QuestionWording(
                        question.text().toLowerCase(Locale.ROOT),
                        Stream.concat(question.earlierQuestions().stream(), Stream.of(question.text()))
                                .collect(Collectors.joining(".\n"))
                                .toLowerCase(Locale.ROOT)))
                .orElse(new QuestionWording(""));
    }

    public boolean containsPattern(Pattern pattern) {
        return pattern.matcher(threadText).find();
    }

    /// Returns whether the text has the last word of `identifier`, in the singular or the plural.
    public boolean mentionsName(String identifier) {
        List<String> words = IdentifierSplitter.splitIdentifier(identifier);
        return !words.isEmpty()
                && NON_LETTERS
                        .splitAsStream(threadText)
                        .map(EnglishInflector::singularizeName)
                        .anyMatch(EnglishInflector.singularizeName(words.getLast())::equals);
    }

    /// Returns whether the text has all words of `identifier` in sequence, with any ending on the last.
    public boolean mentionsFullName(String identifier) {
        String words =
                EnglishInflector.singularizeName(String.join(" ", IdentifierSplitter.splitIdentifier(identifier)));
        return Pattern.compile("(?i)\\b" + Pattern.quote(words.replaceFirst("y$", "")))
                .matcher(threadText.replace('_', ' '))
                .find();
    }

    /// Returns whether the latest question asks for all of `identifier`, as "all our revenue" does for
    /// `revenue`.
    public boolean asksForAll(String identifier) {
        return QUANTIFIED_WORDS
                .matcher(text)
                .results()
                .anyMatch(match -> new QuestionWording(match.group(1)).mentionsName(identifier));
    }

    /// Returns whether the text has a phrase such as "including those with none".
    public boolean asksForUnmatchedRows() {
        return containsPattern(UNMATCHED_ROWS_REQUEST);
    }
}
