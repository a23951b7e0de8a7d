package dev.tabletalk.bot.app;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tabletalk.bot.BotFixture;
import dev.tabletalk.bot.BotProcess;
import dev.tabletalk.bot.TestApiClient;
import dev.tabletalk.testkit.LoopbackChatPlatform.ChatThreadAddress;
import dev.tabletalk.testkit.LoopbackChatPlatform.ChatUserRole;
import dev.tabletalk.testkit.ScriptedModelServer;
import dev.tabletalk.testkit.ScriptedModelServer.ScriptedResponse;
import dev.tabletalk.testkit.ScriptedModelServer.ScriptedTextResponse;
import dev.tabletalk.testkit.TemporaryDatabase;
import dev.tabletalk.testkit.TestDatabaseFactory;
import dev.tabletalk.testkit.slack.LoopbackSlack;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// Tests graceful shutdown and shared budgets with real bot processes.
class ReplicaProcessTest {
    @TempDir
    Path directory;

    @Test
    void drainsQuestionsThenStopsEmbeddedServersOnSigterm() throws IOException {
        ScriptedResponse answer = new ScriptedTextResponse(
                ScriptedModelServer.createSqlReply("SELECT count(*) AS customers FROM customers"));
        var apiReply = new CompletableFuture<ScriptedResponse>();
        var chatReply = new CompletableFuture<ScriptedResponse>();
        try (var model = new ScriptedModelServer();
                var slack = new LoopbackSlack();
                var bot = new BotProcess(
                        "[server]\nport = 0\napi_token = \"%s\"\n[state]\ndirectory = '%s'\n%s%s"
                                .formatted(
                                        BotFixture.API_TOKEN,
                                        directory,
                                        model.getSettingsToml(),
                                        slack.getSettingsToml()),
                        directory,
                        Map.of(),
                        "--demo")) {
            model.setFallbackResponder(
                    request -> (request.getQuestion().contains("API") ? apiReply : chatReply).join());
            String ana = slack.addUser("Ana", ChatUserRole.MEMBER, ZoneOffset.UTC);
            slack.connectToBot(bot.awaitPort());
            var api = new TestApiClient(bot.awaitPort());
            ChatThreadAddress thread =
                    slack.mentionBot(ana, slack.addChannel("sales", ana), "Count customers for the chat");
            var outcome = CompletableFuture.supplyAsync(
                    () -> api.askQuestion("Count customers for the API"), Thread::startVirtualThread);
            await("the model has received both questions").until(() -> model.getCallCount() == 2);
            assertThat(countRunningServers()).isEqualTo(2);

            CompletableFuture<?> exit = bot.sendSigterm();
            await("/api/ready returns 503")
                    .until(() -> api.sendGet("/api/ready").statusCode() == 503);
            assertThat(api.askQuestion("Too late").toString()).contains("STOPPING");
            assertThat(api.sendGet("/api/live").statusCode()).isEqualTo(200);
            apiReply.complete(answer);
            assertThat(outcome.join().path("answer").asText()).contains("240");
            await("the inbox is draining").until(() -> bot.readOutput().contains("for running tasks to finish"));
            assertThat(exit).isNotDone();
            chatReply.complete(answer);
            assertThat(slack.awaitReply(thread).getText()).contains("240");

            assertThat(exit).succeedsWithin(Duration.ofMinutes(1));
            assertThat(countRunningServers()).isZero();
            assertThat(bot.readOutput()).contains("Stopped").doesNotContain("WARN", "ERROR");
        }
    }

    @Test
    void sharesModelBudgetBetweenReplicas() throws IOException {
        TemporaryDatabase shop =
                TestDatabaseFactory.createDatabase("CREATE TABLE orders (amount int); INSERT INTO orders VALUES (731)");
        Map<String, String> budget = Map.of("TABLETALK_MODEL_REQUESTS_PER_MINUTE", "3");
        try (var shared = new BotFixture(BotFixture.formatDatabaseSection("shop", shop));
                var firstReplica = new BotProcess(shared.formatSettings(), directory, budget);
                var secondReplica = new BotProcess(shared.formatSettings(), directory, budget)) {
            shared.getModel()
                    .stubReply("sales", ScriptedModelServer.createSqlReply("SELECT sum(amount) AS total FROM orders"));
            List<TestApiClient> replicas =
                    List.of(new TestApiClient(firstReplica.awaitPort()), new TestApiClient(secondReplica.awaitPort()));

            List<CompletableFuture<JsonNode>> outcomes = IntStream.range(0, 6)
                    .mapToObj(n -> CompletableFuture.supplyAsync(
                            () -> replicas.get(n % 2).askQuestion("sales"), Thread::startVirtualThread))
                    .toList();

            assertThat(outcomes)
                    .extracting(outcome -> outcome.join().at("/problem/code").asText("answered"))
                    .as(() -> firstReplica.readOutput() + secondReplica.readOutput())
                    .containsExactlyInAnyOrder(
                            "answered", "answered", "answered", "MODEL_BUSY", "MODEL_BUSY", "MODEL_BUSY");
            assertThat(shared.getModel().getCallCount()).isEqualTo(3);
        }
    }

    private long countRunningServers() {
        return Stream.of("data", "demo/1/data")
                .filter(data -> Files.exists(directory.resolve(data).resolve("postmaster.pid")))
                .count();
    }
}
