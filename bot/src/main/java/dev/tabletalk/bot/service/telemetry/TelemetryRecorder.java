package dev.tabletalk.bot.service.telemetry;

import dev.tabletalk.core.engine.Outcome;
import dev.tabletalk.core.engine.QueryEngine.QueryObserver;
import dev.tabletalk.core.error.OutageException;
import dev.tabletalk.core.error.ProblemCode;
import dev.tabletalk.core.llm.LanguageModel;
import dev.tabletalk.core.llm.ModelCompletion;
import dev.tabletalk.core.llm.ModelSettings;
import java.time.Duration;
import java.util.Objects;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.event.Level;

/// Instruments questions and model calls, and records each in the log, the metrics and the spans.
public final class TelemetryRecorder implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(TelemetryRecorder.class);

    /// The current question's request id, for the threads on which the query engine drafts candidates. They
    /// inherit thread-local values, but not scoped values.
    private static final ThreadLocal<RequestId> INHERITED_REQUEST_ID = new InheritableThreadLocal<>();

    private final SpanRecorder spanRecorder = SpanRecorder.fromEnvironment(System.getenv());
    private final PrometheusMetrics metrics = new PrometheusMetrics();

    public PrometheusMetrics getMetrics() {
        return metrics;
    }

    public QueryObserver createQueryObserver(String databaseId) {
        return outcomeSupplier -> {
            RequestId requestId = RequestId.getCurrentId();
            INHERITED_REQUEST_ID.set(requestId);
            try {
                return requestId.callWithRequestId(() -> recordQuestionTelemetry(databaseId, outcomeSupplier));
            } finally {
                INHERITED_REQUEST_ID.remove();
            }
        };
    }

    /// Wraps `model` to record each provider attempt separately, so the result must be placed inside the retrying
    /// gateway.
    ///
    /// @param settingsSection the name of the model's section in the settings
    public LanguageModel instrumentModel(String settingsSection, ModelSettings settings, LanguageModel model) {
        return (prompt, remainingTime) -> Objects.requireNonNullElseGet(
                        INHERITED_REQUEST_ID.get(), RequestId::getCurrentId)
                .callWithRequestId(() -> measureModelCall(
                        settingsSection,
                        () -> spanRecorder.traceModelCall(
                                settings, () -> model.generateCompletion(prompt, remainingTime))));
    }

    private ModelCompletion measureModelCall(String settingsSection, Supplier<ModelCompletion> call) {
        long startNanos = System.nanoTime();
        try {
            ModelCompletion completion = call.get();
            metrics.recordModelCall(settingsSection, "ok", getElapsedTime(startNanos));
            metrics.recordTokenUsage(settingsSection, completion.usage());
            return completion;
        } catch (OutageException outage) {
            ProblemCode code = outage.toProblem().code();
            metrics.recordModelCall(settingsSection, code.name(), getElapsedTime(startNanos));
            LOG.warn("A call to the {} failed: {}", new LogSafeValue(settingsSection), code);
            throw outage;
        }
    }

    private Outcome recordQuestionTelemetry(String databaseId, Supplier<Outcome> outcomeSupplier) {
        long startNanos = System.nanoTime();
        OutcomeSummary summary = OutcomeSummary.UNEXPECTED_EXCEPTION;
        try {
            Outcome outcome = spanRecorder.traceQuestion(databaseId, outcomeSupplier);
            summary = OutcomeSummary.of(outcome);
            return outcome;
        } finally {
            Duration duration = getElapsedTime(startNanos);
            metrics.recordQuestion(summary, duration);
            logQuestion(databaseId, summary, duration);
        }
    }

    private static void logQuestion(String databaseId, OutcomeSummary summary, Duration duration) {
        var logEvent = LOG.atLevel(summary.isFailure() ? Level.WARN : Level.INFO)
                .addKeyValue("database", new LogSafeValue(databaseId))
                .addKeyValue("status", new LogSafeValue(summary.status()));
        if (summary.code().isPresent()) {
            logEvent = logEvent.addKeyValue("code", summary.code().get());
        }
        logEvent.addKeyValue("millis", duration.toMillis())
                .addKeyValue("model_calls", summary.usage().modelCalls())
                .addKeyValue("input_tokens", summary.usage().inputTokens())
                .addKeyValue("cached_tokens", summary.usage().cachedTokens())
                .addKeyValue("output_tokens", summary.usage().outputTokens())
                .log("A question ended");
    }

    private static Duration getElapsedTime(long startNanos) {
        return Duration.ofNanos(System.nanoTime() - startNanos);
    }

    @Override
    public void close() {
        spanRecorder.close();
    }
}
