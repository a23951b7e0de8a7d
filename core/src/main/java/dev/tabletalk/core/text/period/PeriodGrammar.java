package dev.tabletalk.core.text.period;

import dev.tabletalk.core.text.period.PeriodReference.FixedPeriod;
import dev.tabletalk.core.text.period.PeriodReference.PeriodToDate;
import dev.tabletalk.core.text.period.PeriodReference.RelativePeriod;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;

/// The rules for ranges and relative periods, over the words of one text. Each rule takes the index of
/// its first word. [NamedPeriodGrammar] has the rules for dates.
///
/// ```
/// period   = "all time" | ("since" | "after" | "before" | "until") single
///          | "between" single "and" single | ["from"] single ["to" single]
/// single   = ["the"] (relative | named)
/// relative = "today" | "YTD" | unit "to date" | ("this" | "last") unit | "last" count unit
///          | count unit "ago"
/// ```
final class PeriodGrammar {
    private static final Map<String, Integer> DAY_OFFSETS =
            Map.of("today|todays", 0, "yesterday|yesterdays", -1, "day before yesterday", -2, "tomorrow", 1);
    private static final String TO_DATE = "to date|- to - date|so far";
    private static final String RANGE_SEPARATOR = "to|through|thru|until|till|up to|-|. .";

    private final PeriodWordSequence words;
    private final PeriodCalendar calendar;
    private final NamedPeriodGrammar namedPeriods;
    private final LocalDate today;

    PeriodGrammar(List<TextWord> words, PeriodCalendar calendar) {
        this.words = new PeriodWordSequence(words);
        this.calendar = calendar;
        this.namedPeriods = new NamedPeriodGrammar(this.words, calendar);
        this.today = calendar.now().toLocalDate();
    }

    Optional<ParsedPeriod> parsePeriod(int index) {
        Optional<LocalDate> open = Optional.empty();
        return words.matchPhrase(index, "all time|all - time|of all time")
                .map(end -> new ParsedPeriod(new FixedPeriod(open, open), end))
                .or(() -> parseOpenRange(index, "since the start of|since the beginning of|since", false, true))
                .or(() -> parseOpenRange(index, "after", true, true))
                .or(() -> parseOpenRange(index, "before|prior to", false, false))
                .or(() -> parseOpenRange(index, "until|till|through|up to", true, false))
                .or(() -> words.matchPhrase(index, "between").flatMap(next -> parseRange(next, "and|&|-|to")))
                .or(() -> parseRange(words.skipPhrase(index, "from"), RANGE_SEPARATOR))
                .or(() -> parseRangeToPresent(words.skipPhrase(index, "from")))
                .or(() -> parseSinglePeriod(index, today));
    }

    private Optional<ParsedPeriod> parseOpenRange(int index, String keywords, boolean usesEnd, boolean isLowerBound) {
        return words.matchPhrase(index, keywords)
                .flatMap(next -> parseSinglePeriod(next, today))
                .filter(PeriodGrammar::hasWholeDays)
                .map(parsed -> {
                    Optional<LocalDate> bound = Optional.of(usesEnd ? getEndDate(parsed) : getStartDate(parsed));
                    var period = isLowerBound
                            ? new FixedPeriod(bound, Optional.empty())
                            : new FixedPeriod(Optional.empty(), bound);
                    return new ParsedPeriod(period, parsed.endIndex()).withAmbiguity(parsed.ambiguous());
                });
    }

    private Optional<ParsedPeriod> parseRangeToPresent(int index) {
        return parseSinglePeriod(index, today)
                .filter(PeriodGrammar::hasWholeDays)
                .flatMap(first -> words.matchPhrase(
                                first.endIndex(), "onwards|onward|to now|until now|to present|to the present")
                        .map(end -> new ParsedPeriod(
                                        new FixedPeriod(Optional.of(getStartDate(first)), Optional.empty()), end)
                                .withAmbiguity(first.ambiguous())));
    }

    /// Parses two periods around one of `separators`. An end that omits its year takes it from the
    /// other.
    private Optional<ParsedPeriod> parseRange(int index, String separators) {
        ParsedPeriod first = parseSinglePeriod(index, today).orElse(null);
        if (first == null) {
            return Optional.empty();
        }
        LocalDate latestLastStart =
                first.yearless() ? today : getStartDate(first).plusYears(1).minusDays(1);
        return words.matchPhrase(first.endIndex(), separators)
                .flatMap(next -> parseSinglePeriod(next, latestLastStart))
                .filter(last -> hasWholeDays(first) && hasWholeDays(last))
                .flatMap(last -> parseSinglePeriod(index, getStartDate(last))
                        .map(this::getStartDate)
                        .filter(from -> !from.isAfter(getStartDate(last)))
                        .map(from -> new FixedPeriod(Optional.of(from), Optional.of(getEndDate(last))))
                        .map(period -> new ParsedPeriod(period, last.endIndex())
                                .withAmbiguity(first.ambiguous() || last.ambiguous())));
    }

    /// @param latestStart the last date on which a period that omits its year may start
    private Optional<ParsedPeriod> parseSinglePeriod(int index, LocalDate latestStart) {
        int next = words.skipPhrase(index, "the");
        return namedPeriods
                .parseNamedPeriod(next, latestStart)
                .or(() -> parseDayName(next))
                .or(() -> parsePeriodToDate(next))
                .or(() -> parseAdjacentUnit(next))
                .or(() -> parseCountedUnits(next));
    }

    private Optional<ParsedPeriod> parseDayName(int index) {
        return DAY_OFFSETS.entrySet().stream()
                .flatMap(entry -> words.matchPhrase(index, entry.getKey()).stream()
                        .map(end -> new ParsedPeriod(new RelativePeriod(PeriodUnit.DAY, entry.getValue(), 1), end)))
                .findFirst();
    }

    private Optional<ParsedPeriod> parsePeriodToDate(int index) {
        PeriodUnit abbreviatedUnit = switch (words.getText(index)) {
            case "ytd" -> PeriodUnit.YEAR;
            case "fytd" -> PeriodUnit.FISCAL_YEAR;
            case "qtd" -> calendar.getQuarterUnit();
            case "mtd" -> PeriodUnit.MONTH;
            case "wtd" -> PeriodUnit.WEEK;
            default -> null;
        };
        if (abbreviatedUnit != null) {
            return Optional.of(new ParsedPeriod(new PeriodToDate(abbreviatedUnit), index + 1));
        }
        return words.matchPhrase(index, "fiscal ytd")
                .map(end -> new ParsedPeriod(new PeriodToDate(PeriodUnit.FISCAL_YEAR), end))
                .or(() -> words.matchPhrase(index, "so far this")
                        .flatMap(this::parseUnit)
                        .map(unit -> new ParsedPeriod(new PeriodToDate(unit.unit()), unit.endIndex())))
                .or(() -> parseUnit(words.skipPhrase(index, "this|current"))
                        .filter(unit -> !unit.plural())
                        .flatMap(unit -> words.matchPhrase(unit.endIndex(), TO_DATE)
                                .map(end -> new ParsedPeriod(new PeriodToDate(unit.unit()), end))));
    }

    /// Parses "this month", "last week", "the past year" and "the year before last".
    private Optional<ParsedPeriod> parseAdjacentUnit(int index) {
        String keyword = words.getText(index);
        int unitIndex = words.skipPhrase(index + 1, "full|complete|whole");
        ParsedUnit parsed = parseUnit(unitIndex).filter(unit -> !unit.plural()).orElse(null);
        if (parsed == null) {
            return parseUnit(index)
                    .flatMap(unit -> words.matchPhrase(unit.endIndex(), "before last")
                            .map(end -> new ParsedPeriod(new RelativePeriod(unit.unit(), -2, 1), end)));
        }
        PeriodUnit unit = parsed.unit();
        PeriodReference period = switch (keyword) {
            case "this", "current" -> new RelativePeriod(unit, 0, 1);
            case "next" -> new RelativePeriod(unit, 1, 1);
            case "last", "previous", "prior" -> new RelativePeriod(unit, -1, 1);
            case "past" ->
                switch (unit) {
                    case WEEK -> new RelativePeriod(PeriodUnit.DAY, -7, 7);
                    case MONTH -> new RelativePeriod(PeriodUnit.DAY, -30, 30);
                    case YEAR -> new RelativePeriod(PeriodUnit.MONTH, -12, 12);
                    default -> new RelativePeriod(unit, -1, 1);
                };
            default -> null;
        };
        // "In the last month" often means 30 days, unlike "last month" and "the last calendar month".
        boolean mayBeTrailing = keyword.equals("past")
                || (keyword.equals("last")
                        && parsed.endIndex() == index + 2
                        && words.matchPhrase(index - 2, "in the|over the|within the|during the")
                                .isPresent());
        return Optional.ofNullable(period)
                .map(reference -> new ParsedPeriod(reference, parsed.endIndex()).withAmbiguity(mayBeTrailing));
    }

    /// Parses "last 7 days", "next 2 weeks" and "3 days ago".
    private Optional<ParsedPeriod> parseCountedUnits(int index) {
        int countIndex = words.skipPhrase(index, "last|past|previous|prior|trailing|next");
        boolean hasKeyword = countIndex > index;
        if (hasKeyword
                && words.getText(countIndex).equals("fortnight")
                && !words.getText(index).equals("next")) {
            return Optional.of(
                    new ParsedPeriod(new RelativePeriod(PeriodUnit.DAY, -14, 14), countIndex + 1).withAmbiguity(true));
        }
        OptionalInt statedCount =
                !hasKeyword && words.getText(index).equals("a") ? OptionalInt.of(1) : words.parseCount(countIndex);
        if (statedCount.isEmpty()) {
            return Optional.empty();
        }
        int count = statedCount.getAsInt();
        int offset = words.getText(index).equals("next") ? 1 : -count;
        return parseUnit(words.skipPhrase(countIndex + 1, "full|complete|whole"))
                .flatMap(unit -> hasKeyword
                        ? Optional.of(new ParsedPeriod(new RelativePeriod(unit.unit(), offset, count), unit.endIndex()))
                        : words.matchPhrase(unit.endIndex(), "ago")
                                .map(end -> new ParsedPeriod(new RelativePeriod(unit.unit(), offset, 1), end)
                                        .withAmbiguity(unit.unit() != PeriodUnit.DAY)));
    }

    private Optional<ParsedUnit> parseUnit(int index) {
        boolean isFiscal = words.matchPhrase(index, "fiscal|financial").isPresent();
        boolean isCalendar = words.getText(index).equals("calendar");
        int nameIndex = isFiscal || isCalendar ? index + 1 : index;
        String word = words.getText(nameIndex);
        boolean isPlural = word.endsWith("s");
        PeriodUnit unit = switch (isPlural ? word.substring(0, word.length() - 1) : word) {
            case "hour" -> isFiscal ? null : PeriodUnit.HOUR;
            case "day" -> isFiscal ? null : PeriodUnit.DAY;
            case "week", "wk" -> isFiscal ? null : PeriodUnit.WEEK;
            case "month" -> isFiscal ? null : PeriodUnit.MONTH;
            case "quarter", "qtr" -> isCalendar ? PeriodUnit.QUARTER : calendar.getQuarterUnit();
            case "year", "yr" -> isFiscal ? PeriodUnit.FISCAL_YEAR : PeriodUnit.YEAR;
            case "fy" -> PeriodUnit.FISCAL_YEAR;
            default -> null;
        };
        return Optional.ofNullable(unit).map(present -> new ParsedUnit(present, isPlural, nameIndex + 1));
    }

    private static boolean hasWholeDays(ParsedPeriod parsed) {
        return !(parsed.period() instanceof RelativePeriod relative && relative.unit() == PeriodUnit.HOUR);
    }

    private LocalDate getStartDate(ParsedPeriod parsed) {
        return calendar.resolveBounds(parsed.period())
                .from()
                .map(LocalDateTime::toLocalDate)
                .orElseThrow();
    }

    private LocalDate getEndDate(ParsedPeriod parsed) {
        return calendar.resolveBounds(parsed.period())
                .until()
                .map(LocalDateTime::toLocalDate)
                .orElseThrow();
    }

    private record ParsedUnit(PeriodUnit unit, boolean plural, int endIndex) {}
}
