package dev.tabletalk.bot.chat.conversation;

import dev.tabletalk.bot.chat.platform.ChatPlatform;
import dev.tabletalk.bot.chat.platform.ChatPlatform.ProgressIndicator;
import dev.tabletalk.bot.chat.reply.Reply;
import dev.tabletalk.bot.service.identity.ConversationAddress;
import dev.tabletalk.bot.service.job.BestEffortTaskExecutor;

/// Shows a progress indicator while a question is processed. Closing it cancels the indicator unless a reply has
/// replaced it.
final class ProgressIndicatorScope implements AutoCloseable {
    private final ChatPlatform platform;
    private final ConversationAddress address;
    private final ProgressIndicator progressIndicator;
    private boolean replaced;

    ProgressIndicatorScope(ChatPlatform platform, ConversationAddress address) {
        this.platform = platform;
        this.address = address;
        this.progressIndicator = platform.showProgressIndicator(address);
    }

    /// Posts `reply` at `destination`. If that is another conversation, replaces the indicator with a notice that
    /// reveals none of the reply's content.
    void sendReply(ConversationAddress destination, Reply reply) {
        if (destination.equals(address)) {
            replaceIndicator(reply);
        } else {
            platform.postMessage(destination, reply);
            // A failure to post the notice must not retry the job, which would send the answer again.
            BestEffortTaskExecutor.runAndLogFailure(
                    "Posting the direct chat notice",
                    () -> replaceIndicator(Reply.ofText("I've replied in our direct chat.")));
        }
    }

    private void replaceIndicator(Reply reply) {
        progressIndicator.replaceWithReply(reply);
        replaced = true;
    }

    @Override
    public void close() {
        if (!replaced) {
            BestEffortTaskExecutor.runAndLogFailure(
                    "Cancelling the progress indicator", progressIndicator::cancelIndicator);
        }
    }
}
