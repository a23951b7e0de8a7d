package dev.tabletalk.bot.adapter.slack.incoming;

import dev.tabletalk.bot.adapter.slack.blocks.SlackViewRenderer;
import dev.tabletalk.bot.adapter.slack.web.SlackException;
import dev.tabletalk.bot.adapter.slack.web.SlackWorkspaceClient;
import dev.tabletalk.bot.chat.platform.ChatEventHandler;
import dev.tabletalk.bot.chat.platform.MessageSender;
import dev.tabletalk.bot.chat.reply.View;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// Publishes a user's Home tab.
final class SlackHomeTabPublisher {
    private static final Logger LOG = LoggerFactory.getLogger(SlackHomeTabPublisher.class);

    private final ChatEventHandler chatEventHandler;

    SlackHomeTabPublisher(ChatEventHandler chatEventHandler) {
        this.chatEventHandler = chatEventHandler;
    }

    /// Publishes the Home tab of `sender`. A failure is only logged: the tab retains its previous content and is
    /// published again when next opened.
    void publishHomeTab(SlackWorkspaceClient client, MessageSender sender) {
        Consumer<View> publisher = view -> {
            String viewJson = SlackViewRenderer.renderHomeTab(
                            view,
                            SlackInteractionOrigin.of(sender.address(), true).toMetadata())
                    .toString();
            client.callMethodWithRetry(methods -> methods.viewsPublish(
                    request -> request.userId(sender.userId()).viewAsString(viewJson)));
        };
        try {
            View view = chatEventHandler.renderHomeView(sender);
            try {
                publisher.accept(view);
            } catch (SlackException e) {
                if (!e.isContentError()) {
                    throw e;
                }
                publisher.accept(SlackViewRenderer.toPlainTextView(view));
            }
        } catch (RuntimeException e) {
            LOG.warn("Publishing a Home tab failed", e);
        }
    }
}
