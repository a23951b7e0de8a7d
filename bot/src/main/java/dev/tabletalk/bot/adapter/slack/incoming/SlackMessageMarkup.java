package dev.tabletalk.bot.adapter.slack.incoming;

import static java.util.Objects.requireNonNull;

import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/// A message's text as Slack sends it, with its mentions, links, entities and emphasis.
record SlackMessageMarkup(String source) {
    /// Matches `<@U1>`, `<#C1|name>`, `<!here>` and `<https://…|label>`. Slack escapes a `<` that the user typed.
    private static final Pattern TOKEN_PATTERN =
            Pattern.compile("<([@#!][^<>|]+|[a-zA-Z][a-zA-Z0-9+.-]*+:[^\\s<>|]+)(?:\\|([^<>]*))?>");

    private static final Pattern MENTION_PATTERN = Pattern.compile("<(?:@|!subteam|!here|!channel|!everyone)");
    private static final Pattern CODE_PATTERN = Pattern.compile("```\\n?(.+?)\\n?```|`([^`\\n]+)`", Pattern.DOTALL);

    /// Matches emphasis only around whole words, so `2*3*4`, `count(*)` and `order_line_id` do not match.
    private static final Pattern EMPHASIS_PATTERN =
            Pattern.compile("(?<![^\\s\"“])([*_])(?![\\s*_])((?:(?!\\1).)++)(?<!\\s)\\1(?![^\\s\"”.,;:?!)])");

    boolean mentionsUser(String userId) {
        return source.contains("<@" + userId + ">") || source.contains("<@" + userId + "|");
    }

    boolean containsMention() {
        return MENTION_PATTERN.matcher(source).find();
    }

    /// Returns the text that the user typed, without markup and without mentions of `botUserId`.
    String toPlainText(String botUserId) {
        String withoutBotMention =
                source.replace('\u00a0', ' ').replaceAll("<@" + botUserId + "(?:\\|[^<>]*)?>[,:]? ?", "");
        String resolved = TOKEN_PATTERN
                .matcher(withoutBotMention)
                .replaceAll(token -> Matcher.quoteReplacement(resolveToken(token.group(1), token.group(2))));
        return stripFormatting(resolved)
                .replace("&lt;", "<")
                .replace("&gt;", ">")
                .replace("&amp;", "&")
                .strip();
    }

    private static String resolveToken(String target, @Nullable String label) {
        boolean hasLabel = label != null && !label.isEmpty();
        return switch (target.charAt(0)) {
            case '@', '#' -> hasLabel ? target.substring(0, 1) + label : target;
            case '!' ->
                hasLabel ? requireNonNull(label) : "@" + target.substring(1).replace("subteam^", "");
            default -> hasLabel ? requireNonNull(label) : target.replaceFirst("^(?:mailto|tel):", "");
        };
    }

    private static String stripFormatting(String text) {
        var plainText = new StringBuilder();
        Matcher codeMatcher = CODE_PATTERN.matcher(text);
        int end = 0;
        while (codeMatcher.find()) {
            plainText
                    .append(stripEmphasis(text.substring(end, codeMatcher.start())))
                    .append(Objects.requireNonNullElse(codeMatcher.group(1), codeMatcher.group(2)));
            end = codeMatcher.end();
        }
        return plainText.append(stripEmphasis(text.substring(end))).toString();
    }

    private static String stripEmphasis(String text) {
        return EMPHASIS_PATTERN.matcher(text).replaceAll("$2");
    }
}
