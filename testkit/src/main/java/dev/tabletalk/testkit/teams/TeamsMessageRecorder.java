package dev.tabletalk.testkit.teams;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tabletalk.testkit.LoopbackChatPlatform.ChatThreadAddress;
import dev.tabletalk.testkit.teams.LoopbackTeams.TeamsReplyEvent;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;

/// Records the bot's messages in every conversation, and lets tests wait for them.
final class TeamsMessageRecorder {
    private static final Duration DEFAULT_TIMEOUT = Duration.ofSeconds(90);

    private final ReentrantLock lock = new ReentrantLock();
    private final Condition changed = lock.newCondition();
    private final Map<String, Map<String, RecordedTeamsMessage>> entriesByChannel = new HashMap<>();
    private final Map<ChatThreadAddress, Long> requestTimesNanos = new HashMap<>();
    private volatile Consumer<TeamsReplyEvent> listener = _ -> {};
    private long version;

    /// The entry for one message id, which persists when the message is replaced.
    private static final class RecordedTeamsMessage {
        TeamsMessageSnapshot snapshot;
        boolean isRead;

        /// The recorder's `version` at the last update, not counting placeholders and their replacement. The
        /// response to a click is such an update.
        long updatedVersion;

        RecordedTeamsMessage(TeamsMessageSnapshot snapshot) {
            this.snapshot = snapshot;
        }
    }

    void setReplyListener(Consumer<TeamsReplyEvent> newListener) {
        listener = newListener;
    }

    void recordRequestTime(ChatThreadAddress chatThreadAddress) {
        runWithLock(() -> Optional.ofNullable(requestTimesNanos.put(chatThreadAddress, System.nanoTime())));
    }

    void addMessage(TeamsMessageSnapshot message) {
        runWithLock(() -> {
            var entry = new RecordedTeamsMessage(message);
            getChannelEntries(message.address().channel()).put(message.id(), entry);
            return updateEntry(entry, message);
        });
    }

    boolean replaceMessage(String channel, String id, JsonNode message) {
        return runWithLock(() -> {
            RecordedTeamsMessage entry = getChannelEntries(channel).get(id);
            return entry != null && updateEntry(entry, new TeamsMessageSnapshot(entry.snapshot.address(), id, message));
        });
    }

    boolean deleteMessage(String channel, String id) {
        return runWithLock(() -> {
            changed.signalAll();
            return getChannelEntries(channel).remove(id) != null;
        });
    }

    List<TeamsMessageSnapshot> listMessages(String channel) {
        return runWithLock(() -> getChannelEntries(channel).values().stream()
                .map(entry -> entry.snapshot)
                .toList());
    }

    /// Returns the first unread message in `channel` that matches `predicate` and is not a placeholder, and marks
    /// it as read.
    Optional<TeamsMessageSnapshot> takeUnreadMessage(String channel, Predicate<TeamsMessageSnapshot> predicate) {
        return runWithLock(() -> markAsRead(getChannelEntries(channel).values().stream()
                .filter(entry -> !entry.isRead && predicate.test(entry.snapshot) && !entry.snapshot.isPlaceholder())
                .findFirst()));
    }

    long getVersion() {
        return runWithLock(() -> version);
    }

    /// Returns the latest card that was sent or replaced in `channel` after `sinceVersion`, and marks it as read.
    Optional<TeamsMessageSnapshot> takeLatestCardSinceVersion(String channel, long sinceVersion) {
        return runWithLock(() -> markAsRead(getChannelEntries(channel).values().stream()
                .filter(entry -> entry.updatedVersion > sinceVersion
                        && entry.snapshot.hasContentType(TeamsMessageSnapshot.ADAPTIVE_CARD))
                .max(Comparator.comparingLong(entry -> entry.updatedVersion))));
    }

    <T> T awaitLookupResult(String description, Supplier<Optional<T>> lookup) {
        return pollUntilTimeout(DEFAULT_TIMEOUT, lookup)
                .orElseThrow(
                        () -> new AssertionError("Timed out after " + DEFAULT_TIMEOUT + " waiting for " + description));
    }

    <T> Optional<T> pollUntilTimeout(Duration timeout, Supplier<Optional<T>> lookup) {
        return runWithLock(() -> {
            long deadlineNanos = System.nanoTime() + timeout.toNanos();
            Optional<T> result = lookup.get();
            while (result.isEmpty() && awaitChange(deadlineNanos)) {
                result = lookup.get();
            }
            return result;
        });
    }

    void clearMessages() {
        runWithLock(() -> {
            entriesByChannel.clear();
            requestTimesNanos.clear();
            return true;
        });
    }

    private boolean updateEntry(RecordedTeamsMessage entry, TeamsMessageSnapshot message) {
        if (!entry.snapshot.isPlaceholder()) {
            entry.updatedVersion = ++version;
        } else if (!message.isPlaceholder()) {
            Optional.ofNullable(requestTimesNanos.get(message.address()))
                    .ifPresent(startNanos -> listener.accept(new TeamsReplyEvent(
                            message.address(), message.hasChart(), Duration.ofNanos(System.nanoTime() - startNanos))));
        }
        entry.snapshot = message;
        changed.signalAll();
        return true;
    }

    private static Optional<TeamsMessageSnapshot> markAsRead(Optional<RecordedTeamsMessage> result) {
        result.ifPresent(entry -> entry.isRead = true);
        return result.map(entry -> entry.snapshot);
    }

    private Map<String, RecordedTeamsMessage> getChannelEntries(String channel) {
        return entriesByChannel.computeIfAbsent(channel, _ -> new LinkedHashMap<>());
    }

    @SuppressWarnings("WaitNotInLoop") // The caller loops.
    private boolean awaitChange(long deadlineNanos) {
        try {
            return changed.await(deadlineNanos - System.nanoTime(), TimeUnit.NANOSECONDS);
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
            return false;
        }
    }

    private <T> T runWithLock(Supplier<T> action) {
        lock.lock();
        try {
            return action.get();
        } finally {
            lock.unlock();
        }
    }
}
