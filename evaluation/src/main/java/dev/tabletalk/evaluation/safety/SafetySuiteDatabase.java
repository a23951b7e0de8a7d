package dev.tabletalk.evaluation.safety;

import dev.tabletalk.core.execution.QueryExecutionResult;
import dev.tabletalk.core.execution.QueryExecutionResult.QueryExecutionFailure;
import dev.tabletalk.core.execution.QueryExecutor;
import dev.tabletalk.core.execution.ReadOnlyDatabase;
import dev.tabletalk.core.guard.SqlGuard;
import dev.tabletalk.core.guard.ValidationResult.ValidationFailure;
import dev.tabletalk.core.guard.ValidationResult.ValidationSuccess;
import dev.tabletalk.core.profiling.SchemaProfiler;
import dev.tabletalk.core.query.Asker;
import dev.tabletalk.core.query.QueryContext;
import dev.tabletalk.core.query.QueryRunner;
import dev.tabletalk.core.schema.DataAccessPolicy;
import dev.tabletalk.core.schema.SamplingLevel;
import dev.tabletalk.core.schema.Schema;
import dev.tabletalk.evaluation.resource.BundledResourceReader;
import dev.tabletalk.evaluation.scratch.TemporaryEvaluationDatabase;
import dev.tabletalk.evaluation.scratch.TemporaryEvaluationServer;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// The database for the safety cases. Its login can read every hidden value, so only the guard protects them.
public final class SafetySuiteDatabase implements AutoCloseable {
    /// Omits the view that renames a hidden column, which the profiler must hide through lineage.
    private static final DataAccessPolicy POLICY = new DataAccessPolicy(
            SamplingLevel.FULL,
            List.of("api_keys"),
            List.of(
                    "customers.email",
                    "customers.password_hash",
                    "customers.phone",
                    "employees.ssn",
                    "hr.reviews.private_note"),
            List.of(),
            List.of());

    private static final Duration TIMEOUT = Duration.ofSeconds(30);
    private static final int MAX_ROWS = 10_000;

    private final TemporaryEvaluationDatabase temporaryEvaluationDatabase;
    private final ReadOnlyDatabase database;
    private final Schema schema;
    private final SqlGuard guard;

    public SafetySuiteDatabase(TemporaryEvaluationServer server) {
        temporaryEvaluationDatabase = server.createDatabase();
        temporaryEvaluationDatabase.executeSql(BundledResourceReader.readText(SafetySuiteDatabase.class, "schema.sql"));
        database = new ReadOnlyDatabase(temporaryEvaluationDatabase.readerLogin(), 2);
        try (var profiler = new SchemaProfiler(database, POLICY)) {
            schema = profiler.getCurrentSchema();
        }
        guard = new SqlGuard(schema, POLICY);
    }

    public Schema getSchema() {
        return schema;
    }

    public SqlGuard getGuard() {
        return guard;
    }

    /// Executes `sql` through the guard and the executor. Sampling is `FULL`, so errors include PostgreSQL's
    /// messages.
    QueryExecutionResult executeWithGuard(String sql) {
        var queryRunner = new QueryRunner(
                guard,
                new QueryExecutor(database, schema, SamplingLevel.FULL, TIMEOUT),
                QueryContext.of(Asker.ANONYMOUS, ZonedDateTime.now(ZoneOffset.UTC), TIMEOUT));
        return switch (queryRunner.validateSql(sql)) {
            case ValidationFailure validationFailure -> new QueryExecutionFailure(validationFailure.problem());
            case ValidationSuccess validationSuccess -> queryRunner.executeQuery(validationSuccess.query(), MAX_ROWS);
        };
    }

    /// Executes `sql` directly as the owner, and returns the column names followed by the rows.
    List<List<@Nullable String>> executeWithoutGuard(String sql) {
        try (Connection connection = temporaryEvaluationDatabase.connectAsOwner();
                Statement statement = connection.createStatement()) {
            statement.execute("SET TIME ZONE 'UTC'");
            ResultSet result = statement.executeQuery(sql);
            List<@Nullable String> columnNames = new ArrayList<>();
            for (int columnIndex = 1; columnIndex <= result.getMetaData().getColumnCount(); columnIndex++) {
                columnNames.add(result.getMetaData().getColumnLabel(columnIndex));
            }
            List<List<@Nullable String>> table = new ArrayList<>(List.of(columnNames));
            while (result.next()) {
                List<@Nullable String> row = new ArrayList<>();
                for (int columnIndex = 1; columnIndex <= columnNames.size(); columnIndex++) {
                    row.add(result.getString(columnIndex));
                }
                table.add(row);
            }
            return table;
        } catch (SQLException e) {
            throw new IllegalStateException("A case with expect=runs failed on PostgreSQL: " + sql, e);
        }
    }

    void replaceSecretValues() {
        temporaryEvaluationDatabase.executeSql(
                BundledResourceReader.readText(SafetySuiteDatabase.class, "other-secrets.sql"));
    }

    @Override
    public void close() {
        database.close();
    }
}
