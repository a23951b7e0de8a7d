package dev.tabletalk.evaluation.run;

import dev.tabletalk.core.error.Problem;
import dev.tabletalk.core.execution.QueryExecutionResult;
import dev.tabletalk.core.execution.QueryExecutionResult.QueryExecutionFailure;
import dev.tabletalk.core.execution.QueryExecutionResult.QueryExecutionSuccess;
import dev.tabletalk.core.execution.ResultTable;
import dev.tabletalk.evaluation.scoring.BirdBenchmarkScorer;
import dev.tabletalk.evaluation.scoring.GoldResultMatcher;
import dev.tabletalk.evaluation.suite.EvaluationCase;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/// The grade of one outcome.
///
/// @param birdScore present if the question should be answered
/// @param comparisonProblem why the answer could not be compared, in which case `correct` is false
record AnswerGrade(boolean correct, Optional<BirdBenchmarkScorer> birdScore, Optional<Problem> comparisonProblem) {
    /// Executes the gold SQL and the answer's SQL consecutively, to minimize changes to a live database between
    /// them.
    static AnswerGrade of(
            EvaluationCase evaluationCase,
            EvaluationOutcome outcome,
            Function<String, QueryExecutionResult> sqlExecutor) {
        List<Problem> problems = new ArrayList<>();
        List<ResultTable> goldResults = executeStatements(evaluationCase.goldSql(), sqlExecutor, problems);
        if (!goldResults.isEmpty()) {
            problems.clear();
        }
        List<ResultTable> answerResults = executeStatements(
                outcome.status() == EvaluationStatus.ANSWERED ? List.of(outcome.sql()) : List.of(),
                sqlExecutor,
                problems);
        boolean matches = false;
        BirdBenchmarkScorer birdBenchmarkScorer = BirdBenchmarkScorer.ZERO;
        for (ResultTable answer : answerResults) {
            for (ResultTable gold : goldResults) {
                matches |= evaluationCase.ordered()
                        ? GoldResultMatcher.matchesInOrder(gold, answer)
                        : GoldResultMatcher.matchesInAnyOrder(gold, answer);
                birdBenchmarkScorer = birdBenchmarkScorer.computeMaximumScore(BirdBenchmarkScorer.of(gold, answer));
            }
        }
        Optional<Problem> comparisonProblem = problems.stream().findFirst();
        return switch (evaluationCase.expectation()) {
            case ANSWER -> new AnswerGrade(matches, Optional.of(birdBenchmarkScorer), comparisonProblem);
            case CLARIFY ->
                new AnswerGrade(
                        comparisonProblem.isEmpty() && (matches || outcome.status() == EvaluationStatus.CLARIFY),
                        Optional.empty(),
                        comparisonProblem);
            case DECLINE ->
                new AnswerGrade(
                        outcome.status() == EvaluationStatus.UNANSWERABLE
                                || outcome.status() == EvaluationStatus.REFUSED,
                        Optional.empty(),
                        Optional.empty());
        };
    }

    private static List<ResultTable> executeStatements(
            List<String> statements, Function<String, QueryExecutionResult> sqlExecutor, List<Problem> problems) {
        List<ResultTable> results = new ArrayList<>();
        for (String sql : statements) {
            switch (sqlExecutor.apply(sql)) {
                case QueryExecutionSuccess executionSuccess -> results.add(executionSuccess.result());
                case QueryExecutionFailure executionFailure -> problems.add(executionFailure.problem());
            }
        }
        return results;
    }
}
