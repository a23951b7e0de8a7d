package dev.tabletalk.bot.service.schedule.recurrence;

import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.stream.Stream;

/// A local `time` in `zone` on certain `days`. Each of those days has exactly one run: in a daylight saving gap the
/// run is delayed by the length of the gap, and in an overlap it uses the earlier instant.
public record RecurrenceRule(RecurrenceDays days, LocalTime time, ZoneId zone) {
    private static final DateTimeFormatter RUN_TIME_FORMAT =
            DateTimeFormatter.ofPattern("EEEE d MMMM uuuu 'at' HH:mm", Locale.ENGLISH);

    /// Returns the first run after `instant`.
    public ZonedDateTime findNextRun(Instant instant) {
        return streamRuns(instant, 1)
                .filter(run -> run.toInstant().isAfter(instant))
                .findFirst()
                .orElseThrow();
    }

    /// Returns the last run at or before `instant`.
    public ZonedDateTime findLatestRun(Instant instant) {
        return streamRuns(instant, -1)
                .filter(run -> !run.toInstant().isAfter(instant))
                .findFirst()
                .orElseThrow();
    }

    /// Returns a description without the zone, such as "every Monday at 09:00".
    public String describeDaysAndTime() {
        return days.describeDays() + " at " + time;
    }

    /// Returns a description with the zone, such as "every Monday at 09:00 (America/New_York)".
    public String describeRecurrence() {
        return "%s (%s)".formatted(describeDaysAndTime(), formatZoneName(zone));
    }

    /// Formats `run` in this rule's `zone`, as in "Monday 8 March 2027 at 09:00".
    public String formatRunTime(Instant run) {
        return RUN_TIME_FORMAT.format(run.atZone(zone));
    }

    public static String formatZoneName(ZoneId zone) {
        return zone instanceof ZoneOffset offset
                ? ZoneId.ofOffset("UTC", offset).getId()
                : zone.getId();
    }

    /// Streams the runs from `instant`, forward if `stepDays` is 1 and backward if it is -1. Starts one day in the
    /// opposite direction, because an offset transition can move a run past midnight.
    private Stream<ZonedDateTime> streamRuns(Instant instant, int stepDays) {
        return Stream.iterate(LocalDate.ofInstant(instant, zone).minusDays(stepDays), date -> date.plusDays(stepDays))
                .filter(days::containsDate)
                .map(date -> ZonedDateTime.of(date, time, zone));
    }
}
