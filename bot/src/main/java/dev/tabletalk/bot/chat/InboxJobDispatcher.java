package dev.tabletalk.bot.chat;

import dev.tabletalk.bot.chat.conversation.ChatMessageHandler;
import dev.tabletalk.bot.chat.conversation.ClarificationClickHandler;
import dev.tabletalk.bot.chat.inbox.InboxJob;
import dev.tabletalk.bot.chat.inbox.InboxJob.ClickJob;
import dev.tabletalk.bot.chat.inbox.InboxJob.MessageJob;
import dev.tabletalk.bot.chat.inbox.InboxJobHandler;
import dev.tabletalk.bot.chat.inbox.JobExecutionContext;
import dev.tabletalk.bot.chat.platform.ChatFeatureHandler;
import dev.tabletalk.bot.chat.platform.ChatPlatform;
import dev.tabletalk.bot.chat.platform.ChatPlatformRegistry;
import dev.tabletalk.bot.chat.platform.ClickEvent;
import dev.tabletalk.bot.chat.platform.IncomingMessage;
import dev.tabletalk.bot.chat.platform.IncomingMessage.MessageAddressingMode;
import dev.tabletalk.bot.chat.platform.MessageDeliveryException;
import dev.tabletalk.bot.chat.platform.MessageSender;
import dev.tabletalk.bot.chat.reply.AnswerButtonFactory;
import dev.tabletalk.bot.chat.reply.Reply;
import java.util.List;

/// Dispatches each inbox job to the handler for its message or click.
public final class InboxJobDispatcher implements InboxJobHandler {
    private static final Reply FAILURE_REPLY = Reply.ofText(
            "Sorry, something went wrong on my side and I couldn't finish that. Please try again, and tell an admin if it goes on.");

    private final ChatMessageHandler chatMessageHandler;
    private final ClarificationClickHandler clarificationClickHandler;
    private final List<ChatFeatureHandler> features;
    private final ChatPlatformRegistry chatPlatformRegistry;

    public InboxJobDispatcher(
            ChatMessageHandler chatMessageHandler,
            ClarificationClickHandler clarificationClickHandler,
            List<ChatFeatureHandler> features,
            ChatPlatformRegistry chatPlatformRegistry) {
        this.chatMessageHandler = chatMessageHandler;
        this.clarificationClickHandler = clarificationClickHandler;
        this.features = features;
        this.chatPlatformRegistry = chatPlatformRegistry;
    }

    @Override
    public void handleJob(InboxJob job, JobExecutionContext jobContext) {
        switch (job) {
            case MessageJob(IncomingMessage message) -> chatMessageHandler.handleMessage(message, jobContext);
            case ClickJob(ClickEvent clickEvent)
            when clickEvent.action().name().equals(AnswerButtonFactory.CHOOSE) ->
                clarificationClickHandler.answerSelectedChoice(clickEvent, jobContext);
            case ClickJob(ClickEvent clickEvent) -> {
                if (features.stream().noneMatch(feature -> feature.handleDeferredClick(clickEvent))) {
                    throw new IllegalStateException("No feature handles the deferred click " + clickEvent);
                }
            }
        }
    }

    /// Posts the failure notice publicly only under a message that addressed the bot publicly, and otherwise to
    /// the sender alone.
    @Override
    public void sendFailureNotice(InboxJob job) {
        MessageSender sender = job.getSender();
        ChatPlatform platform = chatPlatformRegistry.getPlatform(sender.getWorkspaceId());
        if (job instanceof MessageJob(IncomingMessage message)
                && message.addressing() == MessageAddressingMode.TO_BOT) {
            try {
                platform.postMessage(sender.address(), FAILURE_REPLY);
                return;
            } catch (MessageDeliveryException e) {
                if (e.isRetryable()) {
                    throw e;
                }
            }
        }
        platform.sendEphemeralMessage(sender, FAILURE_REPLY);
    }
}
