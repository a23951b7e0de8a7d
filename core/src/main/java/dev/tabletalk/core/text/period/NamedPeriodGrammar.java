package dev.tabletalk.core.text.period;

import dev.tabletalk.core.text.period.PeriodReference.FixedPeriod;
import java.time.LocalDate;
import java.time.Month;
import java.time.Period;
import java.time.YearMonth;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/// The rules for periods that have a calendar name.
///
/// ```
/// named = isoDate | decade | year | year part | ("last" | "this") part | part [["of"] year]
/// part  = month | month day | day month | "Q3" | "third quarter" | "H1" | "first half"
/// year  = "2026" | "'26" | "FY2026" | "fiscal year 2026"; after a part also "this year" | "last year"
/// ```
final class NamedPeriodGrammar {
    private static final int MIN_YEAR = 1700;
    private static final int MAX_YEAR = 2100;
    private static final int CENTURY = 2000;
    private static final Pattern ISO_DATE = Pattern.compile("(\\d{4})-(\\d\\d)(?:-(\\d\\d))?");
    private static final Pattern DECADE = Pattern.compile("((?:1[7-9]|20)\\d0)s");
    private static final Pattern YEAR_DIGITS = Pattern.compile("(?:fy)?(\\d\\d|\\d{4})");
    private static final Pattern DAY_OF_MONTH = Pattern.compile("(\\d\\d?)(st|nd|rd|th)?");
    private static final Map<String, Month> MONTHS = indexMonthNames();
    private static final List<String> QUARTERS = List.of(
            "q1|first quarter|1st quarter",
            "q2|second quarter|2nd quarter",
            "q3|third quarter|3rd quarter",
            "q4|fourth quarter|4th quarter|last quarter of|final quarter of");
    private static final List<String> HALVES = List.of("h1|first half", "h2|second half");

    private final PeriodWordSequence words;
    private final PeriodCalendar calendar;
    private final LocalDate today;

    NamedPeriodGrammar(PeriodWordSequence words, PeriodCalendar calendar) {
        this.words = words;
        this.calendar = calendar;
        this.today = calendar.now().toLocalDate();
    }

    /// @param latestStart the last date on which a period that omits its year may start
    Optional<ParsedPeriod> parseNamedPeriod(int index, LocalDate latestStart) {
        return parseIsoDate(index)
                .or(() -> parseDecade(index))
                .or(() -> parseYear(index).map(this::parseAfterYear))
                .or(() -> parsePart(index).flatMap(part -> parseAfterPart(part, latestStart)))
                .or(() -> parseQualifiedPart(index));
    }

    private Optional<ParsedPeriod> parseIsoDate(int index) {
        Matcher match = ISO_DATE.matcher(words.getText(index));
        if (!match.matches()) {
            return Optional.empty();
        }
        int year = Integer.parseInt(match.group(1));
        int month = Integer.parseInt(match.group(2));
        if (month < 1 || month > 12) {
            // "2015-20" is a range of years.
            int yearCount = month - year % 100 + 1;
            return match.group(3) == null && yearCount > 1 && year >= MIN_YEAR && year <= MAX_YEAR
                    ? Optional.of(createPeriod(LocalDate.of(year, 1, 1), Period.ofYears(yearCount), index + 1)
                            // "2025-26" may be one fiscal year.
                            .withAmbiguity(yearCount == 2 && calendar.fiscalYearStart() != Month.JANUARY))
                    : Optional.empty();
        }
        YearPart part = match.group(3) == null
                ? YearPart.ofMonth(Month.of(month), index + 1)
                : YearPart.ofDay(Month.of(month), Integer.parseInt(match.group(3)), false, index + 1);
        return locatePart(part, new NamedYear(year, false, index + 1), index + 1);
    }

    private Optional<ParsedPeriod> parseDecade(int index) {
        Matcher match = DECADE.matcher(words.getText(index));
        return match.matches()
                ? Optional.of(createPeriod(
                        LocalDate.of(Integer.parseInt(match.group(1)), 1, 1), Period.ofYears(10), index + 1))
                : Optional.empty();
    }

    private ParsedPeriod parseAfterYear(NamedYear year) {
        return parsePart(words.skipPhrase(year.endIndex(), "-"))
                .filter(part -> part.isFiscal() && parseYear(part.endIndex()).isEmpty())
                .flatMap(part -> locatePart(part, year, part.endIndex()))
                .orElseGet(() ->
                        createPeriod(getYearStart(year.number(), year.fiscal()), Period.ofYears(1), year.endIndex()));
    }

    private Optional<ParsedPeriod> parseAfterPart(YearPart part, LocalDate latestStart) {
        int yearIndex = words.skipPhrase(part.endIndex(), "of|,|in");
        Optional<NamedYear> year = parseYear(yearIndex).or(() -> parseRelativeYear(yearIndex, part.isFiscal()));
        if (year.isPresent()) {
            return locatePart(part, year.get(), year.get().endIndex());
        }
        // "The first half" and "the last quarter of" without a year may be parts of anything.
        String lastWord = words.getText(part.endIndex() - 1);
        return lastWord.equals("half") || lastWord.equals("of")
                ? Optional.empty()
                : locateLatestPart(part, latestStart)
                        .map(parsed -> new ParsedPeriod(parsed.period(), part.endIndex(), part.dayMayBeYear(), true));
    }

    /// Parses "last March", the latest that has ended, and "this March".
    private Optional<ParsedPeriod> parseQualifiedPart(int index) {
        return switch (words.getText(index)) {
            case "last" ->
                parsePart(index + 1)
                        .flatMap(part -> locateLatestPart(part, today.minus(part.length())))
                        .map(parsed -> parsed.withAmbiguity(!startsInPreviousYear(parsed)));
            case "this" ->
                parsePart(index + 1)
                        .flatMap(part -> locatePart(
                                part,
                                new NamedYear(getCurrentYear(part.isFiscal()), part.isFiscal(), part.endIndex()),
                                part.endIndex()))
                        .map(parsed -> parsed.withAmbiguity(true));
            default -> Optional.empty();
        };
    }

    private boolean startsInPreviousYear(ParsedPeriod parsed) {
        return calendar.resolveBounds(parsed.period()).from().orElseThrow().getYear() < today.getYear();
    }

    private Optional<NamedYear> parseYear(int index) {
        int prefixEnd = words.skipPhrase(index, "fiscal year|financial year|fiscal|fy");
        boolean isFiscal = prefixEnd > index || words.getText(index).startsWith("fy");
        int quoteIndex = isFiscal ? prefixEnd : words.skipPhrase(index, "calendar year");
        int digitsIndex = words.skipPhrase(quoteIndex, "'");
        Matcher match = YEAR_DIGITS.matcher(words.getText(digitsIndex));
        if (!match.matches()) {
            return Optional.empty();
        }
        boolean isAbbreviated = match.group(1).length() == 2 && (isFiscal || digitsIndex > quoteIndex);
        int year = Integer.parseInt(match.group(1)) + (isAbbreviated ? CENTURY : 0);
        if (isAbbreviated && year > today.getYear() + 10) {
            year -= 100;
        }
        return year >= MIN_YEAR && year <= MAX_YEAR
                ? Optional.of(new NamedYear(year, isFiscal, digitsIndex + 1))
                : Optional.empty();
    }

    private Optional<NamedYear> parseRelativeYear(int index, boolean isFiscal) {
        int currentYear = getCurrentYear(isFiscal);
        return words.matchPhrase(index, "this year|the year")
                .filter(end -> parseYear(end).isEmpty())
                .map(end -> new NamedYear(currentYear, isFiscal, end))
                .or(() -> words.matchPhrase(index, "last year")
                        .map(end -> new NamedYear(currentYear - 1, isFiscal, end)));
    }

    private Optional<YearPart> parsePart(int index) {
        return parseYearFraction(index, QUARTERS)
                .or(() -> parseYearFraction(index, HALVES))
                .or(() -> Optional.ofNullable(MONTHS.get(words.getText(index)))
                        .map(month -> parseDay(index + 1, month, index + 2)
                                .orElseGet(() -> YearPart.ofMonth(month, index + 1))))
                .or(() -> {
                    int monthIndex = words.skipPhrase(index + 1, "of");
                    return Optional.ofNullable(MONTHS.get(words.getText(monthIndex)))
                            .flatMap(month -> parseDay(index, month, monthIndex + 1));
                });
    }

    private Optional<YearPart> parseYearFraction(int index, List<String> names) {
        int monthCount = 12 / names.size();
        for (int position = 0; position < names.size(); position++) {
            Optional<Integer> end = words.matchPhrase(index, names.get(position));
            if (end.isPresent()) {
                Month month = calendar.fiscalYearStart().plus((long) position * monthCount);
                return Optional.of(new YearPart(month, 1, Period.ofMonths(monthCount), false, end.get()));
            }
        }
        return Optional.empty();
    }

    private Optional<YearPart> parseDay(int index, Month month, int endIndex) {
        Matcher match = DAY_OF_MONTH.matcher(words.getText(index));
        if (!match.matches()) {
            return Optional.empty();
        }
        int day = Integer.parseInt(match.group(1));
        boolean mayBeYear =
                endIndex == index + 1 && match.group(2) == null && Math.abs(CENTURY + day - today.getYear()) <= 5;
        return Optional.of(YearPart.ofDay(month, day, mayBeYear, endIndex));
    }

    private Optional<ParsedPeriod> locateLatestPart(YearPart part, LocalDate latestStart) {
        return part.findStartDate(latestStart.getYear())
                .filter(start -> !start.isAfter(latestStart))
                .or(() -> part.findStartDate(latestStart.getYear() - 1))
                .map(start -> createPeriod(start, part.length(), part.endIndex()));
    }

    private Optional<ParsedPeriod> locatePart(YearPart part, NamedYear year, int endIndex) {
        LocalDate yearStart = getYearStart(year.number(), year.fiscal() || part.isFiscal());
        int calendarYear = yearStart.getYear() + (part.month().getValue() < yearStart.getMonthValue() ? 1 : 0);
        // With a fiscal calendar, "Q3 2026" does not say which kind of year 2026 is.
        boolean isAmbiguous = !year.fiscal() && yearStart.getMonth() != Month.JANUARY;
        return part.findStartDate(calendarYear)
                .map(start -> createPeriod(start, part.length(), endIndex).withAmbiguity(isAmbiguous));
    }

    private LocalDate getYearStart(int year, boolean isFiscal) {
        Month month = isFiscal ? calendar.fiscalYearStart() : Month.JANUARY;
        return LocalDate.of(month == Month.JANUARY ? year : year - 1, month, 1);
    }

    private int getCurrentYear(boolean isFiscal) {
        return today.getYear() + (today.isBefore(getYearStart(today.getYear() + 1, isFiscal)) ? 0 : 1);
    }

    private static ParsedPeriod createPeriod(LocalDate start, Period length, int endIndex) {
        return new ParsedPeriod(new FixedPeriod(Optional.of(start), Optional.of(start.plus(length))), endIndex);
    }

    private static Map<String, Month> indexMonthNames() {
        Map<String, Month> months = new HashMap<>(Map.of("sept", Month.SEPTEMBER));
        for (Month month : Month.values()) {
            String name = month.name().toLowerCase(Locale.ROOT);
            months.put(name, month);
            months.put(name.substring(0, 3), month);
        }
        return Map.copyOf(months);
    }

    private record NamedYear(int number, boolean fiscal, int endIndex) {}

    /// A day, month, quarter or half of an unspecified year.
    private record YearPart(Month month, int day, Period length, boolean dayMayBeYear, int endIndex) {
        static YearPart ofMonth(Month month, int endIndex) {
            return new YearPart(month, 1, Period.ofMonths(1), false, endIndex);
        }

        static YearPart ofDay(Month month, int day, boolean dayMayBeYear, int endIndex) {
            return new YearPart(month, day, Period.ofDays(1), dayMayBeYear, endIndex);
        }

        /// Returns whether the part is a quarter or a half, which are counted from the fiscal year's
        /// start.
        boolean isFiscal() {
            return length.toTotalMonths() > 1;
        }

        Optional<LocalDate> findStartDate(int year) {
            YearMonth yearMonth = YearMonth.of(year, month);
            return yearMonth.isValidDay(day) ? Optional.of(yearMonth.atDay(day)) : Optional.empty();
        }
    }
}
