package dev.tabletalk.bot.adapter.teams.incoming;

import dev.tabletalk.bot.adapter.teams.cards.AdaptiveCardMessage;
import dev.tabletalk.bot.adapter.teams.cards.CardActionPayload;
import dev.tabletalk.bot.adapter.teams.cards.TeamsPickerOptionSource;
import dev.tabletalk.bot.adapter.teams.outgoing.TeamsCardSender;
import dev.tabletalk.bot.adapter.teams.outgoing.TeamsDirectoryService;
import dev.tabletalk.bot.adapter.teams.outgoing.TeamsMembershipResolver;
import dev.tabletalk.bot.adapter.teams.outgoing.TeamsPlatform;
import dev.tabletalk.bot.adapter.teams.web.TeamsHttpClient;
import dev.tabletalk.bot.chat.platform.ChatEventHandler;
import dev.tabletalk.bot.chat.platform.ClickEvent;
import dev.tabletalk.bot.chat.platform.ClickResponse;
import dev.tabletalk.bot.chat.platform.ClickResponse.EmptyClickResponse;
import dev.tabletalk.bot.chat.platform.ClickResponse.FormErrorsResponse;
import dev.tabletalk.bot.chat.platform.ClickResponse.NoticeResponse;
import dev.tabletalk.bot.chat.platform.ClickResponse.ShowFormClickResponse;
import dev.tabletalk.bot.chat.platform.ClickResponse.ShowViewResponse;
import dev.tabletalk.bot.chat.platform.MessageDeliveryException;
import dev.tabletalk.bot.chat.platform.MessageSender;
import dev.tabletalk.bot.chat.reply.InputForm;
import dev.tabletalk.bot.chat.reply.Reply;
import dev.tabletalk.bot.chat.reply.ReplyPart;
import dev.tabletalk.bot.chat.reply.View;
import dev.tabletalk.bot.service.identity.ConversationAddress.ConversationKind;
import dev.tabletalk.bot.service.job.BestEffortTaskExecutor;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// Dispatches a card action to the bot and shows the response only to the user who clicked. Teams may show a card in
/// an invoke response to everyone in the conversation, so the invoke response is always one line of text. Views and
/// forms are sent to the one-to-one chat, where each replaces the card that opened it.
public final class TeamsCardActionHandler {
    private static final Logger LOG = LoggerFactory.getLogger(TeamsCardActionHandler.class);

    /// Teams can show an error if it has no response after five seconds.
    private static final Duration RESPONSE_TIMEOUT = Duration.ofSeconds(4);

    private static final CardActionResponse STILL_WORKING =
            CardActionResponse.ofStatus("Still working. I'll reply in our one-to-one chat.");

    private final ChatEventHandler chatEventHandler;
    private final TeamsCardSender cardSender;
    private final TeamsMembershipResolver membershipResolver;
    private final TeamsDirectoryService directoryService;
    private final TeamsFormOriginSigner originSigner;

    /// The text that Teams shows under the card to the user who clicked.
    ///
    /// @param isStatusOnly whether the text only refers to content that was shown elsewhere
    private record CardActionResponse(String text, boolean isStatusOnly) {
        static CardActionResponse ofResult(String text) {
            return new CardActionResponse(text, false);
        }

        static CardActionResponse ofStatus(String text) {
            return new CardActionResponse(text, true);
        }
    }

    public TeamsCardActionHandler(
            ChatEventHandler chatEventHandler,
            TeamsCardSender cardSender,
            TeamsMembershipResolver membershipResolver,
            TeamsDirectoryService directoryService,
            TeamsFormOriginSigner originSigner) {
        this.chatEventHandler = chatEventHandler;
        this.cardSender = cardSender;
        this.membershipResolver = membershipResolver;
        this.directoryService = directoryService;
        this.originSigner = originSigner;
    }

    /// Handles the action in `activity` and returns the text of the invoke response. After `RESPONSE_TIMEOUT` it
    /// returns a progress text, and the result is sent to the one-to-one chat.
    String handleAction(TeamsActivity activity) {
        CompletableFuture<CardActionResponse> pendingResponse =
                BestEffortTaskExecutor.supplyAsync(new CardActionTask(activity)::executeAction);
        CardActionResponse actionResponse = pendingResponse
                .copy()
                .completeOnTimeout(STILL_WORKING, RESPONSE_TIMEOUT.toMillis(), TimeUnit.MILLISECONDS)
                .join();
        if (actionResponse.equals(STILL_WORKING)) {
            BestEffortTaskExecutor.startBackgroundTask("Answering a slow click", () -> {
                CardActionResponse lateResponse = pendingResponse.join();
                if (!lateResponse.isStatusOnly()) {
                    cardSender.sendCard(
                            membershipResolver.resolveDirectChat(activity.getSender()),
                            AdaptiveCardMessage.of(Reply.ofText(lateResponse.text())));
                }
            });
        }
        return actionResponse.text();
    }

    private final class CardActionTask {
        private final TeamsActivity activity;
        private final MessageSender clicker;
        private final CardActionPayload payload;

        CardActionTask(TeamsActivity activity) {
            this.activity = activity;
            this.clicker = activity.getSender();
            this.payload = new CardActionPayload(
                    activity.getTextAtPointer("/value/action/verb"),
                    activity.json().at("/value/action/data"));
        }

        CardActionResponse executeAction() {
            try {
                if (payload.isCancelAction()) {
                    return closeForm("cancelled");
                }
                return originSigner
                        .verifyOrigin(clicker, payload.getOrigin())
                        .map(sender -> renderResponse(dispatchAction(sender), originSigner.signOrigin(sender)))
                        .orElse(CardActionResponse.ofResult("This card is out of date. Please open it again."));
            } catch (RuntimeException e) {
                LOG.warn("The response to a click could not be shown", e);
                return CardActionResponse.ofResult(describeFailure(e));
            }
        }

        private ClickResponse dispatchAction(MessageSender sender) {
            TeamsFormSubmission submission = TeamsFormSubmission.of(
                    payload, email -> directoryService.findUserIdByEmail(sender.getWorkspaceId(), email));
            return submission.errors().isEmpty()
                    ? chatEventHandler.handleClick(
                            new ClickEvent(sender, activity.getId(), payload.toAction(), submission.values()))
                    : new FormErrorsResponse(submission.errors());
        }

        private CardActionResponse renderResponse(ClickResponse response, String origin) {
            TeamsPickerOptionSource optionSource = directoryService.createOptionSource(clicker.getWorkspaceId());
            return switch (response) {
                case EmptyClickResponse() -> closeForm("sent");
                case NoticeResponse(String text) ->
                    payload.getFormTitle().isPresent()
                            ? sendCard(AdaptiveCardMessage.of(Reply.ofText(text)))
                            : CardActionResponse.ofResult(text);
                case ShowViewResponse(View view) -> sendCard(AdaptiveCardMessage.of(view, origin));
                case ShowFormClickResponse(InputForm form) ->
                    sendCard(AdaptiveCardMessage.of(form, optionSource, origin));
                case FormErrorsResponse(Map<String, String> errors) -> {
                    sendCard(AdaptiveCardMessage.fromRejectedForm(payload, errors, optionSource));
                    yield CardActionResponse.ofStatus("Please correct the form.");
                }
            };
        }

        /// Replaces the form with a status note, which hides the entered values and prevents a second
        /// submission.
        private CardActionResponse closeForm(String statusText) {
            payload.getFormTitle()
                    .ifPresent(title -> BestEffortTaskExecutor.runAndLogFailure(
                            "Closing a form",
                            () -> sendCard(AdaptiveCardMessage.of(
                                    new Reply(List.of(ReplyPart.createNote(title + ": " + statusText + ".")))))));
            return CardActionResponse.ofStatus("Done.");
        }

        private CardActionResponse sendCard(AdaptiveCardMessage adaptiveCardMessage) {
            boolean isDirectChat = clicker.address().kind() == ConversationKind.DIRECT;
            if (isDirectChat
                    && payload.hasOrigin()
                    && cardSender.replaceCard(clicker.address(), activity.getReplyToId(), adaptiveCardMessage)) {
                return CardActionResponse.ofStatus("Updated.");
            }
            cardSender.sendCard(membershipResolver.resolveDirectChat(clicker), adaptiveCardMessage);
            return CardActionResponse.ofStatus(isDirectChat ? "See below." : "I've sent that to our one-to-one chat.");
        }
    }

    private static String describeFailure(RuntimeException failure) {
        return switch (failure) {
            case MessageDeliveryException deliveryFailure
            when TeamsHttpClient.hasHttpStatus(deliveryFailure, 403) -> TeamsPlatform.DIRECT_CHAT_BLOCKED_MESSAGE;
            case MessageDeliveryException deliveryFailure
            when TeamsHttpClient.hasHttpStatus(deliveryFailure, 413) ->
                "That form holds more than Teams can show in one card.";
            default -> "Sorry, I couldn't show you that. Please try again in a moment.";
        };
    }
}
