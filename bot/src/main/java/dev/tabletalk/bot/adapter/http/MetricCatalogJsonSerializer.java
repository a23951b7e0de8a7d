package dev.tabletalk.bot.adapter.http;

import dev.tabletalk.core.semantic.catalog.MetricCatalog;
import dev.tabletalk.core.semantic.catalog.ResolvedDimension;
import dev.tabletalk.core.semantic.catalog.ResolvedMetric;
import dev.tabletalk.core.semantic.model.MetricDefinition;
import java.util.List;
import java.util.Locale;

/// Serializes the metrics and dimensions that a metric query can name.
final class MetricCatalogJsonSerializer {
    private record MetricCatalogJson(List<MetricJson> metrics, List<DimensionJson> dimensions) {}

    private record MetricJson(
            String name,
            String description,
            String unit,
            List<String> synonyms,
            List<String> dimensions,
            List<String> grains) {}

    private record DimensionJson(String name, String description, List<String> synonyms, List<String> values) {}

    private MetricCatalogJsonSerializer() {}

    static String serializeCatalog(MetricCatalog catalog) {
        return OutcomeJsonSerializer.serializeToJson(new MetricCatalogJson(
                catalog.getMetrics().stream()
                        .map(metric -> toJson(metric, catalog))
                        .toList(),
                catalog.getDimensions().stream()
                        .map(dimension -> new DimensionJson(
                                dimension.getName(),
                                dimension.getDescription(),
                                dimension.getSynonyms(),
                                dimension.getStoredValues()))
                        .toList()));
    }

    private static MetricJson toJson(ResolvedMetric metric, MetricCatalog catalog) {
        MetricDefinition definition = metric.definition();
        return new MetricJson(
                definition.name(),
                definition.description(),
                definition.unit(),
                definition.synonyms(),
                catalog.getReachableDimensions(metric).stream()
                        .map(ResolvedDimension::getName)
                        .toList(),
                metric.getSupportedGrains().stream()
                        .map(unit -> unit.name().toLowerCase(Locale.ROOT))
                        .toList());
    }
}
