package dev.tabletalk.core.execution;

import java.util.List;

/// Receives the rows of one query and builds the SQL that limits their size on the server.
sealed interface ResultRowHandler permits BufferingResultRowHandler, StreamingResultRowHandler {
    void beginResult(List<ResultColumn> columns);

    /// Returns a `SELECT` that wraps `query`, whose columns are named `columnNames`.
    String wrapQuery(String query, List<String> columnNames);

    /// Accepts one row in `COPY` text format (see [CopyTextParser]) and returns whether more rows can be accepted.
    boolean acceptCopyLine(byte[] line);

    QueryExecutionResult finishResult(boolean rowLimitExceeded);
}
