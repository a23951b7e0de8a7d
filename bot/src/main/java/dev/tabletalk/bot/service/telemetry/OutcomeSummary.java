package dev.tabletalk.bot.service.telemetry;

import dev.tabletalk.core.engine.Outcome;
import dev.tabletalk.core.engine.Outcome.UnanswerableOutcome;
import dev.tabletalk.core.engine.OutcomePart;
import dev.tabletalk.core.error.Problem;
import dev.tabletalk.core.error.ProblemCode;
import dev.tabletalk.core.trace.ModelUsage;
import dev.tabletalk.core.trace.QuestionTrace.TraceStep;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/// The only fields of an [Outcome] that logs, metrics and spans receive.
///
/// @param status the status as in the HTTP API, or `error` if answering threw an exception
record OutcomeSummary(String status, Optional<ProblemCode> code, List<TraceStep> steps, ModelUsage usage) {
    static final OutcomeSummary UNEXPECTED_EXCEPTION =
            new OutcomeSummary("error", Optional.empty(), List.of(), ModelUsage.NONE);

    static OutcomeSummary of(Outcome outcome) {
        OutcomePart part = outcome.getFirstPart();
        Optional<ProblemCode> code = part instanceof UnanswerableOutcome
                ? Optional.of(ProblemCode.NOT_IN_DATA)
                : part.findProblem().map(Problem::code);
        return new OutcomeSummary(
                part.getStatusName(),
                code,
                outcome.trace().steps(),
                outcome.trace().usage());
    }

    /// Returns whether the question failed or threw an exception. A refusal is expected behavior, not a failure.
    boolean isFailure() {
        return status.equals("failed") || equals(UNEXPECTED_EXCEPTION);
    }

    static Duration getStepDuration(TraceStep step) {
        return Duration.ofNanos(Math.round(step.millis() * 1e6));
    }
}
