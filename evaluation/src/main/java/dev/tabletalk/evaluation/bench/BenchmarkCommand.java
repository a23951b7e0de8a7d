package dev.tabletalk.evaluation.bench;

import static java.util.Objects.requireNonNull;

import dev.tabletalk.bot.service.config.OperatorConfigurationException;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/// Runs the benchmarks, and exits with 1 if a target is missed.
@Command(name = "bench", description = "Measure speed against the targets.", mixinStandardHelpOptions = true)
public final class BenchmarkCommand implements Callable<Integer> {
    enum BenchmarkKind {
        REPLY,
        CHART,
        GUARD,
        METRICS,
        PROFILE,
        START,
        LOAD,
        SCALE,
        RETRIEVAL,
        DBT
    }

    @Spec
    private @Nullable CommandSpec command;

    @Parameters(
            paramLabel = "PART",
            description =
                    "Any of reply, chart, guard, metrics, profile, start, load, scale, retrieval and dbt. Default: the first seven.")
    private List<BenchmarkKind> benchmarks = List.copyOf(EnumSet.range(BenchmarkKind.REPLY, BenchmarkKind.LOAD));

    @Option(
            names = "--python",
            paramLabel = "FILE",
            description =
                    "A Python with matplotlib and sqlglot[c], to time them in the same run. For dbt: one with MetricFlow.")
    private Optional<Path> python = Optional.empty();

    @Option(names = "--large", description = "Also profile 10,000 tables and 10 million rows.")
    private boolean large;

    @Option(
            names = "--data",
            paramLabel = "DIRECTORY",
            description = "For retrieval: the directory that contains spider_merged and beaver.")
    private Optional<Path> dataDirectory = Optional.empty();

    @Option(names = "--seed", description = "For dbt: the seed of the generated queries. Default: 1.")
    private int seed = 1;

    @Option(names = "--record", paramLabel = "DIRECTORY", description = "For dbt: where to keep MetricFlow's rows.")
    private Optional<Path> recordingDirectory = Optional.empty();

    @Override
    public Integer call() throws IOException, InterruptedException {
        PrintWriter out = requireNonNull(command).commandLine().getOut();
        Path workDirectory = Files.createTempDirectory("tabletalk-bench");
        var launcher = new ApplicationProcessLauncher(
                Path.of(System.getProperty("tabletalk.launcher", "./tabletalk")), workDirectory);
        out.printf(
                "Java %s on %d cores%n", Runtime.version(), Runtime.getRuntime().availableProcessors());
        boolean targetsMet = true;
        for (BenchmarkKind benchmark : benchmarks) {
            out.println();
            targetsMet &= switch (benchmark) {
                case REPLY -> ReplyLatencyBenchmark.runBenchmark(out, launcher);
                case CHART -> ChartRenderingBenchmark.runBenchmark(out, python);
                case GUARD -> SqlGuardBenchmark.runBenchmark(out, python);
                case METRICS -> MetricCompilationBenchmark.runBenchmark(out);
                case PROFILE -> SchemaProfilingBenchmark.runBenchmark(out, large);
                case START -> StartupBenchmark.runBenchmark(out, launcher);
                case LOAD -> LoadBenchmark.runBenchmark(out, launcher);
                case SCALE -> InputSizeScalingBenchmark.runBenchmark(out, launcher);
                case DBT ->
                    MetricFlowBenchmark.runBenchmark(
                            out,
                            python.orElseThrow(
                                    () -> new OperatorConfigurationException("The dbt benchmark needs --python.")),
                            recordingDirectory.orElse(workDirectory),
                            seed);
                case RETRIEVAL ->
                    TableRetrievalBenchmark.runBenchmark(
                            out,
                            dataDirectory.orElseThrow(
                                    () -> new OperatorConfigurationException("The retrieval benchmark needs --data.")));
            };
        }
        try (Stream<Path> files = Files.walk(workDirectory)) {
            for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
                Files.deleteIfExists(file);
            }
        }
        return targetsMet ? 0 : 1;
    }
}
