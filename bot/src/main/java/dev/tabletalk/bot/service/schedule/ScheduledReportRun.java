package dev.tabletalk.bot.service.schedule;

import dev.tabletalk.bot.service.schedule.recurrence.RecurrenceRule;
import dev.tabletalk.core.engine.Outcome;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.time.ZonedDateTime;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.UUID;

/// One attempt at a due report. If several runs were missed, it represents only the latest.
///
/// @param scheduledTime when the report was due. Relative dates are computed from it, so a report on "this month" that
///     is due on the 31st and sent on the 1st still covers that month.
public record ScheduledReportRun(ReportSchedule schedule, ZonedDateTime scheduledTime, Instant now) {

    private static final Duration MIN_RETRY_DELAY = Duration.ofSeconds(10);
    private static final Duration MAX_RETRY_DELAY = Duration.ofMinutes(10);

    static ScheduledReportRun of(ReportSchedule schedule, Instant now) {
        return new ScheduledReportRun(
                schedule, schedule.definition().recurrence().findLatestRun(now), now);
    }

    public String formatTitle() {
        return "Scheduled report: " + schedule.definition().formatDisplayName();
    }

    public Instant computeNextRunTime() {
        return getRecurrenceRule().findNextRun(now).toInstant();
    }

    /// Returns the time of the next retry. The delay grows with the time since `scheduledTime`, and never extends
    /// past the next regular run.
    public Instant computeRetryTime() {
        long delaySeconds = Math.clamp(
                computeDelaySinceScheduledTime().toSeconds() / 4,
                MIN_RETRY_DELAY.toSeconds(),
                MAX_RETRY_DELAY.toSeconds());
        return Collections.min(List.of(now.plusSeconds(delaySeconds), computeNextRunTime()));
    }

    public boolean hasPreviousFailure() {
        return schedule.runState().lastFailedRun().equals(Optional.of(scheduledTime.toInstant()));
    }

    /// Returns a digest of the rows of `answer`, which lets the next run detect an unchanged result without
    /// storing any row.
    public static String computeResultDigest(Outcome.Answered answer) {
        return UUID.nameUUIDFromBytes(answer.result().rows().toString().getBytes(StandardCharsets.UTF_8))
                .toString();
    }

    public Duration computeDelaySinceScheduledTime() {
        return Duration.between(scheduledTime.toInstant(), now);
    }

    public RecurrenceRule getRecurrenceRule() {
        return schedule.definition().recurrence();
    }
}
