package dev.tabletalk.core.presentation;

import dev.tabletalk.core.text.DisplayLanguage;
import dev.tabletalk.core.text.TextFormatter;
import dev.tabletalk.core.text.TimeGrain;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// A column of dates in the user's time zone, each representing a period of one [TimeGrain].
record TimeField(
        String label,
        List<@Nullable String> rawValues,
        List<Optional<LocalDateTime>> times,
        TimeGrain grain,
        DisplayLanguage language)
        implements ResultField {
    private static final Pattern YEAR = Pattern.compile("[12]\\d{3}");
    private static final Pattern QUARTER = Pattern.compile("(\\d{4})[- ]?Q([1-4])");
    private static final Pattern MONTH = Pattern.compile("\\d{4}-(0[1-9]|1[0-2])");
    private static final List<String> MONTH_NAMES =
            List.of("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec");
    private static final Pattern NAMED_MONTH = Pattern.compile(
            "(?i)(" + String.join("|", MONTH_NAMES) + ")(uary|ruary|ch|il|e|y|ust|tember|ober|ember)?[ -]+\\d{4}");
    private static final Pattern DAY = Pattern.compile("\\d{4}-\\d\\d-\\d\\d");

    /// The minimum number of distinct dates needed to infer a grain longer than a day. Fewer dates could all be
    /// the first of a month by chance.
    private static final int MIN_DATES_TO_INFER_GRAIN = 3;

    /// Parses a column of a date or timestamp type.
    ///
    /// @param grainHint the grain implied by the query or the column name, which is used if the values are
    ///     consistent with it
    static TimeField fromDateColumn(
            String label,
            List<@Nullable String> rawValues,
            Optional<TimeGrain> grainHint,
            ZoneId zone,
            DisplayLanguage language) {
        List<Optional<LocalDateTime>> times = rawValues.stream()
                .map(text -> Optional.ofNullable(text).flatMap(date -> parseDateTime(date, zone)))
                .toList();
        List<LocalDateTime> distinctTimes =
                times.stream().flatMap(Optional::stream).distinct().toList();
        TimeGrain grain = grainHint
                .filter(candidate -> matchesGrain(candidate, distinctTimes))
                .orElseGet(() -> inferGrain(distinctTimes));
        return new TimeField(label, rawValues, times, grain, language);
    }

    /// Parses periods that the query formatted as text, such as "2026-05" or "2026-Q2". Bare numbers are accepted
    /// only if `grainHint` is `YEAR`.
    static Optional<TimeField> fromTextColumn(
            String label,
            List<@Nullable String> rawValues,
            Optional<TimeGrain> grainHint,
            ZoneId zone,
            DisplayLanguage language) {
        if (ResultField.matchesAllValues(rawValues, DAY)) {
            return Optional.of(fromDateColumn(label, rawValues, grainHint, zone, language));
        }
        if (ResultField.matchesAllValues(rawValues, MONTH)
                && grainHint.orElse(TimeGrain.MONTH) == TimeGrain.MONTH
                && !areSeasonLabels(rawValues)) {
            return Optional.of(parsePeriodLabels(
                    label, rawValues, TimeGrain.MONTH, language, text -> Integer.parseInt(text.substring(5))));
        }
        if (ResultField.matchesAllValues(rawValues, NAMED_MONTH)) {
            return Optional.of(parsePeriodLabels(
                    label,
                    rawValues,
                    TimeGrain.MONTH,
                    language,
                    text -> 1 + MONTH_NAMES.indexOf(text.substring(0, 3).toLowerCase(Locale.ROOT))));
        }
        if (ResultField.matchesAllValues(rawValues, QUARTER)) {
            return Optional.of(parsePeriodLabels(
                    label,
                    rawValues,
                    TimeGrain.QUARTER,
                    language,
                    text -> 3 * Integer.parseInt(text.substring(text.length() - 1)) - 2));
        }
        if (ResultField.matchesAllValues(rawValues, YEAR) && grainHint.equals(Optional.of(TimeGrain.YEAR))) {
            return Optional.of(parsePeriodLabels(label, rawValues, TimeGrain.YEAR, language, _ -> 1));
        }
        return Optional.empty();
    }

    /// Returns whether the values are seasons that span two years, such as "2009-10" and "2010-11", rather than
    /// months.
    private static boolean areSeasonLabels(List<@Nullable String> rawValues) {
        List<String> values =
                rawValues.stream().flatMap(Stream::ofNullable).distinct().toList();
        return values.size() > 1
                && values.stream().allMatch(text -> (parseYear(text) + 1) % 100 == Integer.parseInt(text.substring(5)));
    }

    /// Merges this year field with `subperiodField`, a column of month or quarter numbers. Returns empty if either
    /// field is of another kind.
    Optional<TimeField> mergeSubperiodField(CategoryField subperiodField) {
        List<@Nullable String> mergedValues = new ArrayList<>();
        Optional<TimeGrain> subperiodGrain = TimeGrain.findByName(subperiodField.label())
                .filter(parsedGrain -> parsedGrain == TimeGrain.MONTH || parsedGrain == TimeGrain.QUARTER);
        if (grain != TimeGrain.YEAR || subperiodGrain.isEmpty()) {
            return Optional.empty();
        }
        for (int row = 0; row < rawValues.size(); row++) {
            String number = subperiodField.formatCell(row);
            String separator = subperiodGrain.get() == TimeGrain.QUARTER ? "-Q" : number.length() == 1 ? "-0" : "-";
            mergedValues.add(hasTime(row) ? getTime(row).getYear() + separator + number : null);
        }
        return fromTextColumn(subperiodField.label(), mergedValues, subperiodGrain, ZoneId.of("UTC"), language);
    }

    private static TimeField parsePeriodLabels(
            String label,
            List<@Nullable String> rawValues,
            TimeGrain grain,
            DisplayLanguage language,
            Function<String, Integer> monthParser) {
        List<Optional<LocalDateTime>> times = rawValues.stream()
                .map(cell -> Optional.ofNullable(cell)
                        .map(text -> LocalDate.of(parseYear(text), monthParser.apply(text), 1)
                                .atStartOfDay()))
                .toList();
        return new TimeField(label, rawValues, times, grain, language);
    }

    private static int parseYear(String text) {
        return Integer.parseInt(
                Character.isDigit(text.charAt(0)) ? text.substring(0, 4) : text.substring(text.length() - 4));
    }

    /// Parses `text` as a local date-time in `zone`. Returns empty for "infinity" and BC dates, which are then
    /// displayed in PostgreSQL's text format.
    private static Optional<LocalDateTime> parseDateTime(String text, ZoneId zone) {
        try {
            if (text.length() <= "2026-05-04".length()) {
                return Optional.of(LocalDate.parse(text).atStartOfDay());
            }
            String iso = text.replace(' ', 'T');
            boolean hasOffset = iso.indexOf('+') > 0 || iso.lastIndexOf('-') > iso.indexOf('T');
            return Optional.of(
                    hasOffset
                            ? OffsetDateTime.parse(iso).atZoneSameInstant(zone).toLocalDateTime()
                            : LocalDateTime.parse(iso));
        } catch (DateTimeException _) {
            return Optional.empty();
        }
    }

    /// Returns whether all `times` are whole periods of `grain` apart. Fiscal years and quarters may start with
    /// any month, and weeks with any day, such as Sunday.
    private static boolean matchesGrain(TimeGrain grain, List<LocalDateTime> times) {
        TimeGrain boundaryGrain = switch (grain) {
            case YEAR, QUARTER -> TimeGrain.MONTH;
            case WEEK -> TimeGrain.DAY;
            default -> grain;
        };
        return times.stream()
                .allMatch(time -> boundaryGrain.isPeriodStart(time)
                        && grain.addPeriods(times.getFirst(), grain.countPeriodsBetween(times.getFirst(), time))
                                .equals(time));
    }

    private static TimeGrain inferGrain(List<LocalDateTime> times) {
        TimeGrain commonGrain = TimeGrain.findCommonGrain(times);
        return times.size() < MIN_DATES_TO_INFER_GRAIN && commonGrain.isLongerThan(TimeGrain.DAY)
                ? TimeGrain.DAY
                : commonGrain;
    }

    boolean hasTime(int row) {
        return times.get(row).isPresent();
    }

    LocalDateTime getTime(int row) {
        return times.get(row).orElseThrow();
    }

    @Override
    public String formatCell(int row) {
        return hasTime(row)
                ? grain.formatPeriodLabel(getTime(row), language)
                : Objects.requireNonNullElse(rawValues.get(row), TextFormatter.NULL_PLACEHOLDER);
    }

    @Override
    public String formatInlineValue(int row) {
        return hasTime(row) && language.isEnglish() ? grain.formatPeriodPhrase(getTime(row)) : formatCell(row);
    }
}
