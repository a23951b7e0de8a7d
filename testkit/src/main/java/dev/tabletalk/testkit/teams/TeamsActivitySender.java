package dev.tabletalk.testkit.teams;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tabletalk.testkit.LoopbackChatPlatform.ChatThreadAddress;
import dev.tabletalk.testkit.teams.FakeTeamsTenant.FakeTeamsConversation;
import dev.tabletalk.testkit.teams.FakeTeamsTenant.FakeTeamsUser;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;

/// Builds activities in the format that Teams uses, and sends them to the bot.
final class TeamsActivitySender implements AutoCloseable {
    static final String BOT_ID = "28:" + FakeTeamsServer.APP_ID;

    /// Contains parentheses, to detect a bot that uses its name as a regular expression without quoting it.
    static final String BOT_NAME = "Tabletalk (test)";

    final List<Integer> ports = new CopyOnWriteArrayList<>();
    volatile Consumer<Duration> ackListener = _ -> {};

    private final FakeTeamsServer server;
    private final HttpClient http =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private final AtomicInteger nextReplicaIndex = new AtomicInteger();

    TeamsActivitySender(FakeTeamsServer server) {
        this.server = server;
    }

    /// Builds an activity of `type` from the user `personId`. At the top level of a channel, the activity starts a
    /// thread.
    ObjectNode buildActivity(String type, String personId, ChatThreadAddress chatThreadAddress) {
        FakeTeamsUser user = server.tenant.getUser(personId);
        FakeTeamsConversation conversation = server.tenant.getConversation(chatThreadAddress.channel());
        String id = server.generateId();
        String conversationId = conversation.id();
        ObjectNode channelData =
                TeamsJsonUtils.createObject("tenant", TeamsJsonUtils.createObject("id", server.tenant.id));
        if (conversation.kind().equals("channel")) {
            conversationId += ";messageid=" + (chatThreadAddress.thread().isEmpty() ? id : chatThreadAddress.thread());
            channelData.set("team", TeamsJsonUtils.createObject("id", conversation.id()));
            channelData.set(
                    "channel",
                    TeamsJsonUtils.createObject("id", conversation.id(), "type", conversation.channelType()));
        }
        return TeamsJsonUtils.createObject(
                "type",
                type,
                "id",
                id,
                "timestamp",
                "2027-01-02T10:00:00Z",
                "localTimezone",
                user.zone().getId(),
                "channelId",
                "msteams",
                "serviceUrl",
                server.getServiceUrl(),
                "from",
                TeamsJsonUtils.createObject("id", user.getTeamsId(), "name", user.name(), "aadObjectId", user.id()),
                "recipient",
                TeamsJsonUtils.createObject("id", BOT_ID, "name", BOT_NAME),
                "conversation",
                TeamsJsonUtils.createObject(
                        "id", conversationId, "conversationType", conversation.kind(), "tenantId", server.tenant.id),
                "channelData",
                channelData);
    }

    /// Sends `activity` with a valid token and returns the body of the bot's acknowledgement.
    JsonNode deliverActivity(JsonNode activity) {
        long startNanos = System.nanoTime();
        HttpResponse<byte[]> response = postRequest(
                activity.toString(), Map.of("Authorization", "Bearer " + server.tokenIssuer.getValidToken()));
        if (response.statusCode() != 200) {
            throw new AssertionError("Expected status 200 for an activity, got " + response.statusCode());
        }
        ackListener.accept(Duration.ofNanos(System.nanoTime() - startNanos));
        return TeamsJsonUtils.parse(response.body());
    }

    /// Posts `body` to the replicas in round-robin order, skipping any that is unreachable.
    HttpResponse<byte[]> postRequest(String body, Map<String, String> headers) {
        for (int attemptNumber = 1; ; attemptNumber++) {
            int port = ports.get(Math.floorMod(nextReplicaIndex.getAndIncrement(), ports.size()));
            var request = HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + "/teams/messages"))
                    .header("Content-Type", "application/json; charset=utf-8")
                    .POST(BodyPublishers.ofString(body));
            headers.forEach(request::header);
            try {
                return http.send(request.build(), BodyHandlers.ofByteArray());
            } catch (IOException e) {
                if (attemptNumber > ports.size()) {
                    throw new UncheckedIOException(e);
                }
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw new IllegalStateException(e);
            }
        }
    }

    @Override
    public void close() {
        http.shutdownNow();
    }
}
