package dev.tabletalk.core.dataset;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.MappingIterator;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;

/// A suite directory: `questions.jsonl`, `queries.jsonl`, `databases/NAME.sql` and `comments/NAME.sql`, each plain or
/// gzipped.
public record EvaluationDataset(Path directory) {
    /// One line of `questions.jsonl`. `matchesSqlite` is also true for a suite that did not originate in SQLite.
    public record GoldQuestion(
            String id,
            String database,
            String question,
            List<String> goldSql,
            List<String> goldTables,
            List<String> history,
            String evidence,
            String category,
            boolean executable,
            boolean matchesSqlite) {}

    public record DatasetQuery(String id, String database, String sql, String origin, boolean executable) {}

    /// Returns the questions, or an empty list if the suite has no `questions.jsonl`.
    public List<GoldQuestion> readQuestions() {
        return readJsonLines("questions.jsonl")
                .map(line -> new GoldQuestion(
                        line.path("id").asText(),
                        line.path("database").asText(),
                        line.path("question").asText(),
                        toStringList(line.path("gold_sql")),
                        toStringList(line.path("gold_tables")),
                        toStringList(line.path("history")),
                        line.path("evidence").asText(""),
                        line.path("category").asText(""),
                        line.path("runs").asBoolean(true),
                        line.path("matches_sqlite").asBoolean(true)))
                .toList();
    }

    /// Returns the queries, or an empty list if the suite has no `queries.jsonl`.
    public List<DatasetQuery> readQueries() {
        return readJsonLines("queries.jsonl")
                .map(line -> new DatasetQuery(
                        line.path("id").asText(),
                        line.path("database").asText(),
                        line.path("sql").asText(),
                        line.path("origin").asText(),
                        line.path("runs").asBoolean(true)))
                .toList();
    }

    public List<String> listDatabaseNames() {
        try (Stream<Path> files = Files.list(directory.resolve("databases"))) {
            return files.map(file -> file.getFileName().toString())
                    .filter(name -> name.endsWith(".sql") || name.endsWith(".sql.gz"))
                    .map(name -> name.substring(0, name.lastIndexOf(".sql")))
                    .sorted()
                    .toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /// Restores the dump of `database` over `connection`, a superuser's connection to an empty database, and runs
    /// `ANALYZE`.
    public void restoreDatabase(String database, Connection connection) throws SQLException {
        String name = "databases/" + database + ".sql";
        SqlDumpRestorer.restoreDump(
                readOptionalText(name).orElseThrow(() -> new IllegalArgumentException(directory + " has no " + name)),
                connection);
        // A dump can change the role and search path of its session.
        SqlDumpRestorer.restoreDump("DISCARD ALL", connection);
        SqlDumpRestorer.restoreDump("ANALYZE", connection);
    }

    /// Applies the publisher's column comments to the restored `database`, if the suite has any.
    public void restoreComments(String database, Connection connection) throws SQLException {
        SqlDumpRestorer.restoreDump(
                readOptionalText("comments/" + database + ".sql").orElse(""), connection);
    }

    /// Returns the file `name`, or else `name` with the suffix `.gz`, or empty if neither exists.
    public Optional<Path> findFile(String name) {
        return Stream.of(name, name + ".gz")
                .map(directory::resolve)
                .filter(Files::isRegularFile)
                .findFirst();
    }

    private Optional<String> readOptionalText(String name) {
        return findFile(name).map(EvaluationDataset::readTextFile);
    }

    private static String readTextFile(Path file) {
        try (InputStream fileInput = Files.newInputStream(file);
                InputStream decompressedInput =
                        file.toString().endsWith(".gz") ? new GZIPInputStream(fileInput) : fileInput) {
            return new String(decompressedInput.readAllBytes(), StandardCharsets.UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private Stream<JsonNode> readJsonLines(String name) {
        try (MappingIterator<JsonNode> lines = new ObjectMapper()
                .readerFor(JsonNode.class)
                .readValues(readOptionalText(name).orElse(""))) {
            return lines.readAll().stream();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static List<String> toStringList(JsonNode array) {
        return array.valueStream().map(JsonNode::asText).toList();
    }
}
