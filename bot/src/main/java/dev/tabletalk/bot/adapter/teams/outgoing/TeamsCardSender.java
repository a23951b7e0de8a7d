package dev.tabletalk.bot.adapter.teams.outgoing;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tabletalk.bot.adapter.teams.cards.AdaptiveCardMessage;
import dev.tabletalk.bot.adapter.teams.web.BotConnectorClient;
import dev.tabletalk.bot.adapter.teams.web.TeamsHttpClient;
import dev.tabletalk.bot.chat.platform.ChatPlatform.ProgressIndicator;
import dev.tabletalk.bot.chat.platform.MessageDeliveryException;
import dev.tabletalk.bot.chat.reply.Reply;
import dev.tabletalk.bot.service.identity.ConversationAddress;
import dev.tabletalk.bot.service.job.BestEffortTaskExecutor;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// Sends cards to conversations. After a gateway error it is unknown whether a new message was delivered, whereas
/// replacing a message is idempotent. A reply therefore always replaces a placeholder, and only the placeholder can be
/// duplicated.
public final class TeamsCardSender {
    private static final Logger LOG = LoggerFactory.getLogger(TeamsCardSender.class);

    private final BotConnectorClient connectorClient;

    public TeamsCardSender(BotConnectorClient connectorClient) {
        this.connectorClient = connectorClient;
    }

    public void postReply(ConversationAddress conversationAddress, Reply reply) {
        String messageId = connectorClient.sendMessage(
                conversationAddress, AdaptiveCardMessage.createPlaceholder(reply.getFallbackText()));
        try {
            sendWithSizeFallback(
                    AdaptiveCardMessage.of(reply),
                    message -> connectorClient.updateMessage(conversationAddress, messageId, message));
        } catch (MessageDeliveryException e) {
            deleteMessage(conversationAddress, messageId);
            throw e;
        }
    }

    /// Sends `card` in one request, with no placeholder, to a user who is waiting after a click. A duplicated view
    /// or form is harmless.
    public void sendCard(ConversationAddress conversationAddress, AdaptiveCardMessage card) {
        sendWithSizeFallback(card, message -> connectorClient.sendMessage(conversationAddress, message));
    }

    /// Replaces the message `messageId` with `card`. Returns false if the message was deleted.
    public boolean replaceCard(ConversationAddress conversationAddress, String messageId, AdaptiveCardMessage card) {
        try {
            sendWithSizeFallback(
                    card, message -> connectorClient.updateMessage(conversationAddress, messageId, message));
            return true;
        } catch (MessageDeliveryException e) {
            if (TeamsHttpClient.hasHttpStatus(e, 404)) {
                return false;
            }
            throw e;
        }
    }

    void deleteMessage(ConversationAddress conversationAddress, String messageId) {
        BestEffortTaskExecutor.runAndLogFailure(
                "Removing a card", () -> connectorClient.deleteMessage(conversationAddress, messageId));
    }

    ProgressIndicator showProgress(ConversationAddress conversationAddress) {
        return new TeamsProgressCard(conversationAddress);
    }

    private static void sendWithSizeFallback(AdaptiveCardMessage card, Consumer<ObjectNode> sendOperation) {
        List<Supplier<ObjectNode>> variants = card.listSizeVariants();
        for (Supplier<ObjectNode> variant : variants.subList(0, variants.size() - 1)) {
            try {
                sendOperation.accept(variant.get());
                return;
            } catch (MessageDeliveryException e) {
                if (!TeamsHttpClient.hasHttpStatus(e, 413)) {
                    throw e;
                }
            }
        }
        sendOperation.accept(variants.getLast().get());
    }

    private final class TeamsProgressCard implements ProgressIndicator {
        private final ConversationAddress conversationAddress;
        private final CompletableFuture<String> pendingMessageId;

        TeamsProgressCard(ConversationAddress conversationAddress) {
            this.conversationAddress = conversationAddress;
            this.pendingMessageId = BestEffortTaskExecutor.supplyAsync(() -> connectorClient.sendMessage(
                    conversationAddress, AdaptiveCardMessage.createPlaceholder("Working on it…")));
        }

        @Override
        public void replaceWithReply(Reply reply) {
            if (!awaitMessageId()
                    .map(messageId -> replaceCard(conversationAddress, messageId, AdaptiveCardMessage.of(reply)))
                    .orElse(false)) {
                postReply(conversationAddress, reply);
            }
        }

        @Override
        public void cancelIndicator() {
            awaitMessageId().ifPresent(messageId -> deleteMessage(conversationAddress, messageId));
        }

        private Optional<String> awaitMessageId() {
            try {
                return Optional.of(pendingMessageId.join());
            } catch (CompletionException e) {
                LOG.info("A progress card could not be sent", e);
                return Optional.empty();
            }
        }
    }
}
