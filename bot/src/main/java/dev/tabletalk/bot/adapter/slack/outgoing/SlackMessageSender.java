package dev.tabletalk.bot.adapter.slack.outgoing;

import com.slack.api.methods.Methods;
import com.slack.api.methods.request.chat.ChatUpdateRequest;
import com.slack.api.methods.response.chat.ChatPostEphemeralResponse;
import com.slack.api.methods.response.conversations.ConversationsHistoryResponse;
import com.slack.api.methods.response.conversations.ConversationsRepliesResponse;
import com.slack.api.model.Message;
import dev.tabletalk.bot.adapter.slack.blocks.SlackMessage;
import dev.tabletalk.bot.adapter.slack.blocks.SlackMessage.SlackMessageDetailLevel;
import dev.tabletalk.bot.adapter.slack.web.SlackException;
import dev.tabletalk.bot.adapter.slack.web.SlackException.SlackFailureKind;
import dev.tabletalk.bot.adapter.slack.web.SlackFileClient;
import dev.tabletalk.bot.adapter.slack.web.SlackRetryPolicies;
import dev.tabletalk.bot.adapter.slack.web.SlackWorkspaceClient;
import dev.tabletalk.bot.chat.platform.MessageSender;
import dev.tabletalk.bot.chat.reply.Reply;
import dev.tabletalk.bot.chat.reply.ReplyPart.ChartPart;
import dev.tabletalk.bot.service.identity.ConversationAddress;
import dev.tabletalk.bot.service.job.BestEffortTaskExecutor;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// Sends replies to one workspace, without duplicates and at the highest detail level that Slack accepts.
final class SlackMessageSender {
    private static final Logger LOG = LoggerFactory.getLogger(SlackMessageSender.class);

    /// How long a reply waits for its chart upload before it is posted without the chart.
    private static final Duration UPLOAD_WAIT_TIMEOUT = Duration.ofMillis(50);

    private final SlackWorkspaceClient client;
    private final PendingTasks pendingTasks;

    /// A message that Slack accepted, and the detail level at which it was accepted.
    record PostedSlackMessage(String ts, SlackMessageDetailLevel detailLevel) {}

    SlackMessageSender(SlackWorkspaceClient client, PendingTasks pendingTasks) {
        this.client = client;
        this.pendingTasks = pendingTasks;
    }

    PostedSlackMessage postReply(ConversationAddress address, Reply reply) {
        Optional<ChartPart> chart = reply.parts().stream()
                .flatMap(part -> part instanceof ChartPart chartPart ? Stream.of(chartPart) : Stream.empty())
                .findFirst();
        if (chart.isEmpty()) {
            return postWithoutChart(address, reply);
        }
        CompletableFuture<String> upload = BestEffortTaskExecutor.supplyAsync(() -> SlackFileClient.uploadPrivateFile(
                client, "chart.png", chart.get().image().getBytes()));
        Optional<String> fileId = BestEffortTaskExecutor.awaitResult(UPLOAD_WAIT_TIMEOUT, upload);
        if (fileId.isPresent()) {
            try {
                return new PostedSlackMessage(
                        postMessageWithDeduplication(
                                address, SlackMessage.of(reply, SlackMessageDetailLevel.FULL, fileId)),
                        SlackMessageDetailLevel.FULL);
            } catch (SlackException e) {
                rethrowUnlessContentError(e);
            }
        }
        PostedSlackMessage postedMessage = postWithoutChart(address, reply);
        pendingTasks.startTask(
                "Adding a chart", () -> addChart(address, postedMessage, reply, chart.get(), upload.join()));
        return postedMessage;
    }

    void sendEphemeralMessage(MessageSender sender, Reply reply) {
        ConversationAddress address = SlackAddressMapper.toEphemeralAddress(sender.address());
        sendMessageWithFallback(detailLevel ->
                client.callMethodWithRetry(methods -> methods.postFormWithTokenAndParseResponse(
                        _ -> SlackMessage.of(reply, detailLevel, Optional.empty())
                                .toEphemeralForm(address, sender.userId()),
                        Methods.CHAT_POST_EPHEMERAL,
                        client.installation().token().plaintext(),
                        ChatPostEphemeralResponse.class)));
    }

    /// Sends `reply` as an ephemeral message to the user whose command or click supplied `responseUrl`.
    void sendToResponseUrl(URI responseUrl, ConversationAddress address, Reply reply) {
        sendMessageWithFallback(detailLevel -> {
            client.api()
                    .postToResponseUrl(
                            responseUrl,
                            SlackMessage.of(reply, detailLevel, Optional.empty())
                                    .toResponseUrlJson(address.thread()));
            return detailLevel;
        });
    }

    private PostedSlackMessage postWithoutChart(ConversationAddress address, Reply reply) {
        return sendMessageWithFallback(detailLevel -> new PostedSlackMessage(
                postMessageWithDeduplication(address, SlackMessage.of(reply, detailLevel, Optional.empty())),
                detailLevel));
    }

    /// Posts `message` and returns its `ts`. Slack has no idempotency key, so after an unconfirmed attempt the
    /// history is searched before the retry. If the bot cannot read the history, it posts again, because a
    /// duplicate is preferable to a lost message.
    private String postMessageWithDeduplication(ConversationAddress address, SlackMessage message) {
        Instant start = Instant.now();
        var mayBePosted = new AtomicBoolean();
        return SlackRetryPolicies.TRANSIENT_FAILURE.executeSupplier(() -> {
            Optional<String> existingTs =
                    mayBePosted.get() ? findPostedMessage(address, message, start) : Optional.empty();
            try {
                return existingTs.orElseGet(() -> client.callWithoutRetry(
                                methods -> methods.chatPostMessage(message.toPostRequest(address)))
                        .getTs());
            } catch (SlackException e) {
                mayBePosted.compareAndSet(false, e.getKind() == SlackFailureKind.UNCONFIRMED);
                throw e;
            }
        });
    }

    private Optional<String> findPostedMessage(ConversationAddress address, SlackMessage message, Instant sentAt) {
        // Start 10 seconds earlier to allow for clock skew between Slack and this host.
        String oldest = Long.toString(sentAt.minusSeconds(10).getEpochSecond());
        Optional<List<Message>> history = address.thread().isPresent()
                ? client.tryCallMethod(
                                methods -> methods.conversationsReplies(request -> request.channel(address.channel())
                                        .ts(address.thread().get())
                                        .oldest(oldest)))
                        .map(ConversationsRepliesResponse::getMessages)
                : client.tryCallMethod(methods -> methods.conversationsHistory(
                                request -> request.channel(address.channel()).oldest(oldest)))
                        .map(ConversationsHistoryResponse::getMessages);
        return history.orElse(List.of()).stream()
                .filter(message::matchesPostedMessage)
                .findFirst()
                .map(Message::getTs);
    }

    private void addChart(
            ConversationAddress address,
            PostedSlackMessage postedMessage,
            Reply reply,
            ChartPart chartPart,
            String fileId) {
        if (postedMessage.detailLevel() != SlackMessageDetailLevel.TEXT_ONLY) {
            ChatUpdateRequest update = SlackMessage.of(reply, postedMessage.detailLevel(), Optional.of(fileId))
                    .toUpdateRequest(address.channel(), postedMessage.ts());
            try {
                SlackFileClient.runAfterFileProcessing(
                        client, fileId, () -> client.callMethodWithRetry(methods -> methods.chatUpdate(update)));
                return;
            } catch (SlackException e) {
                if (e.getKind() != SlackFailureKind.REJECTED || e.getErrorCode().equals("message_not_found")) {
                    throw e;
                }
            }
        }
        SlackFileClient.runAfterFileProcessing(
                client,
                fileId,
                () -> postMessageWithDeduplication(
                        address,
                        SlackMessage.of(
                                new Reply(List.of(chartPart)), SlackMessageDetailLevel.FULL, Optional.of(fileId))));
    }

    private static <T> T sendMessageWithFallback(Function<SlackMessageDetailLevel, T> sendAttempt) {
        for (SlackMessageDetailLevel detailLevel :
                List.of(SlackMessageDetailLevel.FULL, SlackMessageDetailLevel.SIMPLE)) {
            try {
                return sendAttempt.apply(detailLevel);
            } catch (SlackException e) {
                rethrowUnlessContentError(e);
                LOG.warn("Slack rejected a message at detail level {}", detailLevel, e);
            }
        }
        return sendAttempt.apply(SlackMessageDetailLevel.TEXT_ONLY);
    }

    private static void rethrowUnlessContentError(SlackException e) {
        if (!e.isContentError()) {
            throw e;
        }
    }
}
