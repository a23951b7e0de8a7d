package dev.tabletalk.core.engine;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tabletalk.core.engine.Outcome.Answered;
import dev.tabletalk.core.engine.Outcome.RefusedOutcome;
import dev.tabletalk.core.error.Problem;
import dev.tabletalk.core.execution.DatabaseLogin;
import dev.tabletalk.core.execution.QueryExecutionResult;
import dev.tabletalk.core.execution.ResultColumn;
import dev.tabletalk.core.execution.RowSink;
import dev.tabletalk.core.presentation.ResultLabels;
import dev.tabletalk.core.query.Asker;
import dev.tabletalk.core.query.checks.Caveat;
import dev.tabletalk.core.query.checks.CaveatCode;
import dev.tabletalk.core.schema.DataAccessPolicy;
import dev.tabletalk.core.schema.SamplingLevel;
import dev.tabletalk.testkit.TemporaryDatabase;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.time.ZonedDateTime;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/// Runs SQL through an engine that has no model.
record SensitiveDataFixture(QueryEngine engine) implements AutoCloseable {
    private static final ZonedDateTime NOW = ZonedDateTime.parse("2027-01-02T12:00Z[UTC]");

    static SensitiveDataFixture of(TemporaryDatabase database, String... allowColumns) {
        return of(
                database,
                new DataAccessPolicy(SamplingLevel.SAFE, List.of(), List.of(), List.of(allowColumns), List.of()));
    }

    static SensitiveDataFixture of(TemporaryDatabase database, DataAccessPolicy policy) {
        var limits = new QueryLimits(1000, 25, 2, 1, 4, Duration.ofSeconds(30), Duration.ofMinutes(2));
        return new SensitiveDataFixture(
                new QueryEngine(DatabaseLogin.parse(database.getReaderUrl()), policy, limits, Optional.empty()));
    }

    static String readScript(String name) {
        try (InputStream in = requireNonNull(SensitiveDataFixture.class.getResourceAsStream("/sensitive/" + name))) {
            return new String(in.readAllBytes(), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    OutcomePart runSql(String sql) {
        return engine.runQuery(new ReplayableQuery(sql, sql, ResultLabels.NONE), Asker.ANONYMOUS, NOW);
    }

    Answered queryAnswer(String sql) {
        OutcomePart outcome = runSql(sql);
        assertThat(outcome).isInstanceOf(Answered.class);
        return (Answered) outcome;
    }

    /// Returns the cells of all rows of the answer, in row order.
    List<@Nullable String> queryCells(String sql) {
        return queryAnswer(sql).result().rows().stream().flatMap(List::stream).toList();
    }

    List<CaveatCode> queryCaveatCodes(String sql) {
        return queryAnswer(sql).caveats().stream().map(Caveat::code).toList();
    }

    Problem captureRefusalProblem(String sql) {
        OutcomePart outcome = runSql(sql);
        assertThat(outcome).isInstanceOf(RefusedOutcome.class);
        return ((RefusedOutcome) outcome).problem();
    }

    QueryExecutionResult exportCells(String sql, List<@Nullable String> cells) {
        return engine.exportRows(sql, Asker.ANONYMOUS, NOW, 1000, new RowSink() {
            @Override
            public void acceptColumns(List<ResultColumn> columns) {}

            @Override
            public void acceptRow(List<@Nullable String> row) {
                cells.addAll(row);
            }
        });
    }

    @Override
    public void close() {
        engine.close();
    }
}
