package dev.tabletalk.bot.service.knowledge;

import dev.tabletalk.core.text.TextTruncator;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.UUID;
import java.util.stream.Collectors;

/// Text formatting that knowledge screens and audit entries share.
public final class KnowledgeEntryFormatter {
    private KnowledgeEntryFormatter() {}

    public static String quoteText(String text) {
        return "“" + TextTruncator.truncateText(text, 300) + "”";
    }

    public static String formatBulletList(List<String> lines, int maxLines) {
        String bulletList =
                lines.stream().limit(maxLines).map(line -> "• " + line).collect(Collectors.joining("\n"));
        return lines.size() > maxLines ? bulletList + "\n…and " + (lines.size() - maxLines) + " more." : bulletList;
    }

    /// Returns a name-based UUID of `text`, for use where only an id fits.
    public static String computeDigest(String text) {
        return UUID.nameUUIDFromBytes(text.getBytes(StandardCharsets.UTF_8)).toString();
    }

    /// Returns `pastedText` with line endings normalized and without an enclosing code fence.
    public static String stripCodeFence(String pastedText) {
        String text = pastedText.replace("\r\n", "\n");
        String trimmedText = text.strip();
        boolean hasCodeFence =
                trimmedText.length() >= 6 && trimmedText.startsWith("```") && trimmedText.endsWith("```");
        return hasCodeFence
                ? trimmedText
                        .substring(3, trimmedText.length() - 3)
                        .replaceFirst("^(?i:sql|postgres(?:ql)?|ya?ml)?\\n", "")
                : text;
    }
}
