package dev.tabletalk.bot;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;

/// Calls a bot's HTTP API with [BotFixture#API_TOKEN].
public record TestApiClient(int port) {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final HttpClient CLIENT =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    public HttpResponse<String> sendGet(String path, String... headers) {
        return sendRequest(HttpRequest.newBuilder(), path, headers);
    }

    public HttpResponse<String> sendPost(String path, String body, String... headers) {
        return sendRequest(HttpRequest.newBuilder().POST(HttpRequest.BodyPublishers.ofString(body)), path, headers);
    }

    public JsonNode askQuestion(String question, String... headers) {
        return parseJson(sendPost(
                        "/api/query",
                        JSON.createObjectNode().put("question", question).toString(),
                        headers)
                .body());
    }

    public JsonNode runSql(String sql) {
        return parseJson(
                sendPost("/api/sql", JSON.createObjectNode().put("sql", sql).toString())
                        .body());
    }

    public static JsonNode parseJson(String text) {
        try {
            return JSON.readTree(text);
        } catch (IOException e) {
            throw new AssertionError("Expected valid JSON, got: " + text, e);
        }
    }

    private HttpResponse<String> sendRequest(HttpRequest.Builder request, String path, String... headers) {
        request.uri(URI.create("http://127.0.0.1:" + port + path))
                .timeout(Duration.ofSeconds(90))
                .header("Authorization", "Bearer " + BotFixture.API_TOKEN);
        for (int i = 0; i < headers.length; i += 2) {
            request.setHeader(headers[i], headers[i + 1]);
        }
        return CLIENT.sendAsync(request.build(), HttpResponse.BodyHandlers.ofString())
                .join();
    }
}
