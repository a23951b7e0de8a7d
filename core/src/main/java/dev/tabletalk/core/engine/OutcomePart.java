package dev.tabletalk.core.engine;

import dev.tabletalk.core.error.Problem;
import java.util.List;
import java.util.Optional;

/// The [Outcome] of a single query, or of a question for which no query ran.
public sealed interface OutcomePart extends Outcome
        permits Outcome.Answered,
                Outcome.NeedsClarification,
                Outcome.UnanswerableOutcome,
                Outcome.RefusedOutcome,
                Outcome.FailedOutcome {
    @Override
    default List<OutcomePart> parts() {
        return List.of(this);
    }

    /// Returns the status that the API, the audit log and telemetry report.
    default String getStatusName() {
        return switch (this) {
            case Outcome.Answered _ -> "answered";
            case Outcome.NeedsClarification _ -> "clarify";
            case Outcome.UnanswerableOutcome _ -> "unanswerable";
            case Outcome.RefusedOutcome _ -> "refused";
            case Outcome.FailedOutcome _ -> "failed";
        };
    }

    /// Returns the cause of a refusal or failure.
    default Optional<Problem> findProblem() {
        return switch (this) {
            case Outcome.RefusedOutcome refused -> Optional.of(refused.problem());
            case Outcome.FailedOutcome failed -> Optional.of(failed.problem());
            default -> Optional.empty();
        };
    }

    /// Returns the choices of a clarifying question, or the alternatives to an answer.
    default List<ClarificationChoice> listChoices() {
        return switch (this) {
            case Outcome.Answered answered -> answered.alternatives();
            case Outcome.NeedsClarification clarification -> clarification.choices();
            default -> List.of();
        };
    }
}
