package dev.tabletalk.bot.service.telemetry;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tabletalk.bot.BotFixture;
import dev.tabletalk.bot.BotProcess;
import dev.tabletalk.bot.TestApiClient;
import dev.tabletalk.bot.service.telemetry.FakeOtlpCollector.CollectedSpan;
import dev.tabletalk.testkit.LoopbackChatPlatform.ChatThreadAddress;
import dev.tabletalk.testkit.LoopbackChatPlatform.ChatUserRole;
import dev.tabletalk.testkit.ScriptedModelServer;
import dev.tabletalk.testkit.ScriptedModelServer.ScriptedHttpResponse;
import dev.tabletalk.testkit.ScriptedModelServer.ScriptedTextResponse;
import dev.tabletalk.testkit.TemporaryDatabase;
import dev.tabletalk.testkit.TestDatabaseFactory;
import dev.tabletalk.testkit.slack.LoopbackSlack;
import dev.tabletalk.testkit.teams.LoopbackTeams;
import java.io.IOException;
import java.nio.file.Path;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// Checks the logs, metrics and spans of a real bot process. Every value that must stay private contains the word
/// "marker".
class ObservabilityTest {
    private static final String SQL = "SELECT name AS marker_label, sum(amount) AS total FROM marker_table GROUP BY 1";
    private static final TemporaryDatabase SHOP = TestDatabaseFactory.createDatabase("""
            CREATE TABLE marker_table (name text, amount int);
            INSERT INTO marker_table VALUES ('marker_row', 700), ('marker_other_row', 31);
            CREATE ROLE marker_user LOGIN PASSWORD 'marker_password' IN ROLE pg_read_all_data;
            """);

    private static final FakeOtlpCollector COLLECTOR = new FakeOtlpCollector();
    private static final LoopbackSlack SLACK = new LoopbackSlack();
    private static final String USER_ID = SLACK.addUser("Marker Person", ChatUserRole.MEMBER, ZoneOffset.UTC);
    private static final String CHANNEL = SLACK.addChannel("marker-channel", USER_ID);
    private static final LoopbackTeams TEAMS = new LoopbackTeams();
    private static final BotFixture BOT_FIXTURE = new BotFixture(
            """
            [databases.shop]
            url = "%s"
            sampling = "full"
            [databases.gone]
            url = "%s_marker_url"
            access = "restricted"
            """.formatted(
                    SHOP.buildUrl("marker_user", "marker_password"), SHOP.buildUrl("marker_user", "marker_password")),
            SLACK,
            TEAMS);
    private static final ScriptedModelServer MODEL = BOT_FIXTURE.getModel();

    private static BotProcess bot;
    private static TestApiClient api;

    @BeforeAll
    static void startBot(@TempDir Path directory) throws IOException {
        bot = new BotProcess(
                BOT_FIXTURE.formatSettings(),
                directory,
                Map.of(
                        "TABLETALK_MODEL_BASE_URL", MODEL.getBaseUrl() + "/marker_url",
                        "TABLETALK_MODEL_API_KEY", "marker_key",
                        "TABLETALK_LIMITS_CANDIDATES", "2",
                        "OTEL_EXPORTER_OTLP_ENDPOINT", COLLECTOR.getBaseUrl() + "/marker_url",
                        "OTEL_EXPORTER_OTLP_HEADERS", "Authorization=Basic marker_key",
                        "OTEL_BSP_SCHEDULE_DELAY", "50"));
        api = new TestApiClient(bot.awaitPort());
        SLACK.connectToBot(bot.awaitPort());
        TEAMS.connectToBot(bot.awaitPort());
        MODEL.stubReply("marker_question", ScriptedModelServer.createSqlReply(SQL));
    }

    @AfterAll
    static void stopBotAndServers() {
        bot.close();
        BOT_FIXTURE.close();
        SLACK.close();
        TEAMS.close();
        COLLECTOR.close();
    }

    @Test
    void recordsLogLineTraceAndMetricsPerQuestion() {
        JsonNode outcome = api.askQuestion("marker_question", "X-Request-ID", "caller-1");

        assertThat(readLogLines()
                        .filter(line -> line.path("request_id").asText().equals("caller-1")))
                .singleElement()
                .extracting(JsonNode::toString)
                .asString()
                .contains(
                        "\"database\":\"shop\"", "\"status\":\"answered\"", "\"model_calls\":2", "\"input_tokens\":200")
                .containsPattern("\"millis\":\\d");

        List<CollectedSpan> trace = COLLECTOR.awaitTrace("caller-1");
        CollectedSpan questionSpan = trace.getLast();
        List<CollectedSpan> childSpans = trace.subList(0, trace.size() - 1);
        List<String> expected = new ArrayList<>(outcome.path("trace").findValuesAsText("step"));
        expected.addAll(List.of("chat scripted", "chat scripted"));
        assertThat(childSpans)
                .extracting(CollectedSpan::name)
                .containsExactlyInAnyOrderElementsOf(expected)
                .contains("guard", "execute");
        assertThat(childSpans).allSatisfy(span -> {
            assertThat(span.parentId()).isEqualTo(questionSpan.id());
            assertThat(span.endNanos()).isGreaterThanOrEqualTo(span.startNanos());
        });
        assertThat(childSpans)
                .filteredOn(span -> span.name().startsWith("chat"))
                .allSatisfy(call -> assertThat(call.attributes())
                        .containsEntry("gen_ai.operation.name", "chat")
                        .containsEntry("gen_ai.provider.name", "openai")
                        .containsEntry("gen_ai.request.model", "scripted")
                        .containsEntry("gen_ai.usage.input_tokens", 100L)
                        .containsEntry("gen_ai.usage.cache_read.input_tokens", 60L)
                        .containsEntry("gen_ai.usage.output_tokens", 20L));
        assertThat(COLLECTOR.getAuthorizationHeader()).isEqualTo("Basic marker_key");

        assertThat(api.sendGet("/metrics").body())
                .containsPattern("tabletalk_questions_total\\{code=\"none\",status=\"answered\"} [1-9]")
                .containsPattern("tabletalk_step_seconds_count\\{step=\"guard\"} [1-9]")
                .containsPattern("tabletalk_model_tokens_total\\{kind=\"output\",model=\"model\"} [1-9]")
                .contains("tabletalk_question_seconds_bucket", "jvm_memory_used_bytes")
                .doesNotContain("shop");
    }

    @Test
    void propagatesRequestIdFromInboxToDelivery() {
        // Fail twice: in the channel, and in the direct message that the bot falls back to.
        SLACK.getFaultInjector().injectApiError("chat.postMessage", 2, "is_archived");
        SLACK.mentionBot(USER_ID, CHANNEL, "marker_question, to be refused");

        await("the is_archived error is logged").until(() -> bot.readOutput().contains("is_archived"));
        String requestId = readLogLines()
                .filter(line -> line.toString().contains("is_archived"))
                .findFirst()
                .orElseThrow()
                .path("request_id")
                .asText();
        assertThat(readLogLines()
                        .filter(line -> line.path("request_id").asText().equals(requestId)))
                .extracting(line -> line.path("message").asText())
                .contains("A question ended");
        assertThat(BOT_FIXTURE.getStateDatabase().queryRows("SELECT request_id FROM inbox"))
                .contains(List.of(requestId));
        assertThat(COLLECTOR.awaitTrace(requestId)).isNotEmpty();
    }

    @Test
    void excludesPrivateDataFromTelemetryOnFailures() {
        COLLECTOR.setErrorResponse("marker_reply");
        ChatThreadAddress thread = SLACK.mentionBot(USER_ID, CHANNEL, "marker_question");
        assertThat(SLACK.awaitReply(thread).getText()).contains("marker_row");

        ChatThreadAddress chat = TEAMS.sendDirectMessage(
                TEAMS.addUser("Marker Person", ChatUserRole.MEMBER, ZoneOffset.UTC), "marker_question");
        assertThat(TEAMS.awaitReply(chat).getText()).contains("marker_row");

        triggerDatabaseErrors();
        triggerHttpErrors();
        triggerStateDatabaseErrors();
        triggerModelErrors();
        COLLECTOR.awaitTrace("last");

        await("libraries have logged, by SLF4J and by java.util.logging")
                .until(() -> Stream.of("com.zaxxer.hikari", "com.slack.api", "io.opentelemetry")
                        .allMatch(library -> bot.readOutput().contains("\"logger\":\"" + library)));
        assertThat(bot.readOutput())
                .contains(
                        "DATA_ERROR", "MODEL_REJECTED", "LOGIN_REJECTED", "org.postgresql.util.PSQLException", "P0001");
        assertThat(List.of(
                        readLogLines().toList().toString(),
                        COLLECTOR.getRequestBodies(),
                        api.sendGet("/metrics").body()))
                .allSatisfy(output -> assertThat(output)
                        .doesNotContainIgnoringCase("marker")
                        .doesNotContain("127.0.0.1:", "SELECT", BotFixture.API_TOKEN, SLACK.getBotToken()));
        assertThat(readLogLines().filter(line -> line.path("message").asText().startsWith("A call to the model")))
                .as("lines from the threads that draft candidates")
                .isNotEmpty()
                .allMatch(line -> line.has("request_id"));
        assertThat(readLogLines()).allMatch(line -> line.has("time") && line.has("level") && line.has("message"));
    }

    private static void triggerDatabaseErrors() {
        assertThat(api.runSql("SELECT CAST(name AS int) FROM marker_table").toString())
                .contains("DATA_ERROR", "marker_row");
        assertThat(api.runSql("SELEC marker_sql").toString()).contains("refused");
        assertThat(api.runSql("DROP TABLE marker_table").toString()).contains("refused");
    }

    private static void triggerHttpErrors() {
        assertThat(api.sendPost("/api/query?marker_url", "{marker_body").statusCode())
                .isEqualTo(400);
        assertThat(api.sendPost("/api/query", "marker_body".repeat(5), "Authorization", "Bearer marker_token")
                        .statusCode())
                .isEqualTo(401);
        assertThat(api.sendGet("/marker_url", "X-Request-ID", "marker header").statusCode())
                .isEqualTo(404);

        assertThat(api.sendPost(
                                "/teams/messages",
                                "{\"text\": \"marker_body\"}",
                                "Authorization",
                                "Bearer marker.marker.marker")
                        .statusCode())
                .isEqualTo(401);
        assertThat(api.sendPost("/slack/events", "{\"text\": \"marker_body\"}").statusCode())
                .isEqualTo(401);
        assertThat(api.sendGet("/" + "marker_url".repeat(1000)).statusCode()).isEqualTo(414);
        assertThat(api.sendGet("/api/databases/marker_url/profile").statusCode())
                .isEqualTo(404);
        // Bolt logs a command that it has no listener for.
        assertThatThrownBy(() -> SLACK.sendSlashCommand(USER_ID, CHANNEL, "/marker_command", "marker_question"))
                .hasMessageContaining("did not acknowledge");
    }

    /// Makes the state database reject a turn with an error that quotes the row, and then terminates its
    /// connections.
    private static void triggerStateDatabaseErrors() {
        BOT_FIXTURE.getStateDatabase().executeSql("""
                CREATE FUNCTION quote() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN RAISE '%', NEW; END $$;
                CREATE TRIGGER quote BEFORE INSERT ON turns FOR EACH ROW EXECUTE FUNCTION quote();
                """);
        ChatThreadAddress thread = SLACK.mentionBot(USER_ID, CHANNEL, "marker_question");
        await("SQLSTATE P0001 is logged").until(() -> bot.readOutput().contains("P0001"));
        BOT_FIXTURE.getStateDatabase().executeSql("DROP TRIGGER quote ON turns");
        assertThat(SLACK.awaitReply(thread).getText()).contains("marker_row");
        BOT_FIXTURE.getStateDatabase().executeSql("""
                SELECT pg_terminate_backend(pid) FROM pg_stat_activity
                WHERE datname = current_database() AND pid <> pg_backend_pid();
                """);
        await("the state database reconnects")
                .until(() -> api.runSql("SELECT 1").has("status"));
    }

    private static void triggerModelErrors() {
        MODEL.setFallbackResponder(_ -> new ScriptedTextResponse("marker_reply"));
        assertThat(api.askQuestion("marker_rubbish").toString()).contains("MALFORMED_REPLY");
        MODEL.setFallbackResponder(_ -> new ScriptedHttpResponse(200, "{marker_reply"));
        assertThat(api.askQuestion("marker_rubbish").toString()).contains("MODEL_UNAVAILABLE");
        MODEL.setFallbackResponder(
                request -> new ScriptedHttpResponse(401, "marker_key is no good for " + request.getPromptText()));
        assertThat(api.askQuestion("marker_rubbish", "X-Request-ID", "last").toString())
                .contains("MODEL_REJECTED");
    }

    /// Returns the process output as JSON log lines, excluding the plain-text line that reports the listening
    /// address.
    private static Stream<JsonNode> readLogLines() {
        String output = bot.readOutput();
        return output.substring(0, output.lastIndexOf('\n'))
                .lines()
                .filter(line -> !line.startsWith("Tabletalk is listening"))
                .map(TestApiClient::parseJson);
    }
}
