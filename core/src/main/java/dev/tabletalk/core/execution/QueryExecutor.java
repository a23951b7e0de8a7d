package dev.tabletalk.core.execution;

import dev.tabletalk.core.error.OutageException;
import dev.tabletalk.core.execution.QueryExecutionResult.QueryExecutionFailure;
import dev.tabletalk.core.guard.ValidatedQuery;
import dev.tabletalk.core.schema.ColumnType;
import dev.tabletalk.core.schema.SamplingLevel;
import dev.tabletalk.core.schema.Schema;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.time.Duration;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.postgresql.jdbc.PgResultSet;

/// Executes validated queries in three round trips: begin and describe, copy the rows, roll back. Every outcome,
/// including an outage, is returned as an [QueryExecutionResult].
public final class QueryExecutor {
    private final ReadOnlyDatabase database;
    private final Schema schema;
    private final SamplingLevel samplingLevel;
    private final QueryErrorTranslator errorTranslator;
    private final Duration timeout;

    public QueryExecutor(ReadOnlyDatabase database, Schema schema, SamplingLevel samplingLevel, Duration timeout) {
        this.database = database;
        this.schema = schema;
        this.samplingLevel = samplingLevel;
        this.errorTranslator = new QueryErrorTranslator(schema, samplingLevel, timeout);
        this.timeout = timeout;
    }

    /// Returns a copy that uses `newTimeout`, or this executor if `newTimeout` is not shorter than the current
    /// timeout.
    public QueryExecutor withTimeout(Duration newTimeout) {
        return newTimeout.compareTo(timeout) < 0
                ? new QueryExecutor(database, schema, samplingLevel, newTimeout)
                : this;
    }

    /// Executes `query` and returns at most `maxRows` rows, or fewer if they exceed the memory limit. Oversized
    /// cells are truncated and end with [ResultTable#TRUNCATION_MARKER].
    public QueryExecutionResult executeQuery(ValidatedQuery query, ZonedDateTime now, int maxRows) {
        return executeSql(query.renderExecutableSql(now), now.getZone(), maxRows, new BufferingResultRowHandler());
    }

    /// Like [#executeQuery], but passes the rows to `sink` and returns a result without rows. No cell is
    /// truncated, and the timeout includes the time spent in `sink`. After a failure, the rows that `sink`
    /// received are incomplete.
    public QueryExecutionResult streamQuery(ValidatedQuery query, ZonedDateTime now, int maxRows, RowSink sink) {
        return executeSql(query.renderExecutableSql(now), now.getZone(), maxRows, new StreamingResultRowHandler(sink));
    }

    QueryExecutionResult executeSql(String sql, ZoneId zone, int maxRows, ResultRowHandler resultRowHandler) {
        var execution = new QueryExecution(sql, zone, maxRows, resultRowHandler);
        try {
            return execution.executeQueryWithRetries();
        } catch (SQLException e) {
            return new QueryExecutionFailure(
                    execution.described
                            ? errorTranslator.translateFetchError(e)
                            : errorTranslator.translateDescribeError(e));
        } catch (OutageException e) {
            return new QueryExecutionFailure(e.toProblem());
        } catch (OutOfMemoryError _) {
            // An error message can contain a value of up to 1 GB, and the driver allocates one buffer for the whole
            // message.
            return new QueryExecutionFailure(QueryErrorTranslator.VALUE_TOO_LARGE);
        }
    }

    /// The mutable state of one query's execution, including its retries.
    private final class QueryExecution {
        private final String sql;
        private final int maxRows;
        private final ResultRowHandler resultRowHandler;
        private final Set<ZoneId> rejectedZones = new HashSet<>();
        private ZoneId zone;
        private boolean nameCheckEnabled = true;
        private boolean described;
        private long rowCount;
        private boolean deadlineExceeded;

        QueryExecution(String sql, ZoneId zone, int maxRows, ResultRowHandler resultRowHandler) {
            this.sql = sql;
            this.zone = zone;
            this.maxRows = maxRows;
            this.resultRowHandler = resultRowHandler;
        }

        QueryExecutionResult executeQueryWithRetries() throws SQLException {
            while (true) {
                try {
                    return database.runQueryTransaction(timeout, zone, this::fetchResult);
                } catch (SQLException e) {
                    if (described || !tryPrepareRetry(e)) {
                        throw e;
                    }
                }
            }
        }

        /// Adjusts the state for a retry and returns true if `failure` is one of two errors that the query did
        /// not cause: an extension operator that the name check cannot resolve, or a time zone ID that the
        /// server does not know.
        private boolean tryPrepareRetry(SQLException failure) {
            if (nameCheckEnabled && errorTranslator.needsExtensionOperator(failure)) {
                nameCheckEnabled = false;
                return true;
            }
            Optional<ZoneId> zoneAlias =
                    QueryErrorTranslator.isUnknownTimeZone(failure) ? selectNextZoneAlias() : Optional.empty();
            zoneAlias.ifPresent(alias -> zone = alias);
            return zoneAlias.isPresent();
        }

        /// Records `zone` as rejected and returns an untried zone ID with the same rules. Chat apps still send
        /// Asia/Calcutta, which some servers know only as Asia/Kolkata.
        private Optional<ZoneId> selectNextZoneAlias() {
            rejectedZones.add(zone);
            return ZoneId.getAvailableZoneIds().stream()
                    .sorted()
                    .map(ZoneId::of)
                    .filter(candidate ->
                            candidate.getRules().equals(zone.getRules()) && !rejectedZones.contains(candidate))
                    .findFirst();
        }

        /// Returns a statement that has `sql` in an unreferenced CTE, which PostgreSQL parses but never plans.
        /// With only `pg_catalog` on the search path, the statement fails for any table or user-defined
        /// function that the guard did not detect and therefore did not qualify.
        private String buildNameCheckSql() {
            return "WITH unread AS (SELECT FROM (\n" + sql + "\n) AS q) SELECT;\n";
        }

        private QueryExecutionResult fetchResult(ReadOnlyTransaction transaction) throws SQLException {
            long deadlineNanos = System.nanoTime() + timeout.toNanos();
            List<ResultColumn> columns = transaction.executeStatements(
                    (nameCheckEnabled ? buildNameCheckSql() : "") + ReadOnlyTransaction.RESTORE_SEARCH_PATH_SQL
                            + "SELECT * FROM (\n" + sql + "\n) AS q LIMIT 0",
                    emptyResult -> readResultColumns(emptyResult, transaction));
            described = true;
            Duration remainingTime = Duration.ofNanos(deadlineNanos - System.nanoTime());
            if (remainingTime.compareTo(timeout.minusSeconds(1)) < 0) {
                // The describe phase took more than 1 second, usually waiting for a lock, so reduce the statement
                // timeout to `remainingTime`.
                transaction.setStatementTimeout(remainingTime);
            }
            resultRowHandler.beginResult(columns);
            transaction.copyRows(
                    resultRowHandler.wrapQuery(buildRowLimitedSql(columns.size()), buildColumnAliases(columns.size())),
                    line -> {
                        deadlineExceeded = System.nanoTime() - deadlineNanos > 0;
                        return !deadlineExceeded && (++rowCount > maxRows || resultRowHandler.acceptCopyLine(line));
                    });
            return deadlineExceeded
                    ? new QueryExecutionFailure(errorTranslator.createTimeoutProblem())
                    : resultRowHandler.finishResult(rowCount > maxRows);
        }

        private List<ResultColumn> readResultColumns(ResultSet emptyResult, ReadOnlyTransaction transaction)
                throws SQLException {
            ResultSetMetaData metadata = emptyResult.getMetaData();
            List<Long> typeOids = new ArrayList<>();
            for (int columnIndex = 1; columnIndex <= metadata.getColumnCount(); columnIndex++) {
                typeOids.add(Integer.toUnsignedLong(
                        emptyResult.unwrap(PgResultSet.class).getColumnOID(columnIndex)));
            }
            List<ResultColumn> columns = new ArrayList<>();
            for (ColumnType type : database.getTypeCache().resolveTypes(typeOids, transaction)) {
                columns.add(new ResultColumn(metadata.getColumnLabel(columns.size() + 1), type));
            }
            return List.copyOf(columns);
        }

        /// Returns `sql` limited to `maxRows + 1` rows; the extra row detects truncation. Columns are aliased
        /// because their names may be duplicated.
        private String buildRowLimitedSql(int columnCount) {
            String aliasList = columnCount == 0 ? "" : "(" + String.join(", ", buildColumnAliases(columnCount)) + ")";
            return "SELECT * FROM (\n" + sql + "\n) AS q" + aliasList + " LIMIT " + (maxRows + 1L);
        }

        private static List<String> buildColumnAliases(int columnCount) {
            return IntStream.rangeClosed(1, columnCount)
                    .mapToObj(position -> "c" + position)
                    .toList();
        }
    }
}
