package dev.tabletalk.core.guard;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tabletalk.core.dataset.EvaluationDataset;
import dev.tabletalk.core.dataset.PublicDatasetFixture;
import dev.tabletalk.core.execution.DatabaseLogin;
import dev.tabletalk.core.execution.ReadOnlyDatabase;
import dev.tabletalk.core.guard.ValidationResult.ValidationFailure;
import dev.tabletalk.core.guard.ValidationResult.ValidationSuccess;
import dev.tabletalk.core.profiling.SchemaProfiler;
import dev.tabletalk.core.schema.Column;
import dev.tabletalk.core.schema.ColumnMaskingRules;
import dev.tabletalk.core.schema.ColumnType;
import dev.tabletalk.core.schema.ColumnValueProfile.UnknownValueProfile;
import dev.tabletalk.core.schema.DataAccessPolicy;
import dev.tabletalk.core.schema.SamplingLevel;
import dev.tabletalk.core.schema.Schema;
import dev.tabletalk.core.schema.SchemaObjectVisibility;
import dev.tabletalk.core.schema.Table;
import dev.tabletalk.core.schema.TypeFamily;
import dev.tabletalk.testkit.TemporaryDatabase;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.sql.Statement;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/// Tests [SqlGuard] and [QuestionValidator] with the statements and questions of the public benchmarks.
@Tag("shared")
class SqlGuardPublicDatasetTest {
    /// Each statement runs a second time with this column added to every table, which wraps every table in a
    /// subquery.
    private static final Column HIDDEN_COLUMN = new Column(
            "imaginary",
            new ColumnType("text", TypeFamily.TEXT),
            true,
            Optional.empty(),
            SchemaObjectVisibility.HIDDEN_BY_ADMIN,
            new UnknownValueProfile(),
            ColumnMaskingRules.DEFAULT);

    private record BenchmarkStatement(String database, String sql) {}

    @ParameterizedTest
    @ValueSource(strings = {"beaver", "bird", "defog", "sparc", "spider", "spider_merged"})
    void acceptsAllBenchmarkQuestions(String suiteName) {
        List<String> questions = PublicDatasetFixture.openDataset(suiteName).readQuestions().stream()
                .flatMap(gold -> Stream.of(gold.question(), gold.question() + "\n" + gold.evidence()))
                .toList();

        assertThat(questions)
                .isNotEmpty()
                .filteredOn(question ->
                        QuestionValidator.validateQuestion(question, false).isPresent())
                .isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"beaver", "bird", "defog", "sparc", "spider", "spider_merged", "tpch"})
    void acceptsValidStatementsAndPreservesResults(String suiteName) throws SQLException {
        EvaluationDataset suite = PublicDatasetFixture.openDataset(suiteName);
        Map<String, List<BenchmarkStatement>> statements = Stream.concat(
                        suite.readQuestions().stream()
                                .filter(gold -> gold.executable())
                                .flatMap(gold -> gold.goldSql().stream()
                                        .map(sql -> new BenchmarkStatement(gold.database(), sql))),
                        suite.readQueries().stream()
                                .filter(query -> query.executable())
                                .map(query -> new BenchmarkStatement(query.database(), query.sql())))
                .distinct()
                .collect(Collectors.groupingBy(BenchmarkStatement::database));
        List<String> failures = new ArrayList<>();
        for (Map.Entry<String, List<BenchmarkStatement>> entry : statements.entrySet()) {
            TemporaryDatabase scratchDatabase = PublicDatasetFixture.loadDatabase(suite, entry.getKey());
            Schema schema = profileSchema(scratchDatabase);
            for (List<Column> hiddenColumns : List.of(List.<Column>of(), List.of(HIDDEN_COLUMN))) {
                List<Table> tables = schema.getAllTables().stream()
                        .map(table -> withOnlyHiddenColumns(hiddenColumns, table))
                        .toList();
                failures.addAll(collectFailures(
                        scratchDatabase,
                        new SqlGuard(new Schema(schema.getNamespace(), tables), DataAccessPolicy.DEFAULT),
                        entry.getValue()));
            }
        }

        assertThat(statements).isNotEmpty();
        assertThat(failures).isEmpty();
    }

    private static List<String> collectFailures(
            TemporaryDatabase scratchDatabase, SqlGuard guard, List<BenchmarkStatement> statements)
            throws SQLException {
        List<String> failures = new ArrayList<>();
        try (Connection connection = scratchDatabase.connectAsOwner()) {
            connection.setAutoCommit(false);
            for (BenchmarkStatement benchmarkStatement : statements) {
                switch (guard.validateSql(benchmarkStatement.sql())) {
                    case ValidationFailure validationFailure ->
                        failures.add(validationFailure.problem() + " for " + benchmarkStatement.sql());
                    case ValidationSuccess validationSuccess -> {
                        // now() is constant within a transaction, so the clock parameters are bound to the
                        // transaction's start.
                        String executable =
                                validationSuccess.query().renderExecutableSql(queryTransactionStart(connection));
                        if (!queryComparableResult(connection, benchmarkStatement.sql())
                                .equals(queryComparableResult(connection, executable))) {
                            failures.add(
                                    "Result differs for " + benchmarkStatement.sql() + "\n rewritten as " + executable);
                        }
                    }
                }
                connection.rollback();
            }
        }
        return failures;
    }

    private static ZonedDateTime queryTransactionStart(Connection connection) throws SQLException {
        try (Statement statement = connection.createStatement();
                ResultSet now = statement.executeQuery("SELECT now()")) {
            now.next();
            return now.getObject(1, OffsetDateTime.class).atZoneSameInstant(ZoneId.systemDefault());
        }
    }

    /// Executes `sql` and returns its column metadata and rows as sorted lines, or the SQLSTATE if it fails: a few
    /// statements divide by zero on empty tables.
    private static List<String> queryComparableResult(Connection connection, String sql) throws SQLException {
        Savepoint savepoint = connection.setSavepoint();
        try (Statement statement = connection.createStatement();
                ResultSet result = statement.executeQuery(sql)) {
            List<String> lines = new ArrayList<>();
            int columnCount = result.getMetaData().getColumnCount();
            for (int column = 1; column <= columnCount; column++) {
                lines.add(column + " " + result.getMetaData().getColumnLabel(column) + " "
                        + result.getMetaData().getColumnType(column));
            }
            while (result.next()) {
                var row = new StringJoiner("|");
                for (int column = 1; column <= columnCount; column++) {
                    row.add(result.getString(column));
                }
                lines.add(row.toString());
            }
            return lines.stream().sorted().toList();
        } catch (SQLException e) {
            connection.rollback(savepoint);
            return List.of(String.valueOf(e.getSQLState()));
        }
    }

    private static Schema profileSchema(TemporaryDatabase scratchDatabase) {
        var policy = new DataAccessPolicy(SamplingLevel.OFF, List.of(), List.of(), List.of(), List.of());
        try (var database = new ReadOnlyDatabase(DatabaseLogin.parse(scratchDatabase.getReaderUrl()), 2);
                var profiler = new SchemaProfiler(database, policy)) {
            return profiler.getCurrentSchema();
        }
    }

    private static Table withOnlyHiddenColumns(List<Column> hiddenColumns, Table table) {
        List<Column> columns = table.columns().stream()
                .map(column -> new Column(
                        column.name(),
                        column.type(),
                        column.nullable(),
                        column.comment(),
                        SchemaObjectVisibility.VISIBLE,
                        column.values(),
                        ColumnMaskingRules.DEFAULT))
                .toList();
        return new Table(
                table.name(),
                table.kind(),
                table.comment(),
                SchemaObjectVisibility.VISIBLE,
                table.estimatedRows(),
                Stream.concat(columns.stream(), hiddenColumns.stream()).toList(),
                table.primaryKey(),
                table.uniqueKeys(),
                table.foreignKeys(),
                table.partitionOf());
    }
}
