package dev.tabletalk.bot.service.schedule.recurrence;

import dev.tabletalk.bot.service.schedule.recurrence.RecurrenceParseResult.ParsedRecurrence;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/// Parses phrases such as "every Monday at 9". Every word must be recognized, so no part of a request is silently
/// dropped and a question that only mentions days is not treated as a schedule.
public final class RecurrenceRuleParser {
    public static final String UNKNOWN_ZONE =
            "I can't tell which time zone that is. Name it by a city, as in “New York time” or “Asia/Kolkata”.";

    private static final String USAGE_HINT =
            " I can repeat an answer daily, on chosen days of the week, or monthly, as in “every Monday at 9”.";
    private static final String INTERVAL_COUNT =
            "other|alternate|second|2nd|third|3rd|fourth|4th|\\d+|two|three|four|five|six|ten|fifteen|thirty|few|couple of|half(?: an)?";

    private static final Pattern CONDITION = RecurrencePhraseScanner.compileWordPattern(
            "(?:until|till|starting|except|excluding|but not|unless|only|if|for (?:the next )?\\w+ (?:days|weeks|months)) .*|(?:in|to) [#@].*");
    private static final Pattern UNSUPPORTED_INTERVAL =
            RecurrencePhraseScanner.compileWordPattern("(?:every|each) (?:(?:"
                    + INTERVAL_COUNT + ") ?(?:(?:sec|second|min|minute|h|hr|hour|day|weekday|week|month)s?|"
                    + RecurrenceDaysParser.DAY + "(?!.* month))|second(?!.* month)|minute|hour|fortnight)"
                    + "|(?:twice|\\w+ times) (?:a|an|per) (?:hour|day|week|month)");

    /// Like "weekly", these words alone may request a breakdown and not a schedule.
    private static final Pattern UNSUPPORTED_PERIOD = RecurrencePhraseScanner.compileWordPattern(
            "hourly|fortnightly|bi-?(?:week|month)ly|quarterly|yearly|annually|(?<=every |each )(?:quarter|year)");

    private static final Pattern WORKING_DAY =
            RecurrencePhraseScanner.compileWordPattern("(?:first|last|1st) (?:week|work|working|business) ?day");
    private static final Pattern SINGLE_DATE = RecurrencePhraseScanner.compileWordPattern(
            "today|tonight|tomorrow|(?:next|this|last|first) (?:week|weekend|month)|(?:next|this) "
                    + RecurrenceDaysParser.DAY);
    private static final Pattern RECURRENCE_KEYWORD = RecurrencePhraseScanner.compileWordPattern(
            "every|each|everyday|daily|nightly|weekly|monthly|once (?:a|per)");
    private static final Pattern PLURAL_DAY =
            RecurrencePhraseScanner.compileWordPattern("\\w+days|weekends|mornings|evenings");
    private static final Pattern STOP_WORDS = RecurrencePhraseScanner.compileWordPattern(
            "every|each|once|per|on|at|in|of|the|a|and|around|sharp|please|pls|thanks|thank you|(?:my|local) time(?: ?zone)?|from now|going forward|[/+-]");

    private final List<MatchResult> conditions;
    private final TimeZoneParser zoneParser;
    private final boolean hasRecurrenceKeyword;
    private final boolean hasPluralDay;
    private final boolean hasUnsupportedInterval;
    private final boolean hasUnsupportedPeriod;
    private final boolean hasWorkingDay;
    private final boolean hasSingleDate;
    private final RecurrenceDaysParser daysParser;
    private final TimeOfDayParser timeParser;
    private final String unparsedText;

    /// Scans `text`. The order matters: each step consumes its words, so later steps do not see them.
    public RecurrenceRuleParser(String text) {
        var scanner = new RecurrencePhraseScanner(text);
        conditions = scanner.consumeMatches(CONDITION);
        zoneParser = new TimeZoneParser(scanner);
        hasRecurrenceKeyword = scanner.containsMatch(RECURRENCE_KEYWORD);
        hasPluralDay = scanner.containsMatch(PLURAL_DAY);
        hasUnsupportedInterval = scanner.tryConsumeRegexMatches(UNSUPPORTED_INTERVAL);
        hasUnsupportedPeriod = scanner.tryConsumeRegexMatches(UNSUPPORTED_PERIOD);
        hasWorkingDay = scanner.tryConsumeRegexMatches(WORKING_DAY);
        hasSingleDate = scanner.tryConsumeRegexMatches(SINGLE_DATE);
        daysParser = new RecurrenceDaysParser(scanner);
        timeParser = new TimeOfDayParser(scanner);
        scanner.consumeMatches(STOP_WORDS);
        unparsedText = scanner.getRemainingText().replaceAll("[/+-]", " ").strip();
    }

    /// Returns whether the text contains only recognized words about days and times.
    public boolean isFullyParsed() {
        return unparsedText.isEmpty();
    }

    /// Returns whether the text describes a recurring event.
    public boolean impliesRecurrence() {
        return hasRecurrenceKeyword
                || hasPluralDay
                || hasUnsupportedInterval
                || hasUnsupportedPeriod
                || daysParser.impliesRecurrence();
    }

    /// Returns whether the text can only be a schedule. "Weekly", "on Mondays" and "Monday at 9" may all be
    /// questions about the data.
    public boolean isUnambiguousSchedule() {
        if (!isFullyParsed() || hasSingleDate) {
            return false;
        }
        if (timeParser.hasExplicitTime()) {
            return impliesRecurrence();
        }
        return conditions.isEmpty()
                && (hasUnsupportedInterval
                        || (hasRecurrenceKeyword
                                && (daysParser.hasExplicitDays() || hasWorkingDay || timeParser.hasPartOfDay())));
    }

    /// Parses the text as a recurrence rule, in `defaultZone` unless the text names a zone.
    public RecurrenceParseResult parseRule(ZoneId defaultZone) {
        try {
            rejectUnsupportedRecurrence();
            boolean defaultToDaily = (hasRecurrenceKeyword || hasPluralDay) && timeParser.hasPartOfDay();
            return new ParsedRecurrence(new RecurrenceRule(
                    daysParser.resolveDays(defaultToDaily),
                    timeParser.resolveTime(),
                    zoneParser.resolveZone(defaultZone)));
        } catch (UnsupportedRecurrenceException exception) {
            return exception.toParseResult();
        }
    }

    /// Parses `text` that contains only a time zone, such as the value of a form field.
    public static Optional<ZoneId> parseZone(String text) {
        return ZoneId.getAvailableZoneIds().contains(text)
                ? Optional.of(ZoneId.of(text))
                : TimeZoneParser.findZone(new RecurrencePhraseScanner(text).getRemainingText());
    }

    private void rejectUnsupportedRecurrence() throws UnsupportedRecurrenceException {
        if (hasUnsupportedInterval || hasUnsupportedPeriod) {
            throw new UnsupportedRecurrenceException("I can't keep to that interval." + USAGE_HINT);
        }
        if (hasWorkingDay) {
            throw new UnsupportedRecurrenceException(
                    "I don't know your holidays, so I can't count working days. “Monthly on the 1st” or “the first Monday of each month” would work.");
        }
        if (hasSingleDate) {
            throw new UnsupportedRecurrenceException("I can't keep to one particular day, week or month." + USAGE_HINT);
        }
        if (!conditions.isEmpty()) {
            throw new UnsupportedRecurrenceException(
                    "I can't keep to “%s”. A schedule repeats the answer as it is, here or in our direct chat, until you pause or delete it."
                            .formatted(conditions.getFirst().group()));
        }
        if (!isFullyParsed()) {
            throw new UnsupportedRecurrenceException("I didn't understand “%s”.".formatted(unparsedText) + USAGE_HINT);
        }
    }
}
