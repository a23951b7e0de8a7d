package dev.tabletalk.bot.chat.schedule;

import dev.tabletalk.bot.chat.reply.ReplyPart;
import dev.tabletalk.bot.service.identity.ConversationAddress.ConversationKind;
import dev.tabletalk.bot.service.schedule.ReportSchedule;
import dev.tabletalk.bot.service.schedule.ReportSchedule.ScheduleDefinition;
import java.util.List;

/// Renders a user's schedules.
final class ScheduleListRenderer {
    static final String USAGE_HINT =
            "To have an answer repeated, press its Schedule button or reply to it with, for example, “every Monday at 9”.";

    private ScheduleListRenderer() {}

    static List<ReplyPart> renderSchedules(List<ReportSchedule> schedules) {
        return schedules.stream()
                .flatMap(schedule -> renderSchedule(schedule).stream())
                .toList();
    }

    static List<ReplyPart> renderSchedule(ReportSchedule schedule) {
        ScheduleDefinition definition = schedule.definition();
        String destination = definition.address().kind() == ConversationKind.DIRECT
                ? "in our direct chat"
                : "in the conversation where you set it up";
        return List.of(
                ReplyPart.createParagraph("Schedule %d: “%s”, %s, %s.\n%s"
                        .formatted(
                                schedule.number(),
                                definition.formatDisplayName(),
                                definition.recurrence().describeRecurrence(),
                                destination,
                                describeStatus(schedule))),
                ReplyPart.createButtonGroup(
                        (schedule.isPaused() ? ScheduleOperation.RESUME : ScheduleOperation.PAUSE)
                                .createButton(schedule),
                        ScheduleOperation.DELETE.createButton(schedule)));
    }

    private static String describeStatus(ReportSchedule schedule) {
        int failureCount = schedule.runState().failureCount();
        String status = schedule.runState()
                .dueAt()
                .map(dueAt -> "Next: " + schedule.definition().recurrence().formatRunTime(dueAt) + ".")
                .orElse("Paused.");
        return status
                + switch (failureCount) {
                    case 0 -> "";
                    case 1 -> " The last run failed.";
                    default -> " The last " + failureCount + " runs failed.";
                };
    }
}
