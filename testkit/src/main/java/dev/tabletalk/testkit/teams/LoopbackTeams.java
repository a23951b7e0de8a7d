package dev.tabletalk.testkit.teams;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tabletalk.testkit.LoopbackChatPlatform;
import dev.tabletalk.testkit.teams.FakeTeamsTenant.FakeTeamsUser;
import java.time.Duration;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Consumer;

/// A fake Teams tenant served on the loopback interface. It responds immediately, signs the activities that it sends,
/// and rejects the requests that Teams would reject. Methods that send an activity return after the bot has
/// acknowledged it.
public final class LoopbackTeams implements LoopbackChatPlatform {
    private static final String MENTION = "<at>" + TeamsActivitySender.BOT_NAME + "</at>";

    private final FakeTeamsServer server = new FakeTeamsServer();
    private final FakeTeamsTenant tenant = server.tenant;
    private final TeamsMessageRecorder messageRecorder = server.messageRecorder;
    private final TeamsActivitySender activitySender = new TeamsActivitySender(server);
    private final TeamsInteractionSimulator interactionSimulator =
            new TeamsInteractionSimulator(server, activitySender);
    private volatile JsonNode lastActivity = TeamsJsonUtils.createObject();

    /// The replacement of a progress card by its reply.
    ///
    /// @param latency the time since just before the last message in that conversation was sent to the bot
    public record TeamsReplyEvent(ChatThreadAddress address, boolean hasChart, Duration latency) {}

    // Setup

    @Override
    public String getSettingsToml() {
        String admins = tenant.users.values().stream()
                .filter(fakeTeamsUser -> fakeTeamsUser.role() == ChatUserRole.ADMIN)
                .map(fakeTeamsUser -> "\"" + fakeTeamsUser.id() + "\"")
                .collect(joining(", "));
        return """
                [teams]
                app_id = "%s"
                app_secret = "%s"
                tenant_id = "%s"
                admins = [%s]
                openid_url = "%s/openid"
                token_url = "%s/token"
                """.formatted(
                        FakeTeamsServer.APP_ID,
                        FakeTeamsServer.APP_SECRET,
                        tenant.id,
                        admins,
                        server.getBaseUrl(),
                        server.getBaseUrl());
    }

    @Override
    public void connectToBot(int botPort) {
        activitySender.ports.addFirst(botPort);
        activitySender.ports.removeIf(port -> port != botPort);
    }

    /// Adds a replica. Activities are sent to the replicas in round-robin order, skipping any that is unreachable.
    public void connectReplica(int botPort) {
        activitySender.ports.add(botPort);
    }

    public String getServiceUrl() {
        return server.getServiceUrl();
    }

    public String getTenantId() {
        return tenant.id;
    }

    // Users and channels

    @Override
    public String addUser(String name, ChatUserRole role, ZoneId zone) {
        return tenant.addUser(UUID.randomUUID().toString(), name, role, zone).id();
    }

    public String getEmail(String person) {
        return tenant.getUser(person).getEmail();
    }

    /// Makes the bot's later messages to the one-to-one chat of `person` fail.
    public void blockBot(String person) {
        tenant.usersBlockingBot.add(person);
    }

    @Override
    public String addChannel(String name, String... people) {
        return tenant.createConversation(
                "19:" + server.generateId() + "@thread.tacv2", "channel", name, "standard", people);
    }

    /// Creates a shared channel, which teams of other organisations can read without being in its roster.
    public String createSharedChannel(String name, String... people) {
        return tenant.createConversation(
                "19:" + server.generateId() + "@thread.tacv2", "channel", name, "shared", people);
    }

    public String createGroupChat(String... people) {
        return tenant.createConversation("19:" + server.generateId() + "@thread.v2", "groupChat", "", "", people);
    }

    public String createMeetingChat(String... people) {
        return tenant.createConversation(
                "19:meeting_" + server.generateId() + "@thread.v2", "groupChat", "", "", people);
    }

    public void joinChannel(String person, String channel) {
        tenant.getConversation(channel).members().add(person);
        FakeTeamsUser newMember = tenant.getUser(person);
        ObjectNode update =
                activitySender.buildActivity("conversationUpdate", person, new ChatThreadAddress(channel, ""));
        update.putArray("membersAdded")
                .add(TeamsJsonUtils.createObject("id", newMember.getTeamsId(), "aadObjectId", newMember.id()));
        activitySender.deliverActivity(update);
    }

    // Sending messages

    @Override
    public ChatThreadAddress mentionBot(String person, String channel, String text) {
        return sendActivity(buildMessageActivity(person, new ChatThreadAddress(channel, ""), text));
    }

    @Override
    public void sendFollowUp(String person, ChatThreadAddress chatThreadAddress, String text) {
        sendActivity(buildMessageActivity(person, chatThreadAddress, text));
    }

    @Override
    public ChatThreadAddress sendDirectMessage(String person, String text) {
        return sendActivity(buildMessageActivity(person, getDirectChat(person), text));
    }

    public ChatThreadAddress getDirectChat(String person) {
        return new ChatThreadAddress(tenant.getUser(person).getDirectChatId(), "");
    }

    @Override
    public ChatThreadAddress sendAttachment(String person, String text, String fileName, byte[] content) {
        ObjectNode message = buildMessageActivity(person, getDirectChat(person), text);
        message.putArray("attachments")
                .add(TeamsJsonUtils.createObject(
                        "contentType",
                        "application/vnd.microsoft.teams.file.download.info",
                        "name",
                        fileName,
                        "content",
                        TeamsJsonUtils.createObject("downloadUrl", server.storeFile(server.generateId(), content))));
        return sendActivity(message);
    }

    /// Builds a message to the bot without sending it, so that a test can modify it. Outside a one-to-one chat it
    /// mentions the bot.
    public ObjectNode buildMessageActivity(String person, ChatThreadAddress chatThreadAddress, String text) {
        ObjectNode message = activitySender.buildActivity("message", person, chatThreadAddress);
        if (tenant.getConversation(chatThreadAddress.channel()).kind().equals("personal")) {
            return message.put("text", text);
        }
        message.putArray("entities")
                .add(TeamsJsonUtils.createObject(
                        "type",
                        "mention",
                        "text",
                        MENTION,
                        "mentioned",
                        TeamsJsonUtils.createObject(
                                "id", TeamsActivitySender.BOT_ID, "name", TeamsActivitySender.BOT_NAME)));
        return message.put("text", MENTION + "&nbsp;" + text);
    }

    /// Sends `activity` with a valid token, and returns the conversation in which the reply is expected.
    public ChatThreadAddress sendActivity(JsonNode activity) {
        String[] ids = activity.at("/conversation/id").asText().split(";messageid=", 2);
        var chatThreadAddress = new ChatThreadAddress(ids[0], ids.length == 2 ? ids[1] : "");
        lastActivity = activity;
        messageRecorder.recordRequestTime(chatThreadAddress);
        activitySender.deliverActivity(activity);
        return chatThreadAddress;
    }

    /// Posts `body` and `headers` to the bot's endpoint, and returns the HTTP status.
    public int postRequest(String body, Map<String, String> headers) {
        return activitySender.postRequest(body, headers).statusCode();
    }

    @Override
    public void redeliverLastMessage() {
        activitySender.deliverActivity(lastActivity);
    }

    // Reading and clicking

    /// Waits for the next reply. A file consent card counts as a reply, and reading its file accepts it.
    @Override
    public RenderedChatContent awaitReply(ChatThreadAddress chatThreadAddress) {
        return interactionSimulator.attachFileAcceptor(messageRecorder.awaitLookupResult(
                "a reply in " + chatThreadAddress,
                () -> messageRecorder.takeUnreadMessage(
                        chatThreadAddress.channel(),
                        message -> message.address().equals(chatThreadAddress)
                                && !message.hasContentType(TeamsMessageSnapshot.FILE_INFO_CARD))));
    }

    @Override
    public RenderedChatContent awaitPrivateReply(String person) {
        return awaitReply(getDirectChat(person));
    }

    @Override
    public List<RenderedChatContent> getChannelMessages(String channel) {
        return messageRecorder.listMessages(channel).stream()
                .filter(message -> !message.isPlaceholder())
                .map(interactionSimulator::attachFileAcceptor)
                .toList();
    }

    /// Returns the number of progress cards that are currently in `channel`.
    public long countProgressCards(String channel) {
        return messageRecorder.listMessages(channel).stream()
                .filter(TeamsMessageSnapshot::isPlaceholder)
                .count();
    }

    @Override
    public Optional<RenderedChatContent> clickButton(String person, RenderedChatContent card, String label) {
        return interactionSimulator.clickButton(person, (TeamsMessageSnapshot) card, label);
    }

    @Override
    public Optional<RenderedChatContent> submitForm(
            String person, RenderedChatContent form, Map<String, List<String>> values) {
        return interactionSimulator.submitForm(person, (TeamsMessageSnapshot) form, values);
    }

    /// Sends `help` and returns the reply to it, skipping earlier unread messages.
    @Override
    public RenderedChatContent openHomeView(String person) {
        ObjectNode help = buildMessageActivity(person, getDirectChat(person), "help");
        String chat = sendActivity(help).channel();
        return messageRecorder.awaitLookupResult(
                "help",
                () -> messageRecorder.takeUnreadMessage(
                        chat, message -> message.id().compareTo(help.path("id").asText()) > 0));
    }

    /// Accepts the file of `consentCard` as `person`, without waiting for the upload. If `uploadUrl` is empty, a
    /// URL on this server is used.
    public void acceptFile(String person, RenderedChatContent consentCard, Optional<String> uploadUrl) {
        interactionSimulator.sendConsentResponse(
                getDirectChat(person),
                (TeamsMessageSnapshot) consentCard,
                "accept",
                uploadUrl.orElseGet(() -> server.storeFile(server.generateId(), new byte[0])));
    }

    public void declineFile(String person, RenderedChatContent consentCard) {
        interactionSimulator.sendConsentResponse(
                getDirectChat(person), (TeamsMessageSnapshot) consentCard, "decline", "");
    }

    // Faults and measurements

    public TeamsFaultInjector getFaultInjector() {
        return server.faultInjector;
    }

    public FakeTeamsTokenIssuer getTokenIssuer() {
        return server.tokenIssuer;
    }

    /// Invalidates the bot's access token, so that the bot must fetch a new one.
    public void revokeBotToken() {
        server.revokeBotToken();
    }

    /// Returns the number of calls of each operation.
    public Map<TeamsApiOperation, Integer> getCallCounts() {
        return Map.copyOf(server.callCounts);
    }

    /// Sets the listener for replies. It blocks the fake server while it runs, so it should only record the event.
    public void setReplyListener(Consumer<TeamsReplyEvent> listener) {
        messageRecorder.setReplyListener(listener);
    }

    /// Sets the listener that receives the latency of each acknowledgement.
    public void setAckListener(Consumer<Duration> listener) {
        activitySender.ackListener = listener;
    }

    /// Discards the recorded messages, so that a long run can measure the bot's memory. Call it only when no
    /// message is in progress.
    public void clearMessages() {
        messageRecorder.clearMessages();
    }

    @Override
    public void close() {
        activitySender.close();
        server.close();
    }
}
