package dev.tabletalk.core.execution;

import static java.util.stream.Collectors.joining;

import dev.tabletalk.core.error.Problem;
import dev.tabletalk.core.error.ProblemCode;
import dev.tabletalk.core.execution.QueryExecutionResult.QueryExecutionFailure;
import dev.tabletalk.core.execution.QueryExecutionResult.QueryExecutionSuccess;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Passes complete rows to a [RowSink], one at a time. A row larger than `MAX_ROW_MEGABYTES` fails the export and is
/// never truncated.
final class StreamingResultRowHandler implements ResultRowHandler {
    private static final int MAX_ROW_MEGABYTES = 24;

    private final RowSink sink;
    private List<ResultColumn> columns = List.of();
    private boolean oversizedRowFound;

    StreamingResultRowHandler(RowSink sink) {
        this.sink = sink;
    }

    @Override
    public void beginResult(List<ResultColumn> resultColumns) {
        columns = resultColumns;
        sink.acceptColumns(columns);
    }

    /// Appends a `fits` column that is true if the row is within the size limit. `OFFSET 0` makes PostgreSQL
    /// evaluate it once per row instead of once per cell.
    @Override
    public String wrapQuery(String query, List<String> columnNames) {
        String cells = columnNames.stream()
                .map(name -> "CASE WHEN fits THEN " + name + " END, ")
                .collect(joining());
        return "SELECT " + cells + "fits FROM (SELECT *, pg_catalog.octet_length(pg_catalog.concat(capped)) <= "
                + (MAX_ROW_MEGABYTES << 20) + " AS fits FROM (" + query + ") AS capped OFFSET 0) AS measured";
    }

    @Override
    public boolean acceptCopyLine(byte[] line) {
        List<@Nullable String> cells = CopyTextParser.parseCells(line, columns.size() + 1);
        oversizedRowFound = !"t".equals(cells.removeLast());
        if (!oversizedRowFound) {
            sink.acceptRow(cells);
        }
        return !oversizedRowFound;
    }

    @Override
    public QueryExecutionResult finishResult(boolean rowLimitExceeded) {
        if (oversizedRowFound) {
            return new QueryExecutionFailure(new Problem(
                    ProblemCode.RESULT_TOO_LARGE,
                    "A row is larger than " + MAX_ROW_MEGABYTES
                            + " MB, which is too large to export. Leave out its longest column."));
        }
        return new QueryExecutionSuccess(new ResultTable(columns, List.of(), rowLimitExceeded));
    }
}
