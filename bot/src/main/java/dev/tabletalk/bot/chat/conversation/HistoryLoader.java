package dev.tabletalk.bot.chat.conversation;

import dev.tabletalk.bot.chat.platform.ChatPlatformRegistry;
import dev.tabletalk.bot.chat.platform.ClickEvent;
import dev.tabletalk.bot.chat.platform.IncomingMessage;
import dev.tabletalk.bot.chat.platform.IncomingMessage.MessageAddressingMode;
import dev.tabletalk.bot.service.identity.ConversationAddress;
import dev.tabletalk.bot.service.identity.ConversationAddress.ConversationKind;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/// Loads the earlier turns that a message or click follows.
public final class HistoryLoader {
    /// The number of turns loaded, regardless of thread length. The model receives fewer, but the loaded turns
    /// include other users' private turns.
    static final int MAX_LOADED_TURNS = 20;

    private final ChatTurnStore turnStore;
    private final ChatPlatformRegistry chatPlatformRegistry;

    public HistoryLoader(ChatTurnStore turnStore, ChatPlatformRegistry chatPlatformRegistry) {
        this.turnStore = turnStore;
        this.chatPlatformRegistry = chatPlatformRegistry;
    }

    /// Returns the turns before `message` that are visible to its sender, oldest first. Turns from earlier
    /// attempts at the same message are excluded.
    public List<ChatTurn> loadVisibleTurns(IncomingMessage message) {
        return loadPrecedingTurns(message).stream()
                .filter(turn -> turn.isVisibleToUser(message.sender().userId())
                        && !turn.source().equals(message.id()))
                .toList();
    }

    /// Returns the latest turn before `message` that is visible to its sender, which is the turn that it replies
    /// to.
    public Optional<ChatTurn> findLastVisibleTurn(IncomingMessage message) {
        return loadVisibleTurns(message).reversed().stream().findFirst();
    }

    ConversationHistory loadHistory(IncomingMessage message, Instant now) {
        return ConversationHistory.of(loadPrecedingTurns(message), message.sender(), message.id(), now);
    }

    ConversationHistory loadHistory(ClickEvent clickEvent, Instant now) {
        return ConversationHistory.of(
                loadConversationTurns(clickEvent.sender().address()), clickEvent.sender(), clickEvent.id(), now);
    }

    /// Returns the turns in the conversation of `message`, or none for a slash command in a channel, which replies
    /// to no answer.
    private List<ChatTurn> loadPrecedingTurns(IncomingMessage message) {
        ConversationAddress address = message.sender().address();
        boolean isChannelCommand =
                message.addressing() == MessageAddressingMode.COMMAND && address.kind() == ConversationKind.SHARED;
        return isChannelCommand ? List.of() : loadConversationTurns(address);
    }

    private List<ChatTurn> loadConversationTurns(ConversationAddress address) {
        List<ChatTurn> ownTurns = turnStore.findLatestTurns(address, MAX_LOADED_TURNS);
        boolean continuesParentChat = address.kind() == ConversationKind.DIRECT
                && address.thread().isPresent()
                && !turnStore.isConversationReset(address);
        return continuesParentChat
                ? Stream.concat(loadParentChatTurns(address).stream(), ownTurns.stream())
                        .toList()
                : ownTurns;
    }

    /// Returns the turns of the parent chat's topic up to the root of `thread`. A thread in a direct chat starts
    /// under a question or answer of that chat and continues from it.
    private List<ChatTurn> loadParentChatTurns(ConversationAddress thread) {
        var parentChat = new ConversationAddress(
                thread.workspace(), thread.kind(), thread.channel(), Optional.empty(), thread.route());
        List<ChatTurn> turns = turnStore.findLatestTurns(parentChat, MAX_LOADED_TURNS);
        Optional<Instant> rootTimestamp =
                chatPlatformRegistry.getPlatform(thread.workspace()).findThreadRootTimestamp(thread);
        Optional<ChatTurn> rootQuestionTurn = turns.reversed().stream()
                .filter(turn -> thread.thread().equals(Optional.of(turn.source())))
                .findFirst();
        return rootQuestionTurn
                .or(() -> rootTimestamp.flatMap(timestamp -> turns.reversed().stream()
                        .filter(turn -> turn.askedAt().toInstant().isBefore(timestamp))
                        .findFirst()))
                .map(lastTurn -> ConversationHistory.selectCurrentTopicTurns(
                        turns.subList(0, turns.indexOf(lastTurn) + 1),
                        lastTurn.askedAt().toInstant()))
                .orElse(List.of());
    }
}
