package dev.tabletalk.core.semantic.matcher;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tabletalk.core.execution.DatabaseLogin;
import dev.tabletalk.core.execution.QueryExecutor;
import dev.tabletalk.core.execution.ReadOnlyDatabase;
import dev.tabletalk.core.guard.SqlGuard;
import dev.tabletalk.core.profiling.SchemaProfiler;
import dev.tabletalk.core.query.Asker;
import dev.tabletalk.core.query.QueryContext;
import dev.tabletalk.core.query.QueryRunner;
import dev.tabletalk.core.schema.DataAccessPolicy;
import dev.tabletalk.core.schema.SamplingLevel;
import dev.tabletalk.core.schema.Schema;
import dev.tabletalk.core.schema.TablePreference;
import dev.tabletalk.core.semantic.KnowledgeBase;
import dev.tabletalk.core.semantic.TermDefinition;
import dev.tabletalk.core.semantic.catalog.MetricCatalog;
import dev.tabletalk.core.semantic.model.DimensionDefinition;
import dev.tabletalk.core.semantic.model.MetricCalculation.AggregateCalculation;
import dev.tabletalk.core.semantic.model.MetricCalculation.TimeAggregation;
import dev.tabletalk.core.semantic.model.MetricDefinition;
import dev.tabletalk.core.semantic.model.SemanticModel;
import dev.tabletalk.core.semantic.model.TableDefinition;
import dev.tabletalk.core.semantic.overlay.SemanticSchemaOverlay;
import dev.tabletalk.core.semantic.query.MetricQuery;
import dev.tabletalk.core.text.period.PeriodCalendar;
import dev.tabletalk.testkit.TemporaryDatabase;
import dev.tabletalk.testkit.TestDatabaseFactory;
import java.time.Duration;
import java.time.Month;
import java.time.ZonedDateTime;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/// Covers what the demos' question files cannot: conflicting names, definitions and table filters.
class MetricQuestionMatcherTest {
    private static final ZonedDateTime NOW = ZonedDateTime.parse("2026-08-12T12:00:00Z");
    private static final TemporaryDatabase SCRATCH = TestDatabaseFactory.createDatabase("""
            CREATE TYPE shipment_kind AS ENUM ('live', 'test');
            CREATE TABLE shipments (
                id integer PRIMARY KEY, shipped_on date, origin text, destination text, carrier text,
                kind shipment_kind, fee numeric, tax numeric);
            INSERT INTO shipments VALUES
                (1, '2026-07-01', 'Paris', 'Rome', 'World', 'live', 10, 1),
                (2, '2026-07-02', 'Rome', 'IT', 'Daily Express', 'live', 20, 2),
                (3, '2026-07-03', 'Oslo', 'Bern', 'DAILY EXPRESS', 'live', 30, 3),
                (4, '2026-07-04', 'Lima', 'Bern', 'Acme', 'test', 40, 4)""");
    private static final SemanticModel MODEL = new SemanticModel(
            List.of(),
            List.of(new TableDefinition(
                    "shipments",
                    "",
                    Optional.of("kind <> 'test'"),
                    true,
                    TablePreference.NORMAL,
                    List.of(),
                    List.of())),
            List.of(),
            List.of(
                    createMetric("shipping_fees", "sum(fee)", List.of("income", "charges")),
                    createMetric("taxes", "sum(tax)", List.of("charges"))),
            Stream.of("origin", "destination", "carrier", "kind")
                    .map(name -> new DimensionDefinition(name, "shipments", name, List.of(), "", List.of()))
                    .toList());
    private static final ReadOnlyDatabase DATABASE =
            new ReadOnlyDatabase(DatabaseLogin.parse(SCRATCH.getReaderUrl()), 2);
    private static final Schema SCHEMA = loadSchema();

    private final MetricQuestionMatcher matcher = new MetricQuestionMatcher(MetricCatalog.of(MODEL, SCHEMA));

    @AfterAll
    static void closeDatabase() {
        DATABASE.close();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            shipping fees from Paris        | origin [Paris]
            income for destination Rome     | destination [Rome]
            IT income                       | destination [IT]
            world income                    | carrier [World]
            daily express income            | carrier [DAILY EXPRESS, Daily Express]
            live income                     | kind [live]
            """)
    void resolvesStoredValue(String question, String expectedFilter) {
        assertThat(matchQuestion(question).orElseThrow().filters())
                .extracting(filter -> filter.dimension() + " "
                        + filter.values().stream().sorted().toList())
                .containsExactly(expectedFilter);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"income for Rome", "charges by carrier", "test income", "income from Lima", "", "?", "by", "top"
            })
    void declinesAmbiguousOrExcludedWord(String question) {
        assertThat(matchQuestion(question)).isEmpty();
    }

    @Test
    void declinesTermThatDefinitionRedefines() {
        var feeDefinition = new TermDefinition("shipping fees", "Fees less taxes.");

        assertThat(matchQuestion("income by carrier", feeDefinition)).isEmpty();
        assertThat(matchQuestion("taxes by carrier", feeDefinition)).isPresent();
        assertThat(matchQuestion("taxes from Paris", new TermDefinition("Paris", "Paris and its airports.")))
                .isEmpty();
    }

    @Test
    void cachesStoredValuesPerAsker() {
        assertThat(matchQuestion("income from Quito")).isEmpty();
        SCRATCH.executeSql("INSERT INTO shipments (id, origin, kind) VALUES (5, 'Quito', 'live')");
        var otherAsker = new Asker("U2", "Ada", Optional.empty(), Set.of());

        assertThat(matchQuestion("income from Quito")).isEmpty();
        assertThat(matcher.matchQuestion("income from Quito", createContext(List.of()), createRunner(otherAsker)))
                .isPresent();
    }

    @Test
    void throwsNothingForRandomWordSequences() {
        List<String> words = Stream.concat(
                        Stream.of(QuestionTokenType.values())
                                .flatMap(type -> type.getPhrases().stream().limit(2)),
                        Collections.nCopies(
                                        8,
                                        List.of("income", "taxes", "carrier", "Paris", "2025", "5", "last month", "by"))
                                .stream()
                                .flatMap(List::stream))
                .toList();
        var random = new Random(1);
        QueryRunner runner = createRunner(Asker.ANONYMOUS);
        var context = new MetricMatchContext(
                createContext(List.of()).calendar(), KnowledgeBase.NONE, matchQuestion("income by carrier"));

        assertThat(Stream.generate(() -> random.ints(1 + random.nextInt(6), 0, words.size())
                                .mapToObj(words::get)
                                .collect(Collectors.joining(" ")))
                        .limit(20_000)
                        .flatMap(question -> matcher.matchQuestion(question, context, runner).stream()))
                .isNotEmpty()
                .allSatisfy(query -> assertThat(query.metrics()).isNotEmpty());
    }

    private Optional<MetricQuery> matchQuestion(String question, TermDefinition... definitions) {
        return matcher.matchQuestion(question, createContext(List.of(definitions)), createRunner(Asker.ANONYMOUS));
    }

    private static MetricMatchContext createContext(List<TermDefinition> definitions) {
        return new MetricMatchContext(
                new PeriodCalendar(NOW.toLocalDateTime(), Month.JANUARY),
                new KnowledgeBase(definitions, List.of()),
                Optional.empty());
    }

    private static QueryRunner createRunner(Asker asker) {
        return new QueryRunner(
                new SqlGuard(SCHEMA, DataAccessPolicy.DEFAULT),
                new QueryExecutor(DATABASE, SCHEMA, SamplingLevel.SAFE, Duration.ofSeconds(30)),
                QueryContext.of(asker, NOW, Duration.ofMinutes(1)));
    }

    private static Schema loadSchema() {
        try (var profiler = new SchemaProfiler(DATABASE, DataAccessPolicy.DEFAULT)) {
            return SemanticSchemaOverlay.applyModel(MODEL, profiler.getCurrentSchema());
        }
    }

    private static MetricDefinition createMetric(String name, String expression, List<String> synonyms) {
        var calculation = new AggregateCalculation(
                "shipments", expression, Optional.empty(), Optional.of("shipped_on"), TimeAggregation.ALL);
        return new MetricDefinition(name, calculation, "USD", synonyms, "The total of " + name + ".", List.of());
    }
}
