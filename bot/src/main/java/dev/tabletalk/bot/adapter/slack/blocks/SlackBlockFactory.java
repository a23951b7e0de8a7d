package dev.tabletalk.bot.adapter.slack.blocks;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tabletalk.bot.chat.reply.ActionButton;
import dev.tabletalk.bot.chat.reply.ReplyPart.ChartPart;
import dev.tabletalk.bot.chat.reply.ReplyPart.LabeledValue;
import dev.tabletalk.bot.chat.reply.ReplyPart.ReplyTextStyle;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;

/// Creates Block Kit blocks within their size limits. Content that exceeds one block's limit is split across several
/// blocks.
final class SlackBlockFactory {
    static final int MAX_LABEL_LENGTH = 75;
    private static final int MAX_HEADER_LENGTH = 150;
    private static final int MAX_TEXT_LENGTH = 3000;
    private static final int MAX_ALT_TEXT_LENGTH = 500;
    private static final int BUTTONS_PER_BLOCK = 25;
    private static final int FACTS_PER_BLOCK = 25;

    private SlackBlockFactory() {}

    static ObjectNode createNodeWithType(String type) {
        return createObjectNode().put("type", type);
    }

    static ObjectNode createObjectNode() {
        return JsonNodeFactory.instance.objectNode();
    }

    static ArrayNode createArrayNode(List<? extends JsonNode> items) {
        return JsonNodeFactory.instance.arrayNode().addAll(items);
    }

    /// Returns a `plain_text` object with `text` truncated to `maxLength`. `emoji` is off, so that a value such as
    /// `10:100:2` is shown literally.
    static ObjectNode createPlainText(String text, int maxLength) {
        return createNodeWithType("plain_text")
                .put("text", SlackTextTruncator.truncateWithEllipsis(text, maxLength))
                .put("emoji", false);
    }

    static List<ObjectNode> createTextBlocks(ReplyTextStyle style, String text) {
        return switch (style) {
            case HEADING ->
                List.of(createNodeWithType("header").<ObjectNode>set("text", createPlainText(text, MAX_HEADER_LENGTH)));
            case PROSE -> splitIntoBlocks(text, SlackBlockFactory::createSectionBlock);
            case WARNING -> splitIntoBlocks(formatWarning(text), SlackBlockFactory::createSectionBlock);
            case NOTE ->
                splitIntoBlocks(
                        text,
                        chunk -> createContainerNode("context", List.of(createPlainText(chunk, MAX_TEXT_LENGTH))));
            case CODE ->
                splitIntoBlocks(
                        text,
                        chunk -> createContainerNode(
                                "rich_text",
                                List.of(createContainerNode(
                                        "rich_text_preformatted", List.of(createTextElement(chunk))))));
        };
    }

    static String formatWarning(String text) {
        return "⚠️ " + text;
    }

    /// Returns rich text with one line per fact and its label in bold. Section fields would need `mrkdwn` for
    /// bold, which would allow markup injection.
    static List<ObjectNode> createFactBlocks(List<LabeledValue> facts) {
        return SlackTextTruncator.partitionList(facts, FACTS_PER_BLOCK).stream()
                .map(batch -> createContainerNode("rich_text", List.of(createFactSection(batch))))
                .toList();
    }

    static List<ObjectNode> createButtonBlocks(List<ActionButton> buttons) {
        return SlackTextTruncator.partitionList(buttons, BUTTONS_PER_BLOCK).stream()
                .map(batch -> createContainerNode(
                        "actions",
                        IntStream.range(0, batch.size())
                                .mapToObj(i -> SlackButtonCodec.encodeButton(batch.get(i), i))
                                .toList()))
                .toList();
    }

    static ObjectNode createImageBlock(ChartPart chartPart, String fileId) {
        ObjectNode image = createNodeWithType("image")
                .put("alt_text", SlackTextTruncator.truncateWithEllipsis(chartPart.altText(), MAX_ALT_TEXT_LENGTH));
        image.putObject("slack_file").put("id", fileId);
        return image.set("title", createPlainText(chartPart.title(), MAX_HEADER_LENGTH));
    }

    /// Returns the block that marks a message or modal as a progress placeholder.
    static ObjectNode createProgressBlock(String text) {
        return createContainerNode("context", List.of(createPlainText(text, MAX_TEXT_LENGTH)))
                .put("block_id", "working");
    }

    private static ObjectNode createSectionBlock(String text) {
        return createNodeWithType("section").set("text", createPlainText(text, MAX_TEXT_LENGTH));
    }

    private static ObjectNode createFactSection(List<LabeledValue> facts) {
        List<ObjectNode> textElements = new ArrayList<>();
        for (int i = 0; i < facts.size(); i++) {
            textElements.add(createTextElement(facts.get(i).label())
                    .set("style", createObjectNode().put("bold", true)));
            textElements.add(createTextElement(
                    ": " + SlackTextTruncator.replaceBlankWithDash(facts.get(i).value())
                            + (i < facts.size() - 1 ? "\n" : "")));
        }
        return createContainerNode("rich_text_section", textElements);
    }

    private static ObjectNode createTextElement(String text) {
        return createNodeWithType("text").put("text", SlackTextTruncator.replaceBlankWithDash(text));
    }

    private static ObjectNode createContainerNode(String type, List<ObjectNode> elements) {
        return createNodeWithType(type).set("elements", createArrayNode(elements));
    }

    private static List<ObjectNode> splitIntoBlocks(String text, Function<String, ObjectNode> blockFactory) {
        return SlackTextTruncator.splitIntoChunks(text, MAX_TEXT_LENGTH).stream()
                .filter(chunk -> !chunk.isBlank())
                .map(chunk -> blockFactory.apply(chunk.stripTrailing()))
                .toList();
    }
}
