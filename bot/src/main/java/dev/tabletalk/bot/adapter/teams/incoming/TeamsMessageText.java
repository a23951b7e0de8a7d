package dev.tabletalk.bot.adapter.teams.incoming;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/// The text of a message without Teams markup, and whom it mentions. Only the tags that Teams adds are removed,
/// because text such as `a < b and c > d` arrives unescaped.
record TeamsMessageText(String text, boolean mentionsBot, boolean mentionsOthers) {
    private static final Pattern MENTION = Pattern.compile("<at(?: [^<>]*+)?>([^<>]*+)</at>");
    private static final Pattern QUOTE = Pattern.compile("<quoted [^<>]*+>");
    private static final Pattern ENTITY = Pattern.compile("&(nbsp|lt|gt|amp|quot|#39);");

    static TeamsMessageText of(TeamsActivity activity) {
        String markup = QUOTE.matcher(activity.getTextAtPointer("/text")).replaceAll("");
        Set<String> botNames = new HashSet<>(Set.of(activity.getTextAtPointer("/recipient/name")));
        Set<String> otherNames = new HashSet<>();
        boolean mentionsBot = false;
        // A multi-word name can arrive as one mention entity per word, and an entity can lack its `text` field.
        for (JsonNode mention : activity.streamEntities("mention").toList()) {
            boolean isBot = mention.at("/mentioned/id").asText().equals(activity.getTextAtPointer("/recipient/id"));
            Set<String> names = isBot ? botNames : otherNames;
            names.add(mention.at("/mentioned/name").asText());
            names.add(unescapeEntities(
                    MENTION.matcher(mention.path("text").asText()).replaceAll("$1")));
            mentionsBot |= isBot;
        }
        if (!mentionsBot) {
            botNames.removeAll(otherNames);
        }
        List<String> mentionedNames = MENTION.matcher(markup)
                .results()
                .map(tag -> unescapeEntities(tag.group(1)))
                .toList();
        String plainText = MENTION.matcher(markup)
                .replaceAll(tag -> botNames.contains(unescapeEntities(tag.group(1)))
                        ? ""
                        : Matcher.quoteReplacement(tag.group(1)));
        return new TeamsMessageText(
                unescapeEntities(plainText).strip().replaceFirst("^[,:]\\s*", ""),
                mentionsBot || mentionedNames.stream().anyMatch(botNames::contains),
                !botNames.containsAll(mentionedNames));
    }

    private static String unescapeEntities(String text) {
        return ENTITY.matcher(text.replace('\u00A0', ' ')).replaceAll(entity -> switch (entity.group(1)) {
            case "nbsp" -> " ";
            case "lt" -> "<";
            case "gt" -> ">";
            case "quot" -> "\"";
            case "#39" -> "'";
            default -> "&";
        });
    }
}
