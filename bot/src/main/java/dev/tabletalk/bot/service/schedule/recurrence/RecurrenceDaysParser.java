package dev.tabletalk.bot.service.schedule.recurrence;

import dev.tabletalk.bot.service.schedule.recurrence.RecurrenceDays.MonthlyRecurrence;
import dev.tabletalk.bot.service.schedule.recurrence.RecurrenceDays.NthWeekdayRecurrence;
import dev.tabletalk.bot.service.schedule.recurrence.RecurrenceDays.NthWeekdayRecurrence.WeekOfMonth;
import dev.tabletalk.bot.service.schedule.recurrence.RecurrenceDays.WeeklyRecurrence;
import java.time.DayOfWeek;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/// Parses the days of a recurrence from a phrase.
final class RecurrenceDaysParser {
    static final String DAY = "(?:mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:day)?s?";

    private static final List<String> ORDINALS = List.of("first", "second", "third", "fourth");
    private static final Pattern MONTHLY = RecurrencePhraseScanner.compileWordPattern("monthly|month");
    private static final Pattern WEEKLY = RecurrencePhraseScanner.compileWordPattern("weekly|week");
    private static final Pattern DAILY = RecurrencePhraseScanner.compileWordPattern("daily|day|everyday");
    private static final Pattern WEEKDAY_OF_MONTH = RecurrencePhraseScanner.compileWordPattern(
            "(first|second|third|fourth|last|1st|2nd|3rd|4th) (" + DAY + ")(?! of (?:the |each |every )?week)");
    private static final Pattern DAY_OF_MONTH = RecurrencePhraseScanner.compileWordPattern(
            "(\\d{1,2}(?:st|nd|rd|th)|first|second|third|fourth|start|beginning|last|end)(?: day)?|(?:day|on the|on) (\\d{1,2})(?![:.]| ?[ap]m)");
    private static final Pattern RANGE = RecurrencePhraseScanner.compileWordPattern(
            "(?:from )?(" + DAY + ")(?: ?- ?| to | through | thru )(" + DAY + ")");
    private static final Pattern WEEKDAYS =
            RecurrencePhraseScanner.compileWordPattern("(?:week|work|working|business) ?days?");
    private static final Pattern WEEKEND = RecurrencePhraseScanner.compileWordPattern("weekends?");
    private static final Pattern DAY_OF_WEEK = RecurrencePhraseScanner.compileWordPattern(DAY);

    private final List<NthWeekdayRecurrence> weekdaysOfMonth = new ArrayList<>();
    private final Set<Integer> daysOfMonth = new HashSet<>();
    private final Set<DayOfWeek> daysOfWeek = EnumSet.noneOf(DayOfWeek.class);
    private final boolean monthly;
    private final boolean weekly;
    private final boolean daily;

    RecurrenceDaysParser(RecurrencePhraseScanner scanner) {
        monthly = scanner.tryConsumeRegexMatches(MONTHLY);
        if (monthly) {
            scanner.consumeMatches(WEEKDAY_OF_MONTH)
                    .forEach(match -> weekdaysOfMonth.add(new NthWeekdayRecurrence(
                            parseWeekOfMonth(match.group(1)), parseDayOfWeek(match.group(2)))));
        }
        scanner.consumeMatches(DAY_OF_MONTH)
                .forEach(match ->
                        daysOfMonth.add(parseDayNumber(Objects.requireNonNullElse(match.group(1), match.group(2)))));
        scanner.consumeMatches(RANGE).forEach(this::addDayRange);
        if (scanner.tryConsumeRegexMatches(WEEKDAYS)) {
            daysOfWeek.addAll(WeeklyRecurrence.WEEKDAYS);
        }
        if (scanner.tryConsumeRegexMatches(WEEKEND)) {
            daysOfWeek.addAll(List.of(DayOfWeek.SATURDAY, DayOfWeek.SUNDAY));
        }
        scanner.consumeMatches(DAY_OF_WEEK).forEach(match -> daysOfWeek.add(parseDayOfWeek(match.group())));
        weekly = scanner.tryConsumeRegexMatches(WEEKLY);
        daily = scanner.tryConsumeRegexMatches(DAILY);
    }

    /// Returns whether the phrase selects specific days, as "Monday" and "the 1st of the month" do and "weekly"
    /// does not.
    boolean hasExplicitDays() {
        return !daysOfWeek.isEmpty() || !weekdaysOfMonth.isEmpty() || (monthly && !daysOfMonth.isEmpty());
    }

    /// Returns whether the days cannot denote a single date, even without "every".
    boolean impliesRecurrence() {
        return daysOfWeek.size() > 1 || (monthly && hasExplicitDays());
    }

    /// Returns the parsed days.
    ///
    /// @param defaultToDaily whether other words, such as "every morning", imply every day if the phrase names no
    ///     days
    RecurrenceDays resolveDays(boolean defaultToDaily) throws UnsupportedRecurrenceException {
        if (monthly || !daysOfMonth.isEmpty()) {
            return resolveMonthlyDays();
        }
        if (!daysOfWeek.isEmpty()) {
            return new WeeklyRecurrence(daysOfWeek);
        }
        if (weekly || !(daily || defaultToDaily)) {
            throw new UnsupportedRecurrenceException(
                    "On which days? Say, for example, “every Monday at 9” or “daily at 17:00”.");
        }
        return new WeeklyRecurrence(WeeklyRecurrence.ALL_DAYS);
    }

    private RecurrenceDays resolveMonthlyDays() throws UnsupportedRecurrenceException {
        boolean onlyMonthly = !weekly && !daily && daysOfWeek.isEmpty();
        if (onlyMonthly && weekdaysOfMonth.size() == 1 && daysOfMonth.isEmpty()) {
            return weekdaysOfMonth.getFirst();
        }
        if (!onlyMonthly || !weekdaysOfMonth.isEmpty() || daysOfMonth.isEmpty()) {
            throw new UnsupportedRecurrenceException(
                    "On which day of the month? Say, for example, “monthly on the 1st”, “the last day of each month” or “the first Monday of each month”.");
        }
        if (daysOfMonth.stream().anyMatch(day -> day < 1 || day > MonthlyRecurrence.LAST_DAY)) {
            throw new UnsupportedRecurrenceException("No month has such a day. Choose one from the 1st to the 31st.");
        }
        return new MonthlyRecurrence(daysOfMonth);
    }

    /// Adds each day of `range`, which may wrap around the end of the week, as "Sun-Thu" does.
    private void addDayRange(MatchResult range) {
        DayOfWeek lastDay = parseDayOfWeek(range.group(2));
        for (DayOfWeek day = parseDayOfWeek(range.group(1)); day != lastDay; day = day.plus(1)) {
            daysOfWeek.add(day);
        }
        daysOfWeek.add(lastDay);
    }

    private static DayOfWeek parseDayOfWeek(String word) {
        String prefix = word.substring(0, 3).toUpperCase(Locale.ROOT);
        return Stream.of(DayOfWeek.values())
                .filter(day -> day.name().startsWith(prefix))
                .findFirst()
                .orElseThrow();
    }

    private static WeekOfMonth parseWeekOfMonth(String ordinal) {
        return ordinal.equals("last")
                ? WeekOfMonth.LAST
                : WeekOfMonth.valueOf(ORDINALS.get(parseDayNumber(ordinal) - 1).toUpperCase(Locale.ROOT));
    }

    private static int parseDayNumber(String word) {
        return switch (word) {
            case "start", "beginning" -> 1;
            case "last", "end" -> MonthlyRecurrence.LAST_DAY;
            default ->
                ORDINALS.contains(word) ? ORDINALS.indexOf(word) + 1 : Integer.parseInt(word.replaceAll("\\D", ""));
        };
    }
}
