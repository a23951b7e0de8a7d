package dev.tabletalk.core.planning;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.stream.Stream;

/// Builds the JSON schema of a model reply, in the strict subset that OpenAI and Anthropic both support: every field
/// is required and no other is allowed.
final class ModelReplySchemaBuilder {
    private static final JsonNodeFactory JSON = JsonNodeFactory.instance;
    private static final ObjectNode TEXT = createType("string");
    private static final ObjectNode TEXTS = createArray(TEXT);

    private ModelReplySchemaBuilder() {}

    /// Returns a schema that has only the fields that the database can use, because each one costs output tokens.
    /// `sql` precedes `plan` because small models invent tables in a plan and then query them.
    static String buildSchema(boolean hasMetrics, boolean hasTableFilters) {
        ObjectNode fields = JSON.objectNode();
        fields.set(
                "kind",
                createEnum(Stream.of("query", "metrics", "clarify", "missing", "hidden")
                        .filter(kind -> hasMetrics || !kind.equals("metrics"))
                        .toArray(String[]::new)));
        if (hasMetrics) {
            fields.putObject("metric_query")
                    .putArray("anyOf")
                    .add(buildMetricQuerySchema())
                    .add(createType("null"));
        }
        fields.set("sql", TEXT);
        if (hasTableFilters) {
            fields.set("include_filtered", TEXTS);
        }
        fields.set(
                "plan",
                createObject(createFields(TEXTS, "tables", "metrics", "filters", "assumptions", "definitions")));
        fields.setAll(createFields(TEXT, "title", "language"));
        fields.set("columns", createArray(createObject(createFields(TEXT, "name", "label", "unit"))));
        fields.set("message", TEXT);
        fields.set("choices", TEXTS);
        return createObject(fields).toString();
    }

    private static ObjectNode buildMetricQuerySchema() {
        ObjectNode filter = createFields(TEXT, "dimension");
        filter.set("values", TEXTS);
        filter.set("exclude", createType("boolean"));
        ObjectNode fields = createFields(TEXTS, "metrics", "group_by");
        fields.set("grain", createEnum("", "hour", "day", "week", "month", "quarter", "year", "fiscal_year"));
        fields.set("filters", createArray(createObject(filter)));
        fields.set("period", TEXT);
        fields.set("compare", createEnum("", "previous_period", "previous_year"));
        fields.set("transform", createEnum("", "running_total", "share_of_total"));
        fields.set("order_by", TEXTS);
        fields.set("limit", createType("integer"));
        return createObject(fields);
    }

    private static ObjectNode createFields(ObjectNode type, String... names) {
        ObjectNode fields = JSON.objectNode();
        List.of(names).forEach(name -> fields.set(name, type));
        return fields;
    }

    private static ObjectNode createObject(ObjectNode fields) {
        ObjectNode object = createType("object").put("additionalProperties", false);
        fields.fieldNames().forEachRemaining(object.putArray("required")::add);
        return object.set("properties", fields);
    }

    private static ObjectNode createArray(ObjectNode elementType) {
        return createType("array").set("items", elementType);
    }

    private static ObjectNode createEnum(String... values) {
        ObjectNode type = createType("string");
        List.of(values).forEach(type.putArray("enum")::add);
        return type;
    }

    private static ObjectNode createType(String name) {
        return JSON.objectNode().put("type", name);
    }
}
