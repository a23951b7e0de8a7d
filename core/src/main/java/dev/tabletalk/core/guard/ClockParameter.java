package dev.tabletalk.core.guard;

import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.Locale;

/// A clock-dependent value in SQL. It is bound to a string constant for a given instant before the query runs.
enum ClockParameter {
    NOW,
    TODAY,
    TOMORROW,
    YESTERDAY;

    /// PostgreSQL parses this format as a date, time or timestamp, and ignores the offset if the type has no time
    /// zone.
    private static final DateTimeFormatter TIMESTAMP_FORMAT =
            DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss.SSSSSSxxxxx", Locale.ROOT);

    String formatValue(ZonedDateTime now) {
        return switch (this) {
            case NOW -> TIMESTAMP_FORMAT.format(now);
            case TODAY -> now.toLocalDate().toString();
            case TOMORROW -> now.toLocalDate().plusDays(1).toString();
            case YESTERDAY -> now.toLocalDate().minusDays(1).toString();
        };
    }
}
