package dev.tabletalk.testkit.slack;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tabletalk.testkit.LoopbackChatPlatform;
import java.net.URI;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;

/// A fake Slack workspace served on the loopback interface. It responds immediately, rejects what Slack would reject,
/// and delivers by signed HTTP unless it is created with Socket Mode. Methods that send something return once the bot
/// has acknowledged it.
public final class LoopbackSlack implements LoopbackChatPlatform {
    private final FakeSlackServer server;
    private final FakeSlackWorkspace workspace;
    private final SlackEventSimulator eventSimulator;
    private final SlackInteractionSimulator interactionSimulator;

    /// Records that Slack received a reply, or the later update that adds its chart.
    ///
    /// @param latency the time since just before the last message at `address` was sent to the bot
    public record SlackReplyEvent(ChatThreadAddress address, boolean hasChart, Duration latency) {}

    /// Creates a workspace in which the app is installed. Its bot token is included in [#getSettingsToml].
    public LoopbackSlack() {
        this(new FakeSlackServer());
        workspace.issueToken();
    }

    private LoopbackSlack(FakeSlackServer server) {
        this.server = server;
        this.workspace = server.addWorkspace(SlackIdGenerator.generateId("E"));
        this.eventSimulator = new SlackEventSimulator(workspace, server.eventSender);
        this.interactionSimulator = new SlackInteractionSimulator(workspace, server);
    }

    /// Creates a workspace that delivers over Socket Mode.
    public static LoopbackSlack createWithSocketMode() {
        var slack = new LoopbackSlack();
        slack.server.eventSender.enableSocketMode();
        return slack;
    }

    // Setup

    @Override
    public String getSettingsToml() {
        String transport = server.eventSender.getSocketServer().isPresent()
                ? "app_token = \"" + FakeSlackServer.APP_TOKEN + "\""
                : "signing_secret = \"" + SlackEventSender.SIGNING_SECRET + "\"";
        return """
                [slack]
                api_url = "%sapi/"
                bot_token = "%s"
                %s
                """.formatted(server.getBaseUrl(), workspace.botToken, transport);
    }

    /// Returns [#getSettingsToml] plus the OAuth credentials that let other workspaces call [#installApp].
    public String getSettingsTomlWithOAuth() {
        return getSettingsToml() + """
                client_id = "%s"
                client_secret = "%s"
                """.formatted(FakeSlackServer.CLIENT_ID, FakeSlackServer.CLIENT_SECRET);
    }

    @Override
    public void connectToBot(int botPort) {
        server.eventSender.setBotPort(botPort);
    }

    /// Adds a replica. Deliveries are distributed round-robin and skip unreachable replicas.
    public void connectReplica(int botPort) {
        server.eventSender.addBotPort(botPort);
    }

    public String getTeamId() {
        return workspace.id;
    }

    public String getBotUserId() {
        return workspace.botUserId;
    }

    public String getBotToken() {
        return workspace.botToken;
    }

    // Workspaces

    /// Adds another organisation's workspace on the same server, without the app installed. It is closed with this
    /// workspace.
    public LoopbackSlack addWorkspace() {
        return new LoopbackSlack(server);
    }

    /// Performs the OAuth flow as an admin's browser would, and returns the bot's final response.
    public HttpResponse<String> installApp() {
        HttpResponse<String> startResponse = server.eventSender.sendBrowserRequest("/slack/install", "");
        JsonNode authorizeParameters = SlackJsonUtils.decodeForm(
                URI.create(startResponse.headers().firstValue("Location").orElseThrow())
                        .getRawQuery());
        String cookie =
                startResponse.headers().firstValue("Set-Cookie").orElseThrow().split(";", 2)[0];
        String query = SlackJsonUtils.encodeForm(SlackJsonUtils.createObject(
                "code", server.issueOAuthCode(workspace), "state", authorizeParameters.path("state")));
        return server.eventSender.sendBrowserRequest("/slack/oauth_redirect?" + query, cookie);
    }

    public void revokeToken() {
        workspace.botToken = "";
        eventSimulator.sendEvent(SlackJsonUtils.createObject(
                "type", "tokens_revoked", "tokens", SlackJsonUtils.createObject("bot", List.of(workspace.botUserId))));
    }

    public void uninstallApp() {
        revokeToken();
        eventSimulator.sendEvent(SlackJsonUtils.createObject("type", "app_uninstalled"));
    }

    /// Delivers an `app_uninstalled` event whose timestamp is `age` in the past, as a late retry would.
    public void redeliverUninstall(Duration age) {
        eventSimulator.sendEvent(SlackJsonUtils.createObject(
                "type", "app_uninstalled", "event_ts", Instant.now().minus(age).getEpochSecond()));
    }

    // Users and channels

    @Override
    public String addUser(String name, ChatUserRole role, ZoneId zone) {
        String userId = SlackIdGenerator.generateId("U");
        workspace.putUser(userId, name, role, zone);
        return userId;
    }

    /// Adds an admin of another workspace in the same Enterprise Grid organisation.
    public String addSiblingWorkspaceAdmin(String name) {
        String userId = addUser(name, ChatUserRole.ADMIN, ZoneOffset.UTC);
        workspace
                .getUser(userId)
                .put("team_id", "TSIBLING001")
                .set("enterprise_user", SlackJsonUtils.createObject("enterprise_id", workspace.enterpriseId));
        return userId;
    }

    public void changeRole(String userId, ChatUserRole role) {
        JsonNode user = workspace.getUser(userId);
        workspace.putUser(
                userId,
                user.path("real_name").asText(),
                role,
                ZoneId.of(user.path("tz").asText()));
        eventSimulator.sendEvent(SlackJsonUtils.createObject("type", "user_change", "user", workspace.getUser(userId)));
    }

    @Override
    public String addChannel(String name, String... userIds) {
        String channel = addChannelWithoutBot(name, userIds);
        workspace.addChannelMember(workspace.getChannel(channel), workspace.botUserId);
        return channel;
    }

    public String addChannelWithoutBot(String name, String... userIds) {
        return workspace.createChannel("C", name, List.of(userIds)).id;
    }

    /// Adds a direct chat between two users, which no app can read, and returns its id.
    public String addDirectChatWithoutBot(String firstUserId, String secondUserId) {
        return workspace.createChannel("D", "directmessage", List.of(firstUserId, secondUserId)).id;
    }

    public void joinChannel(String userId, String channel) {
        workspace.addChannelMember(workspace.getChannel(channel), userId);
        eventSimulator.sendEvent(
                SlackJsonUtils.createObject("type", "member_joined_channel", "user", userId, "channel", channel));
    }

    public void leaveChannel(String userId, String channel) {
        workspace.getChannel(channel).members.remove(userId);
        eventSimulator.sendEvent(
                SlackJsonUtils.createObject("type", "member_left_channel", "user", userId, "channel", channel));
    }

    /// Shares the channel with another organisation through Slack Connect.
    public void shareChannelExternally(String channel) {
        workspace.getChannel(channel).sharedExternally = true;
        eventSimulator.sendEvent(SlackJsonUtils.createObject(
                "type", "channel_shared", "channel", channel, "connected_team_id", "TOUTSIDE001"));
    }

    // Sending messages

    @Override
    public ChatThreadAddress mentionBot(String userId, String channel, String text) {
        return sendMessage(userId, new ChatThreadAddress(channel, ""), prependBotMention(text));
    }

    @Override
    public void sendFollowUp(String userId, ChatThreadAddress address, String text) {
        sendMessage(userId, address, prependBotMention(text));
    }

    @Override
    public ChatThreadAddress sendDirectMessage(String userId, String text) {
        return sendMessage(userId, getDirectChatAddress(userId), escapeMarkup(text));
    }

    public ChatThreadAddress getDirectChatAddress(String userId) {
        return new ChatThreadAddress(workspace.getOrCreateDirectChat(userId).id, "");
    }

    /// Returns the address of the thread under the top-level `message`.
    public ChatThreadAddress getThreadAddress(RenderedChatContent message) {
        var recordedMessage = (RecordedSlackContent) message;
        return new ChatThreadAddress(recordedMessage.getAddress().channel(), recordedMessage.getId());
    }

    /// Sends `markup` unescaped, so `<@U123>` is a mention. Returns the address at which a reply is expected.
    public ChatThreadAddress sendMessage(String userId, ChatThreadAddress address, String markup) {
        return eventSimulator.sendMessage(userId, address, markup, SlackJsonUtils.createObject());
    }

    /// Replies in `thread` with "Also send to the channel" selected.
    public void sendThreadBroadcast(String userId, ChatThreadAddress thread, String markup) {
        eventSimulator.sendMessage(userId, thread, markup, SlackJsonUtils.createObject("subtype", "thread_broadcast"));
    }

    @Override
    public ChatThreadAddress sendAttachment(String userId, String text, String fileName, byte[] content) {
        return sendAttachment(userId, getDirectChatAddress(userId), text, fileName, content);
    }

    /// Sends the bot a message with a file attachment at `address`.
    public ChatThreadAddress sendAttachment(
            String userId, ChatThreadAddress address, String text, String fileName, byte[] content) {
        var file = new FakeSlackFile(fileName, content.length);
        file.bytes = content.clone();
        file.completed = true;
        workspace.files.put(file.id, file);
        return eventSimulator.sendMessage(
                userId,
                address,
                prependBotMention(text),
                SlackJsonUtils.createObject(
                        "subtype",
                        "file_share",
                        "files",
                        List.of(SlackJsonUtils.createObject("id", file.id, "name", fileName))));
    }

    /// Sends a mention of the bot from another app.
    public void sendMentionFromOtherBot(ChatThreadAddress address, String text) {
        eventSimulator.sendMessage(
                addUser("Other app", ChatUserRole.MEMBER, ZoneOffset.UTC),
                address,
                prependBotMention(text),
                SlackJsonUtils.createObject("bot_id", "B0THERBOT1"));
    }

    /// Replaces the text of the last message with `markup`, which is not escaped.
    public void editLastMessage(String markup) {
        eventSimulator.editLastMessage(markup);
    }

    @Override
    public void redeliverLastMessage() {
        eventSimulator.redeliverLastMessage();
    }

    /// Sends a slash command such as `/ask`. Use [#awaitNewThread] to get the thread that it starts.
    public void sendSlashCommand(String userId, String channel, String command, String text) {
        interactionSimulator.sendCommand(userId, workspace.getChannel(channel), command, escapeMarkup(text));
    }

    // Reading and clicking

    @Override
    public RenderedChatContent awaitReply(ChatThreadAddress address) {
        return awaitNextMessage(
                "a reply in " + address,
                () -> workspace.recorder.getMessages(address.channel()).stream()
                        .filter(message -> message.getAddress().equals(address)));
    }

    /// Waits for the bot to post at the channel's top level, and returns the thread under that post.
    public ChatThreadAddress awaitNewThread(String channel) {
        return new ChatThreadAddress(
                channel, ((RecordedSlackContent) awaitReply(new ChatThreadAddress(channel, ""))).getId());
    }

    @Override
    public RenderedChatContent awaitPrivateReply(String userId) {
        String directChannelId = workspace.getOrCreateDirectChat(userId).id;
        return awaitNextMessage(
                "a private message to " + userId,
                () -> Stream.concat(
                                workspace.recorder.getMessages(directChannelId).stream(),
                                workspace.recorder.getEphemeralMessages(userId).stream())
                        .sorted(Comparator.comparing(RecordedSlackContent::getId)));
    }

    @Override
    public List<RenderedChatContent> getChannelMessages(String channel) {
        return workspace.recorder.getMessages(channel).stream()
                .filter(message -> !message.isPlaceholder())
                .<RenderedChatContent>map(message -> message)
                .toList();
    }

    /// Waits until the bot shows a progress status at `address`, and returns its text.
    public String awaitStatus(ChatThreadAddress address) {
        return workspace.recorder.awaitLookupResult(
                "a status in " + address, () -> workspace.recorder.findStatus(address));
    }

    public void awaitStatusCleared(ChatThreadAddress address) {
        workspace.recorder.awaitLookupResult(
                "the status to be cleared in " + address,
                () -> workspace.recorder.findStatus(address).isEmpty() ? Optional.of(address) : Optional.empty());
    }

    @Override
    public Optional<RenderedChatContent> clickButton(String userId, RenderedChatContent target, String label) {
        return interactionSimulator.clickButton(userId, (RecordedSlackContent) target, label);
    }

    @Override
    public Optional<RenderedChatContent> submitForm(
            String userId, RenderedChatContent form, Map<String, List<String>> values) {
        return interactionSimulator.submitForm(userId, (RecordedSlackContent) form, values);
    }

    @Override
    public RenderedChatContent openHomeView(String userId) {
        eventSimulator.sendEvent(SlackJsonUtils.createObject(
                "type",
                "app_home_opened",
                "tab",
                "home",
                "user",
                userId,
                "channel",
                workspace.getOrCreateDirectChat(userId).id));
        return awaitPublishedHomeTab(userId);
    }

    /// Waits for a published Home tab and returns its current content, without sending `app_home_opened`.
    public RenderedChatContent awaitPublishedHomeTab(String userId) {
        return workspace.recorder.awaitLookupResult("the Home tab", () -> workspace.recorder.findHomeTab(userId));
    }

    /// Waits until `userId` is shown a progress modal.
    public void awaitProgressModal(String userId) {
        workspace.recorder.awaitLookupResult(
                "a modal", () -> workspace.recorder.findModal(userId).filter(RecordedSlackContent::isPlaceholder));
    }

    // Faults and measurements

    public SlackFaultInjector getFaultInjector() {
        return server.faultInjector;
    }

    /// Closes every Socket Mode connection abruptly.
    public void dropSocketConnections() {
        server.eventSender.getSocketServer().orElseThrow().dropConnections();
    }

    /// Sends a refresh request on every Socket Mode connection, which makes the client reconnect.
    public void requestSocketReconnection() {
        server.eventSender.getSocketServer().orElseThrow().requestReconnection();
    }

    /// Returns the call count of each Web API method, across all workspaces.
    public Map<String, Integer> getCallCounts() {
        return server.getCallCounts();
    }

    /// Sets the listener for replies. It blocks the fake server while it runs, so it should only record the event.
    public void setReplyListener(Consumer<SlackReplyEvent> listener) {
        workspace.recorder.setReplyListener(listener);
    }

    /// Sets the listener that receives the latency of each acknowledgement. A mention produces two
    /// acknowledgements.
    public void setAckListener(Consumer<Duration> listener) {
        server.eventSender.setAckListener(listener);
    }

    /// Discards recorded messages and files, so that a long run can measure the bot's memory. Call it only when
    /// none is in flight.
    public void clearMessages() {
        workspace.recorder.clearMessages();
        workspace.files.clear();
    }

    @Override
    public void close() {
        server.close();
    }

    private RenderedChatContent awaitNextMessage(
            String description, Supplier<Stream<RecordedSlackContent>> candidates) {
        return workspace.recorder.awaitLookupResult(
                description,
                () -> candidates
                        .get()
                        .filter(RecordedSlackContent::tryClaimMessage)
                        .findFirst());
    }

    private String prependBotMention(String text) {
        return "<@" + workspace.botUserId + "> " + escapeMarkup(text);
    }

    private static String escapeMarkup(String text) {
        return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;");
    }
}
