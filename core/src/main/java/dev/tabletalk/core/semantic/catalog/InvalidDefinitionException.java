package dev.tabletalk.core.semantic.catalog;

import static java.util.Objects.requireNonNull;

import dev.tabletalk.core.error.Problem;
import dev.tabletalk.core.error.ProblemCode;
import dev.tabletalk.core.sql.lexer.SqlException;

/// Aborts the resolution of one entry. It leaves the package as a [SemanticModelProblem].
final class InvalidDefinitionException extends RuntimeException {
    private final boolean hiddenData;

    InvalidDefinitionException(String cause) {
        this(cause, false);
    }

    InvalidDefinitionException(String cause, boolean hiddenData) {
        super(cause, null, false, false);
        this.hiddenData = hiddenData;
    }

    static InvalidDefinitionException from(SqlException exception) {
        Problem problem = exception.toProblem();
        return new InvalidDefinitionException(
                requireNonNull(exception.getMessage()),
                problem.code() == ProblemCode.HIDDEN_COLUMN || problem.code() == ProblemCode.HIDDEN_TABLE);
    }

    boolean isHiddenData() {
        return hiddenData;
    }

    InvalidDefinitionException withPrefix(String prefix) {
        return new InvalidDefinitionException(prefix + getMessage(), hiddenData);
    }

    SemanticModelProblem toProblem(SemanticModelProblem.ModelSection section, int index, String name) {
        return new SemanticModelProblem(section, index, name, requireNonNull(getMessage()), hiddenData);
    }
}
