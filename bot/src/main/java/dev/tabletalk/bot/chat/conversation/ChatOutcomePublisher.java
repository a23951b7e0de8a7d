package dev.tabletalk.bot.chat.conversation;

import dev.tabletalk.bot.chat.platform.ChatPlatformRegistry;
import dev.tabletalk.bot.chat.platform.MessageDeliveryException;
import dev.tabletalk.bot.chat.platform.MessageSender;
import dev.tabletalk.bot.chat.reply.ActionButton;
import dev.tabletalk.bot.chat.reply.OutcomeReplyBuilder;
import dev.tabletalk.bot.chat.reply.Reply;
import dev.tabletalk.bot.service.access.DatabaseAuthorizer;
import dev.tabletalk.bot.service.access.DatabaseGrant;
import dev.tabletalk.bot.service.access.ReplyDestination;
import dev.tabletalk.bot.service.access.VisibilityPolicyChangedException;
import dev.tabletalk.bot.service.identity.ConversationAddress;
import dev.tabletalk.bot.service.identity.ConversationAddress.ConversationKind;
import dev.tabletalk.bot.service.knowledge.KnowledgeBaseProvider;
import dev.tabletalk.core.text.TextTruncator;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/// Posts an outcome where the current access rules allow, and stores the turn that its buttons and follow-ups refer
/// to.
public final class ChatOutcomePublisher {
    private static final int MAX_QUOTE_LENGTH = 200;

    private final DatabaseAuthorizer databaseAuthorizer;
    private final ChatTurnStore turnStore;
    private final OutcomeReplyBuilder replyBuilder;
    private final KnowledgeBaseProvider knowledgeBaseProvider;
    private final Function<ChatTurn, List<ActionButton>> extraButtons;
    private final ChatPlatformRegistry chatPlatformRegistry;

    /// Creates the publisher.
    ///
    /// @param extraButtons returns the buttons that other features add under an answer
    public ChatOutcomePublisher(
            DatabaseAuthorizer databaseAuthorizer,
            ChatTurnStore turnStore,
            OutcomeReplyBuilder replyBuilder,
            KnowledgeBaseProvider knowledgeBaseProvider,
            Function<ChatTurn, List<ActionButton>> extraButtons,
            ChatPlatformRegistry chatPlatformRegistry) {
        this.databaseAuthorizer = databaseAuthorizer;
        this.turnStore = turnStore;
        this.replyBuilder = replyBuilder;
        this.knowledgeBaseProvider = knowledgeBaseProvider;
        this.extraButtons = extraButtons;
        this.chatPlatformRegistry = chatPlatformRegistry;
    }

    /// Posts the outcome in the conversation where the question was asked or, if that audience may not see it, in
    /// the asker's direct chat.
    ///
    /// @param replyDecorator transforms the reply, for example to add a report's heading
    /// @return the stored turn, or empty if the asker has lost access to the database and nothing was posted
    /// @throws VisibilityPolicyChangedException if the policy changed after the query ran; nothing is posted
    public Optional<ChatTurn> publishOutcome(
            OutcomePublishRequest publishRequest, UnaryOperator<Reply> replyDecorator) {
        return publishOutcome(
                publishRequest,
                false,
                replyDecorator,
                chatPlatformRegistry.getPlatform(
                        publishRequest.grant().getPrincipal().workspace())::postMessage);
    }

    Optional<ChatTurn> publishOutcome(
            OutcomePublishRequest publishRequest,
            boolean keepPrivate,
            UnaryOperator<Reply> replyDecorator,
            BiConsumer<ConversationAddress, Reply> send) {
        MessageSender asker = MessageSender.of(publishRequest.grant().getPrincipal());
        List<DatabaseGrant> grants =
                databaseAuthorizer.listCurrentGrants(publishRequest.grant().getPrincipal());
        Optional<DatabaseGrant> renewedGrant = publishRequest.grant().findRenewedGrant(grants);
        if (renewedGrant.isEmpty()) {
            return Optional.empty();
        }
        DatabaseGrant grant = renewedGrant.get();
        Function<ConversationAddress, ChatTurn> storeAndPost = address -> {
            ChatTurn turn = publishRequest.createTurn(address);
            Reply reply = replyBuilder
                    .buildReply(
                            publishRequest.outcome(),
                            turn.id(),
                            () -> knowledgeBaseProvider.loadKnowledge(grant),
                            () -> extraButtons.apply(turn))
                    .withNotes(grants.size() > 1 ? List.of("Database: " + grant.getDatabaseName() + ".") : List.of())
                    .withNotes(
                            address.equals(asker.address())
                                    ? List.of()
                                    : List.of(formatQuestionQuote(publishRequest.question())));
            // The turn is stored before posting, because a button can be clicked as soon as it appears.
            turnStore.addTurn(turn);
            send.accept(address, replyDecorator.apply(reply));
            return turn;
        };

        if (asker.address().kind() == ConversationKind.DIRECT) {
            return Optional.of(storeAndPost.apply(asker.address()));
        }
        if (!keepPrivate
                && databaseAuthorizer.getExpectedReplyDestination(grant) == ReplyDestination.ORIGINAL_CONVERSATION) {
            try {
                return Optional.of(storeAndPost.apply(asker.address()));
            } catch (MessageDeliveryException e) {
                // A permanent failure means that the bot cannot post in the channel, so the reply falls back to the
                // direct chat.
                if (e.isRetryable()) {
                    throw e;
                }
            }
        }
        return Optional.of(storeAndPost.apply(
                chatPlatformRegistry.getPlatform(asker.getWorkspaceId()).resolveDirectChat(asker)));
    }

    /// Formats a quote of `question`, for a reply that is not posted under it.
    static String formatQuestionQuote(String question) {
        return "You asked: “" + TextTruncator.truncateText(question, MAX_QUOTE_LENGTH) + "”";
    }
}
