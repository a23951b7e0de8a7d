package dev.tabletalk.bot.chat;

import dev.tabletalk.bot.chat.conversation.ClarificationClickHandler;
import dev.tabletalk.bot.chat.inbox.InboxQueue;
import dev.tabletalk.bot.chat.platform.ChatEventHandler;
import dev.tabletalk.bot.chat.platform.ChatFeatureHandler;
import dev.tabletalk.bot.chat.platform.ClickEvent;
import dev.tabletalk.bot.chat.platform.ClickResponse;
import dev.tabletalk.bot.chat.platform.ClickResponse.NoticeResponse;
import dev.tabletalk.bot.chat.platform.IncomingMessage;
import dev.tabletalk.bot.chat.platform.MessageSender;
import dev.tabletalk.bot.chat.reply.AnswerButtonFactory;
import dev.tabletalk.bot.chat.reply.View;
import dev.tabletalk.bot.service.identity.WorkspaceId;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// Routes the events that a platform delivers. It runs while the platform waits for an acknowledgement, so slow work
/// is queued in the inbox.
public final class ChatEventRouter implements ChatEventHandler {
    private static final Logger LOG = LoggerFactory.getLogger(ChatEventRouter.class);

    private final InboxQueue inboxQueue;
    private final ClarificationClickHandler clarificationClickHandler;
    private final List<ChatFeatureHandler> features;
    private final Function<MessageSender, View> homeViewRenderer;
    private final Consumer<WorkspaceId> workspaceDeleter;

    public ChatEventRouter(
            InboxQueue inboxQueue,
            ClarificationClickHandler clarificationClickHandler,
            List<ChatFeatureHandler> features,
            Function<MessageSender, View> homeViewRenderer,
            Consumer<WorkspaceId> workspaceDeleter) {
        this.inboxQueue = inboxQueue;
        this.clarificationClickHandler = clarificationClickHandler;
        this.features = features;
        this.homeViewRenderer = homeViewRenderer;
        this.workspaceDeleter = workspaceDeleter;
    }

    @Override
    public void receiveMessage(IncomingMessage message) {
        inboxQueue.enqueueMessage(message);
    }

    @Override
    public ClickResponse handleClick(ClickEvent clickEvent) {
        try {
            return routeClick(clickEvent).orElse(new NoticeResponse("That button no longer does anything."));
        } catch (RuntimeException e) {
            // No platform redelivers a click, so the failure must be reported to the user.
            LOG.warn("Click handler failed with an unexpected error", e);
            return new NoticeResponse("Sorry, that didn't work. Please try again in a moment.");
        }
    }

    private Optional<ClickResponse> routeClick(ClickEvent clickEvent) {
        if (clickEvent.action().name().equals(AnswerButtonFactory.CHOOSE)) {
            return Optional.of(clarificationClickHandler.handleChoiceClick(clickEvent));
        }
        return features.stream()
                .flatMap(feature -> feature.handleClick(clickEvent).stream())
                .findFirst();
    }

    @Override
    public View renderHomeView(MessageSender sender) {
        return homeViewRenderer.apply(sender);
    }

    @Override
    public void handleUninstall(WorkspaceId workspace) {
        workspaceDeleter.accept(workspace);
    }
}
