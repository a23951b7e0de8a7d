package dev.tabletalk.core.llm;

import dev.tabletalk.core.error.OutageException;
import dev.tabletalk.core.trace.Deadline;
import java.time.Duration;

/// Calls `fallback` when `primary` throws an outage, unless the calling thread was interrupted.
public record FallbackModel(LanguageModel primary, LanguageModel fallback) implements LanguageModel {
    @Override
    public ModelCompletion generateCompletion(ModelPrompt prompt, Duration timeout) {
        var deadline = new Deadline(timeout);
        try {
            // Give the primary model two thirds of the timeout, so that the fallback still has time if it hangs.
            return primary.generateCompletion(prompt, timeout.multipliedBy(2).dividedBy(3));
        } catch (OutageException outage) {
            if (Thread.currentThread().isInterrupted()) {
                throw outage;
            }
            try {
                return fallback.generateCompletion(prompt, deadline.getRemainingTime());
            } catch (OutageException fallbackOutage) {
                throw new OutageException(
                        outage.toProblem().code(),
                        outage.toProblem().message() + " The fallback model failed too ("
                                + fallbackOutage.toProblem().code() + ").");
            }
        }
    }
}
