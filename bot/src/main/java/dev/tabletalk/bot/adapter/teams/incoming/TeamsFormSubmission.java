package dev.tabletalk.bot.adapter.teams.incoming;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tabletalk.bot.adapter.teams.cards.CardActionPayload;
import dev.tabletalk.bot.adapter.teams.cards.CardInputKind;
import dev.tabletalk.bot.adapter.teams.web.TeamsTenantAllowList;
import java.net.URLDecoder;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/// The values of a submitted form, with email addresses and channel links resolved to ids, and an error message for
/// each field that could not be resolved.
record TeamsFormSubmission(Map<String, List<String>> values, Map<String, String> errors) {
    private static final Pattern OBJECT_ID = Pattern.compile("\\p{XDigit}+(-\\p{XDigit}+){4}");
    private static final Pattern CHANNEL_ID = Pattern.compile("19:[\\w-]++@thread\\.\\w+");
    private static final Pattern SEPARATORS = Pattern.compile("[\\s,;\u00A0]+");

    /// Outlook copies a recipient as `Name <address>`.
    private static final Pattern NAMED_ADDRESS = Pattern.compile("(?:^|(?<=[;>]))[^<>;@]*+<([^<>]*+)>");

    static TeamsFormSubmission of(CardActionPayload payload, Function<String, Optional<String>> userIdByEmail) {
        var submission = new TeamsFormSubmission(new LinkedHashMap<>(), new LinkedHashMap<>());
        payload.getInputValues(CardInputKind.TEXT).forEach((field, text) -> submission.addFieldValue(field, text));
        payload.getInputValues(CardInputKind.PICKED)
                .forEach((field, ids) -> splitEntries(ids).forEach(id -> submission.addFieldValue(field, id)));
        payload.getInputValues(CardInputKind.MORE_PEOPLE)
                .forEach(
                        (field, inputText) -> submission.resolveEntriesToIds(
                                field,
                                NAMED_ADDRESS.matcher(inputText).replaceAll(" $1 "),
                                entry -> OBJECT_ID.matcher(entry).matches()
                                        ? Optional.of(TeamsTenantAllowList.normalizeId(entry))
                                        : userIdByEmail.apply(entry),
                                "I don't know who “%s” is. I know the addresses of people in the teams and group chats where I have been used. For anyone else, give their object id from the Entra admin center."));
        payload.getInputValues(CardInputKind.MORE_CHANNELS)
                .forEach((field, inputText) -> submission.resolveEntriesToIds(
                        field,
                        inputText,
                        TeamsFormSubmission::extractChannelId,
                        "“%s” is not a link to a channel. In Teams, open the channel's menu and copy its link."));
        return submission;
    }

    private void resolveEntriesToIds(
            String field, String inputText, Function<String, Optional<String>> idResolver, String errorTemplate) {
        splitEntries(inputText)
                .forEach(entry -> idResolver
                        .apply(entry)
                        .ifPresentOrElse(
                                id -> addFieldValue(field, id),
                                () -> errors.putIfAbsent(field, errorTemplate.formatted(entry))));
    }

    private void addFieldValue(String field, String value) {
        if (!value.isEmpty()) {
            values.computeIfAbsent(field, _ -> new ArrayList<>()).add(value);
        }
    }

    private static Stream<String> splitEntries(String text) {
        return SEPARATORS.splitAsStream(text).filter(entry -> !entry.isEmpty());
    }

    private static Optional<String> extractChannelId(String link) {
        try {
            return CHANNEL_ID
                    .matcher(URLDecoder.decode(link, UTF_8))
                    .results()
                    .map(MatchResult::group)
                    .findFirst();
        } catch (IllegalArgumentException _) {
            return Optional.empty();
        }
    }

    /// Omits the values, which may contain a password.
    @Override
    public String toString() {
        return "FilledForm" + values.keySet();
    }
}
