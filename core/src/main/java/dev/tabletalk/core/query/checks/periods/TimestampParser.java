package dev.tabletalk.core.query.checks.periods;

import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.temporal.ChronoField;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/// Parses the PostgreSQL text forms of a timestamp or of the start of a period.
final class TimestampParser {
    private static final Pattern ISO = Pattern.compile(
            "(\\d{4})(?:-(\\d\\d)(?:-(\\d\\d)(?:[ T](\\d\\d:\\d\\d(?::\\d\\d(?:\\.\\d+)?)?)(?:[+-][\\d:]+)?)?)?)?");
    private static final Pattern QUARTER = Pattern.compile("(\\d{4})[ -]?Q([1-4])");
    private static final DateTimeFormatter NAMED_MONTH = new DateTimeFormatterBuilder()
            .parseCaseInsensitive()
            .appendPattern("[MMMM][MMM] uuuu")
            .parseDefaulting(ChronoField.DAY_OF_MONTH, 1)
            .toFormatter(Locale.ENGLISH);

    private TimestampParser() {}

    /// Parses `text`, or returns empty if it is not a supported form. Ignores a UTC offset, because results are
    /// already in the user's time zone.
    static Optional<LocalDateTime> parseTimestamp(String text) {
        Matcher iso = ISO.matcher(text);
        Matcher quarter = QUARTER.matcher(text);
        try {
            if (iso.matches()) {
                LocalTime time = iso.group(4) == null ? LocalTime.MIDNIGHT : LocalTime.parse(iso.group(4));
                return Optional.of(LocalDate.of(
                                parseOptionalDateField(iso, 1),
                                parseOptionalDateField(iso, 2),
                                parseOptionalDateField(iso, 3))
                        .atTime(time));
            }
            LocalDate day = quarter.matches()
                    ? LocalDate.of(parseOptionalDateField(quarter, 1), 3 * parseOptionalDateField(quarter, 2) - 2, 1)
                    : LocalDate.parse(text.replaceAll(" +", " "), NAMED_MONTH);
            return Optional.of(day.atStartOfDay());
        } catch (DateTimeException _) {
            return Optional.empty();
        }
    }

    private static int parseOptionalDateField(Matcher match, int group) {
        return match.group(group) == null ? 1 : Integer.parseInt(match.group(group));
    }
}
