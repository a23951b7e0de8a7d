package dev.tabletalk.bot.service.telemetry;

import dev.tabletalk.core.engine.Outcome;
import dev.tabletalk.core.llm.ModelCompletion;
import dev.tabletalk.core.llm.ModelSettings;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;

/// Records tracing spans. This interface references no OpenTelemetry class, so none is loaded unless tracing is
/// enabled.
interface SpanRecorder extends AutoCloseable {
    SpanRecorder NO_OP = new SpanRecorder() {
        @Override
        public Outcome traceQuestion(String databaseId, Supplier<Outcome> outcomeSupplier) {
            return outcomeSupplier.get();
        }

        @Override
        public ModelCompletion traceModelCall(ModelSettings model, Supplier<ModelCompletion> call) {
            return call.get();
        }

        @Override
        public void close() {}
    };

    /// Returns an OTLP recorder if `environment` configures an OpenTelemetry endpoint or trace exporter, and
    /// otherwise `NO_OP`.
    static SpanRecorder fromEnvironment(Map<String, String> environment) {
        boolean tracingEnabled = Stream.of(
                        "OTEL_EXPORTER_OTLP_ENDPOINT", "OTEL_EXPORTER_OTLP_TRACES_ENDPOINT", "OTEL_TRACES_EXPORTER")
                .anyMatch(name -> !environment.getOrDefault(name, "").isBlank());
        return tracingEnabled ? OtlpSpanRecorder.fromEnvironment() : NO_OP;
    }

    Outcome traceQuestion(String databaseId, Supplier<Outcome> outcomeSupplier);

    ModelCompletion traceModelCall(ModelSettings model, Supplier<ModelCompletion> call);

    /// Flushes the pending spans and shuts down the exporter.
    @Override
    void close();
}
