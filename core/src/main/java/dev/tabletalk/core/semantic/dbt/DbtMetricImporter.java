package dev.tabletalk.core.semantic.dbt;

import static dev.tabletalk.core.semantic.dbt.JsonFieldReader.findText;
import static dev.tabletalk.core.semantic.dbt.JsonFieldReader.getKeyword;
import static dev.tabletalk.core.semantic.dbt.JsonFieldReader.getText;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tabletalk.core.semantic.catalog.MetricCatalog;
import dev.tabletalk.core.semantic.model.MetricCalculation;
import dev.tabletalk.core.semantic.model.MetricCalculation.AggregateCalculation;
import dev.tabletalk.core.semantic.model.MetricCalculation.CumulativeCalculation;
import dev.tabletalk.core.semantic.model.MetricCalculation.CumulativeCutoff;
import dev.tabletalk.core.semantic.model.MetricCalculation.FormulaCalculation;
import dev.tabletalk.core.semantic.model.MetricCalculation.FormulaInput;
import dev.tabletalk.core.semantic.model.MetricDefinition;
import dev.tabletalk.core.sql.lexer.SqlQuoter;
import dev.tabletalk.core.text.TextFormatter;
import dev.tabletalk.core.text.period.PeriodLength;
import dev.tabletalk.core.text.period.PeriodUnit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/// Imports MetricFlow's metrics, each after those that it references.
final class DbtMetricImporter {
    private static final int MAX_NESTING = 32;
    private static final int MAX_INPUTS = 64;

    private final DbtEntityGraph graph;
    private final Map<String, JsonNode> metricsByName = new LinkedHashMap<>();
    private final Map<String, DbtMeasure> measuresByName = new HashMap<>();
    private final Map<String, String> namesByNormalizedName = new HashMap<>();
    private final Map<String, ConvertedMetric> convertedMetrics = new HashMap<>();
    private final Map<String, UnsupportedEntryException> failures = new HashMap<>();
    private final List<String> conversionStack = new ArrayList<>();
    private final List<MetricDefinition> baseMetrics = new ArrayList<>();

    /// A metric's calculation, and what a filter on it must know.
    ///
    /// @param renderers one for each table and time dimension that the metric reads
    /// @param shiftsTime whether it reads rows from outside a period
    private record ConvertedMetric(
            MetricCalculation calculation, List<DbtFilterRenderer> renderers, boolean shiftsTime) {}

    /// A measure as a simple or cumulative metric uses it.
    private record MeasureInput(DbtMeasure measure, List<String> filters, Optional<String> fillValue) {}

    DbtMetricImporter(JsonNode metrics, DbtEntityGraph graph) {
        this.graph = graph;
        metrics.forEach(metric -> metricsByName.putIfAbsent(getKeyword(metric, "name"), metric));
        for (DbtSemanticModel model : graph.getModels()) {
            for (JsonNode measure : model.measures()) {
                String name = getKeyword(measure, "name");
                measuresByName.put(name, new DbtMeasure(model, DbtSemanticModel.getExpression(measure), measure));
                if (measure.path("create_metric").asBoolean()) {
                    ObjectNode metric = measure.<ObjectNode>deepCopy().put("type", "simple");
                    metric.putObject("type_params").putObject("measure").put("name", name);
                    metricsByName.putIfAbsent(name, metric);
                }
            }
        }
        metricsByName
                .keySet()
                .forEach(name -> namesByNormalizedName.putIfAbsent(MetricCatalog.normalizeName(name), name));
    }

    List<MetricDefinition> importMetrics(Consumer<SkippedDbtEntry> skippedSink) {
        // A cumulative metric looks for its base among the simple metrics, so those are converted first.
        metricsByName.keySet().stream()
                .sorted(Comparator.comparing(
                        name -> !getKeyword(getMetricNode(name), "type").equals("simple")))
                .forEach(this::convertOnce);
        List<MetricDefinition> definitions = new ArrayList<>();
        metricsByName.forEach((name, metric) -> {
            ConvertedMetric converted = convertedMetrics.get(name);
            if (converted == null) {
                skippedSink.accept(requireNonNull(failures.get(name)).toSkippedEntry("metric", name));
                return;
            }
            definitions.add(new MetricDefinition(
                    name,
                    converted.calculation(),
                    getText(metric.at("/config/meta"), "unit"),
                    findText(metric, "label")
                            .filter(label ->
                                    !MetricCatalog.normalizeName(label).equals(MetricCatalog.normalizeName(name)))
                            .stream()
                            .toList(),
                    getText(metric, "description"),
                    List.of()));
        });
        return Stream.concat(definitions.stream(), baseMetrics.stream()).toList();
    }

    /// Adds `name` to `convertedMetrics` or `failures`.
    private void convertOnce(String name) {
        if (convertedMetrics.containsKey(name) || failures.containsKey(name)) {
            return;
        }
        conversionStack.add(name);
        try {
            convertedMetrics.put(name, convertMetric(name, getMetricNode(name)));
        } catch (UnsupportedEntryException e) {
            failures.put(name, e);
        } finally {
            conversionStack.removeLast();
        }
    }

    private ConvertedMetric convertMetric(String name, JsonNode metric) {
        String firstName = namesByNormalizedName.get(MetricCatalog.normalizeName(name));
        if (!name.equals(firstName)) {
            throw new UnsupportedEntryException("Its name differs from " + firstName + " only in underscores.");
        }
        String type = getKeyword(metric, "type");
        return switch (type) {
            case "simple" -> convertMeasure(readMeasureInput(metric));
            case "cumulative" -> convertCumulative(name, metric);
            case "ratio", "derived" -> convertFormula(metric);
            default -> throw new UnsupportedEntryException("Metrics of type " + type + " are not supported.");
        };
    }

    private ConvertedMetric resolveDependency(String name) {
        if (conversionStack.contains(name) || conversionStack.size() == MAX_NESTING) {
            throw new UnsupportedEntryException(
                    "It is defined in terms of itself, or nested more than " + MAX_NESTING + " levels deep.");
        }
        convertOnce(name);
        return Optional.ofNullable(convertedMetrics.get(name))
                .orElseThrow(
                        () -> new UnsupportedEntryException("It depends on " + name + ", which was not imported."));
    }

    private JsonNode getMetricNode(String name) {
        return Optional.ofNullable(metricsByName.get(name))
                .orElseThrow(() -> new UnsupportedEntryException("There is no metric " + name + "."));
    }

    /// Reads either form of a metric's aggregate: a reference to a measure, or
    /// `metric_aggregation_params`.
    private MeasureInput readMeasureInput(JsonNode metric) {
        JsonNode parameters = metric.path("type_params");
        JsonNode aggregation = parameters.path("metric_aggregation_params");
        JsonNode reference = parameters.path("measure");
        Optional<DbtMeasure> measure = reference.isObject()
                ? Optional.ofNullable(measuresByName.get(getKeyword(reference, "name")))
                : graph.getModels().stream()
                        .filter(model -> model.name().equals(getKeyword(aggregation, "semantic_model")))
                        .findFirst()
                        .map(model -> new DbtMeasure(
                                model,
                                findText(parameters, "expr").orElseGet(() -> getText(metric, "name")),
                                aggregation));
        return new MeasureInput(
                measure.orElseThrow(() -> new UnsupportedEntryException("No semantic model has its measure.")),
                concatenateFilters(DbtFilterRenderer.readTemplates(reference), metric),
                Stream.of(reference.path("fill_nulls_with"), parameters.path("fill_nulls_with"))
                        .filter(JsonNode::isNumber)
                        .map(JsonNode::asText)
                        .findFirst());
    }

    private ConvertedMetric convertMeasure(MeasureInput input) {
        DbtMeasure measure = input.measure();
        var renderer = new DbtFilterRenderer(graph, measure.model(), measure.getTimeDimension());
        return new ConvertedMetric(
                measure.toCalculation(renderer.renderFilters(input.filters()), input.fillValue()),
                List.of(renderer),
                false);
    }

    private ConvertedMetric convertCumulative(String name, JsonNode metric) {
        JsonNode parameters = metric.path("type_params");
        JsonNode options = parameters.path("cumulative_type_params");
        CumulativeCutoff cutoff = switch (getKeyword(options, "period_agg")) {
            case "", "first" -> CumulativeCutoff.FIRST_DAY;
            case "last" -> CumulativeCutoff.LAST_DAY;
            default ->
                throw new UnsupportedEntryException(
                        "Invalid period_agg: expected first or last, got " + getKeyword(options, "period_agg") + ".");
        };
        Optional<PeriodLength> window =
                readLength(options.path("window")).or(() -> readLength(parameters.path("window")));
        Optional<PeriodUnit> resetUnit = findText(options, "grain_to_date")
                .or(() -> findText(parameters, "grain_to_date"))
                .map(DbtMetricImporter::parseUnit);
        MeasureInput input = readCumulativeInput(metric);
        ConvertedMetric base = convertMeasure(input);
        rejectTimeFilters(base, input.filters());
        String granularity = input.measure().getTimeDimension().granularity().orElseThrow();
        if (!granularity.equals("day")) {
            throw new UnsupportedEntryException(
                    "Expected a time dimension with a granularity of a day for a cumulative metric, got " + granularity
                            + ".");
        }
        String baseName = metricsByName.keySet().stream()
                .filter(candidate -> base.equals(convertedMetrics.get(candidate)))
                .findFirst()
                .orElseGet(() -> addBaseMetric(name, base.calculation()));
        return new ConvertedMetric(
                new CumulativeCalculation(baseName, window, resetUnit, cutoff), base.renderers(), true);
    }

    private MeasureInput readCumulativeInput(JsonNode metric) {
        JsonNode reference = metric.at("/type_params/cumulative_type_params/metric");
        if (!reference.isObject()) {
            return readMeasureInput(metric);
        }
        String baseName = getKeyword(reference, "name");
        if (!(resolveDependency(baseName).calculation() instanceof AggregateCalculation)) {
            throw new UnsupportedEntryException("Expected a simple metric as its input, got " + baseName + ".");
        }
        MeasureInput base = readMeasureInput(getMetricNode(baseName));
        return new MeasureInput(
                base.measure(),
                concatenateFilters(concatenateFilters(base.filters(), reference), metric),
                base.fillValue());
    }

    /// Adds the metric that `cumulativeName` accumulates, and returns its name.
    private String addBaseMetric(String cumulativeName, MetricCalculation calculation) {
        String name = cumulativeName + "_base";
        while (namesByNormalizedName.putIfAbsent(MetricCatalog.normalizeName(name), name) != null) {
            name += "_base";
        }
        baseMetrics.add(new MetricDefinition(
                name, calculation, "", List.of(), "What " + cumulativeName + " accumulates.", List.of()));
        return name;
    }

    private ConvertedMetric convertFormula(JsonNode metric) {
        List<FormulaInput> inputs = new ArrayList<>();
        String formula = expandFormula(metric, "", List.of(), Optional.empty(), inputs);
        List<ConvertedMetric> dependencies =
                inputs.stream().map(input -> resolveDependency(input.metric())).toList();
        return new ConvertedMetric(
                new FormulaCalculation(formula, List.copyOf(inputs), true),
                dependencies.stream()
                        .flatMap(dependency -> dependency.renderers().stream())
                        .distinct()
                        .toList(),
                dependencies.stream().anyMatch(ConvertedMetric::shiftsTime)
                        || inputs.stream().anyMatch(input -> input.offset().isPresent()));
    }

    /// Returns the formula of a ratio or derived metric, and adds what it names to `inputs`. An input
    /// whose tables need different SQL for a filter is replaced by its own formula.
    private String expandFormula(
            JsonNode metric,
            String aliasPrefix,
            List<String> outerFilters,
            Optional<PeriodLength> outerOffset,
            List<FormulaInput> inputs) {
        Map<String, JsonNode> referencesByAlias = readReferencesByAlias(metric);
        Map<String, String> sqlByAlias = new HashMap<>();
        referencesByAlias.forEach((alias, reference) -> {
            String name = getKeyword(reference, "name");
            ConvertedMetric dependency = resolveDependency(name);
            Optional<PeriodLength> offset = readOffset(reference, outerOffset);
            List<String> filters = concatenateFilters(concatenateFilters(outerFilters, metric), reference);
            if (dependency.shiftsTime() || offset.isPresent()) {
                rejectTimeFilters(dependency, filters);
            }
            List<Optional<String>> conditions = dependency.renderers().stream()
                    .map(renderer -> renderer.renderFilters(filters))
                    .distinct()
                    .toList();
            if (inputs.size() == MAX_INPUTS || conditions.isEmpty()) {
                throw new UnsupportedEntryException("Expected 1 to " + MAX_INPUTS + " input metrics.");
            } else if (conditions.size() == 1) {
                inputs.add(new FormulaInput(aliasPrefix + alias, name, conditions.getFirst(), offset));
                sqlByAlias.put(alias, SqlQuoter.quoteIdentifier(aliasPrefix + alias));
            } else {
                String formula = expandFormula(getMetricNode(name), aliasPrefix + alias + "_", filters, offset, inputs);
                sqlByAlias.put(alias, DbtSqlRewriter.formatOperand(formula));
            }
        });
        String expression = getKeyword(metric, "type").equals("ratio")
                ? referencesByAlias.keySet().stream()
                        .map(SqlQuoter::quoteIdentifier)
                        .collect(Collectors.joining(" / "))
                : getText(metric.path("type_params"), "expr");
        return DbtSqlRewriter.replaceColumns(
                expression,
                alias -> Optional.ofNullable(sqlByAlias.get(alias))
                        .orElseThrow(
                                () -> new UnsupportedEntryException("Invalid expr: " + alias + " is not an input.")));
    }

    private static Map<String, JsonNode> readReferencesByAlias(JsonNode metric) {
        JsonNode parameters = metric.path("type_params");
        Map<String, JsonNode> referencesByAlias = new LinkedHashMap<>();
        if (getKeyword(metric, "type").equals("ratio")) {
            JsonNode numerator = parameters.path("numerator");
            JsonNode denominator = parameters.path("denominator");
            boolean hasSameAlias = getAlias(numerator).equals(getAlias(denominator));
            referencesByAlias.put(hasSameAlias ? "numerator" : getAlias(numerator), numerator);
            referencesByAlias.put(hasSameAlias ? "denominator" : getAlias(denominator), denominator);
        } else {
            parameters.path("metrics").forEach(reference -> referencesByAlias.put(getAlias(reference), reference));
        }
        if (referencesByAlias.keySet().stream()
                        .map(MetricCatalog::normalizeName)
                        .distinct()
                        .count()
                < referencesByAlias.size()) {
            throw new UnsupportedEntryException("The aliases of two inputs differ only in underscores.");
        }
        return referencesByAlias;
    }

    private static String getAlias(JsonNode reference) {
        return getKeyword(reference, findText(reference, "alias").isPresent() ? "alias" : "name");
    }

    private static Optional<PeriodLength> readOffset(JsonNode reference, Optional<PeriodLength> outerOffset) {
        if (findText(reference, "offset_to_grain").isPresent()) {
            throw new UnsupportedEntryException("offset_to_grain is not supported.");
        }
        Optional<PeriodLength> offset = readLength(reference.path("offset_window"));
        if (offset.isPresent() && outerOffset.isPresent()) {
            throw new UnsupportedEntryException("Nested offsets under a filter on several tables are not supported.");
        }
        return offset.or(() -> outerOffset);
    }

    /// MetricFlow applies such a filter to the result's periods, whereas a filter here applies to the
    /// rows.
    private static void rejectTimeFilters(ConvertedMetric metric, List<String> filters) {
        if (metric.renderers().stream().anyMatch(renderer -> renderer.filtersMetricTime(filters))) {
            throw new UnsupportedEntryException(
                    "A filter on the time of a cumulative or offset metric is not supported.");
        }
    }

    private static List<String> concatenateFilters(List<String> filters, JsonNode owner) {
        return Stream.concat(filters.stream(), DbtFilterRenderer.readTemplates(owner).stream())
                .toList();
    }

    private static Optional<PeriodLength> readLength(JsonNode window) {
        return window.isNull() || window.isMissingNode()
                ? Optional.empty()
                : Optional.of(
                        new PeriodLength(window.path("count").asInt(), parseUnit(getText(window, "granularity"))));
    }

    private static PeriodUnit parseUnit(String granularity) {
        if (!granularity.matches("(?i)(hour|day|week|month|quarter|year)s?")) {
            throw new UnsupportedEntryException(
                    "The granularity " + TextFormatter.quoteText(granularity) + " is not supported.");
        }
        return PeriodUnit.valueOf(granularity.toUpperCase(Locale.ROOT).replaceFirst("S$", ""));
    }
}
