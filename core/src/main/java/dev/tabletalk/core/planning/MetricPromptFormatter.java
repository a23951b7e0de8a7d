package dev.tabletalk.core.planning;

import static java.util.stream.Collectors.joining;

import dev.tabletalk.core.semantic.catalog.ResolvedDimension;
import dev.tabletalk.core.semantic.catalog.ResolvedMetric;
import dev.tabletalk.core.semantic.model.MetricCalculation;
import dev.tabletalk.core.semantic.model.MetricCalculation.AggregateCalculation;
import dev.tabletalk.core.semantic.model.MetricCalculation.CumulativeCalculation;
import dev.tabletalk.core.semantic.model.MetricCalculation.FormulaCalculation;
import dev.tabletalk.core.semantic.model.MetricCalculation.FormulaInput;
import dev.tabletalk.core.semantic.model.MetricCalculation.TimeAggregation;
import dev.tabletalk.core.semantic.model.MetricDefinition;
import dev.tabletalk.core.text.TextFormatter;
import dev.tabletalk.core.text.TextTruncator;
import dev.tabletalk.core.text.period.PeriodLength;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/// Formats metrics and dimensions for the prompt, each on one line with its definition, so that the model can name
/// one in a metric query or follow it in SQL.
final class MetricPromptFormatter {
    private static final int MAX_DESCRIPTION_LENGTH = 200;

    private MetricPromptFormatter() {}

    static String formatMetric(ResolvedMetric metric) {
        MetricDefinition definition = metric.definition();
        return formatEntry(
                definition.name(),
                definition.synonyms(),
                formatCalculation(definition.calculation())
                        + (definition.unit().isEmpty() ? "" : ", in " + definition.unit()),
                definition.description());
    }

    static String formatDimension(ResolvedDimension dimension) {
        String sources = dimension.sources().stream()
                .map(source -> source.definition().expression() + " of "
                        + source.definition().table())
                .collect(joining(" or "));
        return formatEntry(dimension.getName(), dimension.getSynonyms(), sources, dimension.getDescription());
    }

    private static String formatEntry(String name, List<String> synonyms, String definition, String description) {
        return "- %s%s = %s. %s"
                .formatted(
                        name,
                        synonyms.isEmpty() ? "" : " (" + String.join(", ", synonyms) + ")",
                        definition.replaceAll("\\s*\\R\\s*", " "),
                        TextTruncator.truncateToSingleLine(description, MAX_DESCRIPTION_LENGTH))
                .strip();
    }

    private static String formatCalculation(MetricCalculation calculation) {
        return switch (calculation) {
            case AggregateCalculation aggregate ->
                aggregate.expression() + " FROM " + aggregate.table()
                        + aggregate.filter().map(filter -> " WHERE " + filter).orElse("")
                        + aggregate
                                .timeExpression()
                                .map(time -> ", dated by " + time)
                                .orElse("")
                        + (aggregate.overTime() == TimeAggregation.ALL
                                ? ""
                                : ", on the " + formatConstant(aggregate.overTime()) + " date of a period only");
            case FormulaCalculation(String formula, List<FormulaInput> inputs, var _) ->
                Stream.concat(Stream.of(formula), inputs.stream().map(MetricPromptFormatter::formatInput))
                        .collect(joining(", where "));
            case CumulativeCalculation cumulative ->
                "cumulative " + cumulative.metric()
                        + cumulative
                                .window()
                                .map(window -> " over the last " + formatLength(window))
                                .orElse("")
                        + cumulative
                                .resetUnit()
                                .map(unit -> " since the start of the " + formatConstant(unit))
                                .orElse("");
        };
    }

    private static String formatInput(FormulaInput input) {
        return input.alias() + " is " + input.metric()
                + input.filter().map(filter -> " WHERE " + filter).orElse("")
                + input.offset()
                        .map(offset -> " " + formatLength(offset) + " earlier")
                        .orElse("");
    }

    private static String formatLength(PeriodLength length) {
        return TextFormatter.formatCount(length.count(), formatConstant(length.unit()));
    }

    private static String formatConstant(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT).replace('_', ' ');
    }
}
