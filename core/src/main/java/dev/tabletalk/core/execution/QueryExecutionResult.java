package dev.tabletalk.core.execution;

import dev.tabletalk.core.error.Problem;

/// The result of executing one query: its rows or a problem.
public sealed interface QueryExecutionResult {
    record QueryExecutionSuccess(ResultTable result) implements QueryExecutionResult {}

    record QueryExecutionFailure(Problem problem) implements QueryExecutionResult {}
}
