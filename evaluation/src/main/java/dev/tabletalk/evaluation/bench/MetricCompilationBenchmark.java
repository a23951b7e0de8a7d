package dev.tabletalk.evaluation.bench;

import dev.tabletalk.core.engine.QueryEngine;
import dev.tabletalk.core.engine.QueryLimits;
import dev.tabletalk.core.execution.DatabaseLogin;
import dev.tabletalk.core.schema.DataAccessPolicy;
import dev.tabletalk.core.schema.SamplingLevel;
import dev.tabletalk.core.schema.Schema;
import dev.tabletalk.core.semantic.catalog.MetricCatalog;
import dev.tabletalk.core.semantic.compiler.MetricCompilation;
import dev.tabletalk.core.semantic.compiler.MetricCompilation.CompiledMetricQuery;
import dev.tabletalk.core.semantic.compiler.MetricCompiler;
import dev.tabletalk.core.semantic.model.DimensionDefinition;
import dev.tabletalk.core.semantic.model.MetricCalculation;
import dev.tabletalk.core.semantic.model.MetricCalculation.AggregateCalculation;
import dev.tabletalk.core.semantic.model.MetricCalculation.FormulaCalculation;
import dev.tabletalk.core.semantic.model.MetricCalculation.TimeAggregation;
import dev.tabletalk.core.semantic.model.MetricDefinition;
import dev.tabletalk.core.semantic.model.SemanticModel;
import dev.tabletalk.core.semantic.query.MetricQuery;
import dev.tabletalk.core.semantic.query.MetricQuery.DimensionFilter;
import dev.tabletalk.core.semantic.query.MetricQuery.PeriodComparison;
import dev.tabletalk.core.text.TextFormatter;
import dev.tabletalk.core.text.period.PeriodReference;
import dev.tabletalk.core.text.period.PeriodReference.RelativePeriod;
import dev.tabletalk.core.text.period.PeriodUnit;
import dev.tabletalk.testkit.TemporaryDatabase;
import dev.tabletalk.testkit.TemporaryPostgresServer;
import java.io.PrintWriter;
import java.time.Duration;
import java.time.Month;
import java.time.ZonedDateTime;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/// Measures the compilation of metric queries, with labels and receipt, in a catalog of 1,000 metrics.
final class MetricCompilationBenchmark {
    private static final int TABLE_COUNT = 100;
    private static final int METRICS_PER_TABLE = 10;
    private static final int TARGET_MILLIS = 5;
    private static final int ROUNDS = 2000;
    private static final ZonedDateTime NOW = ZonedDateTime.parse("2026-06-15T12:00:00Z");
    private static final Optional<PeriodReference> THIS_YEAR = Optional.of(new RelativePeriod(PeriodUnit.YEAR, 0, 1));

    private MetricCompilationBenchmark() {}

    static boolean runBenchmark(PrintWriter out) {
        Schema schema = profileSchema();
        SemanticModel model = createModel();
        MetricCatalog catalog = MetricCatalog.of(model, schema);
        out.println("Metrics: " + TextFormatter.formatCount(catalog.getMetrics().size(), "metric") + " on "
                + TABLE_COUNT + " tables");
        LatencyRecorder.measureRounds(3, 5, _ -> MetricCatalog.of(model, schema))
                .printSummary(out, "resolve the model, once per change");
        var compiler = new MetricCompiler(catalog);
        boolean targetsMet = measureQueries(compiler, MetricCompilationBenchmark::createSimpleQuery)
                .printSummaryAndCheckTarget(out, "one metric by a joined dimension", TARGET_MILLIS);
        targetsMet &= measureQueries(compiler, MetricCompilationBenchmark::createComplexQuery)
                .printSummaryAndCheckTarget(out, "3 metrics, top 5 by month, against last year", TARGET_MILLIS);
        out.flush();
        return targetsMet;
    }

    /// Cycles through the tables that have two further tables to join.
    private static LatencyRecorder measureQueries(MetricCompiler compiler, IntFunction<MetricQuery> queryFactory) {
        return LatencyRecorder.measureRounds(ROUNDS, ROUNDS, round -> {
            MetricCompilation result =
                    compiler.compileQuery(queryFactory.apply(round % (TABLE_COUNT - 2)), NOW, Month.JANUARY);
            if (!(result instanceof CompiledMetricQuery)) {
                throw new IllegalStateException("Expected SQL in round " + round + ", got " + result);
            }
        });
    }

    private static MetricQuery createSimpleQuery(int table) {
        return new MetricQuery(
                List.of(formatMetricName(table, 1)),
                List.of("status " + (table + 1)),
                Optional.empty(),
                List.of(),
                THIS_YEAR,
                Optional.empty(),
                Optional.empty(),
                List.of(),
                OptionalInt.empty());
    }

    private static MetricQuery createComplexQuery(int table) {
        return new MetricQuery(
                List.of(formatMetricName(table, 0), formatMetricName(table, 3), formatMetricName(table + 1, 1)),
                List.of("status " + (table + 2)),
                Optional.of(PeriodUnit.MONTH),
                List.of(new DimensionFilter("status " + (table + 1), List.of("state 1", "state 2"), false)),
                THIS_YEAR,
                Optional.of(PeriodComparison.PREVIOUS_YEAR),
                Optional.empty(),
                List.of(),
                OptionalInt.of(5));
    }

    private static SemanticModel createModel() {
        List<MetricDefinition> metrics = IntStream.range(0, TABLE_COUNT * METRICS_PER_TABLE)
                .mapToObj(index -> createMetric(index / METRICS_PER_TABLE, index % METRICS_PER_TABLE))
                .toList();
        List<DimensionDefinition> dimensions = IntStream.range(0, TABLE_COUNT)
                .mapToObj(table -> new DimensionDefinition(
                        "status " + table, "thing_" + table, "status", List.of(), "", List.of()))
                .toList();
        return new SemanticModel(List.of(), List.of(), List.of(), metrics, dimensions);
    }

    /// The first metric of each table is a ratio, and the others are filtered sums.
    private static MetricDefinition createMetric(int table, int index) {
        MetricCalculation calculation = index == 0
                ? new FormulaCalculation(formatMetricName(table, 1) + " / " + formatMetricName(table, 2), List.of())
                : new AggregateCalculation(
                        "thing_" + table,
                        "sum(amount_" + table + ")",
                        Optional.of("active AND quantity >= " + index),
                        Optional.of("created_at"),
                        TimeAggregation.ALL);
        return new MetricDefinition(formatMetricName(table, index), calculation, "", List.of(), "", List.of());
    }

    private static String formatMetricName(int table, int index) {
        return "metric_" + table + "_" + index;
    }

    private static Schema profileSchema() {
        TemporaryDatabase database =
                SyntheticDatabaseFactory.createDatabase(TemporaryPostgresServer.startEmbeddedServer(), TABLE_COUNT, 20);
        try (var engine = new QueryEngine(
                DatabaseLogin.parse(database.getReaderUrl()),
                new DataAccessPolicy(SamplingLevel.SAFE, List.of(), List.of(), List.of(), List.of()),
                new QueryLimits(1000, 25, 2, 1, 4, Duration.ofSeconds(30), Duration.ofMinutes(2)),
                Optional.empty())) {
            return engine.getSchema();
        }
    }
}
