package dev.tabletalk.bot.chat.conversation;

import dev.tabletalk.bot.chat.conversation.DatabaseRouter.DatabasePrefixMatch;
import dev.tabletalk.bot.chat.conversation.ThreadMessageFilter.MessageRecipient;
import dev.tabletalk.bot.chat.conversation.TurnResult.DatabasePromptTurnResult;
import dev.tabletalk.bot.chat.conversation.TurnResult.UnansweredTurnResult;
import dev.tabletalk.bot.chat.inbox.JobExecutionContext;
import dev.tabletalk.bot.chat.platform.ChatFeatureHandler;
import dev.tabletalk.bot.chat.platform.ChatPlatform;
import dev.tabletalk.bot.chat.platform.ChatPlatformRegistry;
import dev.tabletalk.bot.chat.platform.IncomingMessage;
import dev.tabletalk.bot.chat.platform.IncomingMessage.MessageAddressingMode;
import dev.tabletalk.bot.chat.platform.MessageDeliveryException;
import dev.tabletalk.bot.chat.platform.MessageSender;
import dev.tabletalk.bot.chat.reply.OutcomeReplyBuilder;
import dev.tabletalk.bot.chat.reply.Reply;
import dev.tabletalk.bot.service.access.DatabaseAuthorizer;
import dev.tabletalk.bot.service.access.DatabaseGrant;
import dev.tabletalk.bot.service.access.DatabaseSelection.AmbiguousDatabaseSelection;
import dev.tabletalk.bot.service.access.DatabaseSelection.DeniedDatabaseSelection;
import dev.tabletalk.bot.service.access.DatabaseSelection.SelectedDatabase;
import dev.tabletalk.bot.service.access.ReplyDestination;
import dev.tabletalk.bot.service.identity.ConversationAddress;
import dev.tabletalk.bot.service.identity.Principal;
import java.time.Clock;
import java.time.ZonedDateTime;
import java.util.List;
import java.util.Optional;
import java.util.UUID;

/// Handles one incoming message: classifies it, selects its database, and ensures that it gets a reply.
public final class ChatMessageHandler {
    private final List<ChatFeatureHandler> features;
    private final DatabaseAuthorizer databaseAuthorizer;
    private final AnswerRequestProcessor answerRequestProcessor;
    private final ChatTurnStore turnStore;
    private final ThreadMessageFilter threadMessageFilter;
    private final HistoryLoader historyLoader;
    private final DatabaseRouter databaseRouter;
    private final ChatPlatformRegistry chatPlatformRegistry;
    private final Clock clock;

    /// Creates the handler.
    ///
    /// @param features get the chance to handle each message as a command before it is treated as a question
    public ChatMessageHandler(
            List<ChatFeatureHandler> features,
            DatabaseAuthorizer databaseAuthorizer,
            AnswerRequestProcessor answerRequestProcessor,
            ChatTurnStore turnStore,
            ChatPlatformRegistry chatPlatformRegistry,
            Clock clock) {
        this.features = features;
        this.databaseAuthorizer = databaseAuthorizer;
        this.answerRequestProcessor = answerRequestProcessor;
        this.turnStore = turnStore;
        this.threadMessageFilter = new ThreadMessageFilter(turnStore);
        this.historyLoader = new HistoryLoader(turnStore, chatPlatformRegistry);
        this.databaseRouter = new DatabaseRouter(chatPlatformRegistry, databaseAuthorizer, historyLoader, clock);
        this.chatPlatformRegistry = chatPlatformRegistry;
        this.clock = clock;
    }

    public void handleMessage(IncomingMessage message, JobExecutionContext jobContext) {
        MessageRecipient recipient = threadMessageFilter.inferRecipient(message);
        if (recipient == MessageRecipient.OTHER_USERS) {
            turnStore.markUserDiscussion(message.sender().address(), clock.instant());
        }
        if (recipient != MessageRecipient.BOT) {
            jobContext.markJobSkipped();
            return;
        }
        String text = message.text();
        if (tryHandleCommand(message)
                || (ChatPhraseMatcher.isHelpRequest(text) && tryHandleCommand(message.withText("help")))) {
            return;
        }
        features.forEach(feature -> feature.observeQuestion(message));
        // A thread is shared, so only a user with access to a database may reset its history.
        if (ChatPhraseMatcher.isResetRequest(text)
                && !databaseAuthorizer
                        .listGrants(chatPlatformRegistry.resolvePrincipal(message.sender()))
                        .isEmpty()) {
            turnStore.resetConversation(message.sender().address(), clock.instant());
            sendTextReply(message, "Starting over. What would you like to know?");
            return;
        }
        ConversationHistory history = historyLoader.loadHistory(message, clock.instant());
        if (ChatPhraseMatcher.isAcknowledgement(text) && !text.contains("?") && !history.isAwaitingClarification()) {
            sendTextReply(
                    message,
                    ChatPhraseMatcher.containsThanks(text)
                            ? "You're welcome."
                            : "I'm here when you have another question.");
            return;
        }
        routeQuestion(AnswerRequest.fromMessage(message, resolveQuestionText(message, history), history), jobContext);
    }

    /// Returns the question that `message` stands for: the failed question for "try again", the pending question
    /// for a bare database name, and otherwise the message text.
    private String resolveQuestionText(IncomingMessage message, ConversationHistory history) {
        String text = message.text();
        return history.findLastQuestionWithResult(UnansweredTurnResult.class)
                .filter(_ -> ChatPhraseMatcher.isRetryRequest(text))
                .or(() -> history.findLastQuestionWithResult(DatabasePromptTurnResult.class)
                        .filter(_ -> databaseRouter
                                .findGrantByDatabaseName(message.sender(), text)
                                .isPresent())
                        .map(pendingQuestion -> text + ": " + pendingQuestion))
                .orElse(text);
    }

    private boolean tryHandleCommand(IncomingMessage message) {
        return features.stream().anyMatch(feature -> feature.tryHandleCommand(message));
    }

    private void routeQuestion(AnswerRequest request, JobExecutionContext jobContext) {
        Optional<DatabasePrefixMatch> prefixMatch =
                databaseRouter.matchDatabasePrefix(request.sender(), request.question());
        if (prefixMatch.isPresent()) {
            admitAndAnswerQuestion(
                    request,
                    prefixMatch.get().remainingText(),
                    prefixMatch.get().grant(),
                    jobContext);
            return;
        }
        switch (databaseRouter.selectDatabase(request.sender(), request.history())) {
            case SelectedDatabase(DatabaseGrant grant) ->
                admitAndAnswerQuestion(request, request.question(), grant, jobContext);
            case AmbiguousDatabaseSelection(List<DatabaseGrant> grants) ->
                promptForDatabase(request, grants, jobContext);
            case DeniedDatabaseSelection(String reason) ->
                answerRequestProcessor.denyRequest(request.sender(), request.question(), reason);
        }
    }

    private void admitAndAnswerQuestion(
            AnswerRequest request, String question, DatabaseGrant selectedGrant, JobExecutionContext jobContext) {
        answerRequestProcessor
                .admitRequest(
                        selectedGrant.getPrincipal(), selectedGrant.getDatabaseId(), request.question(), jobContext)
                .ifPresent(grant -> {
                    AnswerRequest addressedRequest = request.unposted() && canPostInConversation(grant)
                            ? startCommandThread(request, grant.getPrincipal(), jobContext)
                            : request;
                    answerRequestProcessor.answerRequest(
                            addressedRequest.withQuestion(question),
                            grant.withAddress(addressedRequest.sender().address()),
                            jobContext);
                });
    }

    /// Asks the user to choose among `grants`. The prompt goes to the direct chat unless every database's answers
    /// may be posted in the channel, so that not even a database's name is disclosed.
    private void promptForDatabase(AnswerRequest request, List<DatabaseGrant> grants, JobExecutionContext jobContext) {
        boolean allowedInConversation = grants.stream().allMatch(this::canPostInConversation);
        AnswerRequest addressedRequest = request.unposted() && allowedInConversation
                ? startCommandThread(request, grants.getFirst().getPrincipal(), jobContext)
                : request;
        MessageSender sender = addressedRequest.sender();
        ChatPlatform platform = chatPlatformRegistry.getPlatform(sender.getWorkspaceId());
        ConversationAddress address = allowedInConversation && !addressedRequest.unposted()
                ? sender.address()
                : platform.resolveDirectChat(sender);

        var ending = new DatabasePromptTurnResult(
                grants.stream().map(DatabaseGrant::getDatabaseId).toList());
        ZonedDateTime now = clock.instant().atZone(grants.getFirst().getTimeZone());
        var turn = new ChatTurn(
                UUID.randomUUID(), sender, address, request.sourceId(), request.question(), false, now, ending);
        turnStore.addTurn(turn);
        Reply reply = OutcomeReplyBuilder.buildClarificationReply(
                "Which database is that about?",
                grants.stream().map(DatabaseGrant::getDatabaseName).toList(),
                turn.id());
        try (var progress =
                new ProgressIndicatorScope(platform, addressedRequest.unposted() ? address : sender.address())) {
            progress.sendReply(
                    address,
                    address.equals(sender.address())
                            ? reply
                            : reply.withNotes(List.of(ChatOutcomePublisher.formatQuestionQuote(request.question()))));
        }
    }

    private boolean canPostInConversation(DatabaseGrant grant) {
        return databaseAuthorizer.getExpectedReplyDestination(grant) == ReplyDestination.ORIGINAL_CONVERSATION;
    }

    /// Posts a slash command's question and returns the request addressed to the new thread. If the bot cannot
    /// post there, returns `request` unchanged.
    private AnswerRequest startCommandThread(AnswerRequest request, Principal asker, JobExecutionContext jobContext) {
        ConversationAddress channel = request.sender().address();
        ConversationAddress thread;
        try {
            thread = chatPlatformRegistry
                    .getPlatform(channel.workspace())
                    .startThread(channel, Reply.ofText(asker.name() + " asked: " + request.question()));
        } catch (MessageDeliveryException e) {
            if (e.isRetryable()) {
                throw e;
            }
            return request;
        }
        AnswerRequest threadRequest = request.withThread(thread);
        // Without a thread, a retry must remain a command, or it would use other users' commands as its history.
        if (thread.thread().isPresent()) {
            jobContext.replaceJobMessage(new IncomingMessage(
                    threadRequest.sender(),
                    threadRequest.sourceId(),
                    threadRequest.question(),
                    MessageAddressingMode.TO_BOT,
                    List.of()));
        }
        return threadRequest;
    }

    private void sendTextReply(IncomingMessage message, String text) {
        ChatPlatform platform =
                chatPlatformRegistry.getPlatform(message.sender().getWorkspaceId());
        if (message.addressing() == MessageAddressingMode.COMMAND) {
            platform.sendEphemeralMessage(message.sender(), Reply.ofText(text));
        } else {
            platform.postMessage(message.sender().address(), Reply.ofText(text));
        }
    }
}
