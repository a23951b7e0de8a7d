package dev.tabletalk.bot.adapter.slack.blocks;

import dev.tabletalk.core.text.TextTruncator;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;

/// Truncates and splits text without splitting a surrogate pair.
final class SlackTextTruncator {
    private SlackTextTruncator() {}

    /// Returns a dash if `text` is blank, because Slack rejects empty text in every field.
    static String replaceBlankWithDash(String text) {
        return text.isBlank() ? "–" : text;
    }

    /// Returns 1 to `maxLength` characters of `text`, ending in an ellipsis if it was truncated.
    static String truncateWithEllipsis(String text, int maxLength) {
        return TextTruncator.truncateText(replaceBlankWithDash(text), maxLength);
    }

    /// Truncates `text` to `maxLength` and appends a note with the original length. For long texts, where an
    /// ellipsis alone is easy to miss.
    static String truncateWithNote(String text, int maxLength) {
        if (text.length() <= maxLength) {
            return text;
        }
        String note = String.format(Locale.ROOT, "… (shortened from %,d characters)", text.length());
        return maxLength < 2 * note.length()
                ? truncateWithEllipsis(text, Math.max(1, maxLength))
                : TextTruncator.takePrefix(text, maxLength - note.length()) + note;
    }

    /// Splits `text` into chunks of at most `maxLength` characters whose concatenation equals `text`. Splits after
    /// a line break if possible, otherwise after a space.
    static List<String> splitIntoChunks(String text, int maxLength) {
        List<String> chunks = new ArrayList<>();
        int start = 0;
        while (text.length() - start > maxLength) {
            String longestChunk = text.substring(start, alignToCodePoint(text, start + maxLength));
            int separatorIndex =
                    longestChunk.contains("\n") ? longestChunk.lastIndexOf('\n') : longestChunk.lastIndexOf(' ');
            String chunk = separatorIndex > 0 ? longestChunk.substring(0, separatorIndex + 1) : longestChunk;
            chunks.add(chunk);
            start += chunk.length();
        }
        chunks.add(text.substring(start));
        return chunks;
    }

    /// Splits `items` into consecutive sublists of at most `batchSize` elements.
    static <T> List<List<T>> partitionList(List<T> items, int batchSize) {
        return IntStream.iterate(0, startIndex -> startIndex < items.size(), startIndex -> startIndex + batchSize)
                .mapToObj(startIndex -> items.subList(startIndex, Math.min(items.size(), startIndex + batchSize)))
                .toList();
    }

    private static int alignToCodePoint(String text, int end) {
        return end > 0 && Character.isHighSurrogate(text.charAt(end - 1)) ? end - 1 : end;
    }
}
