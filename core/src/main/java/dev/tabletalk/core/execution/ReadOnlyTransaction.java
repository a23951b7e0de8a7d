package dev.tabletalk.core.execution;

import static java.util.Objects.requireNonNull;

import dev.tabletalk.core.sql.lexer.SqlQuoter;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyOut;

/// A read-only transaction created by [ReadOnlyDatabase]. Every setting is transaction-local, so none affects the next
/// user of the connection, even behind PgBouncer. The search path starts as `pg_catalog, pg_temp`.
public final class ReadOnlyTransaction {
    /// The settings applied at the start of each transaction. `lc_monetary` is not set, because it determines the
    /// currency and decimal places of stored `money` values.
    private static final String LOCAL_SETTINGS_SQL = """
            SELECT pg_catalog.set_config('tabletalk.login_path', pg_catalog.current_setting('search_path'), true),
                pg_catalog.set_config('search_path', 'pg_catalog, pg_temp', true);
            SELECT set_config('standard_conforming_strings', 'on', true), set_config('DateStyle', 'ISO, MDY', true),
                set_config('IntervalStyle', 'postgres', true), set_config('extra_float_digits', '1', true),
                set_config('bytea_output', 'hex', true), set_config('lc_numeric', 'C', true),
                set_config('lc_time', 'C', true), set_config('client_min_messages', 'error', true),
                set_config('jit', 'off', true);
            """;

    /// Restores the login's search path, which extension operators and function bodies depend on.
    public static final String RESTORE_SEARCH_PATH_SQL = """
            SELECT pg_catalog.set_config('search_path', pg_catalog.concat_ws(', ', 'pg_catalog',
                nullif(pg_catalog.current_setting('tabletalk.login_path'), ''), 'pg_temp'), true);
            """;

    /// Converts a `ResultSet`, or its current row, to a value.
    public interface ResultSetReader<T> {
        T readResultSet(ResultSet row) throws SQLException;
    }

    /// The options that differ between transactions. `timeout` applies to each statement.
    record TransactionOptions(String isolation, Duration timeout, ZoneId zone) {
        /// Uses `REPEATABLE READ`, because several catalog queries must see the same snapshot.
        static TransactionOptions forInternalSql(Duration timeout) {
            return new TransactionOptions("REPEATABLE READ", timeout, ZoneOffset.UTC);
        }

        /// Uses `READ COMMITTED`, because a snapshot taken before waiting for a concurrent `TRUNCATE` and
        /// reload would show an empty table.
        static TransactionOptions forQuery(Duration timeout, ZoneId zone) {
            return new TransactionOptions("READ COMMITTED", timeout, zone);
        }
    }

    private final Connection connection;
    private final String beginSql;
    private boolean started;
    private boolean connectionReusable = true;

    ReadOnlyTransaction(Connection connection, TransactionOptions options) {
        this.connection = connection;
        beginSql = "BEGIN READ ONLY, ISOLATION LEVEL " + options.isolation() + ";\n" + LOCAL_SETTINGS_SQL
                + buildTimeoutSql(options.timeout()) + "SET LOCAL TimeZone = "
                + SqlQuoter.quoteLiteral(formatTimeZone(options.zone())) + ";\n";
    }

    /// Returns a statement that sets `statement_timeout` to `timeout` for the rest of the transaction.
    public static String buildTimeoutSql(Duration timeout) {
        return "SET LOCAL statement_timeout = " + Math.max(1, timeout.toMillis()) + ";\n";
    }

    /// Executes `statements` in one round trip and converts each row of the last result with `reader`.
    public <T> List<T> queryRows(String statements, ResultSetReader<T> reader) throws SQLException {
        return executeStatements(statements, result -> {
            List<T> rows = new ArrayList<>();
            while (result.next()) {
                rows.add(reader.readResultSet(result));
            }
            return rows;
        });
    }

    /// Like [#queryRows], but passes the whole result set to `reader`. The first call also begins the transaction.
    <T> T executeStatements(String statements, ResultSetReader<T> reader) throws SQLException {
        connectionReusable = false;
        try (Statement statement = connection.createStatement()) {
            statement.setEscapeProcessing(false);
            boolean hasRows = statement.execute(started ? statements : beginSql + statements);
            started = true;
            connectionReusable = true;
            ResultSet lastResult = null;
            while (hasRows || statement.getUpdateCount() != -1) {
                lastResult = statement.getResultSet();
                hasRows = statement.getMoreResults(Statement.KEEP_CURRENT_RESULT);
            }
            return reader.readResultSet(requireNonNull(lastResult));
        } catch (SQLException e) {
            connectionReusable = !connection.isClosed();
            throw e;
        }
    }

    /// Streams the rows of `query` in `COPY` text format until `lineConsumer` returns false. Unlike a cursor,
    /// `COPY` buffers one row at a time, is one statement under one timeout, and allows a parallel plan.
    void copyRows(String query, Predicate<byte[]> lineConsumer) throws SQLException {
        connectionReusable = false;
        try {
            CopyOut rows = connection.unwrap(PGConnection.class).getCopyAPI().copyOut("COPY (" + query + ") TO STDOUT");
            byte[] line = rows.readFromCopy();
            while (line != null && lineConsumer.test(line)) {
                line = rows.readFromCopy();
            }
            connectionReusable = line == null;
        } catch (SQLException e) {
            connectionReusable = QueryErrorTranslator.findServerError(e).isPresent();
            throw e;
        }
    }

    void setStatementTimeout(Duration timeout) throws SQLException {
        executeStatements(buildTimeoutSql(timeout) + "SELECT", ResultSet::next);
    }

    boolean isStarted() {
        return started;
    }

    /// Returns false if a server response was only partly read, which leaves the connection unusable.
    boolean isConnectionReusable() {
        return connectionReusable;
    }

    /// Formats `zone` for PostgreSQL, which interprets a fixed offset as POSIX does: east of Greenwich is
    /// negative.
    private static String formatTimeZone(ZoneId zone) {
        if (zone.normalized() instanceof ZoneOffset offset) {
            return offset.equals(ZoneOffset.UTC)
                    ? "UTC"
                    : "<" + offset.getId().replace(":", "") + ">"
                            + ZoneOffset.ofTotalSeconds(-offset.getTotalSeconds());
        }
        return zone.getId();
    }
}
