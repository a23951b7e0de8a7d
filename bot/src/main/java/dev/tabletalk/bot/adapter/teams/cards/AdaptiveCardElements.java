package dev.tabletalk.bot.adapter.teams.cards;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tabletalk.bot.chat.reply.ReplyPart.ReplyTextStyle;
import java.util.List;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/// Factories for basic Adaptive Card elements. Text is always placed in `TextRun` elements, because the other text
/// elements interpret it as Markdown.
final class AdaptiveCardElements {
    /// Teams expands `{{DATE(…)}}` even inside a `TextRun`, unless the two opening braces are in different runs.
    private static final Pattern BETWEEN_BRACES = Pattern.compile("(?<=\\{)(?=\\{)");

    private AdaptiveCardElements() {}

    static ObjectNode createObjectNode() {
        return JsonNodeFactory.instance.objectNode();
    }

    static ObjectNode createElement(String type) {
        return createObjectNode().put("type", type);
    }

    static ObjectNode createParentElement(String type, String field, List<ObjectNode> children) {
        ObjectNode element = createElement(type);
        element.putArray(field).addAll(children);
        return element;
    }

    static ObjectNode createContainer(List<ObjectNode> items) {
        return createParentElement("Container", "items", items);
    }

    static ObjectNode createStyledText(ReplyTextStyle style, String text) {
        return switch (style) {
            case HEADING ->
                createRichTextBlock(text, run -> run.put("weight", "Bolder")).put("spacing", "Medium");
            case PROSE -> createPlainText(text);
            case WARNING -> createStyledContainer("warning", createPlainText("⚠️ " + text));
            case NOTE ->
                createRichTextBlock(text, run -> run.put("size", "Small").put("isSubtle", true))
                        .put("spacing", "Small");
            case CODE ->
                createStyledContainer(
                        "emphasis",
                        createRichTextBlock(
                                text, run -> run.put("fontType", "Monospace").put("size", "Small")));
        };
    }

    static ObjectNode createPlainText(String text) {
        return createRichTextBlock(text, _ -> {});
    }

    static ObjectNode createTitle(String text) {
        return createRichTextBlock(text, run -> run.put("weight", "Bolder").put("size", "Large"));
    }

    static ObjectNode createRichTextBlock(String text, Consumer<ObjectNode> runStyler) {
        ObjectNode block = createElement("RichTextBlock");
        ArrayNode inlines = block.putArray("inlines");
        // An empty `TextRun` can make the whole card render blank.
        BETWEEN_BRACES
                .splitAsStream(text.isEmpty() ? " " : text)
                .forEach(segment -> runStyler.accept(
                        inlines.addObject().put("type", "TextRun").put("text", segment)));
        return block;
    }

    /// Escapes `text` for properties that cannot contain a `TextRun`, so that it is not rendered as a link or a
    /// date.
    static String escapeMarkup(String text) {
        return BETWEEN_BRACES.matcher(text).replaceAll(" ").replace("](", "] (");
    }

    private static ObjectNode createStyledContainer(String style, ObjectNode content) {
        return createContainer(List.of(content)).put("style", style);
    }
}
