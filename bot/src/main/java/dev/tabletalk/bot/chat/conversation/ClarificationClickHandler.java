package dev.tabletalk.bot.chat.conversation;

import dev.tabletalk.bot.chat.conversation.TurnResult.AnsweredTurnResult;
import dev.tabletalk.bot.chat.conversation.TurnResult.ClarificationTurnResult;
import dev.tabletalk.bot.chat.conversation.TurnResult.DatabasePromptTurnResult;
import dev.tabletalk.bot.chat.inbox.InboxQueue;
import dev.tabletalk.bot.chat.inbox.JobExecutionContext;
import dev.tabletalk.bot.chat.platform.ChatPlatformRegistry;
import dev.tabletalk.bot.chat.platform.ClickEvent;
import dev.tabletalk.bot.chat.platform.ClickResponse;
import dev.tabletalk.bot.chat.platform.ClickResponse.EmptyClickResponse;
import dev.tabletalk.bot.chat.platform.ClickResponse.NoticeResponse;
import dev.tabletalk.bot.chat.platform.MessageSender;
import dev.tabletalk.bot.chat.reply.Reply;
import dev.tabletalk.bot.service.access.DatabaseAuthorizer;
import dev.tabletalk.bot.service.identity.ConversationAddress;
import dev.tabletalk.bot.service.identity.Principal;
import dev.tabletalk.core.engine.Outcome.ClarificationChoice;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/// Handles the choices under a clarification question, which produce exactly one answer however often they are clicked,
/// and the alternatives under an answer, each of which produces one.
public final class ClarificationClickHandler {
    private static final Pattern ARGUMENT_PATTERN = Pattern.compile("(.+):(\\d{1,4})");

    private final DatabaseAuthorizer databaseAuthorizer;
    private final AnswerRequestProcessor answerRequestProcessor;
    private final ChatTurnStore turnStore;
    private final HistoryLoader historyLoader;
    private final InboxQueue inboxQueue;
    private final ChatPlatformRegistry chatPlatformRegistry;
    private final Clock clock;

    public ClarificationClickHandler(
            DatabaseAuthorizer databaseAuthorizer,
            AnswerRequestProcessor answerRequestProcessor,
            ChatTurnStore turnStore,
            InboxQueue inboxQueue,
            ChatPlatformRegistry chatPlatformRegistry,
            Clock clock) {
        this.databaseAuthorizer = databaseAuthorizer;
        this.answerRequestProcessor = answerRequestProcessor;
        this.turnStore = turnStore;
        this.historyLoader = new HistoryLoader(turnStore, chatPlatformRegistry);
        this.inboxQueue = inboxQueue;
        this.chatPlatformRegistry = chatPlatformRegistry;
        this.clock = clock;
    }

    /// The choice that a clicked button stands for.
    ///
    /// @param address where the conversation continues
    /// @param choice empty if the button selects a database
    private record SelectedClarificationChoice(
            ChatTurn turn, ConversationAddress address, String databaseId, Optional<ClarificationChoice> choice) {}

    public ClickResponse handleChoiceClick(ClickEvent clickEvent) {
        Optional<SelectedClarificationChoice> found = findSelectedChoice(clickEvent);
        if (found.isEmpty()) {
            return new NoticeResponse(TurnAuthorizer.TURN_EXPIRED_MESSAGE);
        }
        SelectedClarificationChoice selectedClarificationChoice = found.get();
        var sender = new MessageSender(clickEvent.sender().userId(), selectedClarificationChoice.address());
        if (!selectedClarificationChoice.turn().isVisibleToUser(sender.userId())
                || databaseAuthorizer
                        .findGrant(
                                chatPlatformRegistry.resolvePrincipal(sender), selectedClarificationChoice.databaseId())
                        .isEmpty()) {
            return new NoticeResponse(DatabaseAuthorizer.ACCESS_DENIED_MESSAGE);
        }
        ChatTurn turn = selectedClarificationChoice.turn();
        boolean isAlternative = turn.result() instanceof AnsweredTurnResult;
        boolean enqueued = inboxQueue.enqueueClickOnce(
                new ClickEvent(sender, clickEvent.id(), clickEvent.action(), Map.of()),
                isAlternative
                        ? clickEvent.action().argument() + " " + sender.userId()
                        : turn.id().toString());
        return enqueued
                ? new EmptyClickResponse()
                : new NoticeResponse(
                        isAlternative
                                ? "You have asked for that already."
                                : "A choice has been made already. For a different one, ask it as a follow-up.");
    }

    public void answerSelectedChoice(ClickEvent clickEvent, JobExecutionContext jobContext) {
        MessageSender sender = clickEvent.sender();
        Optional<SelectedClarificationChoice> found = findSelectedChoice(clickEvent);
        if (found.isEmpty()) {
            chatPlatformRegistry
                    .getPlatform(sender.getWorkspaceId())
                    .sendEphemeralMessage(sender, Reply.ofText(TurnAuthorizer.TURN_EXPIRED_MESSAGE));
            return;
        }
        SelectedClarificationChoice selectedClarificationChoice = found.get();
        Principal principal = chatPlatformRegistry.resolvePrincipal(sender);
        AnswerRequest request = buildAnswerRequest(clickEvent, selectedClarificationChoice, principal);
        answerRequestProcessor
                .admitRequest(
                        principal,
                        selectedClarificationChoice.databaseId(),
                        selectedClarificationChoice.turn().question(),
                        jobContext)
                .ifPresentOrElse(
                        grant -> answerRequestProcessor.answerRequest(request, grant, jobContext),
                        jobContext::markJobSkipped);
    }

    private AnswerRequest buildAnswerRequest(
            ClickEvent clickEvent, SelectedClarificationChoice selectedClarificationChoice, Principal selectingMember) {
        ChatTurn turn = selectedClarificationChoice.turn();
        if (selectedClarificationChoice.choice().isEmpty()) {
            return AnswerRequest.fromChoice(
                    clickEvent, turn.question(), ConversationHistory.EMPTY, Optional.empty(), List.of());
        }
        ClarificationChoice choice = selectedClarificationChoice.choice().get();
        ConversationHistory history = historyLoader.loadHistory(clickEvent, clock.instant());
        // The label of a choice that has a query may be a stored value. If it became the turn's question, it would
        // later
        // be sent to the model.
        String question = choice.query().isPresent() ? turn.question() : choice.label();
        return AnswerRequest.fromChoice(
                clickEvent,
                question,
                history.truncateAfterTurn(turn),
                choice.query(),
                List.of(selectingMember.name() + " chose “" + choice.label() + "”."));
    }

    private Optional<SelectedClarificationChoice> findSelectedChoice(ClickEvent clickEvent) {
        Matcher argument = ARGUMENT_PATTERN.matcher(clickEvent.action().argument());
        if (!argument.matches()) {
            return Optional.empty();
        }
        int index = Integer.parseInt(argument.group(2));
        return turnStore
                .findTurn(clickEvent.sender().getWorkspaceId(), argument.group(1))
                .flatMap(turn -> resolveChoiceAtIndex(turn, index));
    }

    private static Optional<SelectedClarificationChoice> resolveChoiceAtIndex(ChatTurn turn, int index) {
        List<ClarificationChoice> choices = switch (turn.result()) {
            case ClarificationTurnResult clarification -> clarification.choices();
            case AnsweredTurnResult answered -> answered.alternatives();
            default -> List.of();
        };
        if (index < choices.size()) {
            return turn.getDatabaseId()
                    .map(databaseId -> new SelectedClarificationChoice(
                            turn, turn.replyAddress(), databaseId, Optional.of(choices.get(index))));
        }
        if (turn.result() instanceof DatabasePromptTurnResult(List<String> databaseIds) && index < databaseIds.size()) {
            // The choice may have been offered privately, but the answer still belongs in the original thread if it
            // may be posted there.
            ConversationAddress originalAddress = turn.requester().address();
            return Optional.of(new SelectedClarificationChoice(
                    turn,
                    originalAddress.thread().isPresent() ? originalAddress : turn.replyAddress(),
                    databaseIds.get(index),
                    Optional.empty()));
        }
        return Optional.empty();
    }
}
