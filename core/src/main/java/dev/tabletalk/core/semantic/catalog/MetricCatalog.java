package dev.tabletalk.core.semantic.catalog;

import dev.tabletalk.core.error.Problem;
import dev.tabletalk.core.schema.Schema;
import dev.tabletalk.core.schema.TableName;
import dev.tabletalk.core.semantic.model.SemanticModel;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;

/// The valid metrics and dimensions of one database. An invalid entry is left out and listed as a
/// problem.
public final class MetricCatalog {
    /// Separates a dimension's name from the id of a [JoinPath], as in "country via orders.ship_to_id".
    public static final String PATH_SEPARATOR = " via ";

    private static final Pattern IGNORED_CHARACTERS = Pattern.compile("[\\s_]+");

    private final Schema schema;
    private final JoinPathFinder pathFinder;
    private final SemanticModel validModel;
    private final List<SemanticModelProblem> problems;
    private final List<ResolvedMetric> metrics;
    private final List<ResolvedDimension> dimensions;
    private final NameIndex<ResolvedMetric> metricIndex;
    private final NameIndex<ResolvedDimension> dimensionIndex;

    private MetricCatalog(SemanticModel model, Schema schema, Function<String, Optional<Problem>> sqlValidator) {
        this.schema = schema;
        pathFinder = new JoinPathFinder(schema);
        var resolver = new SemanticModelResolver(model, schema, pathFinder, sqlValidator);
        validModel = resolver.getValidModel();
        problems = resolver.getProblems();
        metrics = resolver.getMetrics();
        dimensions = resolver.getDimensions();
        metricIndex = new NameIndex<>(
                metrics, ResolvedMetric::getName, metric -> metric.definition().synonyms());
        dimensionIndex = new NameIndex<>(dimensions, ResolvedDimension::getName, ResolvedDimension::getSynonyms);
    }

    /// Resolves `model`, which must hold the entries of one channel: `channels` is ignored. The joins
    /// and unique keys of `model` must already be keys of `schema`.
    public static MetricCatalog of(SemanticModel model, Schema schema) {
        return of(model, schema, _ -> Optional.empty());
    }

    /// Also leaves out each entry with a function that `sqlValidator`, which returns the guard's
    /// problem with a statement, refuses.
    public static MetricCatalog of(
            SemanticModel model, Schema schema, Function<String, Optional<Problem>> sqlValidator) {
        return new MetricCatalog(model, schema, sqlValidator);
    }

    /// Returns the form in which names are compared: in lower case, without spaces and underscores.
    public static String normalizeName(String name) {
        return IGNORED_CHARACTERS.matcher(name).replaceAll("").toLowerCase(Locale.ROOT);
    }

    public Schema getSchema() {
        return schema;
    }

    /// Returns the model without the entries that have a problem.
    public SemanticModel getValidModel() {
        return validModel;
    }

    public List<SemanticModelProblem> getProblems() {
        return problems;
    }

    public List<ResolvedMetric> getMetrics() {
        return metrics;
    }

    public List<ResolvedDimension> getDimensions() {
        return dimensions;
    }

    /// Finds a metric by its name, or by a synonym that no other metric has.
    public Optional<ResolvedMetric> findMetric(String name) {
        return metricIndex.findEntry(name);
    }

    /// Finds a dimension by its name, or by a synonym that no other dimension has. Join paths after
    /// [#PATH_SEPARATOR] are ignored.
    public Optional<ResolvedDimension> findDimension(String name) {
        int separatorIndex = name.lastIndexOf(PATH_SEPARATOR);
        return dimensionIndex
                .findEntry(name)
                .or(() -> separatorIndex > 0 && name.indexOf('.', separatorIndex) > 0
                        ? findDimension(name.substring(0, separatorIndex))
                        : Optional.empty());
    }

    /// Returns the dimensions by which `metric` can be grouped and filtered, in the model's order.
    public List<ResolvedDimension> getReachableDimensions(ResolvedMetric metric) {
        return dimensions.stream()
                .filter(dimension -> canReachDimension(metric, dimension))
                .toList();
    }

    /// Returns whether every table of `metric` has at least one route to `dimension`.
    public boolean canReachDimension(ResolvedMetric metric, ResolvedDimension dimension) {
        return metric.getTables().stream()
                .noneMatch(table -> findRoutes(table, dimension).isEmpty());
    }

    /// Returns the routes from `table` to `dimension`. Several are an ambiguity. A route ends at the
    /// first table that defines the dimension.
    public List<DimensionRoute> findRoutes(TableName table, ResolvedDimension dimension) {
        Map<TableName, List<JoinPath>> pathsByTarget = pathFinder.getPathsByTarget(table);
        List<DimensionRoute> routes = dimension.sources().stream()
                .flatMap(source -> pathsByTarget.getOrDefault(source.table(), List.of()).stream()
                        .map(path -> new DimensionRoute(path, source.sql())))
                .toList();
        return routes.stream()
                .filter(route -> routes.stream().noneMatch(other -> isProperPrefix(other.path(), route.path())))
                .toList();
    }

    private static boolean isProperPrefix(JoinPath prefix, JoinPath path) {
        return prefix.keys().size() < path.keys().size()
                && path.getPrefix(prefix.keys().size()).equals(prefix);
    }
}
