package dev.tabletalk.core.trace;

import static java.util.Objects.requireNonNull;

import dev.tabletalk.core.error.OutageException;
import dev.tabletalk.core.error.ProblemCode;
import dev.tabletalk.core.trace.QuestionTrace.TraceStep;
import dev.tabletalk.core.trace.QuestionTrace.TracedSqlAttempt;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.function.Supplier;

/// Collects the trace of one question. Thread-safe.
public final class QuestionTraceRecorder {
    private final Queue<TraceStep> steps = new ConcurrentLinkedQueue<>();
    private final Queue<TracedSqlAttempt> attempts = new ConcurrentLinkedQueue<>();
    private final AtomicReference<ModelUsage> usage = new AtomicReference<>(ModelUsage.NONE);
    private volatile Optional<ProblemCode> verifiedSqlFailure = Optional.empty();

    public <T> T runTimedStep(String stepName, int attemptNumber, Supplier<T> operation) {
        return runTimedStep(stepName, attemptNumber, operation, _ -> Optional.empty());
    }

    /// Runs and times `operation`. If `errorCodeExtractor` finds a code in the result, that code becomes the
    /// step's status.
    public <T> T runTimedStep(
            String stepName,
            int attemptNumber,
            Supplier<T> operation,
            Function<T, Optional<? extends Enum<?>>> errorCodeExtractor) {
        Instant started = Instant.now();
        long startNanos = System.nanoTime();
        String status = "error";
        try {
            T result = operation.get();
            status = errorCodeExtractor.apply(result).map(Enum::name).orElse(TraceStep.OK);
            return result;
        } catch (OutageException outage) {
            status = outage.toProblem().code().name();
            throw outage;
        } finally {
            steps.add(new TraceStep(
                    stepName,
                    status,
                    attemptNumber,
                    started,
                    Math.round((System.nanoTime() - startNanos) / 1e4) / 100.0));
        }
    }

    public void recordAttempt(int attemptNumber, String sql, Optional<String> fault) {
        attempts.add(new TracedSqlAttempt(attemptNumber, sql, fault));
    }

    public void recordUsage(ModelUsage additionalUsage) {
        usage.accumulateAndGet(additionalUsage, ModelUsage::addUsage);
    }

    public void recordVerifiedSqlFailure(ProblemCode code) {
        verifiedSqlFailure = Optional.of(code);
    }

    public QuestionTrace buildTrace() {
        return new QuestionTrace(
                List.copyOf(steps), List.copyOf(attempts), requireNonNull(usage.get()), verifiedSqlFailure);
    }
}
