package dev.tabletalk.bot.chat.schedule;

import static java.util.stream.Collectors.joining;

import dev.tabletalk.bot.chat.admin.HomeViewSection;
import dev.tabletalk.bot.chat.platform.ChatFeatureHandler;
import dev.tabletalk.bot.chat.platform.ChatPlatformRegistry;
import dev.tabletalk.bot.chat.platform.ClickEvent;
import dev.tabletalk.bot.chat.platform.ClickResponse;
import dev.tabletalk.bot.chat.platform.ClickResponse.ShowViewResponse;
import dev.tabletalk.bot.chat.platform.IncomingMessage;
import dev.tabletalk.bot.chat.platform.MessageSender;
import dev.tabletalk.bot.chat.reply.ActionButton;
import dev.tabletalk.bot.chat.reply.ButtonAction;
import dev.tabletalk.bot.chat.reply.Reply;
import dev.tabletalk.bot.chat.reply.ReplyPart;
import dev.tabletalk.bot.chat.reply.View;
import dev.tabletalk.bot.chat.schedule.ScheduleCommand.ListSchedulesCommand;
import dev.tabletalk.bot.chat.schedule.ScheduleCommand.UpdateAllSchedulesCommand;
import dev.tabletalk.bot.chat.schedule.ScheduleCommand.UpdateConversationScheduleCommand;
import dev.tabletalk.bot.chat.schedule.ScheduleCommand.UpdateSchedulesByNumberCommand;
import dev.tabletalk.bot.service.access.DatabaseAuthorizer;
import dev.tabletalk.bot.service.access.DatabaseGrant;
import dev.tabletalk.bot.service.identity.Principal;
import dev.tabletalk.bot.service.schedule.ReportSchedule;
import dev.tabletalk.bot.service.schedule.ReportSchedule.ScheduleDefinition;
import dev.tabletalk.bot.service.schedule.ScheduleService;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/// Lists, pauses, resumes and deletes schedules. Every operation looks up only the sender's own schedules, so no user
/// can access another's, and every reply is visible only to the sender.
public final class ScheduleManagementHandler implements ChatFeatureHandler, HomeViewSection {
    private static final String LIST_ACTION = "schedule.list";
    private static final String TITLE = "Your schedules";
    private static final String NO_SCHEDULES_MESSAGE = "You have no schedules. " + ScheduleListRenderer.USAGE_HINT;

    /// Limited because Home also shows other sections.
    private static final int MAX_HOME_SCHEDULES = 5;

    private final ScheduleService scheduleService;
    private final DatabaseAuthorizer databaseAuthorizer;
    private final ChatPlatformRegistry chatPlatformRegistry;

    public ScheduleManagementHandler(
            ScheduleService scheduleService,
            DatabaseAuthorizer databaseAuthorizer,
            ChatPlatformRegistry chatPlatformRegistry) {
        this.scheduleService = scheduleService;
        this.databaseAuthorizer = databaseAuthorizer;
        this.chatPlatformRegistry = chatPlatformRegistry;
    }

    @Override
    public boolean tryHandleCommand(IncomingMessage message) {
        MessageSender sender = message.sender();
        Optional<List<ReplyPart>> reply =
                ScheduleCommand.parse(message.text()).flatMap(command -> runCommand(command, sender));
        reply.ifPresent(parts -> chatPlatformRegistry
                .getPlatform(sender.getWorkspaceId())
                .sendEphemeralMessage(sender, new Reply(parts)));
        return reply.isPresent();
    }

    @Override
    public Optional<ClickResponse> handleClick(ClickEvent clickEvent) {
        MessageSender sender = clickEvent.sender();
        if (clickEvent.action().name().equals(LIST_ACTION)) {
            return Optional.of(createViewResponse(renderScheduleList(listSchedules(sender))));
        }
        return ScheduleOperation.of(clickEvent.action()).map(operation -> {
            String result = listSchedules(sender).stream()
                    .filter(schedule ->
                            schedule.id().toString().equals(clickEvent.action().argument()))
                    .findFirst()
                    .map(schedule -> applyOperation(operation, schedule, sender))
                    .orElse("That schedule has been deleted, or is not yours.");
            return createViewResponse(prependReplyPart(
                    ReplyPart.createParagraph(result), ScheduleListRenderer.renderSchedules(listSchedules(sender))));
        });
    }

    @Override
    public List<ReplyPart> renderHomeSection(MessageSender sender, boolean isAdmin) {
        List<ReportSchedule> ownedSchedules = listSchedules(sender);
        if (ownedSchedules.isEmpty()) {
            return databaseAuthorizer
                            .listGrants(chatPlatformRegistry.resolvePrincipal(sender))
                            .isEmpty()
                    ? List.of()
                    : List.of(ReplyPart.createHeading(TITLE), ReplyPart.createNote(ScheduleListRenderer.USAGE_HINT));
        }
        List<ReplyPart> parts = prependReplyPart(
                ReplyPart.createHeading(TITLE),
                ScheduleListRenderer.renderSchedules(
                        ownedSchedules.subList(0, Math.min(MAX_HOME_SCHEDULES, ownedSchedules.size()))));
        if (ownedSchedules.size() > MAX_HOME_SCHEDULES) {
            parts.add(ReplyPart.createButtonGroup(
                    new ActionButton("Show all " + ownedSchedules.size(), new ButtonAction(LIST_ACTION, ""))));
        }
        return parts;
    }

    /// Runs `command` and returns the reply, or empty if the message does not refer to a schedule.
    private Optional<List<ReplyPart>> runCommand(ScheduleCommand command, MessageSender sender) {
        List<ReportSchedule> ownedSchedules = listSchedules(sender);
        return switch (command) {
            case ListSchedulesCommand _ -> Optional.of(renderScheduleList(ownedSchedules));
            case UpdateAllSchedulesCommand(ScheduleOperation operation) ->
                Optional.of(
                        ownedSchedules.isEmpty()
                                ? renderScheduleList(ownedSchedules)
                                : renderLinesAsParagraph(ownedSchedules.stream()
                                        .map(schedule -> applyOperation(operation, schedule, sender))));
            case UpdateSchedulesByNumberCommand(ScheduleOperation operation, List<Integer> numbers) ->
                Optional.of(renderLinesAsParagraph(numbers.stream()
                        .map(number -> ownedSchedules.stream()
                                .filter(schedule -> schedule.number() == number)
                                .findFirst()
                                .map(schedule -> applyOperation(operation, schedule, sender))
                                .orElse("You have no schedule %d. Say “schedules” to see yours.".formatted(number)))));
            case UpdateConversationScheduleCommand(ScheduleOperation operation, boolean mentionsSchedule) ->
                applyToConversationSchedule(operation, mentionsSchedule, ownedSchedules, sender);
        };
    }

    private Optional<List<ReplyPart>> applyToConversationSchedule(
            ScheduleOperation operation,
            boolean mentionsSchedule,
            List<ReportSchedule> ownedSchedules,
            MessageSender sender) {
        List<ReportSchedule> conversationSchedules = ownedSchedules.stream()
                .filter(schedule -> schedule.definition()
                        .address()
                        .getConversationKey()
                        .equals(sender.address().getConversationKey()))
                .toList();
        if (conversationSchedules.size() == 1) {
            return Optional.of(List.of(
                    ReplyPart.createParagraph(applyOperation(operation, conversationSchedules.getFirst(), sender))));
        }
        if (conversationSchedules.isEmpty() && !mentionsSchedule) {
            return Optional.empty();
        }
        return Optional.of(
                ownedSchedules.isEmpty()
                        ? renderScheduleList(ownedSchedules)
                        : prependReplyPart(
                                ReplyPart.createParagraph("Which of your schedules?"),
                                ScheduleListRenderer.renderSchedules(
                                        conversationSchedules.isEmpty() ? ownedSchedules : conversationSchedules)));
    }

    /// Applies `operation` to `schedule` and returns the message for `sender`, its owner.
    private String applyOperation(ScheduleOperation operation, ReportSchedule schedule, MessageSender sender) {
        Principal owner = chatPlatformRegistry.resolvePrincipal(sender);
        ScheduleDefinition definition = schedule.definition();
        Optional<DatabaseGrant> grant = databaseAuthorizer.findGrant(owner, definition.database());
        String databaseName = grant.map(DatabaseGrant::getDatabaseName).orElse("");
        String scheduleLabel = "schedule %d, “%s”".formatted(schedule.number(), definition.formatDisplayName());
        return switch (operation) {
            case PAUSE -> {
                scheduleService.pauseSchedule(owner, databaseName, schedule);
                yield "Paused %s. Say “resume schedule %d” to start it again."
                        .formatted(scheduleLabel, schedule.number());
            }
            case DELETE -> {
                scheduleService.deleteSchedule(owner, databaseName, schedule);
                yield "Deleted %s.".formatted(scheduleLabel);
            }
            case RESUME -> {
                if (!schedule.isPaused()) {
                    yield "Your %s, is not paused.".formatted(scheduleLabel);
                }
                if (grant.isEmpty()) {
                    yield "I can't resume %s. %s".formatted(scheduleLabel, DatabaseAuthorizer.ACCESS_DENIED_MESSAGE);
                }
                Instant nextRun = scheduleService.resumeSchedule(grant.get(), schedule);
                yield "Resumed %s. The next report is on %s."
                        .formatted(scheduleLabel, definition.recurrence().formatRunTime(nextRun));
            }
        };
    }

    private List<ReportSchedule> listSchedules(MessageSender sender) {
        return scheduleService.listSchedules(chatPlatformRegistry.resolvePrincipal(sender));
    }

    private static List<ReplyPart> renderScheduleList(List<ReportSchedule> ownedSchedules) {
        return ownedSchedules.isEmpty()
                ? List.of(ReplyPart.createParagraph(NO_SCHEDULES_MESSAGE))
                : ScheduleListRenderer.renderSchedules(ownedSchedules);
    }

    private static List<ReplyPart> renderLinesAsParagraph(Stream<String> lines) {
        return List.of(ReplyPart.createParagraph(lines.collect(joining("\n"))));
    }

    private static List<ReplyPart> prependReplyPart(ReplyPart header, List<ReplyPart> bodyParts) {
        List<ReplyPart> parts = new ArrayList<>(bodyParts);
        parts.addFirst(header);
        return parts;
    }

    private static ClickResponse createViewResponse(List<ReplyPart> parts) {
        return new ShowViewResponse(new View(TITLE, parts));
    }
}
