package dev.tabletalk.core.semantic.dbt;

import static dev.tabletalk.core.semantic.dbt.JsonFieldReader.findText;
import static dev.tabletalk.core.semantic.dbt.JsonFieldReader.getKeyword;
import static dev.tabletalk.core.semantic.dbt.JsonFieldReader.getTexts;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tabletalk.core.semantic.dbt.DbtSemanticModel.DbtDimension;
import dev.tabletalk.core.semantic.model.MetricCalculation.AggregateCalculation;
import dev.tabletalk.core.semantic.model.MetricCalculation.TimeAggregation;
import dev.tabletalk.core.text.TextFormatter;
import java.util.Locale;
import java.util.Optional;

/// An aggregate of a semantic model, declared as a measure or inside a simple metric.
///
/// @param parameters the object with `agg`, `agg_params`, `agg_time_dimension` and
///     `non_additive_dimension`
record DbtMeasure(DbtSemanticModel model, String expression, JsonNode parameters) {
    DbtDimension getTimeDimension() {
        String name = findText(parameters, "agg_time_dimension").orElse(model.defaultTimeDimension());
        return model.findDimension(name.toLowerCase(Locale.ROOT))
                .filter(dimension -> dimension.granularity().isPresent())
                .orElseThrow(
                        () -> new UnsupportedEntryException("Invalid agg_time_dimension: %s has no time dimension %s."
                                .formatted(model.name(), TextFormatter.quoteText(name))));
    }

    /// Returns the calculation over the rows that meet `filter`, with `fillValue` instead of NULL.
    AggregateCalculation toCalculation(Optional<String> filter, Optional<String> fillValue) {
        DbtDimension time = getTimeDimension();
        JsonNode nonAdditive = parameters.path("non_additive_dimension");
        if (nonAdditive.isObject() && !getKeyword(nonAdditive, "name").equals(time.name())) {
            throw new UnsupportedEntryException(
                    "Invalid non_additive_dimension: expected the agg_time_dimension %s, got %s."
                            .formatted(time.name(), getKeyword(nonAdditive, "name")));
        }
        String granularity = time.granularity().orElseThrow();
        boolean isCoarse = granularity.matches("week|month|quarter|year");
        if (nonAdditive.isObject() && !isCoarse && !granularity.equals("day")) {
            throw new UnsupportedEntryException(
                    "Invalid non_additive_dimension: expected a granularity of a day or more, got " + granularity
                            + ".");
        }
        String aggregate = formatAggregate();
        return new AggregateCalculation(
                model.getTable(),
                fillValue
                        .map(value -> "coalesce(" + aggregate + ", " + value + ")")
                        .orElse(aggregate),
                filter,
                // Truncating to a day or less changes no period, and would hide the column from its index.
                Optional.of(isCoarse ? time.formatValue() : time.expression()),
                !nonAdditive.isObject()
                        ? TimeAggregation.ALL
                        : getKeyword(nonAdditive, "window_choice").equals("max")
                                ? TimeAggregation.LAST
                                : TimeAggregation.FIRST,
                nonAdditive.isObject()
                        ? Optional.of(getTexts(nonAdditive.path("window_groupings")).stream()
                                .map(this::getEntityExpression)
                                .toList())
                        : Optional.empty());
    }

    private String formatAggregate() {
        String value = DbtSqlRewriter.trimExpression(expression);
        String function = getKeyword(parameters, "agg");
        return switch (function) {
            case "sum", "count" -> value.equals("1") ? "count(*)" : function + "(" + value + ")";
            case "min", "max" -> function + "(" + value + ")";
            case "average" -> "avg(" + value + ")";
            case "count_distinct" -> "count(DISTINCT " + value + ")";
            case "sum_boolean" -> "sum(CASE WHEN " + value + " THEN 1 ELSE 0 END)";
            case "median", "percentile" -> formatPercentile(function.equals("median"), value);
            default ->
                throw new UnsupportedEntryException(
                        "The aggregation " + TextFormatter.quoteText(function) + " is not supported.");
        };
    }

    private String formatPercentile(boolean isMedian, String value) {
        JsonNode options = parameters.path("agg_params");
        if (options.path("use_approximate_percentile").asBoolean()) {
            throw new UnsupportedEntryException("Approximate percentiles are not supported.");
        }
        if (!isMedian && !options.path("percentile").isNumber()) {
            throw new UnsupportedEntryException("Invalid agg_params: expected a number as the percentile.");
        }
        return "percentile_%s(%s) WITHIN GROUP (ORDER BY %s)"
                .formatted(
                        options.path("use_discrete_percentile").asBoolean() ? "disc" : "cont",
                        isMedian
                                ? "0.5"
                                : options.path("percentile").decimalValue().toPlainString(),
                        value);
    }

    private String getEntityExpression(String name) {
        return model.findEntity(name.toLowerCase(Locale.ROOT))
                .orElseThrow(() -> new UnsupportedEntryException(
                        "Invalid window_groupings: " + model.name() + " has no entity " + name + "."))
                .expression();
    }
}
