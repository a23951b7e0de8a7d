package dev.tabletalk.core.error;

import static java.util.Objects.requireNonNull;

/// A database or model is unusable, regardless of the request.
public class OutageException extends RuntimeException {
    private final ProblemCode code;

    public OutageException(ProblemCode code, String message) {
        super(message);
        this.code = code;
    }

    public Problem toProblem() {
        return new Problem(code, requireNonNull(getMessage()));
    }
}
