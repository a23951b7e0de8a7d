package dev.tabletalk.testkit.slack;

import java.util.Collections;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;

/// Injects failures into the fake Slack server.
public final class SlackFaultInjector {
    /// The pseudo method name of the request that uploads a file's bytes.
    public static final String UPLOAD = "upload";

    private final Map<String, Queue<SlackInjectedFault>> queuedFaults = new ConcurrentHashMap<>();
    private final Map<String, CompletableFuture<Void>> blockedMethods = new ConcurrentHashMap<>();
    private final Set<String> rejectedTypes = ConcurrentHashMap.newKeySet();
    private volatile boolean filesReady = true;

    SlackFaultInjector() {}

    /// Responds to the next `callCount` calls of `method` with HTTP 429 and `Retry-After` set to
    /// `retryAfterSeconds`.
    public void injectRateLimit(String method, int callCount, int retryAfterSeconds) {
        enqueueFault(method, callCount, new SlackInjectedFault.SlackRateLimitFault(retryAfterSeconds));
    }

    /// Responds to the next `callCount` calls of `method` with `"ok": false` and `error`.
    public void injectApiError(String method, int callCount, String error) {
        enqueueFault(method, callCount, new SlackInjectedFault.SlackApiErrorFault(error));
    }

    /// Responds to the next `callCount` calls of `method` with HTTP 503, without executing them.
    public void injectServiceUnavailable(String method, int callCount) {
        enqueueFault(method, callCount, new SlackInjectedFault.SlackUnavailableFault());
    }

    /// Executes the next call of `method`, then closes the connection without a response.
    public void dropNextResponse(String method) {
        enqueueFault(method, 1, new SlackInjectedFault.SlackDroppedResponseFault());
    }

    /// Blocks calls of `method` until [#unblockCalls] is called.
    public void blockCalls(String method) {
        blockedMethods.put(method, new CompletableFuture<>());
    }

    public void unblockCalls(String method) {
        Optional.ofNullable(blockedMethods.remove(method)).ifPresent(releaseSignal -> releaseSignal.complete(null));
    }

    /// Rejects every message and view that contains a block of `type`.
    public void rejectBlocks(String type) {
        rejectedTypes.add(type);
    }

    /// Keeps uploaded files in the processing state, in which messages cannot reference them, until
    /// [#finishProcessingFiles] is called.
    public void suspendFileProcessing() {
        filesReady = false;
    }

    public void finishProcessingFiles() {
        filesReady = true;
    }

    public void clearFaults() {
        queuedFaults.clear();
        blockedMethods.keySet().forEach(this::unblockCalls);
        rejectedTypes.clear();
        filesReady = true;
    }

    /// Waits while `method` is blocked, then removes and returns its next queued fault, if any.
    Optional<SlackInjectedFault> takeNextFault(String method) {
        Optional.ofNullable(blockedMethods.get(method)).ifPresent(CompletableFuture::join);
        return Optional.ofNullable(queuedFaults.get(method)).map(Queue::poll);
    }

    boolean isBlockTypeRejected(String blockType) {
        return rejectedTypes.contains(blockType);
    }

    boolean areFilesReady() {
        return filesReady;
    }

    private void enqueueFault(String method, int callCount, SlackInjectedFault fault) {
        queuedFaults
                .computeIfAbsent(method, _ -> new ConcurrentLinkedQueue<>())
                .addAll(Collections.nCopies(callCount, fault));
    }

    sealed interface SlackInjectedFault {
        record SlackRateLimitFault(int seconds) implements SlackInjectedFault {}

        record SlackApiErrorFault(String error) implements SlackInjectedFault {}

        record SlackUnavailableFault() implements SlackInjectedFault {}

        record SlackDroppedResponseFault() implements SlackInjectedFault {}
    }
}
