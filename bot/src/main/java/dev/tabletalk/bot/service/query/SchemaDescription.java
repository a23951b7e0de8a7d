package dev.tabletalk.bot.service.query;

import dev.tabletalk.core.schema.Table;
import dev.tabletalk.core.semantic.catalog.MetricCatalog;
import java.util.List;

/// The part of a database's schema that a principal may see.
///
/// @param promptText the text that describes `visibleTables` to the model
public record SchemaDescription(List<Table> visibleTables, String promptText, MetricCatalog metricCatalog) {}
