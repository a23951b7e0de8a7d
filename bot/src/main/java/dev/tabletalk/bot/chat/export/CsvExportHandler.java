package dev.tabletalk.bot.chat.export;

import dev.tabletalk.bot.chat.conversation.ChatTurn;
import dev.tabletalk.bot.chat.conversation.TurnAuthorizer;
import dev.tabletalk.bot.chat.conversation.TurnAuthorizer.AuthorizedTurn;
import dev.tabletalk.bot.chat.conversation.TurnAuthorizer.UnavailableTurn;
import dev.tabletalk.bot.chat.inbox.InboxQueue;
import dev.tabletalk.bot.chat.platform.ChatFeatureHandler;
import dev.tabletalk.bot.chat.platform.ChatPlatform;
import dev.tabletalk.bot.chat.platform.ChatPlatformRegistry;
import dev.tabletalk.bot.chat.platform.ClickEvent;
import dev.tabletalk.bot.chat.platform.ClickResponse;
import dev.tabletalk.bot.chat.platform.ClickResponse.EmptyClickResponse;
import dev.tabletalk.bot.chat.platform.ClickResponse.NoticeResponse;
import dev.tabletalk.bot.chat.platform.MessageDeliveryException;
import dev.tabletalk.bot.chat.platform.MessageSender;
import dev.tabletalk.bot.chat.reply.AnswerButtonFactory;
import dev.tabletalk.bot.chat.reply.ProblemMessageFormatter;
import dev.tabletalk.bot.chat.reply.Reply;
import dev.tabletalk.bot.chat.reply.ReplyPart;
import dev.tabletalk.bot.service.access.DatabaseAuthorizer;
import dev.tabletalk.bot.service.access.DatabaseGrant;
import dev.tabletalk.bot.service.access.ReplyDestination;
import dev.tabletalk.bot.service.export.CsvExportService;
import dev.tabletalk.bot.service.identity.ConversationAddress;
import dev.tabletalk.bot.service.identity.ConversationAddress.ConversationKind;
import dev.tabletalk.bot.service.job.BestEffortTaskExecutor;
import dev.tabletalk.bot.service.query.QueryService;
import dev.tabletalk.bot.service.ratelimit.RateLimitViolation;
import dev.tabletalk.core.engine.ReplayableQuery;
import dev.tabletalk.core.text.TextFormatter;
import java.nio.file.Path;
import java.time.ZonedDateTime;
import java.util.List;
import java.util.Optional;

/// Handles the "Export CSV" button: authorizes the user who clicked, queues the export, and sends the file to an
/// allowed destination.
public final class CsvExportHandler implements ChatFeatureHandler {

    private final QueryService queryService;
    private final CsvExportService exportService;
    private final TurnAuthorizer turnAuthorizer;
    private final DatabaseAuthorizer databaseAuthorizer;
    private final InboxQueue inboxQueue;
    private final ChatPlatformRegistry chatPlatformRegistry;

    public CsvExportHandler(
            QueryService queryService,
            CsvExportService exportService,
            TurnAuthorizer turnAuthorizer,
            DatabaseAuthorizer databaseAuthorizer,
            InboxQueue inboxQueue,
            ChatPlatformRegistry chatPlatformRegistry) {
        this.queryService = queryService;
        this.exportService = exportService;
        this.turnAuthorizer = turnAuthorizer;
        this.databaseAuthorizer = databaseAuthorizer;
        this.inboxQueue = inboxQueue;
        this.chatPlatformRegistry = chatPlatformRegistry;
    }

    @Override
    public Optional<ClickResponse> handleClick(ClickEvent clickEvent) {
        if (!clickEvent.action().name().equals(AnswerButtonFactory.EXPORT)) {
            return Optional.empty();
        }
        return Optional.of(
                switch (turnAuthorizer.loadAuthorizedTurn(
                        clickEvent.sender(), clickEvent.action().argument())) {
                    case UnavailableTurn(String reason) -> new NoticeResponse(reason);
                    case AuthorizedTurn authorizedTurn -> enqueueExport(clickEvent, authorizedTurn.grant());
                });
    }

    private ClickResponse enqueueExport(ClickEvent clickEvent, DatabaseGrant grant) {
        Optional<String> rateLimitMessage =
                queryService.consumeRequestToken(grant).map(RateLimitViolation::message);
        if (rateLimitMessage.isPresent()) {
            return new NoticeResponse(rateLimitMessage.get());
        }
        inboxQueue.enqueueClick(clickEvent);
        boolean redirectedToDirectChat = grant.getPrincipal().requireAddress().kind() == ConversationKind.SHARED
                && !canSendFile(
                        grant.getPrincipal().requireAddress(), databaseAuthorizer.getExpectedReplyDestination(grant));
        return redirectedToDirectChat
                ? new NoticeResponse("I'll send you the file in our direct chat.")
                : new EmptyClickResponse();
    }

    @Override
    public boolean handleDeferredClick(ClickEvent clickEvent) {
        if (!clickEvent.action().name().equals(AnswerButtonFactory.EXPORT)) {
            return false;
        }
        switch (turnAuthorizer.loadAuthorizedTurn(
                clickEvent.sender(), clickEvent.action().argument())) {
            case UnavailableTurn(String reason) -> sendEphemeralText(clickEvent.sender(), reason);
            case AuthorizedTurn(ChatTurn turn, DatabaseGrant grant) ->
                turn.getQuery()
                        .ifPresentOrElse(
                                query -> exportQueryResult(query, turn.askedAt(), grant),
                                () -> sendEphemeralText(clickEvent.sender(), "There is no result to export."));
        }
        return true;
    }

    private void exportQueryResult(ReplayableQuery query, ZonedDateTime askedAt, DatabaseGrant grant) {
        exportService
                .exportQuery(
                        grant,
                        query,
                        askedAt,
                        file -> deliverFile(
                                grant,
                                file.name(),
                                file.path(),
                                buildSummaryReply(file.rowCount(), file.truncated())
                                        .withNotes(file.notes())))
                .ifPresent(problem -> sendEphemeralText(
                        MessageSender.of(grant.getPrincipal()), ProblemMessageFormatter.formatExportProblem(problem)));
    }

    private void deliverFile(DatabaseGrant grant, String name, Path content, Reply summary) {
        MessageSender sender = MessageSender.of(grant.getPrincipal());
        ReplyDestination destination = databaseAuthorizer.resolveCurrentReplyDestination(grant);
        if (destination == ReplyDestination.DENIED) {
            sendEphemeralText(sender, DatabaseAuthorizer.ACCESS_DENIED_MESSAGE);
            return;
        }
        ChatPlatform platform = chatPlatformRegistry.getPlatform(sender.getWorkspaceId());
        boolean sentToConversation =
                canSendFile(sender.address(), destination) && trySendFile(sender.address(), name, content);
        ConversationAddress address = sentToConversation ? sender.address() : platform.resolveDirectChat(sender);
        if (!sentToConversation) {
            platform.sendFile(address, name, content);
        }
        // A failure to post the summary must not retry the job, which would send the file twice.
        BestEffortTaskExecutor.runAndLogFailure(
                "Posting the export summary", () -> platform.postMessage(address, summary));
    }

    private boolean canSendFile(ConversationAddress address, ReplyDestination destination) {
        return destination == ReplyDestination.ORIGINAL_CONVERSATION
                && chatPlatformRegistry.getPlatform(address.workspace()).acceptsFiles(address);
    }

    /// Sends the file to `address`. Returns false if a channel rejects it permanently, for example because it does
    /// not allow files.
    private boolean trySendFile(ConversationAddress address, String name, Path content) {
        try {
            chatPlatformRegistry.getPlatform(address.workspace()).sendFile(address, name, content);
            return true;
        } catch (MessageDeliveryException e) {
            if (e.isRetryable() || address.kind() == ConversationKind.DIRECT) {
                throw e;
            }
            return false;
        }
    }

    private static Reply buildSummaryReply(int rowCount, boolean truncated) {
        String rowCountText = TextFormatter.formatCount(rowCount, "row");
        ReplyPart line = truncated
                ? ReplyPart.createWarning("The file holds only the first " + rowCountText
                        + ": the result is larger than an export can be. Ask a narrower question for the rest.")
                : ReplyPart.createParagraph("Exported " + rowCountText + ", read from the database just now.");
        return new Reply(List.of(line));
    }

    private void sendEphemeralText(MessageSender sender, String text) {
        chatPlatformRegistry.getPlatform(sender.getWorkspaceId()).sendEphemeralMessage(sender, Reply.ofText(text));
    }
}
