package dev.tabletalk.evaluation.bench;

import dev.tabletalk.core.execution.DatabaseLogin;
import dev.tabletalk.core.execution.ReadOnlyDatabase;
import dev.tabletalk.core.profiling.SchemaProfiler;
import dev.tabletalk.core.schema.ColumnValueProfile.CategoricalValueProfile;
import dev.tabletalk.core.schema.DataAccessPolicy;
import dev.tabletalk.core.schema.Schema;
import dev.tabletalk.testkit.TemporaryDatabase;
import dev.tabletalk.testkit.TemporaryPostgresServer;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;

/// Measures the first profiling of large databases whose tables contain rows and have never been analyzed. Each
/// measurement runs in a new JVM with a 512 MB heap, so it includes connection setup and JIT warm-up.
public final class SchemaProfilingBenchmark {
    private SchemaProfilingBenchmark() {}

    /// Prints the measurements and returns whether every target was met.
    public static boolean runBenchmark(PrintWriter out, boolean large) {
        out.println("First profile, in a new JVM with a 512 MB heap");
        TemporaryPostgresServer server = TemporaryPostgresServer.startEmbeddedServer();
        boolean targetsMet = measureDatabaseProfiling(
                out,
                "1,000 tables of 200 rows",
                SyntheticDatabaseFactory.createDatabase(server, 1_000, 200),
                1_000,
                Duration.ofSeconds(3));
        if (large) {
            targetsMet &= measureDatabaseProfiling(
                    out,
                    "10,000 tables of 50 rows",
                    SyntheticDatabaseFactory.createDatabase(server, 10_000, 50),
                    10_000,
                    Duration.ofSeconds(30));
            targetsMet &= measureDatabaseProfiling(
                    out,
                    "1 table of 10,000,000 rows",
                    SyntheticDatabaseFactory.createDatabase(server, 1, 10_000_000),
                    1,
                    Duration.ofSeconds(3));
        }
        return targetsMet;
    }

    private static boolean measureDatabaseProfiling(
            PrintWriter out, String title, TemporaryDatabase database, int tableCount, Duration target) {
        Optional<ProfilingBenchmarkResult> result = profileDatabaseInSubprocess(database);
        out.printf(
                Locale.ROOT,
                "  %-27s %s (target %d s)%n",
                title,
                result.map(ProfilingBenchmarkResult::formatSummary).orElse("failed"),
                target.toSeconds());
        out.flush();
        return result.filter(measurements -> measurements.sampledTableCount() == tableCount
                        && measurements.profileMillis() <= target.toMillis())
                .isPresent();
    }

    private static Optional<ProfilingBenchmarkResult> profileDatabaseInSubprocess(TemporaryDatabase database) {
        try {
            Process subprocess = new ProcessBuilder(
                            Path.of(System.getProperty("java.home"), "bin", "java")
                                    .toString(),
                            "-Xmx512m",
                            "-cp",
                            System.getProperty("java.class.path"),
                            SchemaProfilingSubprocess.class.getName(),
                            database.getReaderUrl())
                    .redirectErrorStream(true)
                    .start();
            return subprocess
                    .inputReader()
                    .lines()
                    .flatMap(line -> ProfilingBenchmarkResult.parse(line).stream())
                    .findFirst();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private record ProfilingBenchmarkResult(
            long sampledTableCount, long profileMillis, long checkMillis, long heapMegabytes) {
        private static final Pattern LINE = Pattern.compile("figures (\\d+) (\\d+) (\\d+) (\\d+)");

        static Optional<ProfilingBenchmarkResult> parse(String line) {
            return LINE.matcher(line)
                    .results()
                    .findFirst()
                    .map(numbers -> new ProfilingBenchmarkResult(
                            Long.parseLong(numbers.group(1)),
                            Long.parseLong(numbers.group(2)),
                            Long.parseLong(numbers.group(3)),
                            Long.parseLong(numbers.group(4))));
        }

        String formatOutputLine() {
            return "figures " + sampledTableCount + " " + profileMillis + " " + checkMillis + " " + heapMegabytes;
        }

        String formatSummary() {
            return String.format(
                    Locale.ROOT,
                    "%,d sampled, %d MB kept, %d ms to check for changes, profiled in %.2f s",
                    sampledTableCount,
                    heapMegabytes,
                    checkMillis,
                    profileMillis / 1000.0);
        }
    }

    /// Profiles the database whose URL is the first argument and prints the measurements.
    static final class SchemaProfilingSubprocess {
        private SchemaProfilingSubprocess() {}

        public static void main(String[] arguments) {
            long startNanos = System.nanoTime();
            try (var database = new ReadOnlyDatabase(DatabaseLogin.parse(arguments[0]), 1);
                    var profiler = new SchemaProfiler(database, DataAccessPolicy.DEFAULT)) {
                Schema schema = profiler.getCurrentSchema();
                long profileEndNanos = System.nanoTime();
                profiler.refreshSchema();
                long checkEndNanos = System.nanoTime();
                ManagementFactory.getMemoryMXBean().gc();
                long heapBytes =
                        ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
                long sampledTableCount = schema.getVisibleTables().stream()
                        .filter(table ->
                                table.findColumn("status").orElseThrow().values() instanceof CategoricalValueProfile)
                        .count();
                System.out.println(new ProfilingBenchmarkResult(
                                sampledTableCount,
                                (profileEndNanos - startNanos) / 1_000_000,
                                (checkEndNanos - profileEndNanos) / 1_000_000,
                                heapBytes >> 20)
                        .formatOutputLine());
            }
        }
    }
}
