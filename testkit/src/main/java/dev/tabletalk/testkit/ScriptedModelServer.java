package dev.tabletalk.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.time.Duration;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.stream.Stream;

/// A loopback server that implements the OpenAI and Anthropic chat protocols and returns scripted responses.
public final class ScriptedModelServer implements AutoCloseable {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final String QUESTION_MARKER = "Question: ";
    private static final int MAX_RECORDED_REQUESTS = 500;

    static {
        // Without this the JDK's server adds 40 ms to each reply.
        System.setProperty("sun.net.httpserver.nodelay", "true");
    }

    private final HttpServer server;
    private final ExecutorService executor = Executors.newVirtualThreadPerTaskExecutor();
    private final Queue<ScriptedResponse> queuedResponses = new ConcurrentLinkedQueue<>();
    private final Map<String, String> repliesByQuestion = new ConcurrentHashMap<>();
    private final Deque<RecordedModelRequest> requests = new ConcurrentLinkedDeque<>();
    private final AtomicInteger callCount = new AtomicInteger();
    private volatile Function<RecordedModelRequest, ScriptedResponse> fallbackResponder =
            _ -> new ScriptedHttpResponse(400, "nothing is scripted for this question");
    private volatile Duration delay = Duration.ZERO;
    private volatile CountDownLatch responseLatch = new CountDownLatch(0);

    /// The server's scripted behaviour for one request.
    public sealed interface ScriptedResponse {}

    public record ScriptedTextResponse(String text, boolean truncated) implements ScriptedResponse {
        public ScriptedTextResponse(String text) {
            this(text, false);
        }
    }

    public record ScriptedHttpResponse(int code, String body, Map<String, String> headers) implements ScriptedResponse {
        public ScriptedHttpResponse(int code, String body) {
            this(code, body, Map.of());
        }
    }

    public record ScriptedTimeout() implements ScriptedResponse {}

    /// A request that the server received.
    public record RecordedModelRequest(URI uri, JsonNode body) {
        /// Returns the system prompt and all message contents, joined by line breaks.
        public String getPromptText() {
            return Stream.concat(
                            Stream.of(body.path("system")),
                            body.path("messages").valueStream().map(message -> message.path("content")))
                    .map(content ->
                            content.isArray() ? String.join("\n", content.findValuesAsText("text")) : content.asText())
                    .collect(joining("\n"));
        }

        /// Returns the current question: the rest of the line after the last `QUESTION_MARKER`. Earlier
        /// markers belong to the thread's history.
        public String getQuestion() {
            String text = getPromptText();
            return text.substring(text.lastIndexOf(QUESTION_MARKER) + QUESTION_MARKER.length())
                    .lines()
                    .findFirst()
                    .orElse("");
        }
    }

    public ScriptedModelServer() {
        try {
            server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 1024);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        server.setExecutor(executor);
        server.createContext("/", this::handleRequest);
        server.start();
    }

    /// Returns a model reply that contains only `query`, in a code fence.
    public static String createSqlReply(String query) {
        return "```sql\n" + query + "\n```";
    }

    public static String createClarificationReply(String question, String... choices) {
        return JSON.valueToTree(Map.of("kind", "clarify", "message", question, "choices", choices))
                .toString();
    }

    public static String createMissingDataReply(String reason) {
        return JSON.valueToTree(Map.of("kind", "missing", "message", reason)).toString();
    }

    public URI getBaseUrl() {
        return URI.create("http://127.0.0.1:" + server.getAddress().getPort() + "/v1");
    }

    /// Returns the TOML section that configures a bot to use this server.
    public String getSettingsToml() {
        return "[model]\nbase_url = \"%s\"\nname = \"scripted\"\n".formatted(getBaseUrl());
    }

    /// Responds with `reply` whenever the question contains `questionText`. The longest matching `questionText`
    /// takes precedence.
    public void stubReply(String questionText, String reply) {
        repliesByQuestion.put(questionText, reply);
    }

    /// Queues `replies` for the next requests, regardless of their questions.
    public void enqueueReplies(String... replies) {
        Arrays.stream(replies).map(ScriptedTextResponse::new).forEach(queuedResponses::add);
    }

    public void enqueueResponses(ScriptedResponse... responses) {
        queuedResponses.addAll(List.of(responses));
    }

    public void setFallbackResponder(Function<RecordedModelRequest, ScriptedResponse> responder) {
        fallbackResponder = responder;
    }

    /// Sets the delay before each response to `duration`.
    public void setResponseDelay(Duration duration) {
        delay = duration;
    }

    /// Blocks every response until the returned latch is counted down.
    public CountDownLatch blockResponses() {
        responseLatch = new CountDownLatch(1);
        return responseLatch;
    }

    public int getCallCount() {
        return callCount.get();
    }

    /// Returns the last `MAX_RECORDED_REQUESTS` requests, oldest first.
    public List<RecordedModelRequest> getRequests() {
        return List.copyOf(requests);
    }

    public RecordedModelRequest getLastRequest() {
        return requests.getLast();
    }

    private void handleRequest(HttpExchange exchange) throws IOException {
        try (exchange) {
            var request = new RecordedModelRequest(
                    exchange.getRequestURI(),
                    JSON.readTree(exchange.getRequestBody().readAllBytes()));
            requests.add(request);
            if (callCount.incrementAndGet() > MAX_RECORDED_REQUESTS) {
                requests.poll();
            }
            ScriptedResponse response = selectResponse(request);
            responseLatch.await();
            Thread.sleep(delay);
            switch (response) {
                case ScriptedTextResponse textResponse ->
                    sendResponse(
                            exchange,
                            new ScriptedHttpResponse(
                                    200,
                                    JSON.writeValueAsString(
                                            exchange.getRequestURI().getPath().endsWith("/messages")
                                                    ? buildAnthropicResponse(textResponse)
                                                    : buildOpenAiResponse(textResponse))));
                case ScriptedHttpResponse httpResponse -> sendResponse(exchange, httpResponse);
                case ScriptedTimeout _ -> Thread.sleep(Duration.ofHours(1));
            }
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        }
    }

    private ScriptedResponse selectResponse(RecordedModelRequest request) {
        String question = request.getQuestion();
        return Optional.ofNullable(queuedResponses.poll())
                .or(() -> repliesByQuestion.entrySet().stream()
                        .filter(entry -> question.contains(entry.getKey()))
                        .max(Comparator.comparingInt(entry -> entry.getKey().length()))
                        .map(entry -> new ScriptedTextResponse(entry.getValue())))
                .orElseGet(() -> fallbackResponder.apply(request));
    }

    private static Map<String, Object> buildOpenAiResponse(ScriptedTextResponse textResponse) {
        return Map.of(
                "choices",
                List.of(Map.of(
                        "index",
                        0,
                        "message",
                        Map.of("role", "assistant", "content", textResponse.text()),
                        "finish_reason",
                        textResponse.truncated() ? "length" : "stop")),
                "usage",
                Map.of(
                        "prompt_tokens",
                        100,
                        "completion_tokens",
                        20,
                        "prompt_tokens_details",
                        Map.of("cached_tokens", 60)));
    }

    private static Map<String, Object> buildAnthropicResponse(ScriptedTextResponse textResponse) {
        return Map.of(
                "role",
                "assistant",
                "content",
                List.of(Map.of("type", "text", "text", textResponse.text())),
                "stop_reason",
                textResponse.truncated() ? "max_tokens" : "end_turn",
                "usage",
                Map.of("input_tokens", 40, "output_tokens", 20, "cache_read_input_tokens", 60));
    }

    private static void sendResponse(HttpExchange exchange, ScriptedHttpResponse httpResponse) throws IOException {
        byte[] body = httpResponse.body().getBytes(UTF_8);
        exchange.getResponseHeaders().set("Content-Type", "application/json");
        httpResponse.headers().forEach(exchange.getResponseHeaders()::set);
        exchange.sendResponseHeaders(httpResponse.code(), body.length);
        exchange.getResponseBody().write(body);
    }

    @Override
    public void close() {
        server.stop(0);
        executor.shutdownNow();
    }
}
