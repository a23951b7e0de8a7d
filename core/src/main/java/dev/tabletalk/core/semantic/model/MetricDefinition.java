package dev.tabletalk.core.semantic.model;

import java.util.List;

/// A named number with one meaning. `unit` and `description` are empty if there is none.
///
/// @param channels the ids of the channels in which the name has this meaning, or empty for all channels
public record MetricDefinition(
        String name,
        MetricCalculation calculation,
        String unit,
        List<String> synonyms,
        String description,
        List<String> channels) {}
