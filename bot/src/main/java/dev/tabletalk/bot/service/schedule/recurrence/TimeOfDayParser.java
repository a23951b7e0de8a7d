package dev.tabletalk.bot.service.schedule.recurrence;

import java.time.LocalTime;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/// Parses the time of day from a phrase. Days are consumed first, so every remaining number is a time.
final class TimeOfDayParser {
    private static final LocalTime DEFAULT_TIME = LocalTime.of(9, 0);

    /// The first hour that needs no am or pm: "at 9" means the morning, but "at 5" is ambiguous.
    private static final int FIRST_UNAMBIGUOUS_HOUR = 7;

    private static final List<String> HOUR_NAMES =
            List.of("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve");
    private static final Pattern NAMED_TIME =
            RecurrencePhraseScanner.compileWordPattern("(?:12 )?(noon|midday|midnight)");
    private static final Pattern CLOCK_TIME = RecurrencePhraseScanner.compileWordPattern(
            "(?<half>half past )?(?<hour>\\d{1,2}|(?<=at |past )(?:" + String.join("|", HOUR_NAMES)
                    + "))(?:(?:[:.h]|(?<=at \\d{1,2}))(?<minute>\\d\\d)(?::00)?)? ?(?:(?<suffix>[ap])m?|h|hrs)?");
    private static final Pattern PART_OF_DAY =
            RecurrencePhraseScanner.compileWordPattern("(morning|afternoon|evening|night)(?:s|ly)?");

    private final List<MatchResult> namedTimeMatches;
    private final List<MatchResult> clockTimeMatches;
    private final Optional<String> partOfDay;

    TimeOfDayParser(RecurrencePhraseScanner scanner) {
        namedTimeMatches = scanner.consumeMatches(NAMED_TIME);
        clockTimeMatches = scanner.consumeMatches(CLOCK_TIME);
        List<String> parts = scanner.consumeMatches(PART_OF_DAY).stream()
                .map(match -> match.group(1))
                .distinct()
                .toList();
        partOfDay = parts.isEmpty() ? Optional.empty() : Optional.of(String.join(" and ", parts));
    }

    boolean hasExplicitTime() {
        return !namedTimeMatches.isEmpty() || !clockTimeMatches.isEmpty();
    }

    boolean hasPartOfDay() {
        return partOfDay.isPresent();
    }

    LocalTime resolveTime() throws UnsupportedRecurrenceException {
        if (namedTimeMatches.size() + clockTimeMatches.size() > 1
                || partOfDay.filter(part -> part.contains(" and ")).isPresent()) {
            throw new UnsupportedRecurrenceException("A schedule runs once a day at most. Set up one for each time.");
        }
        if (!namedTimeMatches.isEmpty()) {
            return namedTimeMatches.getFirst().group(1).equals("midnight") ? LocalTime.MIDNIGHT : LocalTime.NOON;
        }
        if (!clockTimeMatches.isEmpty()) {
            return parseClockTime(clockTimeMatches.getFirst());
        }
        if (partOfDay.filter(part -> !part.equals("morning")).isPresent()) {
            throw new UnsupportedRecurrenceException("At what time? Say it again with one, such as “at 6pm”.");
        }
        return DEFAULT_TIME;
    }

    private LocalTime parseClockTime(MatchResult match) throws UnsupportedRecurrenceException {
        String hourText = match.group("hour");
        int hour = HOUR_NAMES.contains(hourText) ? HOUR_NAMES.indexOf(hourText) + 1 : Integer.parseInt(hourText);
        int minute = match.group("half") != null
                ? 30
                : Integer.parseInt(Objects.requireNonNullElse(match.group("minute"), "0"));
        String suffix = match.group("suffix");
        boolean hasConflictingSuffix = ("a".equals(suffix) && hour > 12) || ("p".equals(suffix) && hour == 0);
        if (hour > 23 || minute > 59 || hasConflictingSuffix) {
            throw new UnsupportedRecurrenceException("There is no such time of day. Write it as “8:30am” or “17:00”.");
        }
        if (suffix != null) {
            return LocalTime.of(hour % 12 + (suffix.equals("p") ? 12 : 0), minute);
        }
        return LocalTime.of(hour > 12 || hourText.startsWith("0") ? hour : convertTo24Hour(hour), minute);
    }

    private int convertTo24Hour(int hour) throws UnsupportedRecurrenceException {
        String part = partOfDay.orElse("");
        if (part.equals("morning") || (part.isEmpty() && hour >= FIRST_UNAMBIGUOUS_HOUR)) {
            return hour;
        }
        if (part.equals("afternoon") || (!part.isEmpty() && hour >= 4 && hour < 12)) {
            return hour % 12 + 12;
        }
        throw new UnsupportedRecurrenceException(
                "Is that %dam or %dpm? Say it again with one of them.".formatted(hour, hour));
    }
}
