package dev.tabletalk.bot.chat.platform;

import dev.tabletalk.bot.service.identity.ConversationAddress;
import dev.tabletalk.bot.service.identity.Principal;
import dev.tabletalk.bot.service.identity.WorkspaceId;

/// A user's platform id and the address of their message or click. Slack's Home tab counts as the user's direct chat.
public record MessageSender(String userId, ConversationAddress address) {
    /// Returns the sender that `member`, a chat user, was resolved from.
    public static MessageSender of(Principal member) {
        return new MessageSender(member.id(), member.requireAddress());
    }

    public WorkspaceId getWorkspaceId() {
        return address.workspace();
    }
}
