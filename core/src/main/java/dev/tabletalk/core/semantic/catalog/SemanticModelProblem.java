package dev.tabletalk.core.semantic.catalog;

/// The reason that an entry of a semantic model was left out of a [MetricCatalog].
///
/// @param index the entry's zero-based index in `section`
/// @param hiddenData whether the entry is invalid because it needs a hidden table or column
public record SemanticModelProblem(ModelSection section, int index, String name, String cause, boolean hiddenData) {
    /// A list of a semantic model.
    public enum ModelSection {
        INSTRUCTIONS,
        TABLES,
        JOINS,
        METRICS,
        DIMENSIONS
    }
}
