package dev.tabletalk.core.semantic.model;

import java.util.List;

/// What a company's tables and numbers mean.
///
/// @param instructions sentences that are sent to the model with every question
public record SemanticModel(
        List<String> instructions,
        List<TableDefinition> tables,
        List<JoinDefinition> joins,
        List<MetricDefinition> metrics,
        List<DimensionDefinition> dimensions) {
    public static final SemanticModel NONE = new SemanticModel(List.of(), List.of(), List.of(), List.of(), List.of());
}
