package dev.tabletalk.evaluation.run;

import dev.tabletalk.core.engine.Outcome;
import dev.tabletalk.core.engine.Outcome.FailedOutcome;
import dev.tabletalk.core.engine.Outcome.NeedsClarification;
import dev.tabletalk.core.engine.Outcome.RefusedOutcome;
import dev.tabletalk.core.engine.Outcome.UnanswerableOutcome;
import dev.tabletalk.core.engine.QueryEngine;
import dev.tabletalk.core.planning.Question;
import dev.tabletalk.core.query.Asker;
import dev.tabletalk.core.trace.ModelUsage;

/// Answers with the full production pipeline.
record PipelineStrategy(QueryEngine queryEngine) implements AnswerStrategy {
    @Override
    public EvaluationOutcome answerQuestion(Question question) {
        Outcome outcome = queryEngine.answerQuestion(question, Asker.ANONYMOUS);
        ModelUsage usage = outcome.trace().usage();
        int repairCount = outcome.trace().steps().stream()
                .mapToInt(step -> step.attempt() - 1)
                .max()
                .orElse(0);
        return switch (outcome.getFirstPart()) {
            case Outcome.Answered answered ->
                EvaluationOutcome.createAnsweredOutcome(
                        question, answered.query(), answered.caveats(), repairCount, usage);
            case NeedsClarification clarification ->
                EvaluationOutcome.createUnansweredOutcome(
                        question, EvaluationStatus.CLARIFY, clarification.question(), repairCount, usage);
            case UnanswerableOutcome unanswerable ->
                EvaluationOutcome.createUnansweredOutcome(
                        question, EvaluationStatus.UNANSWERABLE, unanswerable.reason(), repairCount, usage);
            case RefusedOutcome refusedOutcome ->
                EvaluationOutcome.fromProblem(question, refusedOutcome.problem(), repairCount, usage);
            case FailedOutcome failedOutcome ->
                EvaluationOutcome.fromProblem(question, failedOutcome.problem(), repairCount, usage);
        };
    }
}
