package dev.tabletalk.core.semantic.compiler;

import static dev.tabletalk.core.semantic.compiler.CompilationAbortedException.forInvalidQuery;

import dev.tabletalk.core.schema.TableName;
import dev.tabletalk.core.semantic.catalog.DimensionRoute;
import dev.tabletalk.core.semantic.catalog.MetricCatalog;
import dev.tabletalk.core.semantic.catalog.ResolvedDimension;
import dev.tabletalk.core.semantic.catalog.ResolvedMetric;
import dev.tabletalk.core.semantic.compiler.MetricCompilation.AmbiguousJoinPath;
import dev.tabletalk.core.semantic.compiler.MetricCompilation.JoinPathChoice;
import dev.tabletalk.core.semantic.compiler.MetricQueryPlan.RoutedDimension;
import dev.tabletalk.core.semantic.query.MetricQuery;
import dev.tabletalk.core.semantic.query.MetricQuery.DimensionFilter;
import dev.tabletalk.core.text.TextFormatter;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/// Selects the join path from each table of a query to a dimension.
record DimensionRouter(MetricCatalog catalog, MetricQuery query, List<ResolvedMetric> metrics) {
    RoutedDimension routeDimension(String name) {
        ResolvedDimension dimension = catalog.findDimension(name)
                .orElseThrow(() -> forInvalidQuery("There is no dimension " + TextFormatter.quoteText(name) + "."));
        List<String> chosenPathIds = List.of(name.split(MetricCatalog.PATH_SEPARATOR, -1));
        Map<TableName, DimensionRoute> routesByTable = new LinkedHashMap<>();
        String label = MetricQueryDescriber.formatName(dimension.getName());
        for (ResolvedMetric metric : metrics) {
            for (TableName table : metric.getTables()) {
                List<DimensionRoute> routes = catalog.findRoutes(table, dimension);
                if (routes.isEmpty()) {
                    throw forInvalidQuery(
                            "%s cannot be broken down or filtered by %s: no many-to-one join leads there from %s."
                                    .formatted(
                                            MetricQueryDescriber.formatLabel(metric.getName()), label, table.name()));
                }
                if (routes.size() > 1) {
                    routes = selectChosenRoutes(routes, chosenPathIds);
                    if (routes.size() > 1) {
                        throw createAmbiguity(name, dimension, metric, routes);
                    }
                    label = describeRoute(dimension, routes.getFirst());
                }
                routesByTable.put(table, routes.getFirst());
            }
        }
        return new RoutedDimension(dimension, label, routesByTable);
    }

    /// Returns the routes that end with a chosen path, or all `routes` if none does. The whole path
    /// takes precedence over a suffix, which was chosen for another table.
    private static List<DimensionRoute> selectChosenRoutes(List<DimensionRoute> routes, List<String> pathIds) {
        List<DimensionRoute> exactMatches = routes.stream()
                .filter(route -> pathIds.contains(route.path().getId()))
                .toList();
        if (!exactMatches.isEmpty()) {
            return exactMatches;
        }
        List<DimensionRoute> suffixMatches = routes.stream()
                .filter(route -> IntStream.range(1, route.path().keys().size())
                        .anyMatch(keyCount -> pathIds.contains(
                                route.path().removePrefix(keyCount).getId())))
                .toList();
        return suffixMatches.isEmpty() ? routes : suffixMatches;
    }

    private CompilationAbortedException createAmbiguity(
            String name, ResolvedDimension dimension, ResolvedMetric metric, List<DimensionRoute> routes) {
        List<JoinPathChoice> choices = routes.stream()
                .map(route -> new JoinPathChoice(
                        TextFormatter.capitalizeFirstLetter(describeRoute(dimension, route)),
                        renameDimension(candidate -> candidate.equals(name)
                                ? name
                                        + MetricCatalog.PATH_SEPARATOR
                                        + route.path().getId()
                                : candidate)))
                .toList();
        return new CompilationAbortedException(new AmbiguousJoinPath(
                "Which %s do you mean for %s?"
                        .formatted(
                                MetricQueryDescriber.formatName(dimension.getName()),
                                MetricQueryDescriber.formatName(metric.getName())),
                choices));
    }

    private static String describeRoute(ResolvedDimension dimension, DimensionRoute route) {
        String name = MetricQueryDescriber.formatName(dimension.getName());
        String keys = route.path().describeKeys();
        return keys.endsWith(name) ? keys : name + " of " + keys;
    }

    private MetricQuery renameDimension(UnaryOperator<String> renamer) {
        return new MetricQuery(
                query.metrics(),
                query.groupBy().stream().map(renamer).toList(),
                query.grain(),
                query.filters().stream()
                        .map(filter -> new DimensionFilter(
                                renamer.apply(filter.dimension()), filter.values(), filter.negated()))
                        .toList(),
                query.period(),
                query.comparison(),
                query.transform(),
                query.orderBy(),
                query.limit());
    }
}
