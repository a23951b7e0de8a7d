package dev.tabletalk.bot.chat.reply;

import dev.tabletalk.bot.chat.reply.ReplyPart.ButtonGroupPart;
import dev.tabletalk.bot.chat.reply.ReplyPart.TextPart;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/// One outgoing message. Its first text part is also the notification text.
public record Reply(List<ReplyPart> parts) {
    public static Reply ofText(String text) {
        return new Reply(List.of(ReplyPart.createParagraph(text)));
    }

    /// Returns the text for notifications and for clients that cannot render the parts.
    public String getFallbackText() {
        return parts.stream()
                .flatMap(part -> part instanceof TextPart textPart ? Stream.of(textPart.text()) : Stream.empty())
                .findFirst()
                .orElse("Tabletalk");
    }

    /// Returns a copy with `notes` appended as footnotes, before any trailing buttons.
    public Reply withNotes(List<String> notes) {
        List<ReplyPart> newParts = new ArrayList<>(parts);
        int insertionIndex = parts.getLast() instanceof ButtonGroupPart ? parts.size() - 1 : parts.size();
        newParts.addAll(
                insertionIndex, notes.stream().map(ReplyPart::createNote).toList());
        return new Reply(newParts);
    }

    Reply withAppendedPart(ReplyPart lastPart) {
        return new Reply(Stream.concat(parts.stream(), Stream.of(lastPart)).toList());
    }
}
