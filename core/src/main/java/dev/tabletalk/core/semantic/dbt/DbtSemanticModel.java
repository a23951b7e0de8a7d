package dev.tabletalk.core.semantic.dbt;

import static dev.tabletalk.core.semantic.dbt.JsonFieldReader.findText;
import static dev.tabletalk.core.semantic.dbt.JsonFieldReader.getKeyword;
import static dev.tabletalk.core.semantic.dbt.JsonFieldReader.getText;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tabletalk.core.schema.TableName;
import dev.tabletalk.core.text.TextFormatter;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/// One of MetricFlow's semantic models: the entities, dimensions and measures of a table.
///
/// @param primaryEntity the entity that prefixes the names of its dimensions, or "" if there is none
/// @param defaultTimeDimension the `agg_time_dimension` of a measure that has none, or ""
record DbtSemanticModel(
        String name,
        TableName relation,
        String primaryEntity,
        String defaultTimeDimension,
        List<DbtEntity> entities,
        List<DbtDimension> dimensions,
        List<JsonNode> measures) {

    /// A join key. `type` is `primary`, `unique`, `foreign` or `natural`.
    record DbtEntity(String name, String type, String expression) {
        Optional<String> findColumn() {
            return DbtSqlRewriter.findColumnName(expression);
        }
    }

    /// A dimension.
    ///
    /// @param granularity present for a time dimension
    /// @param validityBound whether it is the start or end of a row's validity
    record DbtDimension(
            String name,
            String expression,
            Optional<String> granularity,
            boolean validityBound,
            Optional<String> label,
            String description) {
        static DbtDimension from(JsonNode node) {
            JsonNode parameters = node.path("type_params");
            return new DbtDimension(
                    getKeyword(node, "name"),
                    getExpression(node),
                    getKeyword(node, "type").equals("time")
                            ? Optional.of(findText(parameters, "time_granularity")
                                    .orElse("day")
                                    .toLowerCase(Locale.ROOT))
                            : Optional.empty(),
                    parameters.hasNonNull("validity_params"),
                    findText(node, "label"),
                    getText(node, "description"));
        }

        /// Returns the SQL of the dimension's value, which for a time is truncated to its granularity.
        String formatValue() {
            return granularity
                    .map(unit -> {
                        String truncated = formatTruncation(unit, expression);
                        return unit.matches("day|week|month|quarter|year")
                                ? "CAST(" + truncated + " AS date)"
                                : truncated;
                    })
                    .orElse(expression);
        }
    }

    static DbtSemanticModel from(JsonNode node) {
        List<DbtEntity> entities = node.path("entities")
                .valueStream()
                .map(entity ->
                        new DbtEntity(getKeyword(entity, "name"), getKeyword(entity, "type"), getExpression(entity)))
                .toList();
        JsonNode relation = node.path("node_relation");
        return new DbtSemanticModel(
                getKeyword(node, "name"),
                new TableName(getText(relation, "schema_name"), getText(relation, "alias")),
                entities.stream()
                        .filter(entity -> entity.type().equals("primary"))
                        .map(DbtEntity::name)
                        .findFirst()
                        .orElseGet(() -> getKeyword(node, "primary_entity")),
                getKeyword(node.path("defaults"), "agg_time_dimension"),
                entities,
                node.path("dimensions").valueStream().map(DbtDimension::from).toList(),
                node.path("measures").valueStream().toList());
    }

    /// Returns the `expr` of an entity, dimension or measure, which defaults to its name.
    static String getExpression(JsonNode element) {
        return findText(element, "expr").orElseGet(() -> getText(element, "name"));
    }

    static String formatTruncation(String unit, String expression) {
        if (!unit.matches("(micro|milli)?second|minute|hour|day|week|month|quarter|year")) {
            throw new UnsupportedEntryException(
                    "The granularity " + TextFormatter.quoteText(unit) + " is not supported.");
        }
        return "date_trunc('" + unit + "', " + DbtSqlRewriter.trimExpression(expression) + ")";
    }

    /// Returns `schema.table`.
    String getTable() {
        return relation.schema() + "." + relation.name();
    }

    /// Returns whether the table is a slowly changing dimension, with one row per period of validity.
    boolean isSlowlyChanging() {
        return dimensions.stream().anyMatch(DbtDimension::validityBound);
    }

    boolean isUniqueEntity(DbtEntity entity) {
        return (entity.type().equals("primary") || entity.type().equals("unique")) && !isSlowlyChanging();
    }

    Optional<DbtEntity> findEntity(String entityName) {
        return entities.stream()
                .filter(entity -> entity.name().equals(entityName))
                .findFirst();
    }

    Optional<DbtDimension> findDimension(String dimensionName) {
        return dimensions.stream()
                .filter(dimension -> dimension.name().equals(dimensionName))
                .findFirst();
    }
}
