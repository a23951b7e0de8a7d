package dev.tabletalk.evaluation.bench;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.tabletalk.evaluation.bench.ApplicationProcessLauncher.ServerProcess;
import dev.tabletalk.testkit.LoopbackChatPlatform;
import dev.tabletalk.testkit.ScriptedModelServer;
import dev.tabletalk.testkit.slack.LoopbackSlack;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/// A running server with its test doubles: a scripted model and loopback chat platforms. Rate limits are set too high
/// to apply.
final class BenchmarkHarness implements AutoCloseable {
    private static final String API_TOKEN = "benchmark";
    private static final String SETTINGS = """
            [server]
            port = 0
            api_token = "%s"
            [limits]
            user_per_minute = 1000000
            workspace_per_minute = 1000000
            workspace_per_day = 100000000
            """.formatted(API_TOKEN);

    private final HttpClient http =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private final ScriptedModelServer model = new ScriptedModelServer();
    private final LoopbackSlack slack;
    private final List<LoopbackChatPlatform> chats;
    private final ServerProcess serverProcess;

    /// `settingsSections` must include the Slack section.
    BenchmarkHarness(
            ApplicationProcessLauncher launcher,
            LoopbackSlack slack,
            List<LoopbackChatPlatform> otherChats,
            String settingsSections,
            String... options) {
        this.slack = slack;
        chats = Stream.concat(Stream.of(slack), otherChats.stream()).toList();
        serverProcess = launcher.startServer(
                SETTINGS
                        + model.getSettingsToml()
                        + settingsSections
                        + otherChats.stream()
                                .map(LoopbackChatPlatform::getSettingsToml)
                                .collect(joining()),
                options);
        chats.forEach(chat -> chat.connectToBot(serverProcess.port()));
    }

    ScriptedModelServer getModelServer() {
        return model;
    }

    LoopbackSlack getSlack() {
        return slack;
    }

    long getProcessId() {
        return serverProcess.process().pid();
    }

    /// Posts `body` to `path` of the HTTP API. Throws `IllegalStateException` unless the response contains
    /// `expected`.
    void postJson(String path, Map<String, ?> body, String expected) {
        var request = HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + serverProcess.port() + path))
                .header("Authorization", "Bearer " + API_TOKEN)
                .POST(HttpRequest.BodyPublishers.ofString(
                        new ObjectMapper().valueToTree(body).toString()))
                .build();
        try {
            String reply =
                    http.send(request, HttpResponse.BodyHandlers.ofString()).body();
            if (!reply.contains(expected)) {
                throw new IllegalStateException(
                        "Expected the response from " + path + " to contain " + expected + ", got: " + reply);
            }
        } catch (IOException | InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }

    void postQuestion(Map<String, ?> body) {
        postJson("/api/query", body, "\"status\":\"answered\"");
    }

    @Override
    public void close() {
        serverProcess.close();
        chats.forEach(LoopbackChatPlatform::close);
        model.close();
        http.close();
    }
}
