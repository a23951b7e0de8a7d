package dev.tabletalk.testkit.teams;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.tabletalk.testkit.LoopbackChatPlatform.ChatThreadAddress;
import dev.tabletalk.testkit.teams.FakeTeamsTenant.FakeTeamsConversation;
import dev.tabletalk.testkit.teams.FakeTeamsTenant.FakeTeamsUser;
import dev.tabletalk.testkit.teams.TeamsFaultInjector.TeamsInjectedFault;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URLDecoder;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/// A fake of Microsoft's services: the signing keys, the token service, the Bot Connector and OneDrive.
final class FakeTeamsServer implements AutoCloseable {
    static final String APP_ID = "5f3a9c1e-7b42-4d86-a0e5-c19d2b7f6a34";
    static final String APP_SECRET = "loopback~secret+of/the&app";

    /// The smallest page size that Teams uses, so that the bot must paginate.
    private static final int PAGE_SIZE = 50;

    private static final String CONVERSATION_PATH = "/amer/v3/conversations/([^/;]+)(?:;messageid=(\\w+))?";

    static {
        System.setProperty("sun.net.httpserver.nodelay", "true");
    }

    final FakeTeamsTenant tenant = new FakeTeamsTenant();
    final TeamsMessageRecorder messageRecorder = new TeamsMessageRecorder();
    final TeamsFaultInjector faultInjector = new TeamsFaultInjector();
    final FakeTeamsTokenIssuer tokenIssuer;
    final Map<String, ByteArrayOutputStream> oneDriveFiles = new ConcurrentHashMap<>();
    final Map<TeamsApiOperation, Integer> callCounts = new ConcurrentHashMap<>();

    private final AtomicLong idCounter = new AtomicLong(1_700_000_000_000L);
    private final ExecutorService executor = Executors.newVirtualThreadPerTaskExecutor();
    private final HttpServer http;
    private volatile String botToken = UUID.randomUUID().toString();

    private final List<FakeTeamsRoute> routes = List.of(
            new FakeTeamsRoute(
                    TeamsApiOperation.REPLACE,
                    "PUT " + CONVERSATION_PATH + "/activities/(\\w+)",
                    this::handleReplaceMessage),
            new FakeTeamsRoute(
                    TeamsApiOperation.SEND, "POST " + CONVERSATION_PATH + "/activities", this::handleSendMessage),
            new FakeTeamsRoute(
                    TeamsApiOperation.DELETE,
                    "DELETE " + CONVERSATION_PATH + "/activities/(\\w+)",
                    request -> createEmptyOrNotFoundResponse(
                            messageRecorder.deleteMessage(request.getPathGroup(1), request.getPathGroup(3)))),
            new FakeTeamsRoute(
                    TeamsApiOperation.MEMBER, "GET " + CONVERSATION_PATH + "/members/(.+)", this::handleGetMember),
            new FakeTeamsRoute(
                    TeamsApiOperation.ROSTER, "GET " + CONVERSATION_PATH + "/pagedmembers", this::handleGetRoster),
            new FakeTeamsRoute(
                    TeamsApiOperation.DIRECT_CHAT, "POST /amer/v3/conversations", this::handleCreateDirectChat),
            new FakeTeamsRoute(
                    TeamsApiOperation.TEAM, "GET /amer/v3/teams/([^/]+)(/conversations)?", this::handleGetTeam),
            new FakeTeamsRoute(TeamsApiOperation.KEYS, "GET /(openid|keys)", this::handleGetKeys),
            new FakeTeamsRoute(TeamsApiOperation.TOKEN, "POST /token", this::handleTokenRequest),
            new FakeTeamsRoute(TeamsApiOperation.UPLOAD, "PUT /amer/onedrive/(.+)", this::handleUpload),
            new FakeTeamsRoute(
                    TeamsApiOperation.DOWNLOAD,
                    "GET /amer/onedrive/(.+)",
                    request ->
                            new FakeTeamsResponse(200, getRequestedFile(request).toByteArray())));

    private record FakeTeamsRoute(
            TeamsApiOperation operation, Pattern requestLine, Function<FakeTeamsRequest, FakeTeamsResponse> handler) {
        FakeTeamsRoute(
                TeamsApiOperation operation,
                String requestLine,
                Function<FakeTeamsRequest, FakeTeamsResponse> handler) {
            this(operation, Pattern.compile(requestLine), handler);
        }
    }

    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    private record FakeTeamsRequest(HttpExchange exchange, MatchResult path, byte[] body) {
        String getPathGroup(int group) {
            return Objects.requireNonNullElse(path.group(group), "");
        }

        String getHeader(String name) {
            return Objects.requireNonNullElse(exchange.getRequestHeaders().getFirst(name), "");
        }
    }

    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    private record FakeTeamsResponse(int status, byte[] body) {
        static FakeTeamsResponse of(int status, Object... namesAndValues) {
            return new FakeTeamsResponse(
                    status,
                    TeamsJsonUtils.createObject(namesAndValues).toString().getBytes(UTF_8));
        }

        static FakeTeamsResponse createError(int status, String code) {
            return of(status, "error", TeamsJsonUtils.createObject("code", code));
        }
    }

    FakeTeamsServer() {
        try {
            http = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 1024);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        tokenIssuer = new FakeTeamsTokenIssuer(APP_ID, getServiceUrl());
        http.createContext("/", this::handleExchange);
        http.setExecutor(executor);
        http.start();
    }

    String getBaseUrl() {
        return "http://127.0.0.1:" + http.getAddress().getPort();
    }

    String getServiceUrl() {
        return getBaseUrl() + "/amer/";
    }

    String generateId() {
        return String.valueOf(idCounter.incrementAndGet());
    }

    /// Stores `content` as the OneDrive file `id` and returns its URL.
    String storeFile(String id, byte[] content) {
        oneDriveFiles.computeIfAbsent(id, _ -> new ByteArrayOutputStream()).writeBytes(content);
        return getServiceUrl() + "onedrive/" + id;
    }

    void revokeBotToken() {
        botToken = UUID.randomUUID().toString();
    }

    @Override
    public void close() {
        http.stop(0);
        executor.shutdownNow();
    }

    private void handleExchange(HttpExchange exchange) throws IOException {
        try (exchange) {
            FakeTeamsResponse response =
                    routeRequest(exchange, exchange.getRequestBody().readAllBytes());
            exchange.sendResponseHeaders(response.status(), response.body().length);
            exchange.getResponseBody().write(response.body());
        }
    }

    private FakeTeamsResponse routeRequest(HttpExchange exchange, byte[] body) {
        String requestLine =
                exchange.getRequestMethod() + " " + exchange.getRequestURI().getPath();
        for (FakeTeamsRoute route : routes) {
            Matcher path = route.requestLine().matcher(requestLine);
            if (path.matches()) {
                return executeRoute(route, new FakeTeamsRequest(exchange, path, body));
            }
        }
        return createEmptyOrNotFoundResponse(false);
    }

    private FakeTeamsResponse executeRoute(FakeTeamsRoute route, FakeTeamsRequest request) {
        callCounts.merge(route.operation(), 1, Integer::sum);
        // Only Bot Connector requests may carry the bot's token. On any other request it would be leaked.
        if (!request.getHeader("Authorization")
                .equals(request.getPathGroup(0).contains("/v3/") ? "Bearer " + botToken : "")) {
            return FakeTeamsResponse.createError(401, "Unauthorized");
        }
        Optional<TeamsInjectedFault> fault = faultInjector.pollFault(route.operation());
        if (fault.isEmpty()) {
            return route.handler().apply(request);
        }
        fault.get()
                .retryAfterSeconds()
                .ifPresent(seconds -> request.exchange().getResponseHeaders().set("Retry-After", seconds.toString()));
        byte[] body = fault.get().executesRequest()
                ? route.handler().apply(request).body()
                : FakeTeamsResponse.createError(0, "InjectedFault").body();
        return new FakeTeamsResponse(fault.get().status(), body);
    }

    private FakeTeamsResponse handleSendMessage(FakeTeamsRequest request) {
        return validateAndHandleMessage(request, message -> {
            String id = generateId();
            messageRecorder.addMessage(new TeamsMessageSnapshot(
                    new ChatThreadAddress(request.getPathGroup(1), request.getPathGroup(2)), id, message));
            return FakeTeamsResponse.of(201, "id", id);
        });
    }

    private FakeTeamsResponse handleReplaceMessage(FakeTeamsRequest request) {
        return validateAndHandleMessage(
                request,
                message -> createEmptyOrNotFoundResponse(
                        messageRecorder.replaceMessage(request.getPathGroup(1), request.getPathGroup(3), message)));
    }

    private FakeTeamsResponse validateAndHandleMessage(
            FakeTeamsRequest request, Function<JsonNode, FakeTeamsResponse> messageHandler) {
        JsonNode message = TeamsJsonUtils.parse(request.body());
        return handleConversationRequest(request, conversation -> {
            boolean isDirectChat = conversation.kind().equals("personal");
            if (isDirectChat && tenant.usersBlockingBot.containsAll(conversation.members())) {
                return FakeTeamsResponse.createError(403, "ConversationBlockedByUser");
            }
            if (faultInjector.isTooLarge(new String(request.body(), UTF_8), message)) {
                return FakeTeamsResponse.createError(413, "MessageSizeTooBig");
            }
            boolean isAdaptiveCard =
                    message.at("/attachments/0/contentType").asText().equals(TeamsMessageSnapshot.ADAPTIVE_CARD);
            return message.has("text") || !(isAdaptiveCard || isDirectChat)
                    ? FakeTeamsResponse.createError(400, "BadSyntax")
                    : messageHandler.apply(message);
        });
    }

    private FakeTeamsResponse handleGetMember(FakeTeamsRequest request) {
        return handleConversationRequest(
                request,
                conversation -> tenant.findUser(request.getPathGroup(3))
                        .filter(fakeTeamsUser -> conversation.members().contains(fakeTeamsUser.id()))
                        .map(fakeTeamsUser -> new FakeTeamsResponse(
                                200,
                                tenant.buildAccountJson(fakeTeamsUser)
                                        .toString()
                                        .getBytes(UTF_8)))
                        .orElse(FakeTeamsResponse.createError(404, "MemberNotFoundInConversation")));
    }

    private FakeTeamsResponse handleGetRoster(FakeTeamsRequest request) {
        String query = request.exchange().getRequestURI().getQuery();
        int offset = query.contains("continuationToken")
                ? Integer.parseInt(query.replaceFirst(".*continuationToken=", ""))
                : 0;
        return handleConversationRequest(request, conversation -> {
            // Guests and external users are sorted last, so that a bot that reads only the first page misses them.
            List<ObjectNode> page = conversation.members().stream()
                    .map(tenant::getUser)
                    .sorted(Comparator.comparing(FakeTeamsUser::role).thenComparing(FakeTeamsUser::id))
                    .skip(offset)
                    .limit(PAGE_SIZE)
                    .map(tenant::buildAccountJson)
                    .toList();
            int nextOffset = offset + PAGE_SIZE;
            return nextOffset < conversation.members().size()
                    ? FakeTeamsResponse.of(200, "members", page, "continuationToken", String.valueOf(nextOffset))
                    : FakeTeamsResponse.of(200, "members", page);
        });
    }

    private FakeTeamsResponse handleCreateDirectChat(FakeTeamsRequest request) {
        JsonNode requestJson = TeamsJsonUtils.parse(request.body());
        return tenant.findUser(requestJson.at("/members/0/id").asText())
                .filter(_ -> requestJson.at("/channelData/tenant/id").asText().equals(tenant.id))
                .map(fakeTeamsUser -> FakeTeamsResponse.of(201, "id", fakeTeamsUser.getDirectChatId()))
                .orElse(FakeTeamsResponse.createError(400, "BadArgument"));
    }

    private FakeTeamsResponse handleGetTeam(FakeTeamsRequest request) {
        return handleConversationRequest(
                request,
                team -> request.getPathGroup(2).isEmpty()
                        ? FakeTeamsResponse.of(200, "id", team.id(), "name", "Company")
                        : FakeTeamsResponse.of(
                                200,
                                "conversations",
                                List.of(TeamsJsonUtils.createObject(
                                        "id", team.id(), "name", team.name(), "type", team.channelType()))));
    }

    private FakeTeamsResponse handleGetKeys(FakeTeamsRequest request) {
        return request.getPathGroup(1).equals("openid")
                ? FakeTeamsResponse.of(200, "issuer", FakeTeamsTokenIssuer.ISSUER, "jwks_uri", getBaseUrl() + "/keys")
                : new FakeTeamsResponse(
                        200, tokenIssuer.buildKeySet().toString().getBytes(UTF_8));
    }

    private FakeTeamsResponse handleTokenRequest(FakeTeamsRequest request) {
        List<String> form = Pattern.compile("&")
                .splitAsStream(new String(request.body(), UTF_8))
                .map(pair -> URLDecoder.decode(pair, UTF_8))
                .toList();
        if (!form.containsAll(List.of(
                "grant_type=client_credentials",
                "client_id=" + APP_ID,
                "scope=" + FakeTeamsTokenIssuer.ISSUER + "/.default"))) {
            return FakeTeamsResponse.of(400, "error", "unauthorized_client", "error_codes", List.of(700016));
        }
        return form.contains("client_secret=" + APP_SECRET)
                ? FakeTeamsResponse.of(200, "token_type", "Bearer", "expires_in", 3599, "access_token", botToken)
                : FakeTeamsResponse.of(401, "error", "invalid_client", "error_codes", List.of(7000215));
    }

    private FakeTeamsResponse handleUpload(FakeTeamsRequest request) {
        ByteArrayOutputStream file = getRequestedFile(request);
        if (!request.getHeader("Content-Range")
                .startsWith("bytes %d-%d/".formatted(file.size(), file.size() + request.body().length - 1))) {
            return FakeTeamsResponse.createError(416, "invalidRange");
        }
        file.writeBytes(request.body());
        return FakeTeamsResponse.of(request.getHeader("Content-Range").endsWith("/" + file.size()) ? 201 : 202);
    }

    private ByteArrayOutputStream getRequestedFile(FakeTeamsRequest request) {
        return Objects.requireNonNull(oneDriveFiles.get(request.getPathGroup(1)));
    }

    private FakeTeamsResponse handleConversationRequest(
            FakeTeamsRequest request, Function<FakeTeamsConversation, FakeTeamsResponse> handler) {
        return Optional.ofNullable(tenant.conversations.get(request.getPathGroup(1)))
                .map(handler)
                .orElseGet(() -> FakeTeamsResponse.createError(404, "ConversationNotFound"));
    }

    private static FakeTeamsResponse createEmptyOrNotFoundResponse(boolean found) {
        return found ? FakeTeamsResponse.of(200) : FakeTeamsResponse.createError(404, "NotFound");
    }
}
