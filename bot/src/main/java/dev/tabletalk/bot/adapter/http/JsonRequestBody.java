package dev.tabletalk.bot.adapter.http;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tabletalk.bot.service.identity.MemberProfile.MemberRole;
import dev.tabletalk.bot.service.identity.Principal;
import dev.tabletalk.bot.service.identity.RequestOrigin.NonChatOrigin;
import dev.tabletalk.bot.service.identity.WorkspaceId;
import dev.tabletalk.core.planning.ConversationTurn;
import dev.tabletalk.core.semantic.TermDefinition;
import java.io.IOException;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/// A strictly parsed JSON request body: a field of the wrong type causes HTTP 400 and never falls back to a default.
final class JsonRequestBody {
    static final JsonRequestBody EMPTY = new JsonRequestBody(OutcomeJsonSerializer.MAPPER.createObjectNode());

    private static final List<String> ASKER_FIELDS = List.of("id", "email", "name", "groups");
    private static final int MAX_ASKER_VALUE_LENGTH = 256;
    private static final int MAX_ASKER_GROUP_COUNT = 200;

    private final JsonNode json;

    private JsonRequestBody(JsonNode json) {
        this.json = json;
    }

    static JsonRequestBody parse(byte[] bytes) {
        try {
            JsonNode json = OutcomeJsonSerializer.MAPPER.readTree(bytes);
            if (json.isObject()) {
                return new JsonRequestBody(json);
            }
            throw ApiException.createBadRequest("The body must be a JSON object.");
        } catch (IOException _) {
            throw ApiException.createBadRequest("The body is not valid JSON.");
        }
    }

    Optional<String> getOptionalString(String field) {
        if (!json.hasNonNull(field)) {
            return Optional.empty();
        }
        if (!json.path(field).isTextual()) {
            throw ApiException.createBadRequest(field + " must be a string.");
        }
        return Optional.of(json.path(field).asText()).filter(text -> !text.isBlank());
    }

    /// Returns the body without the fields that every endpoint accepts.
    JsonNode omitCommonFields() {
        return json.<ObjectNode>deepCopy().remove(List.of("database_id", "time_zone", "asker"));
    }

    String getRequiredString(String field) {
        return getOptionalString(field)
                .orElseThrow(() -> ApiException.createBadRequest(field + " is missing or empty."));
    }

    /// Returns the principal that `asker` and `time_zone` describe, which is anonymous if `asker` is absent.
    Principal parsePrincipal(WorkspaceId workspace) {
        JsonNode asker = json.path("asker");
        if (json.hasNonNull("asker")
                && !(asker.isObject()
                        && asker.propertyStream().map(Map.Entry::getKey).allMatch(ASKER_FIELDS::contains))) {
            throw ApiException.createBadRequest(
                    "asker must be an object with only these fields: " + String.join(", ", ASKER_FIELDS) + ".");
        }
        JsonNode groups = asker.path("groups");
        if (asker.hasNonNull("groups") && !(groups.isArray() && groups.size() <= MAX_ASKER_GROUP_COUNT)) {
            throw ApiException.createBadRequest(
                    "asker.groups must be a list of at most %d strings.".formatted(MAX_ASKER_GROUP_COUNT));
        }
        Optional<String> email = parseAskerField(asker, "email");
        if (email.filter(address -> !address.matches("[^@\\s]+@[^@\\s]+")).isPresent()) {
            throw ApiException.createBadRequest("asker.email must be an e-mail address.");
        }
        return new Principal(
                workspace,
                parseAskerField(asker, "id").orElse(""),
                parseAskerField(asker, "name").orElse(""),
                email,
                groups.valueStream()
                        .map(group -> parseAskerValue(group, "Each element of asker.groups"))
                        .collect(Collectors.toSet()),
                parseTimeZone(),
                MemberRole.UNKNOWN,
                NonChatOrigin.API);
    }

    private static Optional<String> parseAskerField(JsonNode asker, String field) {
        return asker.hasNonNull(field)
                ? Optional.of(parseAskerValue(asker.path(field), "asker." + field))
                : Optional.empty();
    }

    private static String parseAskerValue(JsonNode value, String label) {
        String text = value.asText();
        if (!value.isTextual()
                || text.isBlank()
                || text.length() > MAX_ASKER_VALUE_LENGTH
                || text.chars().anyMatch(Character::isISOControl)) {
            throw ApiException.createBadRequest("%s must be a string of 1 to %d characters, without control characters."
                    .formatted(label, MAX_ASKER_VALUE_LENGTH));
        }
        return text;
    }

    private Optional<ZoneId> parseTimeZone() {
        try {
            return getOptionalString("time_zone").map(ZoneId::of);
        } catch (DateTimeException _) {
            throw ApiException.createBadRequest("time_zone must be an IANA time zone such as Europe/Berlin.");
        }
    }

    List<ConversationTurn> parseHistory() {
        JsonNode turns = json.path("history");
        if (json.hasNonNull("history")
                && !(turns.isArray() && turns.valueStream().allMatch(JsonNode::isObject))) {
            throw ApiException.createBadRequest("history must be a list of objects with question and sql.");
        }
        return turns.valueStream()
                .map(JsonRequestBody::new)
                .map(turn -> new ConversationTurn(
                        turn.getRequiredString("question"),
                        turn.getOptionalString("sql").orElse(""),
                        turn.getOptionalString("asked_back")))
                .toList();
    }

    List<TermDefinition> parseDefinitions() {
        JsonNode terms = json.path("definitions");
        if (json.hasNonNull("definitions")
                && !(terms.isObject() && terms.valueStream().allMatch(JsonNode::isTextual))) {
            throw ApiException.createBadRequest("definitions must be an object that maps each term to its meaning.");
        }
        return terms.propertyStream()
                .map(term -> new TermDefinition(term.getKey(), term.getValue().asText()))
                .toList();
    }
}
