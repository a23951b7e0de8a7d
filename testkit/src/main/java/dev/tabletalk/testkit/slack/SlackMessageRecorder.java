package dev.tabletalk.testkit.slack;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tabletalk.testkit.LoopbackChatPlatform.ChatThreadAddress;
import dev.tabletalk.testkit.slack.LoopbackSlack.SlackReplyEvent;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;

/// Records the messages and views that the bot has sent to one workspace, and lets tests wait for changes.
final class SlackMessageRecorder {
    private static final Duration TIMEOUT = Duration.ofSeconds(60);

    private final Map<String, List<RecordedSlackContent>> messagesByChannel = new HashMap<>();
    private final Map<String, List<RecordedSlackContent>> ephemeralMessagesByUser = new HashMap<>();
    private final Map<String, RecordedSlackContent> contentById = new HashMap<>();
    private final Map<String, RecordedSlackContent> modalByUser = new HashMap<>();
    private final Map<String, RecordedSlackContent> homeTabByUser = new HashMap<>();
    private final Map<ChatThreadAddress, String> statuses = new HashMap<>();
    private final Map<ChatThreadAddress, Long> sentAtNanosByAddress = new HashMap<>();
    private final Set<ChatThreadAddress> threadsWithReplies = new HashSet<>();
    private volatile Consumer<SlackReplyEvent> replyListener = _ -> {};

    void setReplyListener(Consumer<SlackReplyEvent> listener) {
        replyListener = listener;
    }

    synchronized void recordUserMessage(ChatThreadAddress address, boolean isReply) {
        sentAtNanosByAddress.put(address, System.nanoTime());
        if (isReply) {
            threadsWithReplies.add(address);
        }
    }

    /// Records a message that is visible to all channel members. As in Slack, it clears the thread's status.
    synchronized void recordMessage(RecordedSlackContent message) {
        messagesByChannel
                .computeIfAbsent(message.getAddress().channel(), _ -> new ArrayList<>())
                .add(message);
        contentById.put(message.getId(), message);
        threadsWithReplies.add(message.getAddress());
        statuses.remove(message.getAddress());
        notifyListeners(message);
    }

    synchronized void updateContent(RecordedSlackContent recordedContent, JsonNode content) {
        recordedContent.replaceContent(content);
        notifyListeners(recordedContent);
    }

    synchronized void deleteMessage(RecordedSlackContent message) {
        messagesByChannel
                .getOrDefault(message.getAddress().channel(), new ArrayList<>())
                .remove(message);
        notifyAll();
    }

    /// Records an ephemeral message for `userId`. As in Slack, one in a thread without replies is accepted but
    /// never shown.
    synchronized void recordEphemeralMessage(String userId, RecordedSlackContent message) {
        if (message.getAddress().thread().isEmpty() || threadsWithReplies.contains(message.getAddress())) {
            ephemeralMessagesByUser
                    .computeIfAbsent(userId, _ -> new ArrayList<>())
                    .add(message);
            notifyAll();
        }
    }

    synchronized void recordModal(String userId, RecordedSlackContent modal) {
        contentById.put(modal.getId(), modal);
        if (modal.getContent().has("external_id")) {
            contentById.put(modal.getContent().path("external_id").asText(), modal);
        }
        modalByUser.put(userId, modal);
        notifyAll();
    }

    synchronized void recordHomeTab(String userId, RecordedSlackContent home) {
        homeTabByUser.put(userId, home);
        notifyAll();
    }

    synchronized void setStatus(ChatThreadAddress address, String status) {
        statuses.put(address, status);
        notifyAll();
    }

    /// Returns the thread status at `address`, or else the text of a progress placeholder message there.
    synchronized Optional<String> findStatus(ChatThreadAddress address) {
        return Optional.ofNullable(statuses.get(address))
                .filter(status -> !status.isEmpty())
                .or(() -> getMessages(address.channel()).stream()
                        .filter(message ->
                                message.isPlaceholder() && message.getAddress().equals(address))
                        .map(RecordedSlackContent::getText)
                        .findFirst());
    }

    synchronized Optional<RecordedSlackContent> findContent(String id) {
        return Optional.ofNullable(contentById.get(id));
    }

    synchronized Optional<RecordedSlackContent> findModal(String userId) {
        return Optional.ofNullable(modalByUser.get(userId));
    }

    synchronized Optional<RecordedSlackContent> findHomeTab(String userId) {
        return Optional.ofNullable(homeTabByUser.get(userId));
    }

    synchronized List<RecordedSlackContent> getMessages(String channel) {
        return List.copyOf(messagesByChannel.getOrDefault(channel, List.of()));
    }

    synchronized List<RecordedSlackContent> getEphemeralMessages(String userId) {
        return List.copyOf(ephemeralMessagesByUser.getOrDefault(userId, List.of()));
    }

    synchronized void clearMessages() {
        Stream.of(messagesByChannel, ephemeralMessagesByUser, contentById, statuses, sentAtNanosByAddress)
                .forEach(Map::clear);
        threadsWithReplies.clear();
    }

    /// Calls `lookup` after each change until it returns a value. Throws `AssertionError` after `TIMEOUT`.
    synchronized <T> T awaitLookupResult(String description, Supplier<Optional<T>> lookup) {
        long deadlineNanos = System.nanoTime() + TIMEOUT.toNanos();
        Optional<T> result = lookup.get();
        while (result.isEmpty()) {
            long remainingNanos = deadlineNanos - System.nanoTime();
            if (remainingNanos <= 0) {
                throw new AssertionError("Timed out after " + TIMEOUT.toSeconds() + " s waiting for " + description);
            }
            try {
                TimeUnit.NANOSECONDS.timedWait(this, remainingNanos);
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw new AssertionError("Interrupted while waiting for " + description, e);
            }
            result = lookup.get();
        }
        return result.get();
    }

    private void notifyListeners(RecordedSlackContent recordedContent) {
        Long sentAtNanos = sentAtNanosByAddress.get(recordedContent.getAddress());
        if (sentAtNanos != null && !recordedContent.isPlaceholder()) {
            replyListener.accept(new SlackReplyEvent(
                    recordedContent.getAddress(),
                    recordedContent.findChartFileId().isPresent(),
                    Duration.ofNanos(System.nanoTime() - sentAtNanos)));
        }
        notifyAll();
    }
}
