package dev.tabletalk.bot.adapter.slack.incoming;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.slack.api.app_backend.interactive_components.payload.BlockActionPayload;
import com.slack.api.app_backend.views.payload.ViewSubmissionPayload;
import com.slack.api.model.view.ViewState;
import dev.tabletalk.bot.adapter.slack.blocks.SlackButtonCodec;
import dev.tabletalk.bot.adapter.slack.blocks.SlackFormFieldCodec;
import dev.tabletalk.bot.adapter.slack.outgoing.SlackAddressMapper;
import dev.tabletalk.bot.adapter.slack.outgoing.SlackPlatform;
import dev.tabletalk.bot.adapter.slack.web.SlackException;
import dev.tabletalk.bot.adapter.slack.web.SlackWorkspaceClient;
import dev.tabletalk.bot.chat.platform.ChatEventHandler;
import dev.tabletalk.bot.chat.platform.ClickEvent;
import dev.tabletalk.bot.chat.platform.ClickResponse;
import dev.tabletalk.bot.chat.platform.ClickResponse.EmptyClickResponse;
import dev.tabletalk.bot.chat.platform.ClickResponse.FormErrorsResponse;
import dev.tabletalk.bot.chat.platform.ClickResponse.NoticeResponse;
import dev.tabletalk.bot.chat.platform.MessageSender;
import dev.tabletalk.bot.chat.reply.ButtonAction;
import dev.tabletalk.bot.chat.reply.Reply;
import dev.tabletalk.bot.service.identity.ConversationAddress;
import dev.tabletalk.bot.service.job.BestEffortTaskExecutor;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// Handles button clicks and form submissions. Slack requires a response within three seconds, so a slower action,
/// such as a connection test, gets a progress modal that is updated with the result.
final class SlackInteractionListener {
    private static final Logger LOG = LoggerFactory.getLogger(SlackInteractionListener.class);
    private static final Duration RESPONSE_TIMEOUT = Duration.ofMillis(1800);
    private static final ClickResponse FAILURE_RESPONSE =
            new NoticeResponse("Something went wrong on my side. Please try again.");

    private final ChatEventHandler chatEventHandler;
    private final SlackPlatform platform;
    private final SlackHomeTabPublisher homeTabPublisher;

    SlackInteractionListener(ChatEventHandler chatEventHandler, SlackPlatform platform) {
        this.chatEventHandler = chatEventHandler;
        this.platform = platform;
        this.homeTabPublisher = new SlackHomeTabPublisher(chatEventHandler);
    }

    void handleButtonClick(SlackWorkspaceClient client, BlockActionPayload payload) {
        var view = Optional.ofNullable(payload.getView());
        SlackInteractionOrigin origin =
                view.map(SlackInteractionOrigin::of).orElseGet(() -> SlackInteractionOrigin.fromMessageClick(payload));
        ConversationAddress address = origin.toConversationAddress(client.getWorkspaceId());
        var sender = new MessageSender(
                payload.getUser().getId(),
                SlackInteractionOrigin.isEphemeral(payload)
                        ? SlackAddressMapper.withResponseUrl(address, payload.getResponseUrl())
                        : address);
        BlockActionPayload.Action button = payload.getActions().getFirst();
        if (!Objects.requireNonNullElse(button.getType(), "button").equals("button")) {
            return;
        }
        var clickEvent = new ClickEvent(
                sender,
                SlackDeliveryIdGenerator.generateDeliveryId(
                        payload.getTriggerId(),
                        sender.userId(),
                        button.getActionId(),
                        button.getValue(),
                        button.getActionTs()),
                SlackButtonCodec.decodeAction(button.getActionId(), button.getValue()),
                view.map(openView -> SlackFormFieldCodec.decodeFieldValues(openView.getState()))
                        .orElse(Map.of()));
        CompletableFuture<ClickResponse> pendingResponse = startClickTask(client, clickEvent, origin);
        Optional<ClickResponse> immediateResponse =
                BestEffortTaskExecutor.awaitResult(RESPONSE_TIMEOUT, pendingResponse);

        var modalPresenter = new SlackModalPresenter(client, origin);
        if (view.filter(openView -> "modal".equals(openView.getType())).isPresent()) {
            modalPresenter.replaceModal(payload.getView().getId(), immediateResponse, pendingResponse);
        } else if (immediateResponse.isEmpty()) {
            modalPresenter.openProgressModal(payload.getTriggerId(), pendingResponse);
        } else if (immediateResponse.get() instanceof NoticeResponse noticeResponse && view.isEmpty()) {
            platform.sendEphemeralNotice(
                    new MessageSender(
                            sender.userId(), SlackAddressMapper.withResponseUrl(address, payload.getResponseUrl())),
                    Reply.ofText(noticeResponse.text()));
        } else if (!(immediateResponse.get() instanceof EmptyClickResponse)) {
            openModalOrSendNotice(modalPresenter, payload.getTriggerId(), immediateResponse.get(), sender);
        }
    }

    /// Handles a form submission and returns the acknowledgement body, in which Slack expects the form's errors or
    /// its next view.
    Optional<JsonNode> handleViewSubmission(SlackWorkspaceClient client, ViewSubmissionPayload payload) {
        var form = payload.getView();
        SlackInteractionOrigin origin = SlackInteractionOrigin.of(form);
        var sender =
                new MessageSender(payload.getUser().getId(), origin.toConversationAddress(client.getWorkspaceId()));
        var clickEvent = new ClickEvent(
                sender,
                SlackDeliveryIdGenerator.generateDeliveryId(
                        payload.getTriggerId(), sender.userId(), form.getCallbackId(), origin.argument()),
                new ButtonAction(form.getCallbackId(), origin.argument()),
                SlackFormFieldCodec.decodeFieldValues(form.getState()));
        CompletableFuture<ClickResponse> pendingResponse = startClickTask(client, clickEvent, origin);

        var modalPresenter = new SlackModalPresenter(client, origin);
        Set<String> inputBlockIds = Optional.ofNullable(form.getState())
                .map(ViewState::getValues)
                .map(Map::keySet)
                .orElse(Set.of());
        return switch (BestEffortTaskExecutor.awaitResult(RESPONSE_TIMEOUT, pendingResponse)
                .orElse(null)) {
            case null ->
                Optional.of(
                        createResponseAction("push").set("view", modalPresenter.pushProgressModal(pendingResponse)));
            case EmptyClickResponse _ -> Optional.empty();
            case FormErrorsResponse formErrorsResponse
            when !inputBlockIds.isEmpty() -> Optional.of(buildErrorsResponse(formErrorsResponse, inputBlockIds));
            // Pushed on top of the form, so that the entered values remain available for a retry.
            case ClickResponse failureResponse
            when failureResponse.equals(FAILURE_RESPONSE) ->
                Optional.of(createResponseAction("push").set("view", modalPresenter.renderResponse(failureResponse)));
            case ClickResponse nextResponse ->
                Optional.of(createResponseAction("update").set("view", modalPresenter.renderResponse(nextResponse)));
        };
    }

    private CompletableFuture<ClickResponse> startClickTask(
            SlackWorkspaceClient client, ClickEvent clickEvent, SlackInteractionOrigin origin) {
        return BestEffortTaskExecutor.supplyAsync(() -> {
            try {
                ClickResponse response = chatEventHandler.handleClick(clickEvent);
                if (origin.fromHomeTab() && !(response instanceof FormErrorsResponse)) {
                    homeTabPublisher.publishHomeTab(client, clickEvent.sender());
                }
                return response;
            } catch (RuntimeException e) {
                LOG.warn("Handling a Slack interaction failed", e);
                return FAILURE_RESPONSE;
            }
        });
    }

    private void openModalOrSendNotice(
            SlackModalPresenter modalPresenter, String triggerId, ClickResponse response, MessageSender sender) {
        try {
            modalPresenter.openModal(triggerId, response);
        } catch (SlackException e) {
            LOG.warn("Opening a modal with views.open failed", e);
            platform.sendEphemeralNotice(sender, Reply.ofText("Slack did not let me open that. Please try again."));
        }
    }

    /// Builds the `errors` response action. Slack shows errors only next to inputs, so an error for a field that
    /// is not in `inputBlockIds` is attached to the first input.
    private static JsonNode buildErrorsResponse(FormErrorsResponse formErrorsResponse, Set<String> inputBlockIds) {
        Map<String, String> errorsByBlockId = new TreeMap<>();
        formErrorsResponse
                .errors()
                .forEach((field, message) -> errorsByBlockId.merge(
                        inputBlockIds.contains(field)
                                ? field
                                : inputBlockIds.iterator().next(),
                        message,
                        (left, right) -> left + " " + right));
        ObjectNode action = createResponseAction("errors");
        errorsByBlockId.forEach(action.putObject("errors")::put);
        return action;
    }

    private static ObjectNode createResponseAction(String action) {
        return JsonNodeFactory.instance.objectNode().put("response_action", action);
    }
}
