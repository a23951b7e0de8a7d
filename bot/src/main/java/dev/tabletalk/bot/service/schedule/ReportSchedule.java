package dev.tabletalk.bot.service.schedule;

import dev.tabletalk.bot.service.identity.ConversationAddress;
import dev.tabletalk.bot.service.schedule.recurrence.RecurrenceRule;
import dev.tabletalk.core.engine.ReplayableQuery;
import dev.tabletalk.core.text.TextTruncator;
import java.time.Instant;
import java.util.Optional;
import java.util.UUID;

/// A recurring report. It contains everything that a run needs, so it remains valid after the turn that it was created
/// from expires.
///
/// @param number the number by which its owner refers to it; unchanged when other schedules are deleted
public record ReportSchedule(UUID id, int number, ScheduleDefinition definition, ScheduleRunState runState) {
    private static final String REPORT_SOURCE_PREFIX = "report ";

    /// The query, recurrence and destination that the owner requested.
    ///
    /// @param ownerId the user whose access each run uses
    /// @param address the conversation that receives the reports
    /// @param followUp whether `question` may be meaningless without the preceding turns
    public record ScheduleDefinition(
            String ownerId,
            ConversationAddress address,
            String database,
            String question,
            boolean followUp,
            ReplayableQuery query,
            RecurrenceRule recurrence) {
        private static final int MAX_NAME_LENGTH = 100;

        /// Returns the display name: `question`, or the query's title for a follow-up, because "And by
        /// region?" does not identify a report.
        public String formatDisplayName() {
            String name = followUp && !query.labels().title().isBlank()
                    ? query.labels().title()
                    : question;
            return TextTruncator.truncateToSingleLine(name, MAX_NAME_LENGTH);
        }

        boolean isDuplicateDefinition(ScheduleDefinition other) {
            return address.getConversationKey().equals(other.address.getConversationKey())
                    && database.equals(other.database)
                    && query.sql().equals(other.query.sql())
                    && recurrence.equals(other.recurrence);
        }
    }

    /// The execution state of a schedule.
    ///
    /// @param dueAt the time of the next attempt; empty while the schedule is paused
    /// @param failureCount the number of consecutive failed runs
    /// @param lastFailedRun the scheduled time of the last failed run, which may be retried but is counted and
    ///     reported once
    /// @param lastResultDigest a digest of the last report's rows, or empty
    public record ScheduleRunState(
            Optional<Instant> dueAt, int failureCount, Optional<Instant> lastFailedRun, String lastResultDigest) {
        public static ScheduleRunState createInitialState(Instant firstRun) {
            return new ScheduleRunState(Optional.of(firstRun), 0, Optional.empty(), "");
        }

        public static ScheduleRunState createDeliveredState(String resultDigest, Instant nextRun) {
            return new ScheduleRunState(Optional.of(nextRun), 0, Optional.empty(), resultDigest);
        }

        public ScheduleRunState withFailedRun(Instant scheduledTime) {
            return new ScheduleRunState(dueAt, failureCount + 1, Optional.of(scheduledTime), lastResultDigest);
        }

        public ScheduleRunState withDueAt(Instant newDueAt) {
            return new ScheduleRunState(Optional.of(newDueAt), failureCount, lastFailedRun, lastResultDigest);
        }

        public ScheduleRunState toPausedState() {
            return new ScheduleRunState(Optional.empty(), failureCount, lastFailedRun, lastResultDigest);
        }
    }

    /// Returns the source id of the report for the run at `scheduledTime`.
    public String formatReportSourceId(Instant scheduledTime) {
        return REPORT_SOURCE_PREFIX + id + " " + scheduledTime;
    }

    public static boolean isReportSourceId(String sourceId) {
        return sourceId.startsWith(REPORT_SOURCE_PREFIX);
    }

    public boolean isPaused() {
        return runState.dueAt().isEmpty();
    }

    public boolean isDue(Instant now) {
        return runState.dueAt().filter(dueTime -> !dueTime.isAfter(now)).isPresent();
    }
}
