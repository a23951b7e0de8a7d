package dev.tabletalk.bot.adapter.teams.web;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tabletalk.bot.chat.platform.MessageDeliveryException;
import dev.tabletalk.bot.service.identity.ConversationAddress;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/// A client for the Bot Connector API, through which a bot sends messages in Teams. A conversation's route is its
/// service URL. The bot's access token is sent to that URL, so a route must come only from an activity whose token
/// contained it.
public final class BotConnectorClient {
    /// Separates a channel id from the id of a thread's root message in a conversation id.
    public static final String THREAD_ID_SEPARATOR = ";messageid=";

    private static final int PAGE_SIZE = 500;

    /// Enough for a team's maximum of 25,000 members, even if Teams returns pages smaller than `PAGE_SIZE`.
    private static final int MAX_PAGES = 500;

    private final TeamsHttpClient httpClient;
    private final Optional<TeamsAccessTokenProvider> tokenProvider;
    private final TeamsTenantAllowList allowedTenants;
    private final String appId;

    /// Creates the client.
    ///
    /// @param tokenProvider empty for the Agents Playground
    public BotConnectorClient(
            TeamsHttpClient httpClient,
            Optional<TeamsAccessTokenProvider> tokenProvider,
            TeamsTenantAllowList allowedTenants,
            String appId) {
        this.httpClient = httpClient;
        this.tokenProvider = tokenProvider;
        this.allowedTenants = allowedTenants;
        this.appId = appId;
    }

    /// Sends `message` and returns its id. The request is retried after a gateway error, so the message can be
    /// duplicated.
    public String sendMessage(ConversationAddress conversationAddress, JsonNode message) {
        return sendRequest(conversationAddress, "POST", buildActivitiesPath(conversationAddress), message.toString())
                .path("id")
                .asText("");
    }

    public void updateMessage(ConversationAddress conversationAddress, String messageId, ObjectNode message) {
        sendRequest(
                conversationAddress,
                "PUT",
                buildActivitiesPath(conversationAddress) + "/" + encodeUrlComponent(messageId),
                message.put("id", messageId).toString());
    }

    public void deleteMessage(ConversationAddress conversationAddress, String messageId) {
        sendRequest(
                conversationAddress,
                "DELETE",
                buildActivitiesPath(conversationAddress) + "/" + encodeUrlComponent(messageId),
                "");
    }

    /// Finds or creates the one-to-one chat with the user `teamsId`, through the route of `sourceConversation`,
    /// and returns its id.
    public String openDirectChat(ConversationAddress sourceConversation, String teamsId) {
        ObjectNode chat = TeamsHttpClient.JSON
                .createObjectNode()
                .put("isGroup", false)
                .put("tenantId", sourceConversation.workspace().id());
        chat.putObject("bot").put("id", "28:" + appId);
        chat.putArray("members").addObject().put("id", teamsId);
        chat.putObject("channelData")
                .putObject("tenant")
                .put("id", sourceConversation.workspace().id());
        JsonNode created = sendRequest(sourceConversation, "POST", "conversations", chat.toString());
        if (!created.hasNonNull("id")) {
            throw new MessageDeliveryException("no_direct_chat", false);
        }
        return created.path("id").asText();
    }

    public TeamsUserAccount fetchMember(ConversationAddress conversationAddress, String teamsId) {
        return TeamsUserAccount.fromJson(sendRequest(
                conversationAddress,
                "GET",
                "conversations/" + encodeUrlComponent(conversationAddress.channel()) + "/members/"
                        + encodeUrlComponent(teamsId),
                ""));
    }

    /// Returns all members of the conversation except bots. Throws instead of returning a partial list.
    public List<TeamsUserAccount> fetchRoster(ConversationAddress conversationAddress) {
        String firstPagePath = "conversations/" + encodeUrlComponent(conversationAddress.channel())
                + "/pagedmembers?pageSize=" + PAGE_SIZE;
        List<TeamsUserAccount> accounts = new ArrayList<>();
        String continuationToken = "";
        for (int pageIndex = 0; pageIndex < MAX_PAGES; pageIndex++) {
            JsonNode page = sendRequest(
                    conversationAddress,
                    "GET",
                    continuationToken.isEmpty()
                            ? firstPagePath
                            : firstPagePath + "&continuationToken=" + encodeUrlComponent(continuationToken),
                    "");
            page.path("members")
                    .valueStream()
                    .map(TeamsUserAccount::fromJson)
                    .filter(account -> !account.isBot())
                    .forEach(accounts::add);
            continuationToken = page.path("continuationToken").asText("");
            if (continuationToken.isEmpty()) {
                return accounts;
            }
        }
        throw new MessageDeliveryException("roster_too_long", false);
    }

    public String fetchTeamName(ConversationAddress sourceConversation, String teamId) {
        return sendRequest(sourceConversation, "GET", "teams/" + encodeUrlComponent(teamId), "")
                .path("name")
                .asText("");
    }

    /// Returns the channels of `teamId` as a JSON array. Each has an `id`, and may have a `name` and a `type`.
    public JsonNode fetchChannels(ConversationAddress sourceConversation, String teamId) {
        return sendRequest(sourceConversation, "GET", "teams/" + encodeUrlComponent(teamId) + "/conversations", "")
                .path("conversations");
    }

    private JsonNode sendRequest(ConversationAddress conversationAddress, String method, String path, String json) {
        // A stored job can outlive the settings under which its route was accepted, such as the Playground's.
        if (!allowedTenants.allowsWorkspace(conversationAddress.workspace())) {
            throw new MessageDeliveryException("tenant_not_allowed", false);
        }
        HttpRequest.Builder request = TeamsHttpClient.createRequestBuilder(
                        URI.create(conversationAddress.route() + "/v3/" + path))
                .method(method, json.isEmpty() ? BodyPublishers.noBody() : BodyPublishers.ofString(json))
                .header("Content-Type", "application/json; charset=utf-8");
        HttpRequest firstRequest = buildAuthorizedRequest(request);
        try {
            return httpClient.sendRequestWithRetries(firstRequest);
        } catch (MessageDeliveryException e) {
            if (!TeamsHttpClient.hasHttpStatus(e, 401)) {
                throw e;
            }
            tokenProvider.ifPresent(TeamsAccessTokenProvider::invalidateToken);
            return httpClient.sendRequestWithRetries(buildAuthorizedRequest(request));
        }
    }

    private HttpRequest buildAuthorizedRequest(HttpRequest.Builder request) {
        tokenProvider.ifPresent(provider -> request.setHeader(
                "Authorization", "Bearer " + provider.getAccessToken().plaintext()));
        return request.build();
    }

    private static String buildActivitiesPath(ConversationAddress conversationAddress) {
        return "conversations/"
                + encodeUrlComponent(conversationAddress.channel()
                        + conversationAddress
                                .thread()
                                .map(rootMessageId -> THREAD_ID_SEPARATOR + rootMessageId)
                                .orElse(""))
                + "/activities";
    }

    private static String encodeUrlComponent(String value) {
        return URLEncoder.encode(value, UTF_8).replace("+", "%20");
    }
}
