package dev.tabletalk.evaluation.bench;

import dev.tabletalk.core.dataset.EvaluationDataset;
import dev.tabletalk.core.dataset.EvaluationDataset.GoldQuestion;
import dev.tabletalk.core.engine.QueryLimits;
import dev.tabletalk.core.execution.ReadOnlyDatabase;
import dev.tabletalk.core.profiling.SchemaProfiler;
import dev.tabletalk.core.retrieval.TableRetriever;
import dev.tabletalk.core.schema.DataAccessPolicy;
import dev.tabletalk.core.schema.Schema;
import dev.tabletalk.core.schema.Table;
import dev.tabletalk.evaluation.scratch.TemporaryEvaluationDatabase;
import dev.tabletalk.evaluation.scratch.TemporaryEvaluationServer;
import dev.tabletalk.evaluation.statistics.PercentileCalculator;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/// Measures how often retrieval alone finds every table that a question's gold SQL reads, and how long it takes.
public final class TableRetrievalBenchmark {
    static final List<RecallTarget> TARGETS =
            List.of(new RecallTarget("spider_merged", 0.97), new RecallTarget("beaver", 0.75));
    private static final double TARGET_MILLIS = 10;

    /// The fraction of a suite's questions for which all gold tables must be found.
    record RecallTarget(String suite, double recall) {}

    /// The retrieval result and latency for one question.
    record TableRetrievalMeasurement(boolean allFound, double millis) {}

    private TableRetrievalBenchmark() {}

    /// Prints the measurements for the suites in `dataDirectory` and returns whether every target was met.
    public static boolean runBenchmark(PrintWriter out, Path dataDirectory) {
        boolean targetsMet = true;
        out.printf("Retrieval with no model, at most %d tables%n", QueryLimits.DEFAULT.maxTables());
        for (RecallTarget target : TARGETS) {
            List<TableRetrievalMeasurement> measurements =
                    measureRetrieval(new EvaluationDataset(dataDirectory.resolve(target.suite())));
            double p95Millis = computePercentileMillis(measurements, 95);
            out.printf(
                    Locale.ROOT,
                    "  %-14s all tables found for %.1f%% of %d questions (target %.0f%%); median %.2f ms, p95 %.2f ms (target %.0f)%n",
                    target.suite(),
                    100 * computeRecall(measurements),
                    measurements.size(),
                    100 * target.recall(),
                    computePercentileMillis(measurements, 50),
                    p95Millis,
                    TARGET_MILLIS);
            targetsMet &= computeRecall(measurements) >= target.recall() && p95Millis < TARGET_MILLIS;
        }
        out.flush();
        return targetsMet;
    }

    private static double computePercentileMillis(List<TableRetrievalMeasurement> measurements, int percent) {
        return PercentileCalculator.computePercentile(
                measurements.stream().mapToDouble(TableRetrievalMeasurement::millis), percent);
    }

    static double computeRecall(List<TableRetrievalMeasurement> measurements) {
        return measurements.stream().filter(TableRetrievalMeasurement::allFound).count() / (double) measurements.size();
    }

    static List<TableRetrievalMeasurement> measureRetrieval(EvaluationDataset suite) {
        Map<String, TableRetriever> retrievers = new HashMap<>();
        List<TableRetrievalMeasurement> measurements = new ArrayList<>();
        try (var server = TemporaryEvaluationServer.startServer()) {
            for (GoldQuestion question : suite.readQuestions()) {
                TableRetriever retriever = retrievers.computeIfAbsent(
                        question.database(),
                        name -> new TableRetriever(restoreAndProfileDatabase(suite, name, server.createDatabase())));
                long start = System.nanoTime();
                List<Table> retrievedTables =
                        retriever.retrieveTables(question.question(), List.of(), QueryLimits.DEFAULT.maxTables());
                double millis = (System.nanoTime() - start) / 1e6;
                measurements.add(new TableRetrievalMeasurement(
                        retrievedTables.stream()
                                .map(TableRetrievalBenchmark::formatGoldTableName)
                                .toList()
                                .containsAll(question.goldTables()),
                        millis));
            }
        }
        return measurements;
    }

    private static Schema restoreAndProfileDatabase(
            EvaluationDataset suite, String name, TemporaryEvaluationDatabase temporaryEvaluationDatabase) {
        try (Connection connection = temporaryEvaluationDatabase.connectAsOwner()) {
            suite.restoreDatabase(name, connection);
        } catch (SQLException e) {
            throw new IllegalStateException("Cannot restore the database " + name + " of " + suite.directory(), e);
        }
        try (var database = new ReadOnlyDatabase(temporaryEvaluationDatabase.readerLogin(), 1);
                var profiler = new SchemaProfiler(database, DataAccessPolicy.DEFAULT)) {
            return profiler.getCurrentSchema();
        }
    }

    private static String formatGoldTableName(Table table) {
        return table.name().schema().equals("public")
                ? table.name().name()
                : table.name().toString();
    }
}
