package dev.tabletalk.testkit.teams;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.stream.Stream;

/// Helpers that build, parse and search JSON trees.
final class TeamsJsonUtils {
    private static final ObjectMapper MAPPER = new ObjectMapper();

    private TeamsJsonUtils() {}

    /// Returns an object built from alternating field names and values.
    static ObjectNode createObject(Object... namesAndValues) {
        ObjectNode object = MAPPER.createObjectNode();
        for (int i = 0; i < namesAndValues.length; i += 2) {
            object.set(
                    (String) namesAndValues[i],
                    switch (namesAndValues[i + 1]) {
                        case String text -> object.textNode(text);
                        case JsonNode node -> node;
                        case Object other -> MAPPER.valueToTree(other);
                    });
        }
        return object;
    }

    static JsonNode parse(byte[] text) {
        try {
            return MAPPER.readTree(text);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /// Returns the outermost objects under `root` whose `type` starts with `typePrefix`, in document order.
    static Stream<JsonNode> findElementsByType(JsonNode root, String typePrefix) {
        return root.path("type").asText().startsWith(typePrefix)
                ? Stream.of(root)
                : root.valueStream().flatMap(child -> findElementsByType(child, typePrefix));
    }
}
