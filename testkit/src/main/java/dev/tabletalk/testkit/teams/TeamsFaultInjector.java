package dev.tabletalk.testkit.teams;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Collections;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;

/// Injects failures into the fake Teams server.
public final class TeamsFaultInjector {
    /// In characters: 100 KB of UTF-16.
    private static final int DEFAULT_SIZE_LIMIT = 51_200;

    private final Map<TeamsApiOperation, Queue<TeamsInjectedFault>> queuedFaults = new ConcurrentHashMap<>();
    private volatile int sizeLimit = DEFAULT_SIZE_LIMIT;
    private volatile boolean countsImages;

    record TeamsInjectedFault(int status, Optional<Integer> retryAfterSeconds, boolean executesRequest) {}

    TeamsFaultInjector() {}

    /// Responds to the next `callCount` calls of `operation` with `status`, such as 413 or 502, without executing
    /// them.
    public void failNextCalls(TeamsApiOperation operation, int callCount, int status) {
        enqueueFault(operation, callCount, new TeamsInjectedFault(status, Optional.empty(), false));
    }

    /// Responds to the next `callCount` calls of `operation` with status 429 and a `Retry-After` of
    /// `retryAfterSeconds`.
    public void rateLimitNextCalls(TeamsApiOperation operation, int callCount, int retryAfterSeconds) {
        enqueueFault(operation, callCount, new TeamsInjectedFault(429, Optional.of(retryAfterSeconds), false));
    }

    /// Executes the next call of `operation`, but responds with status 502.
    public void dropNextResponse(TeamsApiOperation operation) {
        enqueueFault(operation, 1, new TeamsInjectedFault(502, Optional.empty(), true));
    }

    /// Rejects messages longer than `maxLength` characters, including images. Until this is called, images are not
    /// counted.
    public void limitMessageSize(int maxLength) {
        sizeLimit = maxLength;
        countsImages = true;
    }

    public void clearFaults() {
        queuedFaults.clear();
        sizeLimit = DEFAULT_SIZE_LIMIT;
        countsImages = false;
    }

    Optional<TeamsInjectedFault> pollFault(TeamsApiOperation operation) {
        return Optional.ofNullable(queuedFaults.get(operation)).map(Queue::poll);
    }

    boolean isTooLarge(String text, JsonNode message) {
        int exemptLength = countsImages
                ? 0
                : message.findValues("url").stream()
                        .mapToInt(url -> url.asText().length())
                        .sum();
        return text.length() - exemptLength > sizeLimit;
    }

    private void enqueueFault(TeamsApiOperation operation, int callCount, TeamsInjectedFault fault) {
        queuedFaults
                .computeIfAbsent(operation, _ -> new ConcurrentLinkedQueue<>())
                .addAll(Collections.nCopies(callCount, fault));
    }
}
