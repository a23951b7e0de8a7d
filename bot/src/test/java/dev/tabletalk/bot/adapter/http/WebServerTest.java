package dev.tabletalk.bot.adapter.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.tabletalk.bot.TestApiClient;
import dev.tabletalk.bot.service.config.ServerSettings;
import dev.tabletalk.bot.service.telemetry.RequestId;
import dev.tabletalk.bot.service.telemetry.TelemetryRecorder;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class WebServerTest {
    private final CountDownLatch requestStarted = new CountDownLatch(1);
    private final TelemetryRecorder telemetryRecorder = new TelemetryRecorder();
    private final WebServer server = new WebServer(telemetryRecorder.getMetrics(), Duration.ofMillis(1500), routes -> {
        routes.get(
                "/things/{id}",
                context -> context.result(RequestId.getCurrentId().text()));
        routes.get("/exception", context -> {
            context.result("private");
            throw new IllegalStateException("private");
        });
        routes.get("/error", _ -> {
            throw new StackOverflowError("private");
        });
        routes.get("/endless", context -> {
            requestStarted.countDown();
            try {
                Thread.sleep(Duration.ofHours(1));
            } catch (InterruptedException _) {
                Thread.currentThread().interrupt();
                context.result("cut short");
            }
        });
    });
    private final TestApiClient api = new TestApiClient(
            server.startListening(new ServerSettings("127.0.0.1", 0, Optional.empty(), Optional.empty())));

    @AfterEach
    void stopServer() {
        server.close();
        telemetryRecorder.close();
    }

    @Test
    void acceptsOnlySafeClientRequestIds() {
        String uuid = "0b9e7a52-51c4-4f0e-9d0c-6f1f6f0c2a11";
        HttpResponse<String> accepted = api.sendGet("/things/1", "X-Request-ID", uuid);
        assertThat(getRequestId(accepted)).isEqualTo(accepted.body()).isEqualTo(uuid);

        for (String invalidId : List.of("two words", "\"},{", "https://host/path", "=1+1", "-1", "x".repeat(65))) {
            HttpResponse<String> replaced = api.sendGet("/things/1", "X-Request-ID", invalidId);
            assertThat(getRequestId(replaced)).isEqualTo(replaced.body()).matches("[0-9a-f]{16}");
        }
        assertThat(getRequestId(api.sendGet("/nowhere"))).isNotEqualTo(getRequestId(api.sendGet("/nowhere")));
    }

    @ParameterizedTest
    @ValueSource(strings = {"/exception", "/error"})
    void returnsJsonErrorWithRequestIdOnUnexpectedFailure(String path) {
        HttpResponse<String> response = api.sendGet(path);

        assertThat(response.statusCode()).isEqualTo(500);
        assertThat(response.headers().firstValue("Content-Type").orElseThrow()).startsWith("application/json");
        assertThat(response.body()).doesNotContain("private", "java.");
        assertThat(TestApiClient.parseJson(response.body()).path("request_id").asText())
                .isEqualTo(getRequestId(response));
    }

    @Test
    void returnsJsonErrorForUnknownPath() {
        HttpResponse<String> response = api.sendGet("/nowhere");

        assertThat(response.statusCode()).isEqualTo(404);
        assertThat(TestApiClient.parseJson(response.body()).at("/problem/code").asText())
                .isEqualTo("NOT_FOUND");
    }

    @Test
    void excludesRequestPathsFromMetricLabels() {
        List.of("/things/apple", "/things/pear", "/quince").forEach(api::sendGet);

        await("all three requests are counted")
                .until(() -> Stream.of(
                                "tabletalk_http_request_seconds_count{route=\"/things/{id}\",status=\"200\"} 2",
                                "tabletalk_http_request_seconds_count{route=\"unknown\",status=\"404\"} 1")
                        .allMatch(api.sendGet("/metrics").body()::contains));
        assertThat(api.sendGet("/metrics").body()).doesNotContain("apple", "pear", "quince");
    }

    @Test
    void respondsToRequestThatExceedsDrainTimeout() throws InterruptedException {
        var reply = CompletableFuture.supplyAsync(() -> api.sendGet("/endless"), Thread::startVirtualThread);
        requestStarted.await();
        server.close();

        assertThat(reply.join().body()).isEqualTo("cut short");
    }

    private static String getRequestId(HttpResponse<String> response) {
        return response.headers().firstValue("X-Request-ID").orElseThrow();
    }
}
