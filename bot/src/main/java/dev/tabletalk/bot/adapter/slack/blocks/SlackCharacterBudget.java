package dev.tabletalk.bot.adapter.slack.blocks;

import dev.tabletalk.bot.chat.reply.ReplyPart;
import dev.tabletalk.bot.chat.reply.ReplyPart.ButtonGroupPart;
import dev.tabletalk.bot.chat.reply.ReplyPart.ChartPart;
import dev.tabletalk.bot.chat.reply.ReplyPart.DividerPart;
import dev.tabletalk.bot.chat.reply.ReplyPart.KeyValueListPart;
import dev.tabletalk.bot.chat.reply.ReplyPart.TablePart;
import dev.tabletalk.bot.chat.reply.ReplyPart.TextPart;
import java.util.List;
import java.util.stream.Stream;

/// The allocation of a message's or view's character limit among its parts. Short texts are not truncated, the longest
/// are truncated to a common length, and tables get the remainder.
///
/// @param maxTextLength the maximum length of one text
record SlackCharacterBudget(int maxTextLength, int maxTableLength) {
    /// Characters reserved for each table's note about omitted rows and columns.
    private static final int TABLE_NOTE_LENGTH = 150;

    static SlackCharacterBudget allocateCharacters(int maxCharacters, List<ReplyPart> parts) {
        int tableCount =
                (int) parts.stream().filter(TablePart.class::isInstance).count();
        int reservedForTables = tableCount == 0 ? 0 : maxCharacters / 3;
        int remainingCharacters = maxCharacters - reservedForTables;
        int[] lengths = parts.stream()
                .flatMap(SlackCharacterBudget::extractTexts)
                .mapToInt(String::length)
                .sorted()
                .toArray();
        int maxTextLength = Integer.MAX_VALUE;
        for (int i = 0; i < lengths.length; i++) {
            int evenShare = remainingCharacters / (lengths.length - i);
            if (lengths[i] > evenShare) {
                maxTextLength = evenShare;
                remainingCharacters = 0;
                break;
            }
            remainingCharacters -= lengths[i];
        }
        return new SlackCharacterBudget(
                maxTextLength, (remainingCharacters + reservedForTables) / Math.max(1, tableCount) - TABLE_NOTE_LENGTH);
    }

    String truncateText(String text) {
        return SlackTextTruncator.truncateWithNote(text, maxTextLength);
    }

    private static Stream<String> extractTexts(ReplyPart part) {
        return switch (part) {
            case TextPart textPart -> Stream.of(textPart.text());
            case KeyValueListPart keyValueListPart ->
                keyValueListPart.facts().stream()
                        .flatMap(labeledValue -> Stream.of(labeledValue.label(), labeledValue.value()));
            case ButtonGroupPart buttonGroupPart ->
                buttonGroupPart.buttons().stream()
                        .map(button -> SlackTextTruncator.truncateWithEllipsis(
                                button.label(), SlackBlockFactory.MAX_LABEL_LENGTH));
            case ChartPart chartPart -> Stream.of(chartPart.title(), chartPart.altText());
            case TablePart _ -> Stream.empty();
            case DividerPart _ -> Stream.empty();
        };
    }
}
