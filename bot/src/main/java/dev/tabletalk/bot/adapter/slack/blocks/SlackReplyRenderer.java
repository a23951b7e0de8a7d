package dev.tabletalk.bot.adapter.slack.blocks;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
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
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/// Renders reply parts as blocks or as plain text, within the limits of a message or a view.
final class SlackReplyRenderer {
    private final List<ReplyPart> parts;
    private final SlackCharacterBudget budget;

    SlackReplyRenderer(List<ReplyPart> parts, int maxCharacters) {
        this.parts = parts;
        this.budget = SlackCharacterBudget.allocateCharacters(maxCharacters, parts);
    }

    /// Renders the parts as at most `maxBlocks` blocks.
    ///
    /// @param allowTableBlock whether the first table may be a table block; Slack allows only one
    /// @param chartRenderer returns the blocks that represent a chart
    List<ObjectNode> renderBlocks(
            int maxBlocks, boolean allowTableBlock, Function<ChartPart, List<ObjectNode>> chartRenderer) {
        List<ObjectNode> blocks = new ArrayList<>();
        for (ReplyPart part : parts) {
            blocks.addAll(
                    switch (part) {
                        case TextPart textPart ->
                            SlackBlockFactory.createTextBlocks(textPart.style(), budget.truncateText(textPart.text()));
                        case KeyValueListPart keyValueListPart ->
                            SlackBlockFactory.createFactBlocks(truncateFacts(keyValueListPart));
                        case TablePart tablePart ->
                            renderTable(
                                    tablePart.table(),
                                    allowTableBlock
                                            && blocks.stream().noneMatch(block -> hasBlockType("table", block)));
                        case ChartPart image -> chartRenderer.apply(image);
                        case ButtonGroupPart buttonGroupPart ->
                            SlackBlockFactory.createButtonBlocks(buttonGroupPart.buttons());
                        case DividerPart _ -> List.of(SlackBlockFactory.createNodeWithType("divider"));
                    });
        }
        return blocks.size() <= maxBlocks ? blocks : truncateBlocks(blocks, maxBlocks);
    }

    /// Renders the parts as plain text. Buttons are rendered as their labels, so that the user can type a choice
    /// instead.
    String renderPlainText() {
        return parts.stream()
                .flatMap(part -> switch (part) {
                    case TextPart textPart ->
                        Stream.of(
                                textPart.style() == ReplyTextStyle.WARNING
                                        ? SlackBlockFactory.formatWarning(budget.truncateText(textPart.text()))
                                        : budget.truncateText(textPart.text()));
                    case KeyValueListPart keyValueListPart ->
                        truncateFacts(keyValueListPart).stream()
                                .map(labeledValue -> labeledValue.label() + ": " + labeledValue.value());
                    case TablePart tablePart ->
                        SlackTableRenderer.renderTableText(tablePart.table(), budget.maxTableLength()).stream()
                                .map(TextPart::text);
                    case ButtonGroupPart buttonGroupPart ->
                        Stream.of("Slack would not show these buttons: "
                                + buttonGroupPart.buttons().stream()
                                        .map(button -> budget.truncateText(button.label()))
                                        .collect(joining(" | ")));
                    case ChartPart _ -> Stream.<String>empty();
                    case DividerPart _ -> Stream.<String>empty();
                })
                .collect(joining("\n"));
    }

    private List<ObjectNode> renderTable(DisplayTable table, boolean useTableBlock) {
        if (table.headers().isEmpty()) {
            return List.of();
        }
        return useTableBlock
                ? SlackTableRenderer.renderTableBlocks(table, budget.maxTableLength())
                : SlackTableRenderer.renderTableText(table, budget.maxTableLength()).stream()
                        .flatMap(textPart ->
                                SlackBlockFactory.createTextBlocks(textPart.style(), textPart.text()).stream())
                        .toList();
    }

    private List<LabeledValue> truncateFacts(KeyValueListPart keyValueListPart) {
        return keyValueListPart.facts().stream()
                .map(labeledValue -> new LabeledValue(
                        budget.truncateText(labeledValue.label()), budget.truncateText(labeledValue.value())))
                .toList();
    }

    /// Truncates `blocks` to `maxBlocks`, retaining the leading blocks and the last block, which holds the
    /// screen's own buttons.
    private static List<ObjectNode> truncateBlocks(List<ObjectNode> blocks, int maxBlocks) {
        List<ObjectNode> retainedBlocks = new ArrayList<>(blocks.subList(0, maxBlocks - 2));
        retainedBlocks.addAll(SlackBlockFactory.createTextBlocks(
                ReplyTextStyle.WARNING, "Some of this is left out here: it is more than Slack can show at once."));
        retainedBlocks.add(blocks.getLast());
        return retainedBlocks;
    }

    private static boolean hasBlockType(String type, JsonNode block) {
        return block.path("type").asText().equals(type);
    }
}
