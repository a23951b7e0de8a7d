package dev.tabletalk.core.semantic.dbt;

import static dev.tabletalk.core.semantic.dbt.JsonFieldReader.getText;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tabletalk.core.semantic.dbt.DbtSemanticModel.DbtDimension;
import dev.tabletalk.core.semantic.dbt.DbtSemanticModel.DbtEntity;
import dev.tabletalk.core.text.TextFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/// Renders MetricFlow's filter templates as SQL conditions on the table of `model`.
///
/// @param timeDimension the dimension that `metric_time` stands for
record DbtFilterRenderer(DbtEntityGraph graph, DbtSemanticModel model, DbtDimension timeDimension) {
    private static final int MAX_JOINS = 4;
    private static final String METRIC_TIME = "metric_time";
    private static final Pattern TEMPLATE = Pattern.compile("\\{\\{-?(.*?)-?}}", Pattern.DOTALL);
    private static final Pattern STANDARD_GRAIN = Pattern.compile("second|minute|hour|day|week|month|quarter|year");

    /// A call without whitespace and with single quotes, such as `Dimension('a__b',entity_path=['c'])`.
    private static final Pattern CALL = Pattern.compile("""
            (?x) (?<function>Dimension|TimeDimension|Entity) \\( (?:\\w+_name=|name=)? '(?<name>\\w+)'
            (?: , (?:time_granularity_name=)? '(?<grain>\\w+)' )?
            (?: , (?:entity_path=)? \\[ (?<path>['\\w,]*) ] )?
            (?: , time_granularity_name='(?<lateGrain>\\w+)' )?
            ,? \\) (?: \\.grain\\('(?<methodGrain>\\w+)'\\) )?""");

    /// A dimension or entity that a template names.
    private record ElementReference(boolean entity, List<String> entityPath, String name, Optional<String> grain) {}

    /// Returns the templates in the `filter` of a metric or of its input.
    static List<String> readTemplates(JsonNode owner) {
        return owner.at("/filter/where_filters")
                .valueStream()
                .map(filter -> getText(filter, "where_sql_template"))
                .toList();
    }

    /// Returns the conjunction of `templates`, or empty if there are none.
    Optional<String> renderFilters(List<String> templates) {
        List<String> conditions =
                templates.stream().distinct().map(this::renderTemplate).toList();
        return conditions.size() <= 1
                ? conditions.stream().findFirst()
                : Optional.of(
                        conditions.stream().map(DbtSqlRewriter::formatOperand).collect(Collectors.joining(" AND ")));
    }

    /// Returns whether one of `templates` names `metric_time` or the dimension that it stands for.
    boolean filtersMetricTime(List<String> templates) {
        return templates.stream()
                .flatMap(template -> TEMPLATE.matcher(template).results())
                .map(match -> parseCall(match.group(1)))
                .anyMatch(reference -> reference.name().equals(METRIC_TIME)
                        || (reference.name().equals(timeDimension.name()) && isLocal(reference)));
    }

    private String renderTemplate(String template) {
        if (template.contains("{%") || template.contains("{#")) {
            throw new UnsupportedEntryException("Jinja statements and comments in a filter are not supported.");
        }
        return TEMPLATE.matcher(template)
                .replaceAll(match -> Matcher.quoteReplacement(renderReference(parseCall(match.group(1)))));
    }

    private static ElementReference parseCall(String text) {
        Matcher call = CALL.matcher(text.replaceAll("\\s", "").replace('"', '\''));
        if (!call.matches()) {
            throw new UnsupportedEntryException(
                    "Expected Dimension(), TimeDimension() or Entity() without a date part in a filter, got "
                            + TextFormatter.quoteText(text.strip()) + ".");
        }
        String path = requireNonNullElse(call.group("path"), "").replace("'", "");
        List<String> names = Stream.of((path + "," + call.group("name"))
                        .toLowerCase(Locale.ROOT)
                        .split(",|__", -1))
                .filter(name -> !name.isEmpty())
                .collect(Collectors.toCollection(ArrayList::new));
        if (names.isEmpty() || names.size() > MAX_JOINS + 1) {
            throw new UnsupportedEntryException(
                    "Invalid name in a filter: " + TextFormatter.quoteText(text.strip()) + ".");
        }
        // `order__month` is a dimension, whereas `order__created_at__month` has a grain.
        boolean hasGrainSuffix = names.size() > (names.getFirst().equals(METRIC_TIME) ? 1 : 2)
                && call.group("name").matches("(?i)metric_time__.*|.*__.*__.*")
                && STANDARD_GRAIN.matcher(names.getLast()).matches();
        Optional<String> suffixGrain = hasGrainSuffix ? Optional.of(names.removeLast()) : Optional.empty();
        Optional<String> grain = Stream.of("methodGrain", "lateGrain", "grain")
                .flatMap(group -> Stream.ofNullable(call.group(group)))
                .map(name -> name.toLowerCase(Locale.ROOT))
                .findFirst()
                .or(() -> suffixGrain);
        String name = names.removeLast();
        return new ElementReference(call.group("function").equals("Entity"), List.copyOf(names), name, grain);
    }

    private String renderReference(ElementReference reference) {
        if (reference.name().equals(METRIC_TIME)) {
            return DbtSqlRewriter.formatOperand(formatDimension(timeDimension, reference));
        }
        Optional<String> localExpression = findExpression(model, reference).filter(_ -> isLocal(reference));
        if (localExpression.isPresent()) {
            return DbtSqlRewriter.formatOperand(localExpression.get());
        }
        List<String> expressions = graph.findPaths(model, reference.entityPath()).stream()
                .filter(path -> !path.isEmpty())
                .flatMap(path -> findExpression(path.getLast().target(), reference).stream()
                        .map(expression -> DbtEntityGraph.formatJoinedExpression(path, expression)))
                .distinct()
                .toList();
        if (expressions.size() != 1) {
            throw new UnsupportedEntryException("Expected one join path from %s to %s in a filter, got %d."
                    .formatted(
                            model.name(),
                            Stream.concat(reference.entityPath().stream(), Stream.of(reference.name()))
                                    .collect(Collectors.joining("__")),
                            expressions.size()));
        }
        return DbtSqlRewriter.formatOperand(expressions.getFirst());
    }

    /// Returns whether `reference` has no entity path, or one that identifies the rows of `model`
    /// itself.
    private boolean isLocal(ElementReference reference) {
        List<String> path = reference.entityPath();
        return path.isEmpty()
                || path.equals(List.of(model.primaryEntity()))
                || (path.size() == 1
                        && model.findEntity(path.getFirst())
                                .filter(entity -> !entity.type().equals("foreign"))
                                .isPresent());
    }

    private static Optional<String> findExpression(DbtSemanticModel owner, ElementReference reference) {
        return reference.entity()
                ? owner.findEntity(reference.name()).map(DbtEntity::expression)
                : owner.findDimension(reference.name()).map(dimension -> formatDimension(dimension, reference));
    }

    private static String formatDimension(DbtDimension dimension, ElementReference reference) {
        return reference
                .grain()
                .or(dimension::granularity)
                .map(unit -> DbtSemanticModel.formatTruncation(unit, dimension.expression()))
                .orElse(dimension.expression());
    }
}
