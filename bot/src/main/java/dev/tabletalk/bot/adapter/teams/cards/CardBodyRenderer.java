package dev.tabletalk.bot.adapter.teams.cards;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tabletalk.bot.chat.reply.ActionButton;
import dev.tabletalk.bot.chat.reply.ReplyPart;
import dev.tabletalk.bot.chat.reply.ReplyPart.ButtonGroupPart;
import dev.tabletalk.bot.chat.reply.ReplyPart.ChartPart;
import dev.tabletalk.bot.chat.reply.ReplyPart.DividerPart;
import dev.tabletalk.bot.chat.reply.ReplyPart.KeyValueListPart;
import dev.tabletalk.bot.chat.reply.ReplyPart.LabeledValue;
import dev.tabletalk.bot.chat.reply.ReplyPart.ReplyTextStyle;
import dev.tabletalk.bot.chat.reply.ReplyPart.TablePart;
import dev.tabletalk.bot.chat.reply.ReplyPart.TextPart;
import dev.tabletalk.core.presentation.DisplayTable;
import dev.tabletalk.core.text.TextTruncator;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;

/// Renders reply parts as the body of a card, within the given [CardContentLimits].
final class CardBodyRenderer {
    private static final int MAX_BUTTONS_PER_ROW = 5;

    /// Teams would truncate a longer label in a row with other buttons.
    private static final int MAX_SHARED_ROW_LABEL_LENGTH = 32;

    private final CardContentLimits limits;
    private final ObjectNode buttonData;
    private final List<ObjectNode> body = new ArrayList<>();

    private CardBodyRenderer(CardContentLimits limits, ObjectNode buttonData) {
        this.limits = limits;
        this.buttonData = buttonData;
    }

    static List<ObjectNode> renderBody(List<ReplyPart> parts, CardContentLimits limits, ObjectNode buttonData) {
        var renderer = new CardBodyRenderer(limits, buttonData);
        parts.stream().limit(limits.partCount()).forEach(renderer::addReplyPart);
        if (parts.size() > limits.partCount()) {
            renderer.addReplyPart(ReplyPart.createWarning("There is more than Teams can show in one message."));
            if (parts.getLast() instanceof ButtonGroupPart trailingButtons) {
                renderer.addReplyPart(trailingButtons);
            }
        }
        return renderer.body;
    }

    private void addReplyPart(ReplyPart part) {
        body.addAll(
                switch (part) {
                    case TextPart(ReplyTextStyle style, String text) ->
                        List.of(AdaptiveCardElements.createStyledText(style, truncateText(text)));
                    case KeyValueListPart(List<LabeledValue> facts) ->
                        facts.stream()
                                .map(labeledValue -> CardTableRenderer.renderLabeledValue(
                                        labeledValue.label(), truncateText(labeledValue.value())))
                                .toList();
                    case TablePart(DisplayTable table) ->
                        CardTableRenderer.renderTable(table, limits.rowCount(), limits.columnCount());
                    case ChartPart chartPart ->
                        List.of(
                                limits.includesCharts()
                                        ? renderChart(chartPart)
                                        : AdaptiveCardElements.createStyledText(
                                                ReplyTextStyle.NOTE, "The chart did not fit in this message."));
                    case ButtonGroupPart(List<ActionButton> buttons) -> renderButtonRows(buttons);
                    case DividerPart() ->
                        List.of(AdaptiveCardElements.createContainer(
                                        List.of(AdaptiveCardElements.createStyledText(ReplyTextStyle.NOTE, "")))
                                .put("separator", true));
                });
    }

    private String truncateText(String text) {
        return text.length() <= limits.textLength()
                ? text
                : TextTruncator.truncateText(text, limits.textLength()) + " (cut to fit)";
    }

    private static ObjectNode renderChart(ChartPart chartPart) {
        return AdaptiveCardElements.createElement("Image")
                .put(
                        "url",
                        "data:image/png;base64,"
                                + Base64.getEncoder()
                                        .encodeToString(chartPart.image().getBytes()))
                .put("altText", chartPart.altText());
    }

    private List<ObjectNode> renderButtonRows(List<ActionButton> buttons) {
        int buttonsPerRow = buttons.stream().allMatch(button -> button.label().length() <= MAX_SHARED_ROW_LABEL_LENGTH)
                ? MAX_BUTTONS_PER_ROW
                : 1;
        List<ObjectNode> rows = new ArrayList<>();
        for (int startIndex = 0; startIndex < buttons.size(); startIndex += buttonsPerRow) {
            rows.add(AdaptiveCardElements.createParentElement(
                    "ActionSet",
                    "actions",
                    buttons.stream()
                            .skip(startIndex)
                            .limit(buttonsPerRow)
                            .map(button -> CardActionPayload.createExecuteAction(button, buttonData)
                                    .put("associatedInputs", "none"))
                            .toList()));
        }
        return rows;
    }
}
