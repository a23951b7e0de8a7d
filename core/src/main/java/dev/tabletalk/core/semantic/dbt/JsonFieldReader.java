package dev.tabletalk.core.semantic.dbt;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/// Reads fields of dbt's JSON, in which an absent value may be missing, null or blank.
final class JsonFieldReader {
    private JsonFieldReader() {}

    static Optional<String> findText(JsonNode node, String field) {
        return Optional.of(getText(node, field)).filter(text -> !text.isEmpty());
    }

    /// Returns the text of `field`, or "" if it is absent.
    static String getText(JsonNode node, String field) {
        return node.path(field).asText("").strip();
    }

    /// Returns the text of `field` in lower case, as MetricFlow compares names and enumerations.
    static String getKeyword(JsonNode node, String field) {
        return getText(node, field).toLowerCase(Locale.ROOT);
    }

    static List<String> getTexts(JsonNode array) {
        return array.valueStream().map(JsonNode::asText).toList();
    }
}
