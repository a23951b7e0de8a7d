package dev.tabletalk.bot.app;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.tabletalk.bot.BotFixture;
import dev.tabletalk.bot.BotProcess;
import dev.tabletalk.bot.RestartablePostgresServer;
import dev.tabletalk.bot.TestApiClient;
import dev.tabletalk.testkit.LoopbackChatPlatform.ChatThreadAddress;
import dev.tabletalk.testkit.LoopbackChatPlatform.ChatUserRole;
import dev.tabletalk.testkit.ScriptedModelServer;
import dev.tabletalk.testkit.ScriptedModelServer.ScriptedHttpResponse;
import dev.tabletalk.testkit.ScriptedModelServer.ScriptedResponse;
import dev.tabletalk.testkit.ScriptedModelServer.ScriptedTextResponse;
import dev.tabletalk.testkit.ScriptedModelServer.ScriptedTimeout;
import dev.tabletalk.testkit.TemporaryDatabase;
import dev.tabletalk.testkit.slack.LoopbackSlack;
import java.io.IOException;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.ZoneOffset;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/// Runs every fault against one bot process, which is never restarted. Each question must end in an answer or an error
/// reply.
class FaultToleranceTest {
    private static final String TOTAL = "731";
    private static final String SQL = "SELECT sum(amount) AS total FROM orders";
    private static final ScriptedResponse ANSWER = new ScriptedTextResponse(ScriptedModelServer.createSqlReply(SQL));

    private static final ScriptedModelServer MODEL = new ScriptedModelServer();
    private static final LoopbackSlack SLACK = LoopbackSlack.createWithSocketMode();
    private static final String ANA = SLACK.addUser("Ana", ChatUserRole.MEMBER, ZoneOffset.UTC);
    private static final String CHANNEL = SLACK.addChannel("sales", ANA);

    private static RestartablePostgresServer queriedServer;
    private static RestartablePostgresServer stateServer;
    private static BotProcess bot;
    private static TestApiClient api;

    @BeforeAll
    static void startServers(@TempDir Path directory) throws IOException {
        queriedServer = new RestartablePostgresServer(directory.resolve("queried"));
        stateServer = new RestartablePostgresServer(directory.resolve("state"));
        TemporaryDatabase shop =
                queriedServer.createDatabase("CREATE TABLE orders (amount int); INSERT INTO orders VALUES (731)");
        bot = new BotProcess(
                String.join(
                        "\n",
                        "[server]\nport = 0\napi_token = \"%s\"".formatted(BotFixture.API_TOKEN),
                        "[state]\nurl = \"%s\""
                                .formatted(stateServer.createDatabase("").getOwnerUrl()),
                        "[limits]\nuser_per_minute = 1000\nworkspace_per_minute = 100000",
                        MODEL.getSettingsToml() + "timeout_seconds = 5",
                        BotFixture.formatDatabaseSection("shop", shop),
                        SLACK.getSettingsToml()),
                directory);
        api = new TestApiClient(bot.awaitPort());
        SLACK.connectToBot(bot.awaitPort());
    }

    @AfterAll
    static void stopServers() throws IOException {
        bot.close();
        SLACK.close();
        MODEL.close();
        queriedServer.close();
        stateServer.close();
    }

    @BeforeEach
    @AfterEach
    void assertBotIsHealthy() {
        MODEL.setFallbackResponder(_ -> ANSWER);
        await("the API answers")
                .until(() -> api.askQuestion("sales").path("answer").asText().contains(TOTAL));
        assertThat(SLACK.awaitReply(sendQuestion()).getText()).contains(TOTAL);
        await("the probes pass").until(() -> fetchProbeStatus("ready") == 200 && fetchProbeStatus("health") == 200);
    }

    @Test
    void recoversFromQueriedDatabaseRestart() throws IOException {
        var reply = new CompletableFuture<ScriptedResponse>();
        ChatThreadAddress thread = sendQuestionAndBlockModel(reply);
        queriedServer.stopServer();
        try {
            reply.complete(ANSWER);

            assertThat(SLACK.awaitReply(thread).getText()).contains("can't reach the database");
            await("/api/health returns 503").until(() -> fetchProbeStatus("health") == 503);
            assertThat(fetchProbeStatus("ready"))
                    .as("other databases are still served")
                    .isEqualTo(200);
        } finally {
            queriedServer.startServer();
        }
        assertThat(api.runSql(SQL).path("answer").asText())
                .as("first query after the restart")
                .contains(TOTAL);
    }

    @Test
    void recoversFromStateDatabaseRestart() throws IOException {
        var reply = new CompletableFuture<ScriptedResponse>();
        ChatThreadAddress thread = sendQuestionAndBlockModel(reply);
        stateServer.stopServer();
        try {
            reply.complete(ANSWER);

            HttpResponse<String> errorResponse = api.sendPost("/api/sql", "{\"sql\": \"SELECT 1\"}");
            assertThat(errorResponse.statusCode()).as(bot::readOutput).isEqualTo(503);
            assertThat(errorResponse.body()).contains("STATE_UNAVAILABLE");
            await("/api/ready returns 503").until(() -> fetchProbeStatus("ready") == 503);
            assertThat(fetchProbeStatus("live")).isEqualTo(200);
        } finally {
            stateServer.startServer();
        }
        assertThat(SLACK.awaitReply(thread).getText()).contains(TOTAL);
    }

    static Stream<Arguments> provideModelFaults() {
        String unreachable = "can't reach the language model";
        return Stream.of(
                createFaultArguments("hangs", new ScriptedTimeout(), unreachable),
                createFaultArguments(
                        "returns 429",
                        new ScriptedHttpResponse(429, "{}", Map.of("Retry-After", "3600")),
                        "model is busy"),
                createFaultArguments("returns 500", new ScriptedHttpResponse(500, "{}"), unreachable),
                createFaultArguments("returns no chat reply", new ScriptedHttpResponse(200, "<html>"), unreachable),
                createFaultArguments(
                        "returns text without SQL", new ScriptedTextResponse("Sales were 42,000."), "I won't guess"));
    }

    @ParameterizedTest(name = "the model {0}")
    @MethodSource("provideModelFaults")
    void reportsModelFailureAndStillRunsSql(ScriptedResponse fault, String expectedMessage) {
        MODEL.setFallbackResponder(_ -> fault);

        assertThat(SLACK.awaitReply(sendQuestion()).getText())
                .contains(expectedMessage)
                .doesNotContain("42,000");
        assertThat(api.runSql(SQL).path("answer").asText())
                .as("SQL request, which needs no model")
                .contains(TOTAL);
    }

    @Test
    void retriesPostAfterSlackRateLimit() {
        int initialPostCount = SLACK.getCallCounts().get("chat.postMessage");
        SLACK.getFaultInjector().injectRateLimit("chat.postMessage", 2, 1);

        assertThat(SLACK.awaitReply(sendQuestion()).getText()).contains(TOTAL);
        assertThat(SLACK.getCallCounts().get("chat.postMessage")).isEqualTo(initialPostCount + 3);
    }

    @Test
    void deliversAnswerAfterSlackSocketDisconnect() {
        var reply = new CompletableFuture<ScriptedResponse>();
        ChatThreadAddress thread = sendQuestionAndBlockModel(reply);
        SLACK.dropSocketConnections();
        reply.complete(ANSWER);

        assertThat(SLACK.awaitReply(thread).getText()).contains(TOTAL);
    }

    private static Arguments createFaultArguments(
            String name, ScriptedResponse scriptedResponse, String expectedMessage) {
        return Arguments.of(Named.of(name, scriptedResponse), expectedMessage);
    }

    private static ChatThreadAddress sendQuestion() {
        return SLACK.mentionBot(ANA, CHANNEL, "sales");
    }

    /// Sends a question and returns once the model has received it. The model blocks until `reply` completes.
    private static ChatThreadAddress sendQuestionAndBlockModel(CompletableFuture<ScriptedResponse> reply) {
        int initialCallCount = MODEL.getCallCount();
        MODEL.setFallbackResponder(_ -> reply.join());
        ChatThreadAddress thread = sendQuestion();
        await("the model has received the question").until(() -> MODEL.getCallCount() > initialCallCount);
        return thread;
    }

    private static int fetchProbeStatus(String name) {
        return api.sendGet("/api/" + name).statusCode();
    }
}
