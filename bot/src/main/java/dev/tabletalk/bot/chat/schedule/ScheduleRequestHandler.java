package dev.tabletalk.bot.chat.schedule;

import dev.tabletalk.bot.chat.conversation.ChatTurn;
import dev.tabletalk.bot.chat.conversation.HistoryLoader;
import dev.tabletalk.bot.chat.conversation.TurnAuthorizer;
import dev.tabletalk.bot.chat.conversation.TurnAuthorizer.AuthorizedTurn;
import dev.tabletalk.bot.chat.conversation.TurnAuthorizer.UnavailableTurn;
import dev.tabletalk.bot.chat.conversation.TurnResult.ClarificationTurnResult;
import dev.tabletalk.bot.chat.platform.ChatFeatureHandler;
import dev.tabletalk.bot.chat.platform.ChatPlatform;
import dev.tabletalk.bot.chat.platform.ChatPlatformRegistry;
import dev.tabletalk.bot.chat.platform.ClickEvent;
import dev.tabletalk.bot.chat.platform.ClickResponse;
import dev.tabletalk.bot.chat.platform.ClickResponse.NoticeResponse;
import dev.tabletalk.bot.chat.platform.ClickResponse.ShowFormClickResponse;
import dev.tabletalk.bot.chat.platform.ClickResponse.ShowViewResponse;
import dev.tabletalk.bot.chat.platform.IncomingMessage;
import dev.tabletalk.bot.chat.platform.MessageSender;
import dev.tabletalk.bot.chat.reply.ActionButton;
import dev.tabletalk.bot.chat.reply.ButtonAction;
import dev.tabletalk.bot.chat.reply.Reply;
import dev.tabletalk.bot.chat.reply.View;
import dev.tabletalk.bot.service.access.DatabaseAuthorizer;
import dev.tabletalk.bot.service.access.ReplyDestination;
import dev.tabletalk.bot.service.schedule.recurrence.RecurrenceParseResult.ParsedRecurrence;
import dev.tabletalk.bot.service.schedule.recurrence.RecurrenceParseResult.RejectedRecurrence;
import dev.tabletalk.bot.service.schedule.recurrence.RecurrenceRule;
import java.util.Optional;
import java.util.function.Function;

/// Handles requests for a schedule: a message typed under an answer, and the answer's "Schedule" button.
public final class ScheduleRequestHandler implements ChatFeatureHandler {
    private static final String OPEN_ACTION = "schedule.open";
    private static final String NO_ANSWER_MESSAGE =
            "There's no answer here for me to repeat. Ask your question first, then reply to the answer with, for example, “every Monday at 9”.";

    private final HistoryLoader historyLoader;
    private final TurnAuthorizer turns;
    private final ScheduleCreator scheduleCreator;
    private final DatabaseAuthorizer databaseAuthorizer;
    private final ChatPlatformRegistry chatPlatformRegistry;

    public ScheduleRequestHandler(
            HistoryLoader historyLoader,
            TurnAuthorizer turns,
            ScheduleCreator scheduleCreator,
            DatabaseAuthorizer databaseAuthorizer,
            ChatPlatformRegistry chatPlatformRegistry) {
        this.historyLoader = historyLoader;
        this.turns = turns;
        this.scheduleCreator = scheduleCreator;
        this.databaseAuthorizer = databaseAuthorizer;
        this.chatPlatformRegistry = chatPlatformRegistry;
    }

    public static ActionButton createScheduleButton(ChatTurn answer) {
        return new ActionButton(
                "Schedule", new ButtonAction(OPEN_ACTION, answer.id().toString()));
    }

    @Override
    public boolean tryHandleCommand(IncomingMessage message) {
        MessageSender sender = message.sender();
        Optional<ScheduleRequest> request = ScheduleRequest.parse(message.text());
        if (request.isEmpty()) {
            return false;
        }
        Optional<ChatTurn> lastTurn = historyLoader.findLastVisibleTurn(message);
        if (lastTurn.flatMap(ChatTurn::getQuery).isPresent()) {
            scheduleAnswer(sender, lastTurn.get(), request.get());
            return true;
        }
        boolean isClarificationReply = !request.get().explicit()
                && lastTurn.filter(turn -> turn.result() instanceof ClarificationTurnResult)
                        .isPresent();
        if (!isClarificationReply) {
            sendEphemeralMessage(sender, NO_ANSWER_MESSAGE);
        }
        return !isClarificationReply;
    }

    /// Explains that a question ending in a recurrence, such as "every Monday", is answered but not scheduled.
    @Override
    public void observeQuestion(IncomingMessage message) {
        if (ScheduleRequest.parse(message.text()).isEmpty()) {
            ScheduleRequest.findTrailingRecurrence(message.text())
                    .ifPresent(recurrenceText -> sendEphemeralMessage(
                            message.sender(),
                            "Nothing is scheduled yet. If the answer is what you want, reply to it with “%s”."
                                    .formatted(recurrenceText)));
        }
    }

    @Override
    public Optional<ClickResponse> handleClick(ClickEvent clickEvent) {
        MessageSender sender = clickEvent.sender();
        String argument = clickEvent.action().argument();
        return switch (clickEvent.action().name()) {
            case OPEN_ACTION ->
                Optional.of(applyToAuthorizedTurn(
                        sender,
                        argument,
                        openedTurn -> new ShowFormClickResponse(
                                ScheduleForm.buildForm(openedTurn.turn(), openedTurn.grant()))));
            case ScheduleForm.SUBMIT_ACTION ->
                Optional.of(ScheduleForm.handleSubmission(
                        clickEvent,
                        draft -> applyToAuthorizedTurn(
                                sender,
                                draft.turnId(),
                                openedTurn -> createViewResponse(scheduleCreator.submitDraft(openedTurn, draft)))));
            case ScheduleCreator.CONFIRM_ACTION ->
                ScheduleDraft.parse(argument)
                        .map(draft -> applyToAuthorizedTurn(
                                sender,
                                draft.turnId(),
                                openedTurn -> createViewResponse(scheduleCreator.confirmDraft(openedTurn, draft))));
            default -> Optional.empty();
        };
    }

    private void scheduleAnswer(MessageSender sender, ChatTurn answer, ScheduleRequest request) {
        switch (turns.loadAuthorizedTurn(sender, answer.id().toString())) {
            case UnavailableTurn(String reason) -> sendEphemeralMessage(sender, reason);
            case AuthorizedTurn openedTurn -> {
                switch (request.recurrenceParser().parseRule(openedTurn.grant().getTimeZone())) {
                    case RejectedRecurrence(String reason) ->
                        sendReply(sender, openedTurn, request, Reply.ofText("Nothing was scheduled. " + reason));
                    case ParsedRecurrence(RecurrenceRule recurrence) ->
                        sendReply(
                                sender,
                                openedTurn,
                                request,
                                scheduleCreator.submitDraft(
                                        openedTurn,
                                        new ScheduleDraft(answer.id().toString(), recurrence, request.directOnly())));
                }
            }
        }
    }

    /// Sends `reply` to no wider an audience than the reports will have, because it names the question and may
    /// quote its dates.
    private void sendReply(MessageSender sender, AuthorizedTurn openedTurn, ScheduleRequest request, Reply reply) {
        ChatPlatform platform = chatPlatformRegistry.getPlatform(sender.getWorkspaceId());
        boolean isPublic = !request.directOnly()
                && !openedTurn.turn().isPrivate()
                && databaseAuthorizer.getExpectedReplyDestination(openedTurn.grant())
                        == ReplyDestination.ORIGINAL_CONVERSATION;
        if (isPublic) {
            platform.postMessage(sender.address(), reply);
        } else {
            platform.sendEphemeralMessage(sender, reply);
        }
    }

    private ClickResponse applyToAuthorizedTurn(
            MessageSender sender, String turnId, Function<AuthorizedTurn, ClickResponse> handler) {
        return switch (turns.loadAuthorizedTurn(sender, turnId)) {
            case UnavailableTurn(String reason) -> new NoticeResponse(reason);
            case AuthorizedTurn openedTurn -> handler.apply(openedTurn);
        };
    }

    private static ClickResponse createViewResponse(Reply reply) {
        return new ShowViewResponse(new View("Schedule", reply.parts()));
    }

    private void sendEphemeralMessage(MessageSender sender, String text) {
        chatPlatformRegistry.getPlatform(sender.getWorkspaceId()).sendEphemeralMessage(sender, Reply.ofText(text));
    }
}
