package dev.tabletalk.bot.chat.conversation;

import dev.tabletalk.bot.chat.conversation.TurnResult.ClarificationTurnResult;
import dev.tabletalk.bot.chat.platform.IncomingMessage;
import dev.tabletalk.bot.chat.platform.MessageSender;
import dev.tabletalk.bot.service.identity.ConversationAddress;
import java.util.List;

/// Decides which messages in the bot's threads are addressed to it, so that it does not reply to discussions between
/// users.
final class ThreadMessageFilter {
    private final ChatTurnStore turnStore;

    ThreadMessageFilter(ChatTurnStore turnStore) {
        this.turnStore = turnStore;
    }

    enum MessageRecipient {
        BOT,
        /// The message shows that users are discussing among themselves.
        OTHER_USERS,
        /// The message is ignored, and says nothing about later messages.
        UNKNOWN
    }

    MessageRecipient inferRecipient(IncomingMessage message) {
        return switch (message.addressing()) {
            case TO_BOT, COMMAND -> MessageRecipient.BOT;
            case TO_NOBODY -> inferFollowUpRecipient(message.sender(), message.text());
            case TO_OTHERS -> MessageRecipient.OTHER_USERS;
        };
    }

    private MessageRecipient inferFollowUpRecipient(MessageSender sender, String text) {
        ConversationAddress thread = sender.address();
        List<ChatTurn> turns = turnStore.findLatestTurns(thread, HistoryLoader.MAX_LOADED_TURNS);
        List<ChatTurn> senderTurns = turns.stream()
                .filter(turn -> turn.requester().userId().equals(sender.userId()))
                .toList();
        boolean noUserDiscussion = !turnStore.hasUserDiscussion(thread);
        boolean historyWasReset = turns.isEmpty() && turnStore.isConversationReset(thread);
        // A thread in which the bot only sent help or denied access does not count as a conversation with the bot.
        boolean isBotConversation = noUserDiscussion && (historyWasReset || !turns.isEmpty());
        boolean senderHasAsked = !senderTurns.isEmpty();
        boolean awaitingClarification = senderHasAsked
                && isBotConversation
                && senderTurns.getLast().result() instanceof ClarificationTurnResult;
        return switch (MessageIntent.classifyMessage(text)) {
            case PLEASANTRY ->
                awaitingClarification && ChatPhraseMatcher.isYesOrNo(text)
                        ? MessageRecipient.BOT
                        : MessageRecipient.UNKNOWN;
            case TALK -> MessageRecipient.OTHER_USERS;
            case REMARK -> awaitingClarification ? MessageRecipient.BOT : MessageRecipient.OTHER_USERS;
            case REFINEMENT -> noUserDiscussion || senderHasAsked ? MessageRecipient.BOT : MessageRecipient.UNKNOWN;
            case QUESTION -> isBotConversation ? MessageRecipient.BOT : MessageRecipient.UNKNOWN;
            case FRAGMENT -> {
                if (!isBotConversation) {
                    yield MessageRecipient.UNKNOWN;
                }
                yield senderHasAsked || historyWasReset ? MessageRecipient.BOT : MessageRecipient.OTHER_USERS;
            }
        };
    }
}
