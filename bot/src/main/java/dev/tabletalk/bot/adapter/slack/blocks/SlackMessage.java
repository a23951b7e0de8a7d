package dev.tabletalk.bot.adapter.slack.blocks;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.slack.api.methods.RequestFormBuilder;
import com.slack.api.methods.request.chat.ChatPostMessageRequest;
import com.slack.api.methods.request.chat.ChatUpdateRequest;
import com.slack.api.model.Message;
import dev.tabletalk.bot.chat.reply.Reply;
import dev.tabletalk.bot.service.identity.ConversationAddress;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;
import okhttp3.FormBody;
import org.jspecify.annotations.Nullable;

/// A reply in Slack's message format. Its requests disable mention parsing, link unfurling and `mrkdwn` wherever
/// the method supports that.
///
/// @param text the escaped notification text, or the whole escaped message when `blocks` is empty
public record SlackMessage(String text, ArrayNode blocks) {
    private static final String PARSE_MODE = "none";
    private static final int MAX_BLOCKS = 50;
    private static final int MAX_NOTIFICATION_LENGTH = 300;

    /// Slack documents no limit for a whole message, but has rejected one of slightly more than 11,000 characters.
    private static final int MAX_FULL_LENGTH = 10_000;

    private static final int MAX_SIMPLE_LENGTH = 3_000;

    /// The detail levels of a message, in fallback order.
    public enum SlackMessageDetailLevel {
        FULL,
        /// Shorter, with tables as text.
        SIMPLE,
        TEXT_ONLY
    }

    /// Renders `reply` at `detailLevel`. The chart is omitted if `chartFileId` is empty.
    public static SlackMessage of(Reply reply, SlackMessageDetailLevel detailLevel, Optional<String> chartFileId) {
        var renderer = new SlackReplyRenderer(
                reply.parts(), detailLevel == SlackMessageDetailLevel.FULL ? MAX_FULL_LENGTH : MAX_SIMPLE_LENGTH);
        if (detailLevel == SlackMessageDetailLevel.TEXT_ONLY) {
            return new SlackMessage(
                    escapeMarkup(SlackTextTruncator.replaceBlankWithDash(renderer.renderPlainText())),
                    SlackBlockFactory.createArrayNode(List.of()));
        }
        List<ObjectNode> blocks = renderer.renderBlocks(
                MAX_BLOCKS,
                detailLevel == SlackMessageDetailLevel.FULL,
                chartPart -> chartFileId.map(fileId -> SlackBlockFactory.createImageBlock(chartPart, fileId)).stream()
                        .toList());
        if (!blocks.isEmpty()) {
            blocks.getFirst().put("block_id", UUID.randomUUID().toString());
        }
        return new SlackMessage(
                escapeMarkup(SlackTextTruncator.truncateWithEllipsis(reply.getFallbackText(), MAX_NOTIFICATION_LENGTH)),
                SlackBlockFactory.createArrayNode(blocks));
    }

    public static SlackMessage createProgressMessage(String text) {
        return new SlackMessage(
                text, SlackBlockFactory.createArrayNode(List.of(SlackBlockFactory.createProgressBlock(text))));
    }

    /// Returns whether `postedMessage`, read from the conversation history, is this message.
    public boolean matchesPostedMessage(Message postedMessage) {
        return blocks.isEmpty()
                ? text.equals(postedMessage.getText())
                : Stream.ofNullable(postedMessage.getBlocks())
                        .flatMap(List::stream)
                        .limit(1)
                        .anyMatch(block -> blocks.at("/0/block_id").asText().equals(block.getBlockId()));
    }

    public ChatPostMessageRequest toPostRequest(ConversationAddress address) {
        return ChatPostMessageRequest.builder()
                .channel(address.channel())
                .threadTs(address.thread().orElse(null))
                .text(text)
                .blocksAsString(serializeBlocks())
                .parse(PARSE_MODE)
                .mrkdwn(false)
                .linkNames(false)
                .unfurlLinks(false)
                .unfurlMedia(false)
                .build();
    }

    public ChatUpdateRequest toUpdateRequest(String channel, String ts) {
        return ChatUpdateRequest.builder()
                .channel(channel)
                .ts(ts)
                .text(text)
                .blocksAsString(serializeBlocks())
                .parse(PARSE_MODE)
                .linkNames(false)
                .build();
    }

    /// Returns the form for `chat.postEphemeral`. It is that of `chat.postMessage` plus `user`, because the SDK's
    /// ephemeral request cannot disable `mrkdwn` or unfurling.
    public FormBody.Builder toEphemeralForm(ConversationAddress address, String userId) {
        return RequestFormBuilder.toForm(toPostRequest(address)).add("user", userId);
    }

    /// Returns the JSON that shows this message, through a response URL, only to the user who supplied that URL.
    public String toResponseUrlJson(Optional<String> thread) {
        ObjectNode json = blocks.objectNode()
                .put("response_type", "ephemeral")
                .put("replace_original", false)
                .put("text", text)
                .put("parse", PARSE_MODE)
                .put("mrkdwn", false)
                .put("link_names", false)
                .put("unfurl_links", false)
                .put("unfurl_media", false);
        thread.ifPresent(ts -> json.put("thread_ts", ts));
        if (!blocks.isEmpty()) {
            json.set("blocks", blocks);
        }
        return json.toString();
    }

    private @Nullable String serializeBlocks() {
        return blocks.isEmpty() ? null : blocks.toString();
    }

    private static String escapeMarkup(String text) {
        return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;");
    }
}
