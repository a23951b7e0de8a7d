package dev.tabletalk.bot.adapter.http;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.tabletalk.bot.BotFixture;
import dev.tabletalk.testkit.ScriptedModelServer;
import dev.tabletalk.testkit.TemporaryDatabase;
import dev.tabletalk.testkit.TestDatabaseFactory;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class QueryApiTest {
    private static final HttpClient HTTP = HttpClient.newHttpClient();
    private static final TemporaryDatabase SHOP = TestDatabaseFactory.createDatabase("""
            CREATE TABLE orders (id int PRIMARY KEY, amount numeric(9, 2), email text, placed_at timestamptz);
            CREATE TABLE order_lines (order_id int REFERENCES orders, line int);
            INSERT INTO orders VALUES (1, 200, 'a@example.com', '2027-01-01 03:00+00'), (2, 400, NULL, NULL);
            INSERT INTO order_lines VALUES (1, 1), (1, 2), (2, 1);
            """);
    private static final BotFixture BOT = new BotFixture(BotFixture.formatDatabaseSection("shop", SHOP)
                    + BotFixture.formatDatabaseSection("board", SHOP) + "access = \"restricted\"\n")
            .startBot();

    @AfterAll
    static void stopBot() {
        BOT.close();
    }

    @Test
    void answersQuestionWithHistoryAndDefinitions() throws Exception {
        BOT.getModel().enqueueReplies(ScriptedModelServer.createSqlReply("SELECT sum(amount) AS 合计 FROM orders"));
        JsonNode outcome = parseSuccessBody(sendPost("/api/query", """
                {"question": "and in all?", "history": [{"question": "Biggest order", "sql": "SELECT max(amount) FROM orders"}],
                 "definitions": {"hint": "amounts are in euros"}}"""));
        assertThat(outcome.path("status").asText()).isEqualTo("answered");
        assertThat(outcome.path("columns").toString()).isEqualTo("[{\"name\":\"合计\",\"type\":\"numeric\"}]");
        assertThat(outcome.path("rows").toString()).isEqualTo("[[\"600.00\"]]");
        assertThat(outcome.at("/usage/model_calls").asInt()).isOne();
        assertThat(outcome.at("/chart/kind").asText()).isEqualTo("stat");
        assertThat(outcome.path("trace").findValuesAsText("step"))
                .containsSubsequence("screen", "draft", "guard", "execute");
        assertThat(BOT.getModel().getLastRequest().getPromptText()).contains("max(amount)", "amounts are in euros");
    }

    @Test
    void runsSqlInRequestedZoneAndPrependsCaveat() throws Exception {
        assertThat(parseSuccessBody(
                                sendPost(
                                        "/api/sql",
                                        "{\"sql\": \"SELECT placed_at::date FROM orders ORDER BY id\", \"time_zone\": \"America/New_York\"}"))
                        .path("rows")
                        .toString())
                .isEqualTo("[[\"2026-12-31\"],[null]]");
        JsonNode inflated = parseSuccessBody(sendPost(
                "/api/sql", "{\"sql\": \"SELECT sum(amount) FROM orders JOIN order_lines ON order_id = id\"}"));
        assertThat(inflated.at("/caveats/0/code").asText()).isEqualTo("JOIN_REPEATS_ROWS");
        assertThat(inflated.path("answer").asText())
                .startsWith(inflated.at("/caveats/0/message").asText());
    }

    @ParameterizedTest
    @CsvSource({
        "DELETE FROM orders, refused, NOT_A_READ_QUERY",
        "SELECT email FROM orders, refused, HIDDEN_COLUMN",
        "SELECT 1 FROM nowhere, refused, UNKNOWN_TABLE",
        "SELECT 1 / 0, failed, DATA_ERROR"
    })
    void reportsStatusAndProblemCodeForInvalidSql(String sql, String status, String code) throws Exception {
        JsonNode outcome = parseSuccessBody(sendPost("/api/sql", "{\"sql\": \"" + sql + "\"}"));
        assertThat(List.of(
                        outcome.path("status").asText(),
                        outcome.at("/problem/code").asText()))
                .containsExactly(status, code);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "[]",
                "{",
                "{}",
                "{\"question\": 1}",
                "{\"question\": \"q\", \"history\": \"x\"}",
                "{\"question\": \"q\", \"database_id\": \"board\"}"
            })
    void returns400ForInvalidRequestBody(String body) throws Exception {
        assertThat(sendPost("/api/query", body).statusCode()).isEqualTo(400);
    }

    @Test
    void listsOnlyUnrestrictedDatabasesAndReportsTheirHiddenColumns() throws Exception {
        JsonNode databases = parseSuccessBody(sendRequest(buildRequest(BOT, "/api/databases")))
                .path("databases");
        assertThat(databases.findValuesAsText("id")).containsExactly("shop");
        assertThat(databases.at("/0/hidden_columns/0").asText()).isEqualTo("public.orders.email");
        assertThat(sendRequest(buildRequest(BOT, "/api/databases/shop/profile")).body())
                .contains("amount numeric")
                .doesNotContain("email");
        assertThat(sendRequest(buildRequest(BOT, "/api/databases/board/profile"))
                        .statusCode())
                .isEqualTo(404);
        assertThat(parseSuccessBody(sendPost("/api/tables", "{\"question\": \"orders\"}"))
                        .path("tables")
                        .toString())
                .contains("public.orders");
    }

    @Test
    void requiresTokenExceptForHealthEndpoint() throws Exception {
        assertThat(sendRequest(buildRequest(BOT, "/api/databases").setHeader("Authorization", "Bearer wrong"))
                        .statusCode())
                .isEqualTo(401);
        assertThat(sendRequest(buildRequest(BOT, "/api/health").setHeader("Authorization", "none"))
                        .statusCode())
                .isEqualTo(200);
    }

    @Test
    void enforcesRateLimitAndStaysReadyWithBrokenDatabase() throws Exception {
        String broken = "[databases.gone]\nurl = \"%s\"\n".formatted(SHOP.getReaderUrl() + "_gone");
        try (var bot = new BotFixture("[limits]\nworkspace_per_minute = 1\n"
                        + BotFixture.formatDatabaseSection("shop", SHOP) + broken)
                .startBot()) {
            var query = buildRequest(bot, "/api/sql")
                    .POST(HttpRequest.BodyPublishers.ofString("{\"sql\": \"SELECT 1\", \"database_id\": \"shop\"}"));
            assertThat(parseSuccessBody(sendRequest(query)).path("status").asText())
                    .isEqualTo("answered");
            HttpResponse<String> limited = sendRequest(query);
            assertThat(limited.statusCode()).isEqualTo(429);
            assertThat(limited.headers().firstValueAsLong("Retry-After").orElseThrow())
                    .isBetween(1L, 61L);
            assertThat(sendRequest(buildRequest(bot, "/api/health")).statusCode())
                    .isEqualTo(503);
            assertThat(sendRequest(buildRequest(bot, "/api/ready")).statusCode())
                    .isEqualTo(200);
        }
    }

    private static HttpRequest.Builder buildRequest(BotFixture bot, String path) {
        return HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + bot.getPort() + path))
                .header("Authorization", "Bearer " + BotFixture.API_TOKEN);
    }

    private static HttpResponse<String> sendPost(String path, String body) throws Exception {
        return sendRequest(buildRequest(BOT, path).POST(HttpRequest.BodyPublishers.ofString(body)));
    }

    private static HttpResponse<String> sendRequest(HttpRequest.Builder request) throws Exception {
        return HTTP.send(request.build(), HttpResponse.BodyHandlers.ofString());
    }

    private static JsonNode parseSuccessBody(HttpResponse<String> response) throws IOException {
        assertThat(response.statusCode()).isEqualTo(200);
        return new ObjectMapper().readTree(response.body());
    }
}
