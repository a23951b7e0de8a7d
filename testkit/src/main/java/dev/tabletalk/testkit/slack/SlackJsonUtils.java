package dev.tabletalk.testkit.slack;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.UncheckedIOException;
import java.net.URLDecoder;
import java.net.URLEncoder;

/// Builds and parses the JSON and form bodies of Slack's protocol.
final class SlackJsonUtils {
    private static final ObjectMapper MAPPER = new ObjectMapper();

    private SlackJsonUtils() {}

    /// Creates a JSON object from alternating names and values.
    static ObjectNode createObject(Object... namesAndValues) {
        ObjectNode object = MAPPER.createObjectNode();
        for (int i = 0; i < namesAndValues.length; i += 2) {
            String name = (String) namesAndValues[i];
            switch (namesAndValues[i + 1]) {
                case String text -> object.put(name, text);
                case JsonNode node -> object.set(name, node);
                case Object value -> object.set(name, MAPPER.valueToTree(value));
            }
        }
        return object;
    }

    /// Parses `text` as JSON. Returns a missing node if `text` is empty.
    static JsonNode parse(String text) {
        try {
            return MAPPER.readTree(text);
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }

    static ObjectNode decodeForm(String form) {
        ObjectNode fields = createObject();
        for (String pair : form.split("&", -1)) {
            int separatorIndex = pair.indexOf('=');
            if (separatorIndex > 0) {
                fields.put(
                        pair.substring(0, separatorIndex),
                        URLDecoder.decode(pair.substring(separatorIndex + 1), UTF_8));
            }
        }
        return fields;
    }

    static String encodeForm(JsonNode fields) {
        return fields.properties().stream()
                .map(field -> field.getKey() + "="
                        + URLEncoder.encode(field.getValue().asText(), UTF_8))
                .collect(joining("&"));
    }
}
