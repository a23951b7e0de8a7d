package dev.tabletalk.core.trace;

import dev.tabletalk.core.error.ProblemCode;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/// The timed steps, draft attempts and model usage of one question.
///
/// @param verifiedSqlFailure why the SQL of the matching verified question did not run, if it did not
public record QuestionTrace(
        List<TraceStep> steps,
        List<TracedSqlAttempt> attempts,
        ModelUsage usage,
        Optional<ProblemCode> verifiedSqlFailure) {
    public static final QuestionTrace EMPTY = new QuestionTrace(List.of(), List.of(), ModelUsage.NONE);

    public QuestionTrace(List<TraceStep> steps, List<TracedSqlAttempt> attempts, ModelUsage usage) {
        this(steps, attempts, usage, Optional.empty());
    }

    /// One timed pipeline stage.
    ///
    /// @param status `ok`, `error` or the name of a problem or caveat code
    public record TraceStep(String name, String status, int attempt, Instant started, double millis) {
        public static final String OK = "ok";
    }

    /// One draft attempt.
    ///
    /// @param fault the reason that the draft was sent for repair or abandoned; empty if it was accepted
    public record TracedSqlAttempt(int number, String sql, Optional<String> fault) {}
}
