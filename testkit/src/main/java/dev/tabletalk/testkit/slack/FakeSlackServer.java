package dev.tabletalk.testkit.slack;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.tabletalk.testkit.slack.SlackFaultInjector.SlackInjectedFault.SlackApiErrorFault;
import dev.tabletalk.testkit.slack.SlackFaultInjector.SlackInjectedFault.SlackDroppedResponseFault;
import dev.tabletalk.testkit.slack.SlackFaultInjector.SlackInjectedFault.SlackRateLimitFault;
import dev.tabletalk.testkit.slack.SlackFaultInjector.SlackInjectedFault.SlackUnavailableFault;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/// The fake Slack HTTP server for any number of workspaces: the Web API, uploads, downloads and response URLs.
final class FakeSlackServer implements AutoCloseable {
    static final String APP_TOKEN = "xapp-loopback";
    static final String CLIENT_ID = "1000.2000";
    static final String CLIENT_SECRET = "loopback-client-secret";
    private static final int MAX_RESPONSE_URL_USES = 5;

    static {
        // Without it, each response waits 40 ms for a delayed TCP acknowledgement.
        System.setProperty("sun.net.httpserver.nodelay", "true");
    }

    final SlackFaultInjector faultInjector = new SlackFaultInjector();
    final SlackEventSender eventSender = new SlackEventSender();

    private final HttpServer httpServer;
    private final Map<String, FakeSlackWorkspace> workspaces = new ConcurrentHashMap<>();
    private final Map<String, FakeSlackWorkspace> workspacesByOAuthCode = new ConcurrentHashMap<>();
    private final Map<String, ResponseUrlRegistration> responseUrls = new ConcurrentHashMap<>();
    private final Map<String, AtomicInteger> callCounts = new ConcurrentHashMap<>();

    private record ResponseUrlRegistration(
            FakeSlackWorkspace workspace, Consumer<JsonNode> messageConsumer, AtomicInteger useCount) {}

    FakeSlackServer() {
        try {
            httpServer = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 1024);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        httpServer.setExecutor(Executors.newVirtualThreadPerTaskExecutor());
        httpServer.createContext("/", this::handleRequest);
        httpServer.start();
    }

    String getBaseUrl() {
        return "http://127.0.0.1:" + httpServer.getAddress().getPort() + "/";
    }

    FakeSlackWorkspace addWorkspace(String organisation) {
        var workspace = new FakeSlackWorkspace(organisation);
        workspaces.put(workspace.id, workspace);
        return workspace;
    }

    FakeSlackWebApi createWebApi(FakeSlackWorkspace workspace) {
        return new FakeSlackWebApi(workspace, faultInjector, getBaseUrl());
    }

    String issueOAuthCode(FakeSlackWorkspace workspace) {
        String code = SlackIdGenerator.generateId("code-");
        workspacesByOAuthCode.put(code, workspace);
        return code;
    }

    String issueResponseUrl(FakeSlackWorkspace workspace, Consumer<JsonNode> messageConsumer) {
        String id = SlackIdGenerator.generateId("R");
        responseUrls.put(id, new ResponseUrlRegistration(workspace, messageConsumer, new AtomicInteger()));
        return getBaseUrl() + "response_url/" + id;
    }

    Map<String, Integer> getCallCounts() {
        return callCounts.entrySet().stream()
                .collect(Collectors.toMap(
                        Map.Entry::getKey, call -> call.getValue().get()));
    }

    @Override
    public void close() {
        faultInjector.clearFaults();
        eventSender.close();
        httpServer.stop(0);
    }

    private void handleRequest(HttpExchange exchange) throws IOException {
        try (exchange) {
            byte[] body = exchange.getRequestBody().readAllBytes();
            List<String> path =
                    List.of(exchange.getRequestURI().getPath().substring(1).split("/", -1));
            boolean isMethod = path.getFirst().equals("api");
            String name = isMethod ? path.getLast() : path.getFirst();
            String token = Objects.toString(exchange.getRequestHeaders().getFirst("Authorization"), "")
                    .replace("Bearer ", "");
            callCounts.computeIfAbsent(name, _ -> new AtomicInteger()).incrementAndGet();
            try {
                switch (faultInjector.takeNextFault(name).orElse(null)) {
                    case null -> sendResponse(exchange, 200, routeRequest(path, token, body));
                    case SlackDroppedResponseFault _ -> routeRequest(path, token, body);
                    case SlackUnavailableFault _ -> sendResponse(exchange, 503, "Service Unavailable".getBytes(UTF_8));
                    case SlackApiErrorFault apiError -> throw new FakeSlackApiException(apiError.error());
                    case SlackRateLimitFault rateLimit -> {
                        exchange.getResponseHeaders().set("Retry-After", Integer.toString(rateLimit.seconds()));
                        sendResponse(
                                exchange, 429, toUtf8Bytes(new FakeSlackApiException("ratelimited").toResponseBody()));
                    }
                }
            } catch (FakeSlackApiException apiException) {
                sendResponse(exchange, isMethod ? 200 : 404, toUtf8Bytes(apiException.toResponseBody()));
            }
        }
    }

    private byte[] routeRequest(List<String> path, String token, byte[] body) {
        return switch (path.getFirst()) {
            case "api" ->
                toUtf8Bytes(callApiMethod(path.getLast(), token, SlackJsonUtils.decodeForm(new String(body, UTF_8)))
                        .put("ok", true));
            case "response_url" -> handleResponseUrlPost(path.getLast(), SlackJsonUtils.parse(new String(body, UTF_8)));
            case "download" -> getWorkspaceByToken(token).getFile(path.getLast()).bytes;
            case SlackFaultInjector.UPLOAD -> {
                requireNonNull(workspaces.get(path.get(1))).getFile(path.getLast()).bytes = body;
                yield ("OK - " + body.length).getBytes(UTF_8);
            }
            default -> throw new FakeSlackApiException("not_found");
        };
    }

    private ObjectNode callApiMethod(String method, String token, ObjectNode arguments) {
        if (method.equals("oauth.v2.access")) {
            return exchangeOAuthCode(token, arguments);
        }
        if (token.equals(APP_TOKEN)) {
            return switch (method) {
                case "auth.test" -> SlackJsonUtils.createObject("app_name", "Tabletalk");
                case "apps.connections.open" -> SlackJsonUtils.createObject("url", eventSender.getSocketUrl());
                default -> throw new FakeSlackApiException("not_allowed_token_type");
            };
        }
        return createWebApi(getWorkspaceByToken(token)).handleWebApiCall(method, arguments);
    }

    private ObjectNode exchangeOAuthCode(String authorization, JsonNode arguments) {
        byte[] credentials = (CLIENT_ID + ":" + CLIENT_SECRET).getBytes(UTF_8);
        if (!authorization.equals("Basic " + Base64.getEncoder().encodeToString(credentials))) {
            throw new FakeSlackApiException("bad_client_secret");
        }
        FakeSlackWorkspace workspace =
                workspacesByOAuthCode.remove(arguments.path("code").asText());
        if (workspace == null) {
            throw new FakeSlackApiException("invalid_code");
        }
        return SlackJsonUtils.createObject(
                "access_token",
                workspace.botToken.isEmpty() ? workspace.issueToken() : workspace.botToken,
                "bot_user_id",
                workspace.botUserId,
                "team",
                SlackJsonUtils.createObject("id", workspace.id),
                "enterprise",
                SlackJsonUtils.createObject("id", workspace.enterpriseId),
                "is_enterprise_install",
                false);
    }

    private byte[] handleResponseUrlPost(String id, JsonNode message) {
        ResponseUrlRegistration registration = responseUrls.get(id);
        if (registration == null || registration.useCount().incrementAndGet() > MAX_RESPONSE_URL_USES) {
            throw new FakeSlackApiException("used_url");
        }
        createWebApi(registration.workspace()).validateMessage(message);
        registration.messageConsumer().accept(message);
        return "ok".getBytes(UTF_8);
    }

    private FakeSlackWorkspace getWorkspaceByToken(String token) {
        return workspaces.values().stream()
                .filter(workspace -> !token.isEmpty() && workspace.botToken.equals(token))
                .findFirst()
                .orElseThrow(() -> new FakeSlackApiException("invalid_auth"));
    }

    private static byte[] toUtf8Bytes(JsonNode json) {
        return json.toString().getBytes(UTF_8);
    }

    private static void sendResponse(HttpExchange exchange, int status, byte[] body) throws IOException {
        exchange.sendResponseHeaders(status, body.length);
        exchange.getResponseBody().write(body);
    }
}
