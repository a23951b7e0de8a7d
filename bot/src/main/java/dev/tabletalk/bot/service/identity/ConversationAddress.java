package dev.tabletalk.bot.service.identity;

import java.util.Optional;

/// The address of a channel, chat or thread that messages can be posted to.
///
/// @param thread empty in a flat chat or at a channel's top level
/// @param route opaque, platform-specific routing data, such as a service URL; may be empty
public record ConversationAddress(
        WorkspaceId workspace, ConversationKind kind, String channel, Optional<String> thread, String route)
        implements RequestOrigin {
    public enum ConversationKind {
        /// A direct chat between one user and the bot.
        DIRECT,
        /// A channel or a group chat.
        SHARED
    }

    /// Returns a key that identifies this thread or flat chat within its workspace.
    public String getConversationKey() {
        return channel + " " + thread.orElse("");
    }
}
