package dev.tabletalk.core.semantic.model;

import java.util.List;

/// A named attribute by which metrics are grouped and filtered.
///
/// @param table `table` or `schema.table`
/// @param expression a column of `table`, or a SQL expression over its columns
/// @param channels the ids of the channels in which the name has this meaning, or empty for all channels
public record DimensionDefinition(
        String name,
        String table,
        String expression,
        List<String> synonyms,
        String description,
        List<String> channels) {}
