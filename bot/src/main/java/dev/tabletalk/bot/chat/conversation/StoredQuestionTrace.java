package dev.tabletalk.bot.chat.conversation;

import dev.tabletalk.core.trace.ModelUsage;
import dev.tabletalk.core.trace.QuestionTrace;
import dev.tabletalk.core.trace.QuestionTrace.TraceStep;
import dev.tabletalk.core.trace.QuestionTrace.TracedSqlAttempt;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/// A [QuestionTrace] in stored JSON.
record StoredQuestionTrace(
        List<StoredTraceStep> steps,
        List<StoredTraceAttempt> attempts,
        int modelCalls,
        long inputTokens,
        long cachedTokens,
        long outputTokens) {
    record StoredTraceStep(String name, String status, int attempt, String started, double millis) {}

    record StoredTraceAttempt(int number, String sql, Optional<String> fault) {}

    static StoredQuestionTrace of(QuestionTrace trace) {
        ModelUsage usage = trace.usage();
        return new StoredQuestionTrace(
                trace.steps().stream()
                        .map(step -> new StoredTraceStep(
                                step.name(),
                                step.status(),
                                step.attempt(),
                                step.started().toString(),
                                step.millis()))
                        .toList(),
                trace.attempts().stream()
                        .map(attempt -> new StoredTraceAttempt(attempt.number(), attempt.sql(), attempt.fault()))
                        .toList(),
                usage.modelCalls(),
                usage.inputTokens(),
                usage.cachedTokens(),
                usage.outputTokens());
    }

    QuestionTrace toTrace() {
        return new QuestionTrace(
                steps.stream()
                        .map(step -> new TraceStep(
                                step.name(),
                                step.status(),
                                step.attempt(),
                                Instant.parse(step.started()),
                                step.millis()))
                        .toList(),
                attempts.stream()
                        .map(attempt -> new TracedSqlAttempt(attempt.number(), attempt.sql(), attempt.fault()))
                        .toList(),
                new ModelUsage(modelCalls, inputTokens, cachedTokens, outputTokens));
    }
}
