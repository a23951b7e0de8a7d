package dev.tabletalk.bot.service.demo;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tabletalk.bot.service.knowledge.file.KnowledgeFileCodec;
import dev.tabletalk.core.execution.DatabaseLogin;
import dev.tabletalk.core.execution.QueryExecutionResult;
import dev.tabletalk.core.execution.QueryExecutionResult.QueryExecutionSuccess;
import dev.tabletalk.core.execution.QueryExecutor;
import dev.tabletalk.core.execution.ReadOnlyDatabase;
import dev.tabletalk.core.guard.SqlGuard;
import dev.tabletalk.core.guard.ValidationResult;
import dev.tabletalk.core.guard.ValidationResult.ValidationSuccess;
import dev.tabletalk.core.profiling.SchemaProfiler;
import dev.tabletalk.core.query.Asker;
import dev.tabletalk.core.query.QueryContext;
import dev.tabletalk.core.query.QueryRunner;
import dev.tabletalk.core.schema.DataAccessPolicy;
import dev.tabletalk.core.schema.SamplingLevel;
import dev.tabletalk.core.schema.Schema;
import dev.tabletalk.core.semantic.KnowledgeBase;
import dev.tabletalk.core.semantic.catalog.MetricCatalog;
import dev.tabletalk.core.semantic.compiler.MetricCompilation;
import dev.tabletalk.core.semantic.compiler.MetricCompilation.CompiledMetricQuery;
import dev.tabletalk.core.semantic.compiler.MetricCompiler;
import dev.tabletalk.core.semantic.matcher.MetricMatchContext;
import dev.tabletalk.core.semantic.matcher.MetricQuestionMatcher;
import dev.tabletalk.core.semantic.query.MetricQuery;
import dev.tabletalk.core.text.period.PeriodCalendar;
import dev.tabletalk.testkit.TemporaryDatabase;
import dev.tabletalk.testkit.TestDatabaseFactory;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Month;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/// A demo database with its metrics, a matcher and the means to run what it matches.
final class DemoMetricFixture implements AutoCloseable {
    static final ZonedDateTime NOW = ZonedDateTime.parse("2026-08-12T12:00:00Z");
    private static final PeriodCalendar CALENDAR = new PeriodCalendar(NOW.toLocalDateTime(), Month.JANUARY);

    private final ReadOnlyDatabase database;
    private final KnowledgeBase knowledge;
    private final QueryRunner runner;
    private final MetricQuestionMatcher matcher;

    DemoMetricFixture(DemoDataset dataset, DemoDataLoader loader) {
        TemporaryDatabase scratch = TestDatabaseFactory.createDatabase("");
        try (Connection connection = scratch.connectAsOwner()) {
            loader.loadDemoData(connection);
        } catch (SQLException e) {
            throw new IllegalStateException("Cannot load the dataset " + dataset.getId(), e);
        }
        scratch.executeSql("GRANT SELECT ON ALL TABLES IN SCHEMA public TO " + scratch.getReaderRole());
        knowledge =
                KnowledgeFileCodec.parseKnowledge(DemoSqlScriptLoader.readScript(dataset.getId() + "/knowledge.yaml"));
        database = new ReadOnlyDatabase(DatabaseLogin.parse(scratch.getReaderUrl()), 2);
        try (var profiler = new SchemaProfiler(database, DataAccessPolicy.DEFAULT)) {
            Schema schema = profiler.getCurrentSchema();
            runner = new QueryRunner(
                    new SqlGuard(schema, DataAccessPolicy.DEFAULT),
                    new QueryExecutor(database, schema, SamplingLevel.SAFE, Duration.ofSeconds(30)),
                    QueryContext.of(Asker.ANONYMOUS, NOW, Duration.ofMinutes(1)));
            matcher = new MetricQuestionMatcher(MetricCatalog.of(knowledge.getSemanticModel(), schema));
        }
    }

    MetricQuestionMatcher getMatcher() {
        return matcher;
    }

    KnowledgeBase getKnowledge() {
        return knowledge;
    }

    MetricMatchContext createContext(Optional<MetricQuery> previous) {
        return new MetricMatchContext(CALENDAR, knowledge, previous);
    }

    /// Matches the last of the turns in `thread`, which ">>" separates. All earlier turns must match.
    Optional<MetricQuery> matchThread(String thread) {
        int separatorIndex = thread.lastIndexOf(">>");
        if (separatorIndex < 0) {
            return matcher.matchQuestion(thread, createContext(Optional.empty()), runner);
        }
        Optional<MetricQuery> previous = matchThread(thread.substring(0, separatorIndex));
        assertThat(previous).as(thread).isPresent();
        return matcher.matchQuestion(thread.substring(separatorIndex + 2), createContext(previous), runner);
    }

    List<List<@Nullable String>> fetchRows(MetricQuery query) {
        MetricCompilation compilation =
                new MetricCompiler(matcher.getCatalog()).compileQuery(query, NOW, Month.JANUARY);
        assertThat(compilation).isInstanceOf(CompiledMetricQuery.class);
        return fetchRows(((CompiledMetricQuery) compilation).sql());
    }

    List<List<@Nullable String>> fetchRows(String sql) {
        ValidationResult validation = runner.validateSql(sql);
        assertThat(validation).as(sql).isInstanceOf(ValidationSuccess.class);
        QueryExecutionResult execution = runner.executeQuery(((ValidationSuccess) validation).query(), 1000);
        assertThat(execution).as(sql).isInstanceOf(QueryExecutionSuccess.class);
        return ((QueryExecutionSuccess) execution).result().rows();
    }

    /// Returns `query` in the notation of the fixture files.
    static String formatQuery(MetricQuery query) {
        List<String> parts = new ArrayList<>(List.of(String.join(", ", query.metrics())));
        if (!query.groupBy().isEmpty()) {
            parts.add("by " + String.join(", ", query.groupBy()));
        }
        query.grain().ifPresent(grain -> parts.add(grain.name()));
        query.filters()
                .forEach(filter -> parts.add(
                        filter.dimension() + (filter.negated() ? " != " : " = ") + String.join(", ", filter.values())));
        query.period().ifPresent(period -> parts.add(CALENDAR.describePeriod(period)));
        query.comparison().ifPresent(comparison -> parts.add(comparison.name()));
        query.transform().ifPresent(transform -> parts.add(transform.name()));
        String limit = query.limit().isPresent() ? " " + query.limit().getAsInt() : "";
        query.orderBy().forEach(key -> parts.add((key.descending() ? "top" : "bottom") + limit));
        return String.join("; ", parts);
    }

    @Override
    public void close() {
        database.close();
    }
}
