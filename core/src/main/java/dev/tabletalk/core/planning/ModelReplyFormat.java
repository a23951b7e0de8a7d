package dev.tabletalk.core.planning;

/// The reply format requested from the model. The parser accepts both formats regardless of which was requested.
public enum ModelReplyFormat {
    /// A JSON object with the SQL, a plan and labels, or with a clarifying question.
    JSON,
    /// SQL only, with short instructions. Long instructions and JSON reduce the accuracy of models with a few
    /// billion parameters.
    SQL
}
