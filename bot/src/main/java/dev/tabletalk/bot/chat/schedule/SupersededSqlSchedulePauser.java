package dev.tabletalk.bot.chat.schedule;

import dev.tabletalk.bot.chat.knowledge.RecurringQueryPauser;
import dev.tabletalk.bot.chat.knowledge.SqlTokenComparer;
import dev.tabletalk.bot.chat.platform.ChatPlatform;
import dev.tabletalk.bot.chat.platform.ChatPlatformRegistry;
import dev.tabletalk.bot.chat.platform.MessageSender;
import dev.tabletalk.bot.chat.reply.Reply;
import dev.tabletalk.bot.chat.reply.ReplyPart;
import dev.tabletalk.bot.service.access.DatabaseGrant;
import dev.tabletalk.bot.service.job.BestEffortTaskExecutor;
import dev.tabletalk.bot.service.schedule.ReportSchedule;
import dev.tabletalk.bot.service.schedule.ScheduleService;
import java.util.List;

/// Pauses the schedules whose SQL an admin has corrected. The corrected SQL is not substituted, because a schedule may
/// use the same query for a different question, which only its owner can decide.
public final class SupersededSqlSchedulePauser implements RecurringQueryPauser {
    private final ScheduleService scheduleService;
    private final ChatPlatformRegistry chatPlatformRegistry;

    public SupersededSqlSchedulePauser(ScheduleService scheduleService, ChatPlatformRegistry chatPlatformRegistry) {
        this.scheduleService = scheduleService;
        this.chatPlatformRegistry = chatPlatformRegistry;
    }

    @Override
    public int pauseMatchingQueries(DatabaseGrant admin, List<String> wrongSql) {
        List<ReportSchedule> affectedSchedules = scheduleService.pauseIncorrectSchedules(
                admin,
                scheduledSql -> wrongSql.stream().anyMatch(sql -> SqlTokenComparer.hasSameTokens(sql, scheduledSql)));
        for (ReportSchedule schedule : affectedSchedules) {
            BestEffortTaskExecutor.runAndLogFailure(
                    "Notifying the owner of a paused schedule", () -> notifyOwner(schedule));
        }
        return affectedSchedules.size();
    }

    private void notifyOwner(ReportSchedule schedule) {
        var owner = new MessageSender(
                schedule.definition().ownerId(), schedule.definition().address());
        ChatPlatform platform = chatPlatformRegistry.getPlatform(owner.getWorkspaceId());
        platform.postMessage(
                platform.resolveDirectChat(owner),
                new Reply(List.of(
                        ReplyPart.createWarning(
                                "I've paused your scheduled report “%s”: an admin has corrected an answer that used the same query, so its figures may be wrong."
                                        .formatted(schedule.definition().formatDisplayName())),
                        ReplyPart.createParagraph(
                                "Ask the question again and schedule the new answer. If the old query is right for your report, resume it."),
                        ReplyPart.createButtonGroup(
                                ScheduleOperation.DELETE.createButton(schedule),
                                ScheduleOperation.RESUME.createButton(schedule)))));
    }
}
