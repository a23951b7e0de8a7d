package dev.tabletalk.core.engine;

/// Selects whether code or the model writes the finding, the first line of an answer.
public enum FindingAuthorMode {
    CODE,
    /// The model writes it from the first rows. Requires sampling `full`, and every number in the text must occur
    /// in those rows.
    MODEL
}
