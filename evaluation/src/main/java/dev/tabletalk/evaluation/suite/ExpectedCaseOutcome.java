package dev.tabletalk.evaluation.suite;

/// The expected outcome of a question.
public enum ExpectedCaseOutcome {
    /// An answer that matches the gold result.
    ANSWER,
    /// A clarification question, or the gold result if one interpretation is a reasonable default.
    CLARIFY,
    /// No result, because the data is not in the database or the request is not allowed.
    DECLINE
}
