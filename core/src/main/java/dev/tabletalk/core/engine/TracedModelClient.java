package dev.tabletalk.core.engine;

import dev.tabletalk.core.error.OutageException;
import dev.tabletalk.core.error.ProblemCode;
import dev.tabletalk.core.llm.LanguageModel;
import dev.tabletalk.core.llm.ModelCompletion;
import dev.tabletalk.core.llm.ModelPrompt;
import dev.tabletalk.core.trace.Deadline;
import dev.tabletalk.core.trace.QuestionTraceRecorder;

/// The model client for one question. Traces each call, records its token usage and enforces the question's
/// `deadline`.
record TracedModelClient(LanguageModel model, Deadline deadline, QuestionTraceRecorder traceRecorder) {
    ModelCompletion callModel(String step, int attemptNumber, ModelPrompt prompt) {
        if (deadline.isExpired()) {
            throw new OutageException(
                    ProblemCode.DEADLINE_PASSED,
                    "The question took too long to answer. Try again, or ask for less at once.");
        }
        ModelCompletion completion = traceRecorder.runTimedStep(
                step, attemptNumber, () -> model.generateCompletion(prompt, deadline.getRemainingTime()));
        traceRecorder.recordUsage(completion.usage());
        return completion;
    }
}
