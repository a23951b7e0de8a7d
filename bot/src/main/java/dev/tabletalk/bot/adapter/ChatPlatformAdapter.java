package dev.tabletalk.bot.adapter;

import dev.tabletalk.bot.chat.platform.ChatEventHandler;
import dev.tabletalk.bot.chat.platform.ChatPlatform;
import dev.tabletalk.bot.service.identity.WorkspaceId.PlatformKind;
import io.javalin.config.RoutesConfig;

/// Connects one chat platform to the bot, for both incoming events and outgoing messages.
public interface ChatPlatformAdapter extends AutoCloseable {
    PlatformKind getPlatformKind();

    ChatPlatform getPlatform();

    /// Registers the platform's HTTP endpoints in `routes` and opens its sockets.
    void startListening(ChatEventHandler chatEventHandler, RoutesConfig routes);

    /// Stops accepting messages and waits briefly for pending sends. Idempotent.
    @Override
    void close();
}
