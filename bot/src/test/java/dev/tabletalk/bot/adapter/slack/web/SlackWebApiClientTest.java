package dev.tabletalk.bot.adapter.slack.web;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.slack.api.methods.response.chat.ChatPostMessageResponse;
import com.sun.net.httpserver.HttpHandler;
import com.sun.net.httpserver.HttpServer;
import dev.tabletalk.bot.adapter.slack.web.SlackException.SlackFailureKind;
import dev.tabletalk.core.secrets.Secret;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import okhttp3.HttpUrl;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/// Tests the client against scripted HTTP responses.
class SlackWebApiClientTest {
    private static final Secret TOKEN = new Secret("xoxb-test");
    private static final String POSTED = "{\"ok\": true, \"ts\": \"1.2\"}";

    private final List<HttpServer> servers = new ArrayList<>();
    private final Queue<HttpHandler> responses = new ConcurrentLinkedQueue<>();
    private final AtomicInteger requestCount = new AtomicInteger();
    private String baseUrl;
    private SlackWebApiClient client;

    @BeforeEach
    void createClient() throws IOException {
        baseUrl = startServer();
        client = new SlackWebApiClient(URI.create(baseUrl + "api/"));
    }

    @AfterEach
    void stopServers() {
        servers.forEach(server -> server.stop(0));
    }

    @Test
    void doesNotResendWhenReusedConnectionCloses() {
        enqueueResponse(200, Map.of(), POSTED);
        responses.add(_ -> {});
        enqueueResponse(200, Map.of(), POSTED);
        postMessage();

        assertThatThrownBy(this::postMessage)
                .isInstanceOfSatisfying(
                        SlackException.class,
                        failure -> assertThat(failure.getKind()).isEqualTo(SlackFailureKind.UNCONFIRMED));
        assertThat(requestCount).hasValue(2);
    }

    @ParameterizedTest
    @ValueSource(ints = {408, 503})
    void doesNotResendAfterErrorStatusWithZeroRetryAfter(int status) {
        enqueueResponse(status, Map.of("Retry-After", "0"), "Try again later");
        enqueueResponse(200, Map.of(), POSTED);

        assertThatThrownBy(this::postMessage).hasMessage("http_" + status);
        assertThat(requestCount).hasValue(1);
    }

    @ParameterizedTest
    @ValueSource(strings = {"Fri, 08 Jan 2027 12:00:00 GMT", "-5"})
    void retriesRateLimitWithInvalidRetryAfter(String retryAfter) {
        enqueueResponse(429, Map.of("Retry-After", retryAfter), "");
        enqueueResponse(200, Map.of(), POSTED);

        assertThat(postMessage().getTs()).isEqualTo("1.2");
    }

    @Test
    void limitsTotalRateLimitWait() {
        enqueueResponse(429, Map.of("Retry-After", "1"), "");
        enqueueResponse(429, Map.of("Retry-After", "70"), "");
        enqueueResponse(200, Map.of(), POSTED);

        assertThatThrownBy(this::postMessage).hasMessage("ratelimited");
        assertThat(requestCount).hasValue(2);
    }

    @Test
    void confirmsPostWhenSdkCannotDeserializeEchoedMessage() {
        enqueueResponse(200, Map.of(), "{\"ok\": true, \"ts\": \"1.2\", \"message\": {\"blocks\": 7}}");

        assertThat(postMessage().getTs()).isEqualTo("1.2");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "<html>private text</html>", "{\"ok\": false, \"error\": \"private text\"}"})
    void omitsUnexpectedResponseBodyFromException(String body) {
        enqueueResponse(200, Map.of(), body);

        assertThatThrownBy(this::postMessage).hasMessage("http_200").hasNoCause();
    }

    @ParameterizedTest
    @ValueSource(strings = {"ok", "{\"ok\": true}"})
    void acceptsTextOrJsonFromResponseUrl(String body) {
        enqueueResponse(200, Map.of(), body);

        client.postToResponseUrl(URI.create(baseUrl + "response"), "{}");

        assertThat(requestCount).hasValue(1);
    }

    @Test
    void limitsDownloadByReceivedBytes() {
        enqueueResponse(200, Map.of(), "12345");
        enqueueResponse(200, Map.of(), "12345");

        assertThat(client.downloadFileBytes(TOKEN, baseUrl + "file", 5))
                .asString(UTF_8)
                .isEqualTo("12345");
        assertThatThrownBy(() -> client.downloadFileBytes(TOKEN, baseUrl + "file", 4))
                .hasMessage("file_too_large");
    }

    @Test
    void sendsNoDownloadRequestToAnotherOrigin() throws IOException {
        String otherUrl = startServer() + "file";
        enqueueResponse(200, Map.of(), "content");

        assertThatThrownBy(() -> client.downloadFileBytes(TOKEN, otherUrl, 10)).hasMessage("file_host_not_allowed");
        assertThat(requestCount).hasValue(0);
    }

    @Test
    void doesNotFollowDownloadRedirect() throws IOException {
        String otherUrl = startServer() + "file";
        for (int attemptIndex = 0; attemptIndex < 3; attemptIndex++) {
            enqueueResponse(302, Map.of("Location", otherUrl), "");
        }
        enqueueResponse(200, Map.of(), "content");

        assertThatThrownBy(() -> client.downloadFileBytes(TOKEN, baseUrl + "file", 10))
                .hasMessage("http_302");
    }

    @ParameterizedTest
    @CsvSource({
        "https://files.slack.com/files-pri/T1-F1/a.yaml, true",
        "http://files.slack.com/a.yaml, false",
        "https://files.slack.com:8443/a.yaml, false",
        "https://files.slack.com.invalid/a.yaml, false",
        "https://files.slack.com@files.invalid/a.yaml, false"
    })
    void allowsOnlyTheExactOriginOfTheFileHost(String url, boolean expected) {
        assertThat(client.isAllowedFileUrl(HttpUrl.get(url))).isEqualTo(expected);
    }

    @Test
    void leavesNoStatisticsThreadRunning() {
        await().untilAsserted(() -> assertThat(Thread.getAllStackTraces().keySet())
                .extracting(Thread::getName)
                .noneMatch(name -> name.startsWith("slack-api-metrics")));
    }

    private ChatPostMessageResponse postMessage() {
        return client.callWithoutRetry(
                TOKEN,
                methods ->
                        methods.chatPostMessage(request -> request.channel("C1").text("Hello")));
    }

    /// Queues a chunked response, so that the client cannot learn its length from a header.
    private void enqueueResponse(int status, Map<String, String> headers, String body) {
        responses.add(exchange -> {
            headers.forEach(exchange.getResponseHeaders()::set);
            exchange.sendResponseHeaders(status, 0);
            exchange.getResponseBody().write(body.getBytes(UTF_8));
        });
    }

    /// Starts a server that sends the queued responses, and returns its base URL.
    private String startServer() throws IOException {
        HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/", exchange -> {
            try (exchange) {
                exchange.getRequestBody().readAllBytes();
                requestCount.incrementAndGet();
                responses.remove().handle(exchange);
            }
        });
        server.start();
        servers.add(server);
        return "http://127.0.0.1:" + server.getAddress().getPort() + "/";
    }
}
