package dev.tabletalk.bot.service.telemetry;

import dev.tabletalk.bot.service.config.OperatorConfigurationException;
import dev.tabletalk.core.engine.Outcome;
import dev.tabletalk.core.error.OutageException;
import dev.tabletalk.core.llm.ModelCompletion;
import dev.tabletalk.core.llm.ModelSettings;
import dev.tabletalk.core.trace.ModelUsage;
import dev.tabletalk.core.trace.QuestionTrace.TraceStep;
import io.opentelemetry.api.trace.Span;
import io.opentelemetry.api.trace.SpanKind;
import io.opentelemetry.api.trace.StatusCode;
import io.opentelemetry.api.trace.Tracer;
import io.opentelemetry.context.Context;
import io.opentelemetry.sdk.OpenTelemetrySdk;
import io.opentelemetry.sdk.autoconfigure.AutoConfiguredOpenTelemetrySdk;
import io.opentelemetry.sdk.autoconfigure.spi.ConfigurationException;
import java.time.Duration;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/// Exports one span per question over OTLP, with a child span for each step and each model call.
final class OtlpSpanRecorder implements SpanRecorder {
    private static final Map<String, String> DEFAULT_PROPERTIES = Map.of(
            "otel.service.name", "tabletalk",
            "otel.exporter.otlp.protocol", "http/protobuf",
            "otel.metrics.exporter", "none",
            "otel.logs.exporter", "none");

    private static final Duration SHUTDOWN_TIMEOUT = Duration.ofSeconds(3);

    /// The current question's span. Unlike OpenTelemetry's context, it is inherited by the threads that draft the
    /// question's candidates.
    private static final ThreadLocal<Span> CURRENT_QUESTION_SPAN = new InheritableThreadLocal<>();

    private final OpenTelemetrySdk sdk;
    private final Tracer tracer;

    private OtlpSpanRecorder(OpenTelemetrySdk sdk) {
        this.sdk = sdk;
        this.tracer = sdk.getTracer("tabletalk");
    }

    static SpanRecorder fromEnvironment() {
        try {
            return new OtlpSpanRecorder(AutoConfiguredOpenTelemetrySdk.builder()
                    .addPropertiesSupplier(() -> DEFAULT_PROPERTIES)
                    // The SDK's shutdown hook would stop the exporter while in-flight questions are still completing.
                    .disableShutdownHook()
                    .build()
                    .getOpenTelemetrySdk());
        } catch (ConfigurationException _) {
            // The exception message is dropped because it can quote the headers, which contain a credential.
            throw new OperatorConfigurationException(
                    "Invalid OTEL_ environment variables: expected the OTLP protocol http/protobuf, an http or https endpoint, and headers written as name=value,name=value.");
        }
    }

    @Override
    public Outcome traceQuestion(String databaseId, Supplier<Outcome> outcomeSupplier) {
        Span span = tracer.spanBuilder("question")
                .setNoParent()
                .setAttribute("tabletalk.request_id", RequestId.getCurrentId().text())
                .setAttribute("tabletalk.database", databaseId)
                .startSpan();
        CURRENT_QUESTION_SPAN.set(span);
        OutcomeSummary summary = OutcomeSummary.UNEXPECTED_EXCEPTION;
        try {
            Outcome outcome = outcomeSupplier.get();
            summary = OutcomeSummary.of(outcome);
            return outcome;
        } finally {
            CURRENT_QUESTION_SPAN.remove();
            endQuestionSpan(span, summary);
        }
    }

    @Override
    public ModelCompletion traceModelCall(ModelSettings model, Supplier<ModelCompletion> call) {
        Span span = tracer.spanBuilder("chat " + model.name())
                .setParent(
                        Context.root().with(Objects.requireNonNullElse(CURRENT_QUESTION_SPAN.get(), Span.getInvalid())))
                .setSpanKind(SpanKind.CLIENT)
                .setAttribute("gen_ai.operation.name", "chat")
                .setAttribute("gen_ai.provider.name", model.provider().name().toLowerCase(Locale.ROOT))
                .setAttribute("gen_ai.request.model", model.name())
                .setAttribute("gen_ai.request.max_tokens", model.maxOutputTokens())
                .startSpan();
        try {
            ModelCompletion completion = call.get();
            ModelUsage usage = completion.usage();
            span.setAttribute("gen_ai.usage.input_tokens", usage.inputTokens())
                    .setAttribute("gen_ai.usage.cache_read.input_tokens", usage.cachedTokens())
                    .setAttribute("gen_ai.usage.output_tokens", usage.outputTokens());
            return completion;
        } catch (OutageException outage) {
            markSpanFailed(span, outage.toProblem().code().name());
            throw outage;
        } finally {
            span.end();
        }
    }

    private void endQuestionSpan(Span questionSpan, OutcomeSummary summary) {
        for (TraceStep step : summary.steps()) {
            Span span = tracer.spanBuilder(step.name())
                    .setParent(Context.root().with(questionSpan))
                    .setStartTimestamp(step.started())
                    .setAttribute("tabletalk.attempt", step.attempt())
                    .startSpan();
            if (!step.status().equals(TraceStep.OK)) {
                markSpanFailed(span, step.status());
            }
            span.end(step.started().plus(OutcomeSummary.getStepDuration(step)));
        }
        questionSpan.setAttribute("tabletalk.status", summary.status());
        summary.code().ifPresent(code -> questionSpan.setAttribute("tabletalk.code", code.name()));
        if (summary.isFailure()) {
            markSpanFailed(questionSpan, summary.code().map(Enum::name).orElse(summary.status()));
        }
        questionSpan.end();
    }

    private static void markSpanFailed(Span span, String code) {
        span.setStatus(StatusCode.ERROR, code).setAttribute("error.type", code);
    }

    @Override
    public void close() {
        sdk.shutdown().join(SHUTDOWN_TIMEOUT.toMillis(), TimeUnit.MILLISECONDS);
    }
}
