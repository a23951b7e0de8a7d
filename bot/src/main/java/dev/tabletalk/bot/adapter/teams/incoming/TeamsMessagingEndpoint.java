package dev.tabletalk.bot.adapter.teams.incoming;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import dev.tabletalk.bot.adapter.teams.outgoing.TeamsDirectoryService;
import dev.tabletalk.bot.adapter.teams.outgoing.TeamsFileConsentService;
import dev.tabletalk.bot.adapter.teams.outgoing.TeamsMembershipResolver;
import dev.tabletalk.bot.chat.platform.ChatEventHandler;
import dev.tabletalk.bot.chat.platform.IncomingMessage;
import dev.tabletalk.bot.chat.platform.IncomingMessage.MessageAddressingMode;
import dev.tabletalk.bot.service.identity.ConversationAddress;
import dev.tabletalk.bot.service.identity.ConversationAddress.ConversationKind;
import dev.tabletalk.bot.service.job.BestEffortTaskExecutor;
import io.javalin.config.RoutesConfig;
import io.javalin.http.Context;
import io.javalin.http.HttpResponseException;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// The bot's messaging endpoint. A message is acknowledged as soon as it is stored.
public final class TeamsMessagingEndpoint {
    private static final Logger LOG = LoggerFactory.getLogger(TeamsMessagingEndpoint.class);

    private final TeamsRequestAuthenticator authenticator;
    private final ChatEventHandler chatEventHandler;
    private final TeamsCardActionHandler cardActionHandler;
    private final TeamsFileConsentService fileConsentService;
    private final TeamsMembershipResolver membershipResolver;
    private final TeamsDirectoryService directoryService;

    public TeamsMessagingEndpoint(
            TeamsRequestAuthenticator authenticator,
            ChatEventHandler chatEventHandler,
            TeamsCardActionHandler cardActionHandler,
            TeamsFileConsentService fileConsentService,
            TeamsMembershipResolver membershipResolver,
            TeamsDirectoryService directoryService) {
        this.authenticator = authenticator;
        this.chatEventHandler = chatEventHandler;
        this.cardActionHandler = cardActionHandler;
        this.fileConsentService = fileConsentService;
        this.membershipResolver = membershipResolver;
        this.directoryService = directoryService;
    }

    public void registerRoutes(RoutesConfig routes) {
        routes.post("/teams/messages", this::handleRequest);
    }

    private void handleRequest(Context request) {
        try {
            dispatchActivity(authenticator.authenticateRequest(request), request);
        } catch (TeamsRequestRejectedException e) {
            LOG.info("A request to the Teams endpoint was rejected", e);
            request.status(e.getHttpStatus());
        } catch (HttpResponseException e) {
            request.status(e.getStatus());
        } catch (RuntimeException e) {
            LOG.warn("A request from Teams could not be processed", e);
            request.status(503);
        }
    }

    private void dispatchActivity(TeamsActivity activity, Context request) {
        switch (activity.getType()) {
            case "message" -> {
                if (activity.isFromPerson()) {
                    handleMessage(activity);
                }
            }
            case "invoke" -> handleInvoke(activity, request);
            case "conversationUpdate" -> {
                if (activity.getConversationAddress().kind() == ConversationKind.SHARED) {
                    membershipResolver.invalidateMembership(activity.getWorkspaceId());
                    recordConversation(activity);
                }
            }
            // This includes the removal of the app, which applies to one team or chat and never to the whole tenant.
            default -> LOG.debug("Ignoring an activity of an unhandled type");
        }
    }

    private void handleMessage(TeamsActivity activity) {
        TeamsMessageText messageText = TeamsMessageText.of(activity);
        resolveMessageAddressing(activity, messageText).ifPresent(addressing -> {
            recordSenderAndConversation(activity);
            chatEventHandler.receiveMessage(new IncomingMessage(
                    activity.getSender(),
                    activity.getId(),
                    messageText.text(),
                    addressing,
                    activity.listAttachments()));
        });
    }

    /// Returns whom the message addresses, or empty if the bot must ignore it. Teams delivers a message that does
    /// not mention the bot only to an app with permission to read all messages.
    private static Optional<MessageAddressingMode> resolveMessageAddressing(
            TeamsActivity activity, TeamsMessageText messageText) {
        ConversationAddress conversationAddress = activity.getConversationAddress();
        if (conversationAddress.kind() == ConversationKind.DIRECT || messageText.mentionsBot()) {
            return Optional.of(MessageAddressingMode.TO_BOT);
        }
        return conversationAddress
                .thread()
                .filter(rootMessageId -> !rootMessageId.equals(activity.getId()))
                .map(_ -> messageText.mentionsOthers()
                        ? MessageAddressingMode.TO_OTHERS
                        : MessageAddressingMode.TO_NOBODY);
    }

    private void handleInvoke(TeamsActivity activity, Context request) {
        switch (activity.isFromPerson() ? activity.getTextAtPointer("/name") : "") {
            case "adaptiveCard/action" -> {
                recordSenderAndConversation(activity);
                request.contentType("application/json; charset=utf-8")
                        .result(JsonNodeFactory.instance
                                .objectNode()
                                .put("statusCode", 200)
                                .put("type", "application/vnd.microsoft.activity.message")
                                .put("value", cardActionHandler.handleAction(activity))
                                .toString());
            }
            case "fileConsent/invoke" ->
                BestEffortTaskExecutor.startBackgroundTask(
                        "Handling a file consent response",
                        () -> fileConsentService.handleConsentResponse(
                                activity.getConversationAddress(),
                                activity.getReplyToId(),
                                activity.json().path("value")));
            default -> request.status(501);
        }
    }

    private void recordSenderAndConversation(TeamsActivity activity) {
        directoryService.recordUser(activity.getWorkspaceId(), activity.getSenderAccount(), activity.findTimeZone());
        if (activity.getConversationAddress().kind() == ConversationKind.SHARED) {
            recordConversation(activity);
        }
    }

    private void recordConversation(TeamsActivity activity) {
        if (activity.isInExternallyAccessibleConversation()) {
            directoryService.markChannelExternallyAccessible(activity.getConversationAddress());
        }
        directoryService.refreshDirectory(
                activity.getConversationAddress(),
                activity.getTextAtPointer("/channelData/team/id"),
                activity.getTextAtPointer("/conversation/name"));
    }
}
