package dev.tabletalk.core.semantic.compiler;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tabletalk.core.engine.Outcome.Answered;
import dev.tabletalk.core.engine.OutcomePart;
import dev.tabletalk.core.engine.QueryEngine;
import dev.tabletalk.core.engine.QueryLimits;
import dev.tabletalk.core.engine.ReplayableQuery;
import dev.tabletalk.core.execution.DatabaseLogin;
import dev.tabletalk.core.query.Asker;
import dev.tabletalk.core.schema.DataAccessPolicy;
import dev.tabletalk.core.schema.SamplingLevel;
import dev.tabletalk.core.semantic.catalog.MetricCatalog;
import dev.tabletalk.core.semantic.compiler.MetricCompilation.CompiledMetricQuery;
import dev.tabletalk.core.semantic.model.DimensionDefinition;
import dev.tabletalk.core.semantic.model.MetricCalculation;
import dev.tabletalk.core.semantic.model.MetricCalculation.AggregateCalculation;
import dev.tabletalk.core.semantic.model.MetricCalculation.CumulativeCalculation;
import dev.tabletalk.core.semantic.model.MetricCalculation.CumulativeCutoff;
import dev.tabletalk.core.semantic.model.MetricCalculation.FormulaCalculation;
import dev.tabletalk.core.semantic.model.MetricCalculation.FormulaInput;
import dev.tabletalk.core.semantic.model.MetricCalculation.TimeAggregation;
import dev.tabletalk.core.semantic.model.MetricDefinition;
import dev.tabletalk.core.semantic.model.SemanticModel;
import dev.tabletalk.core.semantic.query.MetricQuery;
import dev.tabletalk.core.semantic.query.MetricQuery.DimensionFilter;
import dev.tabletalk.core.semantic.query.MetricQuery.MetricSortKey;
import dev.tabletalk.core.semantic.query.MetricQuery.MetricTransform;
import dev.tabletalk.core.semantic.query.MetricQuery.PeriodComparison;
import dev.tabletalk.core.text.period.PeriodLength;
import dev.tabletalk.core.text.period.PeriodReference;
import dev.tabletalk.core.text.period.PeriodReference.FixedPeriod;
import dev.tabletalk.core.text.period.PeriodReference.PeriodToDate;
import dev.tabletalk.core.text.period.PeriodReference.RelativePeriod;
import dev.tabletalk.core.text.period.PeriodUnit;
import dev.tabletalk.testkit.TemporaryDatabase;
import dev.tabletalk.testkit.TestDatabaseFactory;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Duration;
import java.time.LocalDate;
import java.time.Month;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// A database with NULL and orphaned keys, gaps, several fact tables and snapshots, and its semantic
/// model.
public final class MetricTestFixture implements AutoCloseable {
    static final ZonedDateTime NOW = ZonedDateTime.parse("2027-03-15T12:00Z[UTC]");

    private final TemporaryDatabase database = TestDatabaseFactory.createDatabase(readResource("schema.sql"));
    private final QueryEngine engine = new QueryEngine(
            DatabaseLogin.parse(database.getReaderUrl()),
            new DataAccessPolicy(SamplingLevel.SAFE, List.of(), List.of(), List.of(), List.of()),
            new QueryLimits(5000, 25, 2, 1, 4, Duration.ofSeconds(30), Duration.ofMinutes(2)),
            Optional.empty());
    private final QueryEngine metricEngine = engine.withSemanticModel(createModel());
    private final MetricCatalog catalog = MetricCatalog.of(createModel(), engine.getSchema());

    public MetricCatalog getCatalog() {
        return catalog;
    }

    MetricCompilation compileQuery(MetricQuery query, ZonedDateTime now) {
        return new MetricCompiler(catalog).compileQuery(query, now, Month.FEBRUARY);
    }

    CompiledMetricQuery compileValidQuery(String query) {
        MetricCompilation compilation = compileQuery(parseQuery(query), NOW);
        assertThat(compilation).as("%s: %s", query, compilation).isInstanceOf(CompiledMetricQuery.class);
        return (CompiledMetricQuery) compilation;
    }

    /// Compiles `query` at [#NOW], and runs it through the guard and the result checks at `runTime`.
    Answered runQuery(String query, ZonedDateTime runTime) {
        CompiledMetricQuery compiled = compileValidQuery(query);
        OutcomePart outcome = engine.runQuery(
                new ReplayableQuery(compiled.sql(), compiled.sql(), compiled.labels()), Asker.ANONYMOUS, runTime);
        assertThat(outcome).as("%s%n%s", compiled.sql(), outcome.findProblem()).isInstanceOf(Answered.class);
        return (Answered) outcome;
    }

    /// Has the engine compile and run `query`, with a fiscal year that starts in January.
    Answered answerQuery(String query) {
        OutcomePart outcome = metricEngine.runQuery(ReplayableQuery.of(parseQuery(query)), Asker.ANONYMOUS, NOW);
        assertThat(outcome).as("%s: %s", query, outcome.findProblem()).isInstanceOf(Answered.class);
        return (Answered) outcome;
    }

    /// Returns the rows of `query` for an asker in the zone of `now`, with timestamps stored in UTC.
    List<List<String>> queryRowsInZone(String query, ZonedDateTime now) {
        var compiled = (CompiledMetricQuery) compileQuery(parseQuery(query), now);
        OutcomePart outcome = engine.withTimestampZone(Optional.of(ZoneOffset.UTC))
                .runQuery(new ReplayableQuery(compiled.sql()), Asker.ANONYMOUS, now);
        return normalizeRows(((Answered) outcome).result().rows());
    }

    List<List<String>> queryRows(String query) {
        return normalizeRows(runQuery(query, NOW).result().rows());
    }

    List<List<String>> queryExpectedRows(String sql) {
        return normalizeRows(database.queryRows(sql));
    }

    @Override
    public void close() {
        engine.close();
    }

    static String readResource(String name) {
        try (InputStream in = requireNonNull(MetricTestFixture.class.getResourceAsStream("/metrics/" + name))) {
            return new String(in.readAllBytes(), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /// Rounds numbers to 6 decimal places, and writes NULL as "NULL".
    static List<List<String>> normalizeRows(List<List<@Nullable String>> rows) {
        return rows.stream()
                .map(row -> row.stream().map(MetricTestFixture::normalizeCell).toList())
                .toList();
    }

    private static String normalizeCell(@Nullable String cell) {
        if (cell == null) {
            return "NULL";
        }
        return cell.matches("-?\\d+(\\.\\d+)?")
                ? new BigDecimal(cell)
                        .setScale(6, RoundingMode.HALF_UP)
                        .stripTrailingZeros()
                        .toPlainString()
                : cell;
    }

    /// Parses metrics followed by clauses, such as `revenue, refunds | by region | grain month | where
    /// channel != web | period month -3 3 | compare previous_year | transform running_total | sort
    /// revenue asc | limit 5`. A period may also be `todate month` or `2027-01-01 open`.
    static MetricQuery parseQuery(String text) {
        List<String> clauses = List.of(text.split(" \\| "));
        return new MetricQuery(
                List.of(clauses.getFirst().split(", ")),
                findClauses(clauses, "by")
                        .flatMap(names -> Arrays.stream(names.split(", ")))
                        .toList(),
                findClauses(clauses, "grain").findFirst().map(unit -> parseEnum(PeriodUnit.class, unit)),
                findClauses(clauses, "where")
                        .map(filter -> {
                            String[] operands = filter.split(" !?= ", 2);
                            return new DimensionFilter(
                                    operands[0], List.of(operands[1].split(", ")), filter.contains(" != "));
                        })
                        .toList(),
                findClauses(clauses, "period").findFirst().map(MetricTestFixture::parsePeriod),
                findClauses(clauses, "compare").findFirst().map(name -> parseEnum(PeriodComparison.class, name)),
                findClauses(clauses, "transform").findFirst().map(name -> parseEnum(MetricTransform.class, name)),
                findClauses(clauses, "sort")
                        .map(key -> new MetricSortKey(key.substring(0, key.lastIndexOf(' ')), key.endsWith(" desc")))
                        .toList(),
                findClauses(clauses, "limit").mapToInt(Integer::parseInt).findFirst());
    }

    private static Stream<String> findClauses(List<String> clauses, String keyword) {
        return clauses.stream()
                .filter(clause -> clause.startsWith(keyword + " "))
                .map(clause -> clause.substring(keyword.length() + 1));
    }

    private static PeriodReference parsePeriod(String text) {
        String[] words = text.split(" ", -1);
        if (words.length == 3) {
            return new RelativePeriod(
                    parseEnum(PeriodUnit.class, words[0]), Integer.parseInt(words[1]), Integer.parseInt(words[2]));
        }
        return words[0].equals("todate")
                ? new PeriodToDate(parseEnum(PeriodUnit.class, words[1]))
                : new FixedPeriod(parseBound(words[0]), parseBound(words[1]));
    }

    private static Optional<LocalDate> parseBound(String text) {
        return text.equals("open") ? Optional.empty() : Optional.of(LocalDate.parse(text));
    }

    private static <E extends Enum<E>> E parseEnum(Class<E> type, String name) {
        return Enum.valueOf(type, name.toUpperCase(Locale.ROOT));
    }

    /// Creates an aggregate metric. An empty `filter` or `time` means none.
    public static MetricDefinition createAggregate(
            String name, String table, String expression, String filter, String time) {
        return createMetric(
                name,
                "",
                new AggregateCalculation(
                        table,
                        expression,
                        Optional.of(filter).filter(text -> !text.isEmpty()),
                        Optional.of(time).filter(text -> !text.isEmpty()),
                        TimeAggregation.ALL));
    }

    public static MetricDefinition createFormula(String name, String unit, String formula, FormulaInput... inputs) {
        return createMetric(name, unit, new FormulaCalculation(formula, List.of(inputs)));
    }

    public static DimensionDefinition createDimension(
            String name, String table, String expression, String... synonyms) {
        return new DimensionDefinition(name, table, expression, List.of(synonyms), "", List.of());
    }

    private static MetricDefinition createMetric(String name, String unit, MetricCalculation calculation) {
        return new MetricDefinition(name, calculation, unit, List.of(), "", List.of());
    }

    private static MetricDefinition createOrderMetric(String name, String expression, String filter) {
        return createAggregate(name, "orders", expression, filter, "order_date");
    }

    private static MetricDefinition createBalance(String name, TimeAggregation overTime) {
        return createMetric(
                name,
                "USD",
                new AggregateCalculation(
                        "snapshots", "sum(mrr)", Optional.empty(), Optional.of("snapshot_date"), overTime));
    }

    private static MetricDefinition createTrailing(String name, String metric, int count, PeriodUnit unit) {
        return createMetric(
                name,
                "",
                new CumulativeCalculation(metric, Optional.of(new PeriodLength(count, unit)), Optional.empty()));
    }

    private static SemanticModel createModel() {
        List<MetricDefinition> metrics = List.of(
                new MetricDefinition(
                        "revenue",
                        createOrderMetric("revenue", "sum(total)", "status <> 'cancelled' -- not earned")
                                .calculation(),
                        "USD",
                        List.of("sales"),
                        "Order totals before refunds",
                        List.of()),
                createOrderMetric("order_count", "count(*)", ""),
                createOrderMetric("units", "sum(units)", ""),
                createOrderMetric("buyers", "count(DISTINCT customer_id)", ""),
                createOrderMetric("average total", "avg(total)", ""),
                createOrderMetric("median total", "percentile_cont(0.5) WITHIN GROUP (ORDER BY total)", ""),
                createOrderMetric("inline units per order", "sum(units) / count(*)", ""),
                createOrderMetric("fees", "sum(fee)", ""),
                createOrderMetric("priority orders", "count(*)", "units > 5 OR customers.tier = 'gold'"),
                createOrderMetric(
                        "refunded orders", "count(*)", "EXISTS (SELECT 1 FROM refunds r WHERE r.order_id = orders.id)"),
                createAggregate("refunds", "refunds", "sum(amount)", "", "refunded_at"),
                createAggregate("visit count", "visits", "count(*)", "", "visited_at"),
                createAggregate("ticket count", "tickets", "count(*)", "", "opened_at"),
                createAggregate("ticket time", "tickets", "sum(duration)", "", "opened_at"),
                createAggregate("customer count", "customers", "count(*)", "", ""),
                createAggregate("CO2", "emissions", "sum(co2)", "", "year"),
                createAggregate("days off", "calendar", "count(*)", "", "Day Off"),
                createBalance("MRR", TimeAggregation.LAST),
                createBalance("opening MRR", TimeAggregation.FIRST),
                createFormula("refund rate", "%", "refunds / revenue"),
                createFormula("scaled refund rate", "%", "refunds * 100 / revenue"),
                createFormula("kept rate", "%", "1 - refund rate"),
                createFormula("refunds or revenue", "USD", "coalesce(refunds, revenue)"),
                createMetric("strict net revenue", "USD", new FormulaCalculation("revenue - refunds", List.of(), true)),
                createOrderMetric("orders billed to Peru", "count(*)", "bill_country_id.countries.name = 'Peru'"),
                createMetric(
                        "last known MRR",
                        "USD",
                        new AggregateCalculation(
                                "snapshots",
                                "sum(mrr)",
                                Optional.empty(),
                                Optional.of("snapshot_date"),
                                TimeAggregation.LAST,
                                Optional.of(List.of("customer_id")))),
                createMetric(
                        "first day revenue",
                        "USD",
                        new CumulativeCalculation(
                                "revenue", Optional.empty(), Optional.of(PeriodUnit.YEAR), CumulativeCutoff.FIRST_DAY)),
                createMetric(
                        "web rate",
                        "%",
                        createOrderMetric("", "avg(CASE WHEN channel = 'web' THEN 1 ELSE 0 END)", "")
                                .calculation()),
                createMetric(
                        "large rate",
                        "%",
                        createOrderMetric("", "avg((units > 3)::int)", "").calculation()),
                createFormula("net revenue", "USD", "revenue - refunds"),
                createFormula("units per order", "", "units / order count"),
                createFormula("half units", "", "units / 2"),
                createFormula("fee per order", "", "fees / order_count"),
                createFormula(
                        "odd formula",
                        "",
                        "CASE WHEN units > 0 THEN round(CAST(units AS float) / NULLIF(order count, 0), 1) END - -order count"),
                createFormula(
                        "web share",
                        "%",
                        "web / revenue",
                        new FormulaInput("web", "revenue", Optional.of("channel = 'web'"), Optional.empty())),
                createFormula(
                        "revenue growth",
                        "USD",
                        "revenue - prior",
                        new FormulaInput(
                                "prior",
                                "revenue",
                                Optional.empty(),
                                Optional.of(new PeriodLength(1, PeriodUnit.MONTH)))),
                createMetric(
                        "lifetime revenue",
                        "USD",
                        new CumulativeCalculation("revenue", Optional.empty(), Optional.empty())),
                createMetric(
                        "quarter revenue",
                        "USD",
                        new CumulativeCalculation("revenue", Optional.empty(), Optional.of(PeriodUnit.QUARTER))),
                createTrailing("weekly buyers", "buyers", 7, PeriodUnit.DAY),
                createTrailing("two-year CO2", "CO2", 2, PeriodUnit.YEAR));
        List<DimensionDefinition> dimensions = List.of(
                createDimension("region", "customers", "region", "territory"),
                createDimension("tier", "customers", "tier"),
                createDimension("plan", "customers", "CASE WHEN tier = 'gold' THEN 'paid' ELSE 'free' END"),
                createDimension("channel", "orders", "channel"),
                createDimension("status", "orders", "status"),
                createDimension("is large", "orders", "units > 3"),
                createDimension("country", "countries", "name"),
                createDimension("destination", "orders", "ship_country.name"),
                createDimension("nation", "emissions", "nation"));
        return new SemanticModel(List.of(), List.of(), List.of(), metrics, dimensions);
    }
}
