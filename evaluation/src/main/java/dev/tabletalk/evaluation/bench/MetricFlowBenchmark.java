package dev.tabletalk.evaluation.bench;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.tabletalk.bot.service.config.OperatorConfigurationException;
import dev.tabletalk.core.engine.QueryEngine;
import dev.tabletalk.core.execution.DatabaseLogin;
import dev.tabletalk.core.semantic.compiler.MetricCompiler;
import dev.tabletalk.evaluation.scratch.TemporaryEvaluationDatabase;
import dev.tabletalk.evaluation.scratch.TemporaryEvaluationServer;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Month;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/// Builds the dbt project in `evaluation/dbt`, and compares the compiler's rows and speed with
/// MetricFlow's.
final class MetricFlowBenchmark {
    private static final Path SCRIPT = Path.of("evaluation/dbt/record_metricflow.py");
    private static final double TARGET_RATIO = 10;
    private static final int WARM_UP_ROUNDS = 20;
    private static final int ROUNDS = 3;

    private MetricFlowBenchmark() {}

    /// Returns whether every difference is deliberate and the compiler is `TARGET_RATIO` times as fast.
    /// Leaves the artifacts and MetricFlow's rows in `outputDirectory`.
    static boolean runBenchmark(PrintWriter out, Path python, Path outputDirectory, int seed)
            throws IOException, InterruptedException {
        try (var server = TemporaryEvaluationServer.startServer()) {
            TemporaryEvaluationDatabase database = server.createDatabase();
            recordMetricFlow(python, database.ownerLogin(), Files.createDirectories(outputDirectory), seed);
            List<MetricFlowCase> cases = MetricFlowCase.readCases(outputDirectory.resolve("cases.jsonl"));
            try (QueryEngine engine = MetricFlowComparison.createEngine(database.readerLogin(), outputDirectory)) {
                MetricFlowComparison comparison = MetricFlowComparison.compareCases(cases, engine);
                out.printf(
                        "MetricFlow: %d queries, %d identical, %d with an unexplained difference%n",
                        cases.size(),
                        comparison.identicalCount(),
                        comparison.mismatches().size());
                comparison.queryCountsByDifference().forEach((kind, count) -> out.printf("  %s: %d%n", kind, count));
                comparison.mismatches().forEach(mismatch -> out.println("  " + mismatch));
                long[] metricFlowNanos = new ObjectMapper()
                        .readValue(outputDirectory.resolve("compile_nanos.json").toFile(), long[].class);
                return compareSpeed(out, new MetricCompiler(engine.getMetricCatalog()), cases, metricFlowNanos)
                        && comparison.mismatches().isEmpty();
            }
        } finally {
            out.flush();
        }
    }

    private static void recordMetricFlow(Path python, DatabaseLogin owner, Path outputDirectory, int seed)
            throws IOException, InterruptedException {
        var builder = new ProcessBuilder(
                        python.toString(), SCRIPT.toString(), outputDirectory.toString(), String.valueOf(seed))
                .inheritIO();
        builder.environment()
                .putAll(Map.of(
                        "PGHOST", owner.addresses().getFirst().host(),
                        "PGPORT", String.valueOf(owner.addresses().getFirst().port()),
                        "PGUSER", owner.user(),
                        "PGPASSWORD", owner.password().plaintext(),
                        "PGDATABASE", owner.database()));
        int exitCode = builder.start().waitFor();
        if (exitCode != 0) {
            throw new OperatorConfigurationException(
                    "%s exited with %d. Run it from the repository's root, with a Python that has dbt-metricflow[dbt-postgres]."
                            .formatted(SCRIPT, exitCode));
        }
    }

    private static boolean compareSpeed(
            PrintWriter out, MetricCompiler compiler, List<MetricFlowCase> cases, long[] metricFlowNanos) {
        LatencyRecorder latencies = LatencyRecorder.measureRounds(
                WARM_UP_ROUNDS * cases.size(),
                ROUNDS * cases.size(),
                round -> compiler.compileQuery(
                        cases.get(round % cases.size()).query(), MetricFlowComparison.NOW, Month.JANUARY));
        var metricFlowLatencies = new LatencyRecorder();
        Arrays.stream(metricFlowNanos).mapToObj(Duration::ofNanos).forEach(metricFlowLatencies::recordDuration);
        double ratio = metricFlowLatencies.getMedianMillis() / latencies.getMedianMillis();
        out.printf(
                Locale.ROOT,
                "Compilation: median %.3f ms, p95 %.3f ms; MetricFlow: %.1f ms, %.1f ms; %.0f times as fast (target %.0f)%n",
                latencies.getMedianMillis(),
                latencies.getPercentileMillis(95),
                metricFlowLatencies.getMedianMillis(),
                metricFlowLatencies.getPercentileMillis(95),
                ratio,
                TARGET_RATIO);
        return ratio >= TARGET_RATIO;
    }
}
