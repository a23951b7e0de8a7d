package dev.tabletalk.core.text;

import java.time.DayOfWeek;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/// The length of the period that a date represents, ordered from coarsest to finest.
public enum TimeGrain {
    YEAR(ChronoUnit.YEARS, 1, "u", "y"),
    QUARTER(ChronoUnit.MONTHS, 3, "'Q'Q u", "yQQQ"),
    MONTH(ChronoUnit.MONTHS, 1, "MMM u", "yMMM"),
    WEEK(ChronoUnit.WEEKS, 1, "d MMM u", "yMMMd"),
    DAY(ChronoUnit.DAYS, 1, "d MMM u", "yMMMd"),
    HOUR(ChronoUnit.HOURS, 1, "d MMM u HH:mm", "yMMMdHm"),
    MINUTE(ChronoUnit.MINUTES, 1, "d MMM u HH:mm", "yMMMdHm"),
    /// An instant rather than a period.
    MOMENT(ChronoUnit.SECONDS, 1, "d MMM u HH:mm:ss", "yMMMdHms");

    private final ChronoUnit unit;
    private final int unitCount;
    private final DateTimeFormatter englishFormatter;
    private final DateTimeFormatter localizedFormatter;

    TimeGrain(ChronoUnit unit, int unitCount, String englishPattern, String skeleton) {
        this.unit = unit;
        this.unitCount = unitCount;
        this.englishFormatter = DateTimeFormatter.ofPattern(englishPattern, Locale.ENGLISH);
        this.localizedFormatter = DateTimeFormatter.ofLocalizedPattern(skeleton);
    }

    /// Returns the grain named by `word`, such as "month", ignoring case.
    public static Optional<TimeGrain> findByName(String word) {
        return Stream.of(values())
                .filter(grain -> grain != MOMENT && grain.name().equalsIgnoreCase(word))
                .findFirst();
    }

    /// Returns the start of the calendar period that contains `time`. Weeks start on Monday, as in PostgreSQL.
    public LocalDateTime getPeriodStart(LocalDateTime time) {
        LocalDateTime day = time.with(LocalTime.MIDNIGHT);
        return switch (this) {
            case YEAR -> day.withDayOfYear(1);
            case QUARTER -> day.withDayOfMonth(1).with(time.getMonth().firstMonthOfQuarter());
            case MONTH -> day.withDayOfMonth(1);
            case WEEK -> day.with(DayOfWeek.MONDAY);
            case DAY, HOUR, MINUTE -> time.truncatedTo(unit);
            case MOMENT -> time;
        };
    }

    public boolean isPeriodStart(LocalDateTime time) {
        return getPeriodStart(time).equals(time);
    }

    /// Returns the start of the period after the one that contains `time`.
    public LocalDateTime getNextPeriodStart(LocalDateTime time) {
        return addPeriods(getPeriodStart(time).truncatedTo(ChronoUnit.SECONDS), 1);
    }

    /// Returns `time` if it is the start of a period, and otherwise the start of the next period.
    public LocalDateTime roundUpToPeriodStart(LocalDateTime time) {
        return isPeriodStart(time) ? time : getNextPeriodStart(time);
    }

    /// Returns the coarsest grain for which every element of `times` is the start of a period.
    public static TimeGrain findCommonGrain(List<LocalDateTime> times) {
        return Stream.of(values())
                .filter(grain -> times.stream().allMatch(grain::isPeriodStart))
                .findFirst()
                .orElseThrow();
    }

    public boolean isLongerThan(TimeGrain other) {
        return compareTo(other) < 0;
    }

    public LocalDateTime addPeriods(LocalDateTime time, long periodCount) {
        return time.plus(periodCount * unitCount, unit);
    }

    public long countPeriodsBetween(LocalDateTime from, LocalDateTime to) {
        return unit.between(from, to) / unitCount;
    }

    /// Formats the period at `start` as a label: "Q2 2026", "May 2026", "4 May 2026". A fiscal year or quarter has
    /// no calendar name, so it is labeled with its first day.
    public String formatPeriodLabel(LocalDateTime start, DisplayLanguage language) {
        TimeGrain displayGrain = isLongerThan(DAY) && !isPeriodStart(start) ? DAY : this;
        // Years use the English pattern, because some locales append an era to a standalone year.
        return (language.isEnglish() || displayGrain == YEAR
                        ? displayGrain.englishFormatter
                        : displayGrain.localizedFormatter.withLocale(language.toLocale()))
                .format(start);
    }

    /// Formats the period at `start` for an English sentence: "September 2026", "the week of 4 May 2026".
    public String formatPeriodPhrase(LocalDateTime start) {
        if (this == WEEK || (isLongerThan(WEEK) && !isPeriodStart(start))) {
            return "the " + name().toLowerCase(Locale.ROOT) + (this == WEEK ? " of " : " from ")
                    + DAY.formatPeriodPhrase(start);
        }
        return switch (this) {
            case MONTH -> DateTimeFormatter.ofPattern("MMMM u", Locale.ENGLISH).format(start);
            case DAY -> DateTimeFormatter.ofPattern("d MMMM u", Locale.ENGLISH).format(start);
            default -> englishFormatter.format(start);
        };
    }

    /// Formats the period at `start` with its English preposition: "in May 2026", "on 4 May 2026".
    public String formatPeriodWithPreposition(LocalDateTime start) {
        return (isLongerThan(DAY) ? "in " : "on ") + formatPeriodPhrase(start);
    }

    /// Formats the range of periods `from` to `to`, stating a shared year once: "May to June 2026".
    public String formatPeriodRange(LocalDateTime from, LocalDateTime to) {
        String first = formatPeriodPhrase(from);
        String year = " " + to.getYear();
        return (first.endsWith(year) ? first.substring(0, first.length() - year.length()) : first) + " to "
                + formatPeriodPhrase(to);
    }

    /// Formats only the part of a label that changes between consecutive periods: "Q2", "May", "4 May", "14:00".
    public String formatShortPeriodLabel(LocalDateTime start, DisplayLanguage language) {
        DateTimeFormatter format = switch (this) {
            case YEAR -> englishFormatter;
            case QUARTER -> DateTimeFormatter.ofPattern("QQQ");
            case MONTH -> DateTimeFormatter.ofPattern("LLL");
            case WEEK, DAY ->
                language.isEnglish()
                        ? DateTimeFormatter.ofPattern("d MMM")
                        : DateTimeFormatter.ofLocalizedPattern("MMMd");
            case HOUR, MINUTE -> DateTimeFormatter.ofPattern("HH:mm");
            case MOMENT -> DateTimeFormatter.ofPattern("HH:mm:ss");
        };
        return format.withLocale(language.toLocale()).format(start);
    }
}
