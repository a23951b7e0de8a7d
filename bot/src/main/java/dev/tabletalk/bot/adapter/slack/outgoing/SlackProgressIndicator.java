package dev.tabletalk.bot.adapter.slack.outgoing;

import dev.tabletalk.bot.adapter.slack.blocks.SlackMessage;
import dev.tabletalk.bot.adapter.slack.web.SlackInstallationRegistry;
import dev.tabletalk.bot.adapter.slack.web.SlackWorkspaceClient;
import dev.tabletalk.bot.chat.platform.ChatPlatform.ProgressIndicator;
import dev.tabletalk.bot.chat.reply.Reply;
import dev.tabletalk.bot.service.identity.ConversationAddress;
import dev.tabletalk.bot.service.identity.ConversationAddress.ConversationKind;
import dev.tabletalk.bot.service.job.BestEffortTaskExecutor;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/// Shows that a request is in progress. One background thread both shows and removes the indicator, so the two calls
/// cannot be reordered and leave it visible, and the answer never waits for them.
final class SlackProgressIndicator implements ProgressIndicator {
    /// An answer that is ready within this delay gets no indicator, which saves the API calls.
    private static final Duration INITIAL_DELAY = Duration.ofMillis(200);

    /// Slack clears a thread's status after two minutes.
    private static final Duration RENEWAL_INTERVAL = Duration.ofSeconds(90);

    private static final int MAX_RENEWALS = 10;

    private final ConversationAddress address;
    private final Consumer<Reply> replySender;
    private final CompletableFuture<Boolean> completion = new CompletableFuture<>();

    private SlackProgressIndicator(ConversationAddress address, Consumer<Reply> replySender) {
        this.address = address;
        this.replySender = replySender;
    }

    static SlackProgressIndicator startIndicator(
            SlackInstallationRegistry installationRegistry,
            PendingTasks pendingTasks,
            ConversationAddress address,
            Consumer<Reply> replySender) {
        var indicator = new SlackProgressIndicator(address, replySender);
        pendingTasks.startTask("Showing a progress indicator", () -> {
            if (!indicator.awaitCompletion(INITIAL_DELAY)) {
                SlackWorkspaceClient client = installationRegistry.getClient(address.workspace());
                address.thread()
                        .ifPresentOrElse(
                                thread -> indicator.showThreadStatus(client, thread),
                                () -> indicator.showPlaceholderMessage(client));
            }
        });
        return indicator;
    }

    @Override
    public void replaceWithReply(Reply reply) {
        try {
            replySender.accept(reply);
        } finally {
            cancelIndicator();
        }
    }

    @Override
    public void cancelIndicator() {
        completion.complete(true);
    }

    private void showThreadStatus(SlackWorkspaceClient client, String thread) {
        Consumer<String> statusSetter = text -> client.callMethodWithRetry(methods -> methods.assistantThreadsSetStatus(
                request -> request.channelId(address.channel()).threadTs(thread).status(text)));
        int renewalCount = 0;
        try {
            do {
                statusSetter.accept("is working on it…");
            } while (!awaitCompletion(RENEWAL_INTERVAL) && ++renewalCount < MAX_RENEWALS);
        } finally {
            statusSetter.accept("");
        }
    }

    /// Posts a placeholder message in a direct chat and deletes it on completion, because only threads support a
    /// status.
    private void showPlaceholderMessage(SlackWorkspaceClient client) {
        if (address.kind() == ConversationKind.DIRECT) {
            SlackMessage placeholder = SlackMessage.createProgressMessage("Working on it…");
            String ts = client.callWithoutRetry(methods -> methods.chatPostMessage(placeholder.toPostRequest(address)))
                    .getTs();
            awaitCompletion(RENEWAL_INTERVAL.multipliedBy(MAX_RENEWALS));
            client.callMethodWithRetry(methods -> methods.chatDelete(
                    request -> request.channel(address.channel()).ts(ts)));
        }
    }

    private boolean awaitCompletion(Duration timeout) {
        return BestEffortTaskExecutor.awaitResult(timeout, completion).isPresent();
    }
}
