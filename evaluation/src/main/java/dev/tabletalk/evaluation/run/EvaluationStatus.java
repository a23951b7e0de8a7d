package dev.tabletalk.evaluation.run;

import com.fasterxml.jackson.annotation.JsonValue;
import dev.tabletalk.core.error.Problem;
import dev.tabletalk.core.error.ProblemCode;
import java.util.Locale;

/// The status of an outcome: the statuses of the HTTP API, plus `OUTAGE`.
enum EvaluationStatus {
    ANSWERED,
    CLARIFY,
    UNANSWERABLE,
    REFUSED,
    FAILED,
    /// The model or the database was unavailable. A resumed run retries the question.
    OUTAGE;

    static EvaluationStatus of(Problem problem) {
        return switch (problem.code().getRecoveryAction()) {
            case REFUSE -> REFUSED;
            case REPAIR -> FAILED;
            case RETRY_LATER, RECONFIGURE -> problem.code() == ProblemCode.DEADLINE_PASSED ? FAILED : OUTAGE;
        };
    }

    @JsonValue
    String toLabel() {
        return name().toLowerCase(Locale.ROOT);
    }
}
