package dev.tabletalk.bot.adapter.slack;

import dev.tabletalk.bot.chat.platform.ChatEventHandler;
import dev.tabletalk.bot.chat.platform.ClickEvent;
import dev.tabletalk.bot.chat.platform.ClickResponse;
import dev.tabletalk.bot.chat.platform.ClickResponse.EmptyClickResponse;
import dev.tabletalk.bot.chat.platform.IncomingMessage;
import dev.tabletalk.bot.chat.platform.MessageSender;
import dev.tabletalk.bot.chat.reply.View;
import dev.tabletalk.bot.service.identity.WorkspaceId;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.function.Function;

/// A test double for the chat layer. It records the adapter's calls and returns the responses that a test configures.
final class RecordingChatHandler implements ChatEventHandler {
    final List<IncomingMessage> messages = new CopyOnWriteArrayList<>();
    final List<ClickEvent> clicks = new CopyOnWriteArrayList<>();
    final List<WorkspaceId> uninstalledWorkspaces = new CopyOnWriteArrayList<>();
    volatile Consumer<IncomingMessage> messageListener = _ -> {};
    volatile Function<ClickEvent, ClickResponse> clickHandler = _ -> new EmptyClickResponse();
    volatile View homeView = new View("Home", List.of());

    @Override
    public void receiveMessage(IncomingMessage message) {
        messageListener.accept(message);
        messages.add(message);
    }

    @Override
    public ClickResponse handleClick(ClickEvent clickEvent) {
        clicks.add(clickEvent);
        return clickHandler.apply(clickEvent);
    }

    @Override
    public View renderHomeView(MessageSender sender) {
        return homeView;
    }

    @Override
    public void handleUninstall(WorkspaceId workspace) {
        uninstalledWorkspaces.add(workspace);
    }
}
