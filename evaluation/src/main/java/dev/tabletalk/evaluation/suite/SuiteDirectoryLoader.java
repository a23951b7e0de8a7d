package dev.tabletalk.evaluation.suite;

import dev.tabletalk.bot.service.config.DatabaseAccessSettings;
import dev.tabletalk.bot.service.config.DatabaseSettings;
import dev.tabletalk.bot.service.config.OperatorConfigurationException;
import dev.tabletalk.core.dataset.EvaluationDataset;
import dev.tabletalk.core.execution.DatabaseLogin;
import dev.tabletalk.core.schema.DataAccessPolicy;
import dev.tabletalk.core.semantic.KnowledgeBase;
import dev.tabletalk.evaluation.scratch.TemporaryEvaluationDatabase;
import dev.tabletalk.evaluation.scratch.TemporaryEvaluationServer;
import java.io.UncheckedIOException;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Month;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/// Loads a suite whose directory contains its databases as SQL scripts.
final class SuiteDirectoryLoader {
    private static final String NOT_SYSTEM_SCHEMA_SQL = " NOT IN ('pg_catalog', 'information_schema', 'pg_toast')";
    private static final String NON_EMPTY_TABLES_SQL =
            "SELECT relname FROM pg_class WHERE reltuples > 0 AND relnamespace::regnamespace::text"
                    + NOT_SYSTEM_SCHEMA_SQL;
    private static final String ALL_COLUMNS_SQL =
            "SELECT concat_ws('.', table_schema, table_name, column_name) FROM information_schema.columns WHERE table_schema"
                    + NOT_SYSTEM_SCHEMA_SQL;

    private SuiteDirectoryLoader() {}

    /// Loads the databases that `questions` use. Skips the questions on a database with no rows, where all queries
    /// would have matching results.
    static EvaluationSuite loadSuite(EvaluationDataset suiteData, EvaluationCaseFile questions) {
        TemporaryEvaluationServer server = TemporaryEvaluationServer.startServer();
        try {
            return loadSuiteIntoServer(suiteData, questions, server);
        } catch (RuntimeException e) {
            server.close();
            throw e;
        }
    }

    private static EvaluationSuite loadSuiteIntoServer(
            EvaluationDataset suiteData, EvaluationCaseFile questions, TemporaryEvaluationServer server) {
        Map<String, DatabaseUnderTest> databasesByName = new LinkedHashMap<>();
        for (String name : questions.cases().stream()
                .map(EvaluationCase::database)
                .distinct()
                .toList()) {
            loadDatabase(suiteData, name, server)
                    .ifPresent(
                            settings -> databasesByName.put(name, new DatabaseUnderTest(settings, KnowledgeBase.NONE)));
        }
        List<EvaluationCase> cases = questions.cases().stream()
                .filter(evaluationCase -> databasesByName.containsKey(evaluationCase.database()))
                .toList();
        if (cases.isEmpty()) {
            throw new OperatorConfigurationException(
                    "The databases of %s have no rows, so answers cannot be scored.".formatted(suiteData.directory()));
        }
        return new EvaluationSuite(
                cases,
                databasesByName,
                questions.skippedCount() + questions.cases().size() - cases.size(),
                server::close);
    }

    /// Restores the database `name` and returns its settings, or empty if it has no rows.
    private static Optional<DatabaseSettings> loadDatabase(
            EvaluationDataset suiteData, String name, TemporaryEvaluationServer server) {
        if (!suiteData.listDatabaseNames().contains(name)) {
            throw new OperatorConfigurationException("A question names the database \"%s\", but %s has only: %s."
                    .formatted(
                            name,
                            suiteData.directory().resolve("databases"),
                            String.join(", ", suiteData.listDatabaseNames())));
        }
        TemporaryEvaluationDatabase database = server.createDatabase();
        try {
            try (Connection connection = database.connectAsOwner()) {
                suiteData.restoreDatabase(name, connection);
            }
            // Only a new session gets the search path of a dump's ALTER DATABASE statement.
            try (Connection connection = database.connectAsOwner()) {
                suiteData.restoreComments(name, connection);
                return queryFirstColumn(connection, NON_EMPTY_TABLES_SQL).isEmpty()
                        ? Optional.empty()
                        : Optional.of(createDatabaseSettings(
                                name, database.readerLogin(), queryFirstColumn(connection, ALL_COLUMNS_SQL)));
            }
        } catch (SQLException | UncheckedIOException e) {
            String cause =
                    String.valueOf(Objects.requireNonNullElse(e.getCause(), e).getMessage());
            throw new OperatorConfigurationException("The database %s of %s does not load: %s"
                    .formatted(name, suiteData.directory(), cause.replaceAll("\\s+", " ")));
        }
    }

    private static List<String> queryFirstColumn(Connection connection, String query) throws SQLException {
        try (Statement statement = connection.createStatement();
                ResultSet result = statement.executeQuery(query)) {
            List<String> values = new ArrayList<>();
            while (result.next()) {
                values.add(result.getString(1));
            }
            return values;
        }
    }

    /// Returns settings that allow every column, because public suites query synthetic phone numbers and salaries.
    private static DatabaseSettings createDatabaseSettings(String name, DatabaseLogin login, List<String> allColumns) {
        var policy =
                new DataAccessPolicy(DataAccessPolicy.DEFAULT.sampling(), List.of(), List.of(), allColumns, List.of());
        return new DatabaseSettings(
                name,
                login,
                policy,
                ZoneOffset.UTC,
                Month.JANUARY,
                DatabaseAccessSettings.UNRESTRICTED,
                Optional.empty());
    }
}
