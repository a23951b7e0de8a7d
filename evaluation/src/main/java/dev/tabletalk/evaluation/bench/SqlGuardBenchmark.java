package dev.tabletalk.evaluation.bench;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.tabletalk.core.guard.SqlGuard;
import dev.tabletalk.core.guard.ValidationResult.ValidationSuccess;
import dev.tabletalk.core.schema.Schema;
import dev.tabletalk.core.schema.Table;
import dev.tabletalk.evaluation.resource.BundledResourceReader;
import dev.tabletalk.evaluation.safety.GuardSafetyCase;
import dev.tabletalk.evaluation.safety.GuardSafetyCase.SqlSafetyExpectation;
import dev.tabletalk.evaluation.safety.SafetySuiteDatabase;
import dev.tabletalk.evaluation.scratch.TemporaryEvaluationServer;
import dev.tabletalk.evaluation.statistics.PercentileCalculator;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.time.Duration;
import java.time.ZonedDateTime;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.LongStream;

/// Measures the whole guard, from SQL text to executable SQL, and compares it with compiled sqlglot's parse, qualify
/// and generate. Both process the safety suite's valid queries after a warm-up. The score is the mean of each
/// statement's median time, over the statements that both can process.
public final class SqlGuardBenchmark {
    private static final double TARGET_RATIO = 3;
    private static final Duration WARM_UP = Duration.ofSeconds(8);
    private static final int ROUNDS = 15;
    private static final ZonedDateTime NOW = ZonedDateTime.parse("2025-06-15T12:00:00Z");
    private static final ObjectMapper JSON = new ObjectMapper();

    private record SqlglotTimingRequest(
            Map<String, Map<String, Map<String, String>>> schema, List<String> statements, int rounds) {}

    /// The median nanoseconds by statement, excluding statements that sqlglot cannot process.
    private record SqlglotTimings(String version, boolean compiled, Map<String, Long> nanos) {}

    private SqlGuardBenchmark() {}

    /// Returns whether the guard is at least `TARGET_RATIO` times as fast as sqlglot. Returns true without
    /// comparing if `python` is empty.
    public static boolean runBenchmark(PrintWriter out, Optional<Path> python) {
        try (var server = TemporaryEvaluationServer.startServer();
                var database = new SafetySuiteDatabase(server)) {
            List<String> statements = GuardSafetyCase.loadAllCases().stream()
                    .filter(safetyCase -> safetyCase.expect() == SqlSafetyExpectation.RUNS)
                    .map(GuardSafetyCase::sql)
                    .toList();
            Map<String, Long> guardNanos = measureGuard(database.getGuard(), statements);
            if (python.isEmpty()) {
                out.printf(
                        Locale.ROOT,
                        "Guard: %.1f µs a statement over %d. Not compared: no Python with sqlglot was given.%n",
                        computeMeanMicros(guardNanos, guardNanos.keySet()),
                        guardNanos.size());
                return true;
            }
            return compareTimings(
                    guardNanos,
                    measureSqlglot(
                            python.get(),
                            new SqlglotTimingRequest(toSqlglotSchema(database.getSchema()), statements, ROUNDS)),
                    out);
        } catch (IOException e) {
            out.println("Guard: could not time sqlglot. " + e.getMessage());
            return false;
        } finally {
            out.flush();
        }
    }

    private static boolean compareTimings(
            Map<String, Long> guardNanos, SqlglotTimings sqlglotTimings, PrintWriter out) {
        Set<String> commonStatements = sqlglotTimings.nanos().keySet();
        double guardMicros = computeMeanMicros(guardNanos, commonStatements);
        double sqlglotMicros = computeMeanMicros(sqlglotTimings.nanos(), commonStatements);
        out.printf(
                Locale.ROOT,
                "Guard: %.1f µs a statement; sqlglot %s: %.1f µs; %.1f times as fast (target %.0f) on the %d of %d that sqlglot handles.%n",
                guardMicros,
                sqlglotTimings.version(),
                sqlglotMicros,
                sqlglotMicros / guardMicros,
                TARGET_RATIO,
                commonStatements.size(),
                guardNanos.size());
        if (!sqlglotTimings.compiled()) {
            out.println("That sqlglot is not compiled, so the comparison does not count. Install sqlglot[c].");
        }
        return sqlglotTimings.compiled() && sqlglotMicros / guardMicros >= TARGET_RATIO;
    }

    private static Map<String, Long> measureGuard(SqlGuard guard, List<String> statements) {
        long warmUpEndNanos = System.nanoTime() + WARM_UP.toNanos();
        while (System.nanoTime() < warmUpEndNanos) {
            statements.forEach(sql -> measureStatement(guard, sql));
        }
        Map<String, Long> medians = new HashMap<>();
        for (String sql : statements) {
            medians.put(sql, (long) PercentileCalculator.computePercentile(
                    LongStream.range(0, ROUNDS).mapToDouble(_ -> measureStatement(guard, sql)), 50));
        }
        return medians;
    }

    private static long measureStatement(SqlGuard guard, String sql) {
        long start = System.nanoTime();
        if (!(guard.validateSql(sql) instanceof ValidationSuccess validationSuccess)
                || validationSuccess.query().renderExecutableSql(NOW).isEmpty()) {
            throw new IllegalStateException("The guard rejected a valid query: " + sql);
        }
        return System.nanoTime() - start;
    }

    private static SqlglotTimings measureSqlglot(Path python, SqlglotTimingRequest request) throws IOException {
        Process process = new ProcessBuilder(
                        python.toString(),
                        "-c",
                        BundledResourceReader.readText(SqlGuardBenchmark.class, "time_sqlglot.py"))
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
        JSON.writeValue(process.getOutputStream(), request);
        return JSON.readValue(process.getInputStream(), SqlglotTimings.class);
    }

    private static Map<String, Map<String, Map<String, String>>> toSqlglotSchema(Schema schema) {
        Map<String, Map<String, Map<String, String>>> schemas = new LinkedHashMap<>();
        for (Table table : schema.getVisibleTables()) {
            Map<String, String> columns = new LinkedHashMap<>();
            table.getVisibleColumns()
                    .forEach(column -> columns.put(column.name(), column.type().name()));
            schemas.computeIfAbsent(table.name().schema(), _ -> new LinkedHashMap<>())
                    .put(table.name().name(), columns);
        }
        return schemas;
    }

    private static double computeMeanMicros(Map<String, Long> nanos, Set<String> statements) {
        return statements.stream()
                        .mapToLong(sql -> requireNonNull(nanos.get(sql)))
                        .average()
                        .orElseThrow()
                / 1000;
    }
}
