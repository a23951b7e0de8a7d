package dev.tabletalk.testkit.slack;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tabletalk.testkit.LoopbackChatPlatform.ChatThreadAddress;
import java.time.Instant;
import java.util.List;

/// Builds one workspace's events in Slack's format and sends them to the bot.
final class SlackEventSimulator {
    private final FakeSlackWorkspace workspace;
    private final SlackEventSender eventSender;
    private volatile List<JsonNode> lastMessagePayloads = List.of();

    SlackEventSimulator(FakeSlackWorkspace workspace, SlackEventSender eventSender) {
        this.workspace = workspace;
        this.eventSender = eventSender;
    }

    /// Sends a message and returns the address at which a reply is expected. A top-level message in a channel
    /// starts its own thread.
    ///
    /// @param extraFields additional event fields, such as `subtype`
    ChatThreadAddress sendMessage(String userId, ChatThreadAddress address, String markup, ObjectNode extraFields) {
        FakeSlackChannel channel = workspace.getChannel(address.channel());
        String ts = SlackIdGenerator.generateTimestamp();
        ObjectNode message = SlackJsonUtils.createObject(
                "type",
                "message",
                "user",
                userId,
                "team",
                workspace.getUser(userId).path("team_id"),
                "channel",
                channel.id,
                "channel_type",
                channel.isDirect() ? "im" : "channel",
                "text",
                markup,
                "ts",
                ts,
                "event_ts",
                ts);
        message.setAll(extraFields);
        boolean isReply = !address.thread().isEmpty();
        if (isReply) {
            message.put("thread_ts", address.thread());
        }
        ChatThreadAddress replyAddress =
                isReply || channel.isDirect() ? address : new ChatThreadAddress(channel.id, ts);
        workspace.recorder.recordUserMessage(replyAddress, isReply);
        List<JsonNode> payloads = buildMessageEnvelopes(message, message);
        lastMessagePayloads = payloads;
        payloads.forEach(payload -> eventSender.sendEvent(payload, 0));
        return replyAddress;
    }

    /// Sends an edit as a `message_changed` event and, if `markup` mentions the bot, as an `app_mention` with the
    /// original timestamp.
    void editLastMessage(String markup) {
        ObjectNode originalMessage = (ObjectNode) lastMessagePayloads.getLast().path("event");
        ObjectNode editedMessage = originalMessage.deepCopy().put("text", markup);
        editedMessage.set(
                "edited",
                SlackJsonUtils.createObject(
                        "user", originalMessage.path("user"), "ts", SlackIdGenerator.generateTimestamp()));
        ObjectNode changeEvent = SlackJsonUtils.createObject(
                "type",
                "message",
                "subtype",
                "message_changed",
                "channel",
                originalMessage.path("channel"),
                "channel_type",
                originalMessage.path("channel_type"),
                "ts",
                SlackIdGenerator.generateTimestamp(),
                "message",
                editedMessage,
                "previous_message",
                originalMessage);
        buildMessageEnvelopes(editedMessage, changeEvent).forEach(payload -> eventSender.sendEvent(payload, 0));
    }

    void redeliverLastMessage() {
        lastMessagePayloads.forEach(payload -> eventSender.sendEvent(payload, 1));
    }

    void sendEvent(JsonNode event) {
        eventSender.sendEvent(buildEnvelope(event), 0);
    }

    private List<JsonNode> buildMessageEnvelopes(ObjectNode message, JsonNode event) {
        boolean mentionsBot = message.path("text").asText().contains("<@" + workspace.botUserId + ">");
        if (!mentionsBot
                || workspace.getChannel(message.path("channel").asText()).isDirect()) {
            return List.of(buildEnvelope(event));
        }
        ObjectNode mention = message.deepCopy().put("type", "app_mention").remove(List.of("channel_type", "subtype"));
        return List.of(buildEnvelope(mention), buildEnvelope(event));
    }

    private JsonNode buildEnvelope(JsonNode event) {
        FakeSlackChannel channel = workspace.channels.get(event.path("channel").asText());
        return SlackJsonUtils.createObject(
                "type",
                "event_callback",
                // In a shared channel this is the author's workspace. Only `authorizations` names the app's workspace.
                "team_id",
                event.path("team").asText(workspace.id),
                "api_app_id",
                "A0LOOPBACK",
                "event_id",
                SlackIdGenerator.generateId("Ev"),
                "event_time",
                event.path("event_ts").isNumber()
                        ? event.path("event_ts").asLong()
                        : Instant.now().getEpochSecond(),
                "is_ext_shared_channel",
                channel != null && channel.sharedExternally,
                "authorizations",
                List.of(SlackJsonUtils.createObject(
                        "team_id", workspace.id, "user_id", workspace.botUserId, "is_bot", true)),
                "event",
                event);
    }
}
