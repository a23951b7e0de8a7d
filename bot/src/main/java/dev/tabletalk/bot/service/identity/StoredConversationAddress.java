package dev.tabletalk.bot.service.identity;

import dev.tabletalk.bot.service.identity.ConversationAddress.ConversationKind;
import java.util.Optional;

/// The stored JSON format of a [ConversationAddress].
public record StoredConversationAddress(
        String workspace, boolean direct, String channel, Optional<String> thread, String route) {
    public static StoredConversationAddress of(ConversationAddress address) {
        return new StoredConversationAddress(
                address.workspace().toStorageKey(),
                address.kind() == ConversationKind.DIRECT,
                address.channel(),
                address.thread(),
                address.route());
    }

    public ConversationAddress toConversationAddress() {
        return new ConversationAddress(
                WorkspaceId.fromStorageKey(workspace),
                direct ? ConversationKind.DIRECT : ConversationKind.SHARED,
                channel,
                thread,
                route);
    }
}
