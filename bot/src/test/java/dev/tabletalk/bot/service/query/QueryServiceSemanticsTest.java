package dev.tabletalk.bot.service.query;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tabletalk.bot.service.access.DatabaseGrant;
import dev.tabletalk.bot.service.access.SingleDatabaseGrantProvider;
import dev.tabletalk.bot.service.audit.AuditLog;
import dev.tabletalk.bot.service.audit.AuditSink;
import dev.tabletalk.bot.service.config.ApplicationSettings;
import dev.tabletalk.bot.service.config.DatabaseSettings;
import dev.tabletalk.bot.service.config.SettingsLoader;
import dev.tabletalk.bot.service.identity.Principal;
import dev.tabletalk.bot.service.query.QueryAdmissionResult.AdmittedQuery;
import dev.tabletalk.bot.service.ratelimit.RequestRateLimiter;
import dev.tabletalk.core.engine.Outcome.Answered;
import dev.tabletalk.core.engine.OutcomePart;
import dev.tabletalk.core.engine.QueryEngine;
import dev.tabletalk.core.engine.QueryLimits;
import dev.tabletalk.core.engine.ReplayableQuery;
import dev.tabletalk.core.execution.DatabaseLogin;
import dev.tabletalk.core.execution.ResultColumn;
import dev.tabletalk.core.schema.DataAccessPolicy;
import dev.tabletalk.core.schema.TablePreference;
import dev.tabletalk.core.semantic.KnowledgeBase;
import dev.tabletalk.core.semantic.model.SemanticModel;
import dev.tabletalk.core.semantic.model.TableDefinition;
import dev.tabletalk.testkit.TemporaryDatabase;
import dev.tabletalk.testkit.TestDatabaseFactory;
import java.time.Clock;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class QueryServiceSemanticsTest {
    private static final ZonedDateTime NOW = ZonedDateTime.parse("2027-01-02T12:00:00Z");
    private static final Clock CLOCK = Clock.fixed(NOW.toInstant(), ZoneOffset.UTC);
    private static final String COUNT_SQL = "SELECT count(*) FROM customers";
    private static final TemporaryDatabase DATABASE = TestDatabaseFactory.createDatabase("""
            CREATE TABLE customers (id int PRIMARY KEY, is_test boolean, created_at timestamp);
            INSERT INTO customers VALUES (1, false, '2027-01-01 10:30'), (2, true, '2027-01-01 11:30');
            """);
    private static final QueryEngine ENGINE = new QueryEngine(
            DatabaseLogin.parse(DATABASE.getReaderUrl()),
            DataAccessPolicy.DEFAULT,
            QueryLimits.DEFAULT,
            Optional.empty());
    private static final TableDefinition CUSTOMERS = new TableDefinition(
            "customers",
            "Paying companies",
            Optional.of("NOT is_test"),
            true,
            TablePreference.NORMAL,
            List.of(),
            List.of());
    private static final KnowledgeBase KNOWLEDGE = new KnowledgeBase(
            List.of(), List.of(), new SemanticModel(List.of(), List.of(CUSTOMERS), List.of(), List.of(), List.of()));

    private final QueryService service = createService("");
    private final DatabaseGrant grant = getGrant(service);

    @AfterAll
    static void closeEngine() {
        ENGINE.close();
    }

    @Test
    void filtersRequestsAndReplays() {
        QuestionResponse response = service.answerAdmittedQuestion(grant, QuestionRequest.fromSql(COUNT_SQL), () -> {});
        assertThat(getFirstRow(response.outcome().getFirstPart())).containsExactly("1");
        assertThat(getFirstRow(service.replayQuery(grant, new ReplayableQuery(COUNT_SQL), NOW, "Report")))
                .containsExactly("1");
        assertThat(getFirstRow(service.retryQuery(grant, new ReplayableQuery(COUNT_SQL), NOW, "Report")))
                .containsExactly("1");
    }

    @Test
    void previewsWithGivenModel() {
        assertThat(getFirstRow(service.previewQuery(
                        grant, SemanticModel.NONE, new ReplayableQuery(COUNT_SQL), NOW, "Preview")))
                .containsExactly("2");
    }

    @Test
    void filtersExports() {
        List<@Nullable String> ids = new ArrayList<>();
        service.exportRows(grant, "SELECT id FROM customers", NOW, 10, new CountingRowSink() {
            @Override
            public void acceptColumns(List<ResultColumn> columns) {}

            @Override
            public void acceptRow(List<@Nullable String> cells) {
                ids.addAll(cells);
            }

            @Override
            public int getRowCount() {
                return ids.size();
            }
        });
        assertThat(ids).containsExactly("1");
    }

    @Test
    void describesSchemaWithModel() {
        assertThat(service.describeSchema(Principal.TERMINAL_USER, "shop"))
                .isInstanceOf(AdmittedQuery.class)
                .asString()
                .contains("Paying companies");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            time_zone = 'UTC'                | 2027-01-01 19:30:00
            time_zone = 'Europe/Berlin'      | 2027-01-01 18:30:00
            timestamp_zone = 'Asia/Shanghai' | 2027-01-01 11:30:00
            timestamp_zone = 'none'          | 2027-01-01 10:30:00
            """)
    void convertsTimestampsFromConfiguredZone(String setting, String expectedTokyoTime) {
        QueryService zonedService = createService(setting);
        OutcomePart outcome = zonedService.replayQuery(
                getGrant(zonedService),
                new ReplayableQuery("SELECT created_at FROM customers"),
                NOW.withZoneSameInstant(ZoneId.of("Asia/Tokyo")),
                "Report");
        assertThat(getFirstRow(outcome)).containsExactly(expectedTokyoTime);
    }

    private static List<@Nullable String> getFirstRow(OutcomePart outcome) {
        return ((Answered) outcome).result().rows().getFirst();
    }

    private static DatabaseGrant getGrant(QueryService queryService) {
        return queryService.listGrants(Principal.TERMINAL_USER).getFirst();
    }

    private static QueryService createService(String databaseSetting) {
        ApplicationSettings settings = SettingsLoader.parse(
                "[databases.shop]\nurl = '%s'\n%s".formatted(DATABASE.getReaderUrl(), databaseSetting));
        DatabaseSettings database = settings.databases().getFirst();
        return new QueryService(
                new SingleDatabaseGrantProvider(settings, database, ENGINE),
                RequestRateLimiter.UNLIMITED,
                _ -> KNOWLEDGE,
                new AuditLog(AuditSink.DISCARD, CLOCK),
                CLOCK);
    }
}
