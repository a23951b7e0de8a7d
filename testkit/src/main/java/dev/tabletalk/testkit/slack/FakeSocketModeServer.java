package dev.tabletalk.testkit.slack;

import com.fasterxml.jackson.databind.JsonNode;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import org.java_websocket.WebSocket;
import org.java_websocket.exceptions.WebsocketNotConnectedException;
import org.java_websocket.handshake.ClientHandshake;
import org.java_websocket.server.WebSocketServer;

/// The fake Socket Mode server. Envelopes are distributed round-robin over the open sockets.
final class FakeSocketModeServer extends WebSocketServer {
    private static final int TIMEOUT_SECONDS = 30;

    private final CompletableFuture<Void> started = new CompletableFuture<>();
    private final List<WebSocket> openSockets = new ArrayList<>();
    private final Map<String, CompletableFuture<JsonNode>> pendingAcks = new ConcurrentHashMap<>();

    private FakeSocketModeServer() {
        super(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 1);
    }

    static FakeSocketModeServer startServer() {
        var server = new FakeSocketModeServer();
        server.setTcpNoDelay(true);
        server.setDaemon(true);
        server.start();
        server.started.join();
        return server;
    }

    /// Sends an envelope and returns the payload of its acknowledgement, or empty on a timeout or a closed socket.
    Optional<JsonNode> deliverEnvelope(String type, JsonNode payload, int attempt) throws InterruptedException {
        String envelopeId = SlackIdGenerator.generateId("envelope-");
        var ack = new CompletableFuture<JsonNode>();
        pendingAcks.put(envelopeId, ack);
        try {
            awaitNextSocket()
                    .send(SlackJsonUtils.createObject(
                                    "envelope_id",
                                    envelopeId,
                                    "type",
                                    type,
                                    "payload",
                                    payload,
                                    "accepts_response_payload",
                                    !type.equals("events_api"),
                                    "retry_attempt",
                                    attempt)
                            .toString());
            return Optional.of(ack.orTimeout(TIMEOUT_SECONDS, TimeUnit.SECONDS).join());
        } catch (CompletionException | WebsocketNotConnectedException _) {
            return Optional.empty();
        } finally {
            pendingAcks.remove(envelopeId);
        }
    }

    /// Closes every socket without a close handshake.
    void dropConnections() {
        removeOpenSockets().forEach(socket -> socket.closeConnection(1006, "dropped"));
    }

    /// Asks each client to reconnect, as Slack does every few hours.
    void requestReconnection() {
        removeOpenSockets()
                .forEach(socket ->
                        socket.send(SlackJsonUtils.createObject("type", "disconnect", "reason", "refresh_requested")
                                .toString()));
    }

    @Override
    public void onStart() {
        started.complete(null);
    }

    @Override
    public synchronized void onOpen(WebSocket socket, ClientHandshake handshake) {
        socket.send(SlackJsonUtils.createObject("type", "hello").toString());
        openSockets.add(socket);
        notifyAll();
    }

    @Override
    public synchronized void onClose(WebSocket socket, int code, String reason, boolean remote) {
        openSockets.remove(socket);
    }

    @Override
    public void onMessage(WebSocket socket, String message) {
        JsonNode ack = SlackJsonUtils.parse(message);
        Optional.ofNullable(pendingAcks.get(ack.path("envelope_id").asText()))
                .ifPresent(pendingAck -> pendingAck.complete(ack.path("payload")));
    }

    @Override
    public void onError(WebSocket socket, Exception error) {
        started.completeExceptionally(error);
    }

    private synchronized List<WebSocket> removeOpenSockets() {
        List<WebSocket> removedSockets = List.copyOf(openSockets);
        openSockets.clear();
        return removedSockets;
    }

    private synchronized WebSocket awaitNextSocket() throws InterruptedException {
        long deadlineNanos = System.nanoTime() + TimeUnit.SECONDS.toNanos(TIMEOUT_SECONDS);
        while (openSockets.isEmpty()) {
            if (System.nanoTime() > deadlineNanos) {
                throw new AssertionError("The bot opened no socket within " + TIMEOUT_SECONDS + " s");
            }
            wait(1000);
        }
        Collections.rotate(openSockets, 1);
        return openSockets.getFirst();
    }
}
