package dev.tabletalk.bot.service.knowledge;

import dev.tabletalk.bot.service.knowledge.DateValidationResult.DateRangeWarning;
import dev.tabletalk.bot.service.knowledge.DateValidationResult.StaleDateRange;
import dev.tabletalk.bot.service.knowledge.DateValidationResult.ValidDateRange;
import dev.tabletalk.core.guard.ValidatedQuery;
import dev.tabletalk.core.sql.analyzer.DateLiteral;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/// Validates that a question and its SQL keep referring to the same period as time passes.
public final class RelativeDateValidator {
    private static final String TIME_UNIT =
            "(?:hour|day|night|week|weekend|fortnight|month|quarter|year|fy|q[1-4]|summer|winter|spring|autumn|(?:mon|tues|wednes|thurs|fri|satur|sun)day"
                    + "|january|february|march|april|may|june|july|august|september|october|november|december)s?";

    /// Matches periods relative to today. Excludes "the last day of March" and "compared with the previous month",
    /// which are not.
    private static final Pattern RELATIVE_PERIOD = Pattern.compile(
            "\\b(?:today|yesterday|tomorrow|tonight|[ymqw]td|so far|to[ -]date|" + TIME_UNIT + " ago"
                    + "|(?:last|this|next|past|current|coming|trailing|(?<!(?:with|to|from|than|over|on|vs) (?:the )?)(?:previous|prior))"
                    + " (?:(?:\\d++|two|three|four|five|six|seven|eight|nine|ten|twelve|thirty|few|full|complete|fiscal|financial|calendar) ){0,2}"
                    + TIME_UNIT + "(?! of\\b))\\b",
            Pattern.CASE_INSENSITIVE);

    private static final Pattern YEAR = Pattern.compile("(?<!\\d)" + DateLiteral.YEAR_REGEX + "(?!\\d)");

    private RelativeDateValidator() {}

    public static DateValidationResult validateRelativeDates(String question, ValidatedQuery query) {
        Optional<String> relativePhrase = RELATIVE_PERIOD
                .matcher(question)
                .results()
                .map(match -> KnowledgeEntryFormatter.quoteText(match.group()))
                .findFirst();
        Set<Integer> questionYears = YEAR.matcher(question)
                .results()
                .map(year -> Integer.parseInt(year.group()))
                .collect(Collectors.toSet());
        List<Integer> literalYears = query.getAnalysis().getDateLiterals().stream()
                .flatMapToInt(literal -> literal.year().stream())
                .boxed()
                .toList();
        // A period's upper bound is often the first day of the year after it.
        boolean hasUnmentionedYear = literalYears.stream()
                .anyMatch(year -> !questionYears.contains(year) && !questionYears.contains(year - 1));
        if (relativePhrase.isPresent() && !query.usesClock()) {
            return literalYears.isEmpty()
                    ? new DateRangeWarning("The question says " + relativePhrase.get()
                            + ", but the SQL never asks for today's date. Check that it will move with the calendar.")
                    : new StaleDateRange("The question says " + relativePhrase.get()
                            + ", but the SQL has fixed dates, so the answer would go stale."
                            + " Count from CURRENT_DATE, or name the period in the question.");
        }
        if (hasUnmentionedYear) {
            return new DateRangeWarning(
                    "The SQL has a fixed date in a year that the question does not name. It will not move with the calendar.");
        }
        return relativePhrase.isEmpty() && !questionYears.isEmpty() && literalYears.isEmpty() && query.usesClock()
                ? new DateRangeWarning(
                        "The question names a year, but the SQL counts from today's date, so its period will move.")
                : new ValidDateRange();
    }
}
