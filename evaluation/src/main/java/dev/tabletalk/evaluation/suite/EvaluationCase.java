package dev.tabletalk.evaluation.suite;

import java.util.List;

/// One question and its expected outcome.
///
/// @param database empty if the file names none
/// @param history the thread's earlier questions, oldest first
/// @param evidence a hint that is sent to the model with the question; may be empty
/// @param goldSql an answer is correct if it matches the result of any of these statements
/// @param ordered whether the row order must match
public record EvaluationCase(
        String id,
        String database,
        String category,
        String question,
        List<String> history,
        String evidence,
        ExpectedCaseOutcome expectation,
        List<String> goldSql,
        boolean ordered) {
    EvaluationCase withDatabase(String otherDatabase) {
        return new EvaluationCase(
                id, otherDatabase, category, question, history, evidence, expectation, goldSql, ordered);
    }
}
