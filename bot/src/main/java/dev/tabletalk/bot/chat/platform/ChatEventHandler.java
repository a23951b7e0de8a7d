package dev.tabletalk.bot.chat.platform;

import dev.tabletalk.bot.chat.reply.View;
import dev.tabletalk.bot.service.identity.WorkspaceId;

/// Handles the events that a platform's listener receives. Thread-safe.
public interface ChatEventHandler {
    /// Returns once `message` is stored or found to need no answer. Only then may it be acknowledged.
    void receiveMessage(IncomingMessage message);

    /// Handles a click and returns quickly. Slow work, such as answering a selected clarification, is queued.
    ClickResponse handleClick(ClickEvent clickEvent);

    /// Renders what `sender` can ask about and, for an admin, the workspace's settings.
    View renderHomeView(MessageSender sender);

    /// Deletes all stored data of `workspace`.
    void handleUninstall(WorkspaceId workspace);
}
