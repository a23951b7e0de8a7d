package dev.tabletalk.bot.chat.reply;

import dev.tabletalk.charts.PngImage;
import dev.tabletalk.core.presentation.DisplayTable;
import java.util.List;

/// One part of a message or view. Each platform's renderer is responsible for escaping and size limits.
public sealed interface ReplyPart {
    record TextPart(ReplyTextStyle style, String text) implements ReplyPart {}

    enum ReplyTextStyle {
        HEADING,
        PROSE,
        /// Rendered prominently.
        WARNING,
        /// A footnote, such as the receipt.
        NOTE,
        /// Monospaced, with line breaks preserved.
        CODE
    }

    /// Short labelled values, rendered side by side.
    record KeyValueListPart(List<LabeledValue> facts) implements ReplyPart {}

    record LabeledValue(String label, String value) {}

    /// A result table. The renderer shows as much as fits and states what it omitted.
    record TablePart(DisplayTable table) implements ReplyPart {}

    record ChartPart(PngImage image, String title, String altText) implements ReplyPart {}

    record ButtonGroupPart(List<ActionButton> buttons) implements ReplyPart {}

    record DividerPart() implements ReplyPart {}

    static ReplyPart createHeading(String text) {
        return new TextPart(ReplyTextStyle.HEADING, text);
    }

    static ReplyPart createParagraph(String text) {
        return new TextPart(ReplyTextStyle.PROSE, text);
    }

    static ReplyPart createWarning(String text) {
        return new TextPart(ReplyTextStyle.WARNING, text);
    }

    static ReplyPart createNote(String text) {
        return new TextPart(ReplyTextStyle.NOTE, text);
    }

    static ReplyPart createCodeBlock(String text) {
        return new TextPart(ReplyTextStyle.CODE, text);
    }

    static ReplyPart createButtonGroup(ActionButton... buttons) {
        return new ButtonGroupPart(List.of(buttons));
    }
}
