package dev.tabletalk.evaluation.run;

import dev.tabletalk.core.planning.Question;

/// A strategy that answers questions on one database.
interface AnswerStrategy {
    EvaluationOutcome answerQuestion(Question question);
}
