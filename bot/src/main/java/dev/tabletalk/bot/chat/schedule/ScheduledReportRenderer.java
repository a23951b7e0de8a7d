package dev.tabletalk.bot.chat.schedule;

import dev.tabletalk.bot.chat.reply.Reply;
import dev.tabletalk.bot.chat.reply.ReplyPart;
import dev.tabletalk.bot.service.identity.Principal;
import dev.tabletalk.bot.service.schedule.ScheduledReportRun;
import dev.tabletalk.core.engine.Outcome;
import dev.tabletalk.core.query.checks.CaveatCode;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/// Renders an answer as a scheduled report.
final class ScheduledReportRenderer {
    private static final Duration LATE_NOTICE_THRESHOLD = Duration.ofMinutes(15);

    private ScheduledReportRenderer() {}

    /// Returns `reply` with the heading, warnings and notes of a scheduled report.
    static Reply renderReport(
            ScheduledReportRun run, Reply reply, Outcome.Answered answer, Principal owner, boolean superseded) {
        List<ReplyPart> parts = new ArrayList<>(List.of(ReplyPart.createHeading(run.formatTitle())));
        if (superseded) {
            parts.add(
                    ReplyPart.createWarning(
                            "This may be wrong: an admin has verified a different query for this question. Ask it again, schedule that answer, and delete this schedule."));
        }
        if (answer.caveats().stream().anyMatch(caveat -> caveat.code() == CaveatCode.DATA_ENDS_EARLY)) {
            parts.add(ReplyPart.createWarning("The data behind this report may be out of date."));
        }
        parts.addAll(reply.parts());

        List<String> notes = new ArrayList<>();
        if (ScheduledReportRun.computeResultDigest(answer)
                .equals(run.schedule().runState().lastResultDigest())) {
            notes.add(
                    "The result is the same as in the last report. If it should have changed, the data may not be up to date.");
        }
        if (run.computeDelaySinceScheduledTime().compareTo(LATE_NOTICE_THRESHOLD) > 0) {
            notes.add("This report is late. It was due on %s, and its dates are counted from then."
                    .formatted(run.getRecurrenceRule()
                            .formatRunTime(run.scheduledTime().toInstant())));
        }
        notes.add("Scheduled by %s, %s."
                .formatted(owner.name(), run.getRecurrenceRule().describeRecurrence()));
        return new Reply(parts).withNotes(notes);
    }
}
