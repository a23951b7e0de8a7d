package dev.tabletalk.bot.service.telemetry;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toMap;
import static org.awaitility.Awaitility.await;

import com.google.protobuf.ByteString;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.UnknownFieldSet;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Supplier;
import java.util.stream.Stream;

/// An OTLP collector on the loopback interface. The field numbers are those of OpenTelemetry's trace.proto and
/// common.proto.
final class FakeOtlpCollector implements AutoCloseable {
    private final HttpServer server;
    private final List<CollectedSpan> spans = new CopyOnWriteArrayList<>();
    private final List<String> requestBodies = new CopyOnWriteArrayList<>();
    private volatile Optional<String> errorBody = Optional.empty();
    private volatile String authorization = "";

    record CollectedSpan(
            String name,
            ByteString traceId,
            ByteString id,
            ByteString parentId,
            long startNanos,
            long endNanos,
            Map<String, Object> attributes) {}

    FakeOtlpCollector() {
        System.setProperty("sun.net.httpserver.nodelay", "true");
        try {
            server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        server.createContext("/", this::handleExportRequest);
        server.start();
    }

    String getBaseUrl() {
        return "http://127.0.0.1:" + server.getAddress().getPort();
    }

    /// Makes later requests get HTTP 400 with `body`. Their spans are still recorded.
    void setErrorResponse(String body) {
        errorBody = Optional.of(body);
    }

    /// Waits for the question span with `requestId`, and returns all spans of its trace. The question span ends
    /// last.
    List<CollectedSpan> awaitTrace(String requestId) {
        Supplier<Optional<CollectedSpan>> questionSpan = () -> spans.stream()
                .filter(span -> requestId.equals(span.attributes().get("tabletalk.request_id")))
                .findFirst();
        await("the spans arrive").until(() -> questionSpan.get().isPresent());
        ByteString traceId = questionSpan.get().orElseThrow().traceId();
        return spans.stream().filter(span -> span.traceId().equals(traceId)).toList();
    }

    String getRequestBodies() {
        return requestBodies.toString();
    }

    String getAuthorizationHeader() {
        return authorization;
    }

    private void handleExportRequest(HttpExchange exchange) throws IOException {
        try (exchange) {
            ByteString body = ByteString.readFrom(exchange.getRequestBody());
            requestBodies.add(body.toStringUtf8());
            authorization = exchange.getRequestHeaders().getFirst("Authorization");
            spans.addAll(streamNestedMessages(parseMessage(body), 1)
                    .flatMap(resource -> streamNestedMessages(resource, 2))
                    .flatMap(scope -> streamNestedMessages(scope, 2))
                    .map(FakeOtlpCollector::parseSpan)
                    .toList());
            exchange.sendResponseHeaders(errorBody.isPresent() ? 400 : 200, 0);
            exchange.getResponseBody().write(errorBody.orElse("").getBytes(UTF_8));
        }
    }

    private static CollectedSpan parseSpan(UnknownFieldSet span) {
        return new CollectedSpan(
                getBytesField(span, 5).toStringUtf8(),
                getBytesField(span, 1),
                getBytesField(span, 2),
                getBytesField(span, 4),
                span.getField(7).getFixed64List().getFirst(),
                span.getField(8).getFixed64List().getFirst(),
                streamNestedMessages(span, 9)
                        .collect(toMap(
                                pair -> getBytesField(pair, 1).toStringUtf8(),
                                pair -> parseAttributeValue(parseMessage(getBytesField(pair, 2))))));
    }

    private static Object parseAttributeValue(UnknownFieldSet anyValue) {
        return anyValue.hasField(3)
                ? anyValue.getField(3).getVarintList().getFirst()
                : getBytesField(anyValue, 1).toStringUtf8();
    }

    private static ByteString getBytesField(UnknownFieldSet message, int fieldNumber) {
        return ByteString.copyFrom(message.getField(fieldNumber).getLengthDelimitedList());
    }

    private static Stream<UnknownFieldSet> streamNestedMessages(UnknownFieldSet message, int fieldNumber) {
        return message.getField(fieldNumber).getLengthDelimitedList().stream().map(FakeOtlpCollector::parseMessage);
    }

    private static UnknownFieldSet parseMessage(ByteString bytes) {
        try {
            return UnknownFieldSet.parseFrom(bytes);
        } catch (InvalidProtocolBufferException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void close() {
        server.stop(0);
    }
}
