package dev.tabletalk.bot.service.telemetry;

import dev.tabletalk.core.trace.ModelUsage;
import io.micrometer.core.instrument.Timer;
import io.micrometer.core.instrument.binder.jvm.JvmMemoryMetrics;
import io.micrometer.core.instrument.binder.system.ProcessorMetrics;
import io.micrometer.core.instrument.binder.system.UptimeMetrics;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.time.Duration;
import java.util.Map;
import java.util.stream.LongStream;

/// Records Prometheus metrics. All label values are constants in the code, so cardinality is low and no label names a
/// database or a workspace.
public final class PrometheusMetrics {
    public static final String CONTENT_TYPE = "text/plain; version=0.0.4; charset=utf-8";

    private static final Duration[] BUCKETS = LongStream.of(
                    5, 25, 100, 250, 500, 1000, 2500, 5000, 10_000, 30_000, 60_000)
            .mapToObj(Duration::ofMillis)
            .toArray(Duration[]::new);

    private final PrometheusMeterRegistry registry = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);

    PrometheusMetrics() {
        new JvmMemoryMetrics().bindTo(registry);
        new ProcessorMetrics().bindTo(registry);
        new UptimeMetrics().bindTo(registry);
    }

    public String scrapeMetrics() {
        return registry.scrape();
    }

    /// Records one HTTP request. `route` must be the matched route pattern, never the path that the client sent.
    public void recordHttpRequest(String route, int status, Duration duration) {
        recordDuration("tabletalk.http.request", duration, "route", route, "status", Integer.toString(status));
    }

    void recordQuestion(OutcomeSummary summary, Duration duration) {
        String code = summary.code().map(Enum::name).orElse("none");
        registry.counter("tabletalk.questions", "status", summary.status(), "code", code)
                .increment();
        recordDuration("tabletalk.question", duration);
        summary.steps()
                .forEach(step ->
                        recordDuration("tabletalk.step", OutcomeSummary.getStepDuration(step), "step", step.name()));
    }

    void recordModelCall(String settingsSection, String result, Duration duration) {
        recordDuration("tabletalk.model.call", duration, "model", settingsSection, "result", result);
    }

    void recordTokenUsage(String settingsSection, ModelUsage usage) {
        Map.of("input", usage.inputTokens(), "cached", usage.cachedTokens(), "output", usage.outputTokens())
                .forEach((kind, count) -> registry.counter(
                                "tabletalk.model.tokens", "model", settingsSection, "kind", kind)
                        .increment(count.doubleValue()));
    }

    private void recordDuration(String name, Duration duration, String... labels) {
        Timer.builder(name)
                .tags(labels)
                .serviceLevelObjectives(BUCKETS)
                .register(registry)
                .record(duration);
    }
}
