package dev.tabletalk.bot.service.export;

import dev.tabletalk.bot.service.access.DatabaseGrant;
import dev.tabletalk.bot.service.query.QueryService;
import dev.tabletalk.core.engine.ReplayableQuery;
import dev.tabletalk.core.error.Problem;
import dev.tabletalk.core.execution.QueryExecutionResult.QueryExecutionFailure;
import dev.tabletalk.core.execution.QueryExecutionResult.QueryExecutionSuccess;
import dev.tabletalk.core.execution.ResultTable;
import dev.tabletalk.core.text.TextTruncator;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.ZonedDateTime;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Consumer;

/// Exports the full result of an earlier answer's query as a CSV file.
public final class CsvExportService {
    private static final int MAX_ROWS = 250_000;
    private static final long MAX_CHARACTERS = 100_000_000;
    private static final int MAX_TITLE_LENGTH = 60;

    private final QueryService queryService;

    public CsvExportService(QueryService queryService) {
        this.queryService = queryService;
    }

    /// A complete CSV file.
    ///
    /// @param truncated whether the file lacks rows of the result
    /// @param notes remarks on how values were written
    public record CsvExportFile(String name, Path path, int rowCount, boolean truncated, List<String> notes) {}

    /// Runs `query` with `askedAt` as the current time, so that relative dates match the original answer, and
    /// passes the file to `consumer`. The file is deleted when `consumer` returns.
    ///
    /// @return the problem, if the query failed and `consumer` was not called
    public Optional<Problem> exportQuery(
            DatabaseGrant grant, ReplayableQuery query, ZonedDateTime askedAt, Consumer<CsvExportFile> consumer) {
        try (var file = new TemporaryCsvFile()) {
            var writer = new CsvResultWriter(
                    file, queryService.resolveExportLabels(grant, query), askedAt.getZone(), MAX_CHARACTERS);
            return switch (queryService.exportRows(grant, query.sql(), askedAt, MAX_ROWS, writer)) {
                case QueryExecutionFailure(Problem problem) -> Optional.of(problem);
                case QueryExecutionSuccess(ResultTable result) -> {
                    boolean truncated = result.truncated() || writer.isTruncated();
                    consumer.accept(new CsvExportFile(
                            buildFileName(query.labels().title(), askedAt, truncated),
                            file.flushAndGetPath(),
                            writer.getRowCount(),
                            truncated,
                            writer.buildExportNotes()));
                    yield Optional.empty();
                }
            };
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /// Builds the file name. It ends in "-incomplete" if `truncated`, because a file may be forwarded without its
    /// message.
    private static String buildFileName(String title, ZonedDateTime askedAt, boolean truncated) {
        String slug = TextTruncator.takePrefix(title, MAX_TITLE_LENGTH)
                .toLowerCase(Locale.ROOT)
                .replaceAll("[^\\p{L}\\p{N}]+", " ")
                .strip()
                .replace(' ', '-');
        return (slug.isEmpty() ? "result" : slug) + "-" + askedAt.toLocalDate() + (truncated ? "-incomplete" : "")
                + ".csv";
    }
}
