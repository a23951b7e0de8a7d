package dev.tabletalk.bot.adapter.teams;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.networknt.schema.JsonSchema;
import com.networknt.schema.JsonSchemaFactory;
import com.networknt.schema.SpecVersionDetector;
import com.networknt.schema.ValidationMessage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/// Validates JSON against one of Microsoft's schemas, which are not stored in this repository.
public final class MicrosoftJsonSchemaValidator {
    private final JsonSchema schema;

    public MicrosoftJsonSchemaValidator(String fileName) throws IOException {
        // A JavaScript regular expression can write a backspace as the `b` escape, and a Java one cannot.
        String text =
                Files.readString(Path.of("../../shared/schemas", fileName)).replace("\\\\b", "\\\\x08");
        var json = (ObjectNode) new ObjectMapper().readTree(text);
        // The Adaptive Card schema has an "id" property that its JSON Schema draft forbids.
        json.remove("id");
        schema = JsonSchemaFactory.getInstance(SpecVersionDetector.detect(json)).getSchema(json);
    }

    public List<String> listViolations(JsonNode document) {
        return schema.validate(document).stream()
                .map(ValidationMessage::getMessage)
                .toList();
    }
}
