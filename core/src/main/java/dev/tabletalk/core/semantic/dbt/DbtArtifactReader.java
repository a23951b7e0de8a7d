package dev.tabletalk.core.semantic.dbt;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tabletalk.core.sql.lexer.WordSetParser;
import dev.tabletalk.core.text.TextFormatter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/// Reads dbt's JSON artifacts. A manifest is streamed, so its SQL and macros are never held in memory.
final class DbtArtifactReader {
    private static final long MAX_MANIFEST_BYTES = 500_000_000;
    private static final long MAX_SEMANTIC_MANIFEST_BYTES = 50_000_000;
    private static final int MIN_MANIFEST_VERSION = 10;
    private static final int MAX_MANIFEST_VERSION = 12;
    private static final Pattern MANIFEST_VERSION = Pattern.compile("/manifest/v(\\d{1,4})\\.json$");
    private static final Set<String> NODE_FIELDS = WordSetParser.parseWords("""
            resource_type name schema alias identifier fqn description columns config depends_on
            test_metadata attached_node column_name""");
    private static final ObjectMapper JSON = new ObjectMapper();

    private interface ArtifactParser<T> {
        T parseArtifact(JsonParser parser) throws IOException;
    }

    private DbtArtifactReader() {}

    /// Returns the enabled nodes and sources by their unique id, each with only `NODE_FIELDS`.
    static Map<String, JsonNode> readManifestNodes(Path path) {
        return readArtifact(path, MAX_MANIFEST_BYTES, parser -> {
            Map<String, JsonNode> nodesById = new TreeMap<>();
            boolean hasNodes = false;
            for (String field = parser.nextFieldName(); field != null; field = parser.nextFieldName()) {
                boolean isObject = parser.nextToken() == JsonToken.START_OBJECT;
                if (field.equals("metadata") && isObject) {
                    validateVersion(path, JSON.readTree(parser));
                } else if ((field.equals("nodes") || field.equals("sources")) && isObject) {
                    hasNodes = true;
                    readNodes(parser, nodesById);
                } else {
                    parser.skipChildren();
                }
            }
            if (!hasNodes) {
                throw new DbtArtifactException(path, "expected a dbt manifest, but the file has no \"nodes\" object.");
            }
            return nodesById;
        });
    }

    static JsonNode readSemanticManifest(Path path) {
        JsonNode manifest = readArtifact(path, MAX_SEMANTIC_MANIFEST_BYTES, parser -> JSON.readTree(parser));
        if (!manifest.path("semantic_models").isArray()) {
            throw new DbtArtifactException(
                    path, "expected a dbt semantic manifest, but the file has no \"semantic_models\" array.");
        }
        return manifest;
    }

    private static <T> T readArtifact(Path path, long maxBytes, ArtifactParser<T> artifactParser) {
        if (!Files.isRegularFile(path)) {
            throw new DbtArtifactException(
                    path,
                    "there is no such file. Run `dbt parse`, and set dbt_target to the project's target directory.");
        }
        try (JsonParser parser = JSON.createParser(Files.newInputStream(path))) {
            if (Files.size(path) > maxBytes) {
                throw new DbtArtifactException(
                        path, "expected at most %d bytes, got %d.".formatted(maxBytes, Files.size(path)));
            }
            if (parser.nextToken() != JsonToken.START_OBJECT) {
                throw new DbtArtifactException(path, "the file is empty or not a JSON object. Run `dbt parse` again.");
            }
            return artifactParser.parseArtifact(parser);
        } catch (JsonProcessingException _) {
            throw new DbtArtifactException(path, "the file is truncated or not valid JSON. Run `dbt parse` again.");
        } catch (IOException _) {
            throw new DbtArtifactException(path, "the file cannot be read. Check its permissions.");
        }
    }

    private static void validateVersion(Path path, JsonNode metadata) {
        String url = metadata.path("dbt_schema_version").asText("");
        Matcher matcher = MANIFEST_VERSION.matcher(url);
        int version = matcher.find() ? Integer.parseInt(matcher.group(1)) : 0;
        if (!url.isEmpty() && (version < MIN_MANIFEST_VERSION || version > MAX_MANIFEST_VERSION)) {
            throw new DbtArtifactException(
                    path,
                    "unsupported dbt_schema_version: expected manifest v%d to v%d (dbt 1.6 or later), got %s."
                            .formatted(MIN_MANIFEST_VERSION, MAX_MANIFEST_VERSION, TextFormatter.quoteText(url)));
        }
    }

    private static void readNodes(JsonParser parser, Map<String, JsonNode> nodesById) throws IOException {
        for (String id = parser.nextFieldName(); id != null; id = parser.nextFieldName()) {
            if (parser.nextToken() != JsonToken.START_OBJECT) {
                parser.skipChildren();
                continue;
            }
            ObjectNode node = JSON.createObjectNode();
            for (String field = parser.nextFieldName(); field != null; field = parser.nextFieldName()) {
                parser.nextToken();
                if (NODE_FIELDS.contains(field)) {
                    node.set(field, JSON.readTree(parser));
                } else {
                    parser.skipChildren();
                }
            }
            if (node.at("/config/enabled").asBoolean(true)) {
                nodesById.put(id, node);
            }
        }
    }
}
