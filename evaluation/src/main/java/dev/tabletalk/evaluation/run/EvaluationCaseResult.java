package dev.tabletalk.evaluation.run;

import dev.tabletalk.core.error.Problem;
import dev.tabletalk.core.trace.ModelUsage;
import dev.tabletalk.evaluation.scoring.BirdBenchmarkScorer;
import dev.tabletalk.evaluation.suite.EvaluationCase;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/// One line of the results file. It contains no result rows.
///
/// @param notCompared why the gold SQL or the answer's SQL produced no result to compare
/// @param repaired whether a draft was returned for repair and the final answer has no caveat that requests another
///     repair
record EvaluationCaseResult(
        String id,
        String database,
        String category,
        String question,
        boolean correct,
        EvaluationStatus status,
        String sql,
        List<String> goldSql,
        String detail,
        List<String> caveats,
        Optional<String> notCompared,
        Optional<BirdBenchmarkScorer> bird,
        int repairs,
        boolean repaired,
        ModelUsage usage,
        long millis,
        EvaluationSetup setup) {
    static EvaluationCaseResult of(
            EvaluationCase evaluationCase,
            EvaluationOutcome outcome,
            AnswerGrade grade,
            Duration duration,
            EvaluationSetup setup) {
        Optional<Problem> outage =
                grade.comparisonProblem().filter(problem -> EvaluationStatus.of(problem) == EvaluationStatus.OUTAGE);
        boolean passedChecks = outcome.status() == EvaluationStatus.ANSWERED
                && outcome.caveats().stream().allMatch(caveat -> caveat.repair().isEmpty());
        return new EvaluationCaseResult(
                evaluationCase.id(),
                evaluationCase.database(),
                evaluationCase.category(),
                evaluationCase.question(),
                grade.correct(),
                outage.isPresent() ? EvaluationStatus.OUTAGE : outcome.status(),
                outcome.sql(),
                evaluationCase.goldSql(),
                outage.map(Problem::message).orElse(outcome.detail()),
                outcome.caveats().stream().map(caveat -> caveat.code().name()).toList(),
                grade.comparisonProblem().map(problem -> problem.code() + ": " + problem.message()),
                grade.birdScore(),
                outcome.repairCount(),
                outcome.repairCount() > 0 && passedChecks,
                outcome.usage(),
                duration.toMillis(),
                setup);
    }

    /// Returns whether this result is valid for `evaluationCase`, so that a resumed run can skip the case.
    boolean isReusableForCase(EvaluationCase evaluationCase) {
        return status != EvaluationStatus.OUTAGE
                && database.equals(evaluationCase.database())
                && question.equals(evaluationCase.question())
                && goldSql.equals(evaluationCase.goldSql());
    }

    boolean hasWrongAnswer() {
        return status == EvaluationStatus.ANSWERED && !correct && notCompared.isEmpty();
    }

    String formatGrade() {
        if (correct) {
            return "correct";
        }
        if (notCompared.isPresent()) {
            return "not compared";
        }
        return hasWrongAnswer() ? "wrong" : status.toLabel();
    }
}
