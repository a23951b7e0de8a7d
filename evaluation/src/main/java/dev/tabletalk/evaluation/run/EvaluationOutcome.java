package dev.tabletalk.evaluation.run;

import dev.tabletalk.core.engine.ReplayableQuery;
import dev.tabletalk.core.error.Problem;
import dev.tabletalk.core.planning.ConversationTurn;
import dev.tabletalk.core.planning.Question;
import dev.tabletalk.core.query.checks.Caveat;
import dev.tabletalk.core.trace.ModelUsage;
import java.util.List;
import java.util.Optional;

/// The outcome of one question, in a form common to the pipeline and the baseline.
///
/// @param sql the executed SQL; empty unless the question was answered
/// @param turn the history entry that the next question of the thread receives
/// @param detail the clarification question, or the reason why there is no answer
/// @param repairCount how many times a draft was returned to the model for repair
record EvaluationOutcome(
        EvaluationStatus status,
        String sql,
        ConversationTurn turn,
        String detail,
        List<Caveat> caveats,
        int repairCount,
        ModelUsage usage) {
    static EvaluationOutcome createAnsweredOutcome(
            Question question, ReplayableQuery query, List<Caveat> caveats, int repairCount, ModelUsage usage) {
        return new EvaluationOutcome(
                EvaluationStatus.ANSWERED,
                query.sql(),
                query.toConversationTurn(question.text()),
                "",
                caveats,
                repairCount,
                usage);
    }

    static EvaluationOutcome createUnansweredOutcome(
            Question question, EvaluationStatus status, String detail, int repairCount, ModelUsage usage) {
        Optional<String> clarification = status == EvaluationStatus.CLARIFY ? Optional.of(detail) : Optional.empty();
        return new EvaluationOutcome(
                status,
                "",
                new ConversationTurn(question.text(), "", clarification),
                detail,
                List.of(),
                repairCount,
                usage);
    }

    static EvaluationOutcome fromProblem(Question question, Problem problem, int repairCount, ModelUsage usage) {
        return createUnansweredOutcome(
                question, EvaluationStatus.of(problem), problem.code() + ": " + problem.message(), repairCount, usage);
    }
}
