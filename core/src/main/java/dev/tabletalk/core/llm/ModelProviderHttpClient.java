package dev.tabletalk.core.llm;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.langchain4j.http.client.HttpClient;
import dev.langchain4j.http.client.HttpClientBuilder;
import dev.langchain4j.http.client.HttpRequest;
import dev.langchain4j.http.client.SuccessfulHttpResponse;
import dev.langchain4j.http.client.sse.ServerSentEventListener;
import dev.langchain4j.http.client.sse.ServerSentEventParser;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpHeaders;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse.BodyHandlers;
import java.time.Duration;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/// The HTTP transport for LangChain4j, whose default client discards `Retry-After`. The caller enforces the timeout by
/// interrupting the thread.
final class ModelProviderHttpClient implements HttpClient, HttpClientBuilder {
    private static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(5);
    private static final ObjectMapper JSON = new ObjectMapper();

    // HTTP/1.1, because several local servers mishandle the upgrade to HTTP/2 over plain connections.
    private final java.net.http.HttpClient client = java.net.http.HttpClient.newBuilder()
            .version(java.net.http.HttpClient.Version.HTTP_1_1)
            .connectTimeout(CONNECT_TIMEOUT)
            .build();

    private final String querySuffix;
    private final Optional<String> anthropicEffort;

    /// Creates a transport that adds what LangChain4j cannot send: the query string of `baseUrl`, and
    /// `anthropicEffort` as `output_config.effort`.
    ModelProviderHttpClient(URI baseUrl, Optional<String> anthropicEffort) {
        this.querySuffix = baseUrl.getRawQuery() == null ? "" : "?" + baseUrl.getRawQuery();
        this.anthropicEffort = anthropicEffort;
    }

    @Override
    public SuccessfulHttpResponse execute(HttpRequest request) {
        var post = java.net.http.HttpRequest.newBuilder(URI.create(request.url() + querySuffix))
                .POST(BodyPublishers.ofString(addReasoningEffort(request.body())));
        request.headers().forEach((name, values) -> values.forEach(value -> post.header(name, value)));
        try {
            var response = client.send(post.build(), BodyHandlers.ofString());
            if (response.statusCode() / 100 != 2) {
                throw new ModelProviderHttpException(
                        response.statusCode(), response.body(), parseRetryAfter(response.headers()));
            }
            JsonNode responseBody = parseJson(response.body());
            ModelResponseNormalizer.normalizeResponse(responseBody);
            return SuccessfulHttpResponse.builder()
                    .statusCode(response.statusCode())
                    .headers(response.headers().map())
                    .body(responseBody.toString())
                    .build();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException(e);
        }
    }

    private String addReasoningEffort(String requestBody) {
        if (anthropicEffort.isEmpty()) {
            return requestBody;
        }
        JsonNode request = parseJson(requestBody);
        request.withObjectProperty("output_config").put("effort", anthropicEffort.get());
        return request.toString();
    }

    private static JsonNode parseJson(String body) {
        try {
            return JSON.readTree(body);
        } catch (JsonProcessingException _) {
            // The cause is omitted, because its message quotes `body`.
            throw new IllegalArgumentException("The HTTP body is not JSON");
        }
    }

    /// Parses the `Retry-After` header, which contains either seconds or a date.
    private static Optional<Duration> parseRetryAfter(HttpHeaders headers) {
        try {
            return headers.firstValue("Retry-After")
                    .map(value -> value.matches("\\d{1,9}(\\.\\d+)?")
                            ? Duration.ofMillis((long) (Double.parseDouble(value) * 1000))
                            : Duration.between(
                                    Instant.now(), DateTimeFormatter.RFC_1123_DATE_TIME.parse(value, Instant::from)));
        } catch (DateTimeParseException _) {
            return Optional.empty();
        }
    }

    @Override
    public void execute(HttpRequest request, ServerSentEventParser parser, ServerSentEventListener listener) {
        throw new UnsupportedOperationException("Streaming responses are not supported");
    }

    @Override
    public Duration connectTimeout() {
        return CONNECT_TIMEOUT;
    }

    @Override
    public HttpClientBuilder connectTimeout(Duration ignored) {
        return this;
    }

    @Override
    public @Nullable Duration readTimeout() {
        return null;
    }

    @Override
    public HttpClientBuilder readTimeout(Duration ignored) {
        return this;
    }

    @Override
    public HttpClient build() {
        return this;
    }
}
