package dev.tabletalk.testkit.slack;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.ConnectException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/// Sends events, commands and interactions to the bot, by signed HTTP or Socket Mode, and returns its acknowledgement.
final class SlackEventSender implements AutoCloseable {
    static final String SIGNING_SECRET = "loopback-signing-secret";

    /// The delay before each delivery attempt. Slack retries an event three times, with delays in minutes instead
    /// of seconds.
    private static final List<Integer> ATTEMPT_DELAY_SECONDS = List.of(0, 0, 1, 5);

    private final HttpClient httpClient = HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .proxy(HttpClient.Builder.NO_PROXY)
            .build();
    private final List<Integer> ports = new ArrayList<>();
    private volatile Optional<FakeSocketModeServer> socketServer = Optional.empty();
    private volatile Consumer<Duration> ackListener = _ -> {};

    synchronized void setBotPort(int port) {
        ports.clear();
        ports.add(port);
    }

    synchronized void addBotPort(int port) {
        ports.add(port);
    }

    void enableSocketMode() {
        socketServer = Optional.of(FakeSocketModeServer.startServer());
    }

    Optional<FakeSocketModeServer> getSocketServer() {
        return socketServer;
    }

    String getSocketUrl() {
        return "ws://127.0.0.1:"
                + socketServer
                        .orElseThrow(() -> new FakeSlackApiException("socket_mode_disabled"))
                        .getPort() + "/link";
    }

    void setAckListener(Consumer<Duration> listener) {
        ackListener = listener;
    }

    void sendEvent(JsonNode payload, int firstAttempt) {
        for (int attempt = firstAttempt; attempt < ATTEMPT_DELAY_SECONDS.size(); attempt++) {
            if (deliverPayload("events_api", payload, payload.toString(), attempt)
                    .isPresent()) {
                return;
            }
        }
        throw new AssertionError("The bot did not acknowledge an event");
    }

    JsonNode sendInteraction(JsonNode payload) {
        return deliverPayload(
                        "interactive",
                        payload,
                        SlackJsonUtils.encodeForm(SlackJsonUtils.createObject("payload", payload.toString())),
                        0)
                .orElseThrow(() -> new AssertionError("The bot did not acknowledge a click"));
    }

    JsonNode sendCommand(JsonNode payload) {
        return deliverPayload("slash_commands", payload, SlackJsonUtils.encodeForm(payload), 0)
                .orElseThrow(() -> new AssertionError("The bot did not acknowledge a command"));
    }

    /// Sends a GET request for `path` to the next replica, as a user's browser would.
    HttpResponse<String> sendBrowserRequest(String path, String cookie) {
        HttpRequest.Builder request = HttpRequest.newBuilder(buildBotUri(selectNextPort(), path));
        if (!cookie.isEmpty()) {
            request.header("Cookie", cookie);
        }
        try {
            return httpClient.send(request.build(), HttpResponse.BodyHandlers.ofString());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } catch (InterruptedException e) {
            throw handleInterruption(e);
        }
    }

    @Override
    public void close() {
        httpClient.shutdownNow();
        try {
            if (socketServer.isPresent()) {
                socketServer.get().stop(100);
            }
        } catch (InterruptedException e) {
            throw handleInterruption(e);
        }
    }

    private Optional<JsonNode> deliverPayload(String type, JsonNode payload, String httpBody, int attempt) {
        try {
            Thread.sleep(Duration.ofSeconds(ATTEMPT_DELAY_SECONDS.get(attempt)));
            long startNanos = System.nanoTime();
            Optional<JsonNode> ack = socketServer.isPresent()
                    ? socketServer.get().deliverEnvelope(type, payload, attempt)
                    : postSignedRequest(httpBody, attempt);
            if (ack.isPresent()) {
                ackListener.accept(Duration.ofNanos(System.nanoTime() - startNanos));
            }
            return ack;
        } catch (InterruptedException e) {
            throw handleInterruption(e);
        }
    }

    private Optional<JsonNode> postSignedRequest(String body, int attempt) throws InterruptedException {
        int port = selectNextPort();
        String timestamp = Long.toString(Instant.now().getEpochSecond());
        HttpRequest.Builder request = HttpRequest.newBuilder(buildBotUri(port, "/slack/events"))
                .timeout(Duration.ofSeconds(60))
                .header("Content-Type", body.startsWith("{") ? "application/json" : "application/x-www-form-urlencoded")
                .header("X-Slack-Request-Timestamp", timestamp)
                .header("X-Slack-Signature", computeSignature("v0:" + timestamp + ":" + body))
                .POST(HttpRequest.BodyPublishers.ofString(body));
        if (attempt > 0) {
            request.header("X-Slack-Retry-Num", Integer.toString(attempt))
                    .header("X-Slack-Retry-Reason", "http_timeout");
        }
        try {
            HttpResponse<String> response = httpClient.send(request.build(), HttpResponse.BodyHandlers.ofString());
            return response.statusCode() == 200 ? Optional.of(SlackJsonUtils.parse(response.body())) : Optional.empty();
        } catch (ConnectException _) {
            return removePortUnlessLast(port) ? postSignedRequest(body, attempt) : Optional.empty();
        } catch (IOException _) {
            return Optional.empty();
        }
    }

    private synchronized int selectNextPort() {
        if (ports.isEmpty()) {
            throw new IllegalStateException("No bot port is set: call connectToBot first");
        }
        Collections.rotate(ports, 1);
        return ports.getFirst();
    }

    /// Removes an unreachable replica's `port` from the rotation, as a load balancer would. Returns false and
    /// retains it if it is the only port.
    private synchronized boolean removePortUnlessLast(int port) {
        if (ports.stream().allMatch(candidatePort -> candidatePort == port)) {
            return false;
        }
        ports.removeIf(candidatePort -> candidatePort == port);
        return true;
    }

    private static URI buildBotUri(int port, String path) {
        return URI.create("http://127.0.0.1:" + port + path);
    }

    private static String computeSignature(String text) {
        try {
            Mac mac = Mac.getInstance("HmacSHA256");
            mac.init(new SecretKeySpec(SIGNING_SECRET.getBytes(UTF_8), "HmacSHA256"));
            return "v0=" + HexFormat.of().formatHex(mac.doFinal(text.getBytes(UTF_8)));
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }

    private static IllegalStateException handleInterruption(InterruptedException cause) {
        Thread.currentThread().interrupt();
        return new IllegalStateException(cause);
    }
}
