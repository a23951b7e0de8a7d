package dev.tabletalk.core.engine;

import dev.tabletalk.core.error.Problem;
import dev.tabletalk.core.error.ProblemCode;
import dev.tabletalk.core.execution.ResultTable;
import dev.tabletalk.core.planning.ModelQueryPlan;
import dev.tabletalk.core.presentation.ResultPresentation;
import dev.tabletalk.core.query.checks.Caveat;
import dev.tabletalk.core.trace.QuestionTrace;
import java.util.List;
import java.util.Optional;

/// The result of processing a question: one [OutcomePart], or several if the question took several queries.
public sealed interface Outcome permits OutcomePart, Outcome.MultipartOutcome {
    QuestionTrace trace();

    /// Returns the outcome of each query, in the order in which to show them. Never empty.
    List<OutcomePart> parts();

    default OutcomePart getFirstPart() {
        return parts().getFirst();
    }

    /// Returns why the SQL of the matching verified question did not run. Any answer then comes from the model.
    default Optional<ProblemCode> findVerifiedSqlFailure() {
        return trace().verifiedSqlFailure();
    }

    /// The outcomes of several queries that count as one question. A failed part does not affect the others.
    ///
    /// @param trace the trace and model usage of the whole question
    record MultipartOutcome(List<OutcomePart> parts, QuestionTrace trace) implements Outcome {
        public MultipartOutcome {
            if (parts.size() < 2) {
                throw new IllegalArgumentException("parts must have at least 2 elements, got " + parts.size());
            }
            parts = List.copyOf(parts);
        }
    }

    /// The query ran and returned a result.
    ///
    /// @param caveats ordered with those that have a `repair` first; a reply must show those before the finding
    /// @param definitions the terms whose definitions were included in the prompt
    /// @param verifiedBy the approver of the SQL, if it belongs to a verified question
    /// @param alternatives other readings of the question, or other views of a metric, for a reply to offer
    record Answered(
            ReplayableQuery query,
            ResultTable result,
            ResultPresentation presentation,
            List<Caveat> caveats,
            ModelQueryPlan plan,
            List<String> definitions,
            Optional<String> verifiedBy,
            List<ClarificationChoice> alternatives,
            QuestionTrace trace)
            implements OutcomePart {
        public Answered(
                ReplayableQuery query,
                ResultTable result,
                ResultPresentation presentation,
                List<Caveat> caveats,
                ModelQueryPlan plan,
                List<String> definitions,
                Optional<String> verifiedBy,
                QuestionTrace trace) {
            this(query, result, presentation, caveats, plan, definitions, verifiedBy, List.of(), trace);
        }

        public AnswerSource getSource() {
            if (verifiedBy.isPresent()) {
                return AnswerSource.VERIFIED;
            }
            return query.metricQuery().isPresent() ? AnswerSource.METRICS : AnswerSource.SQL;
        }
    }

    /// Where the SQL of an answer came from. The names, in lower case, are part of the HTTP API.
    enum AnswerSource {
        VERIFIED,
        METRICS,
        SQL
    }

    record NeedsClarification(String question, List<ClarificationChoice> choices, QuestionTrace trace)
            implements OutcomePart {}

    /// The database does not contain the requested data.
    record UnanswerableOutcome(String reason, QuestionTrace trace) implements OutcomePart {}

    /// Input screening or the SQL guard rejected the request.
    record RefusedOutcome(Problem problem, QuestionTrace trace) implements OutcomePart {}

    record FailedOutcome(Problem problem, QuestionTrace trace) implements OutcomePart {}

    /// One option of a clarifying question, or one alternative to an answer.
    ///
    /// @param query present if code has written the query: run it and do not send `label`, which may be a stored
    ///     value, to the model. If empty, submit `label` as the next question in the thread.
    record ClarificationChoice(String label, Optional<ReplayableQuery> query) {}
}
