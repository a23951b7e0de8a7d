package dev.tabletalk.core.guard;

import dev.tabletalk.core.error.Problem;

/// The result of validating one statement with [SqlGuard].
public sealed interface ValidationResult {
    record ValidationSuccess(ValidatedQuery query) implements ValidationResult {}

    record ValidationFailure(Problem problem) implements ValidationResult {}
}
