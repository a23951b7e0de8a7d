package dev.tabletalk.core.execution;

import static java.util.stream.Collectors.joining;

import dev.tabletalk.core.execution.QueryExecutionResult.QueryExecutionSuccess;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Buffers rows in memory, up to `MAX_RESULT_BYTES` in total, and truncates long cells.
final class BufferingResultRowHandler implements ResultRowHandler {
    private static final int MAX_CELL_CHARACTERS = 10_000;
    private static final int MAX_ROW_CHARACTERS = 1_000_000;
    private static final int MAX_RESULT_BYTES = 12 << 20;
    private static final int CELL_OVERHEAD_BYTES = 48;

    private final List<List<@Nullable String>> rows = new ArrayList<>();
    private List<ResultColumn> columns = List.of();
    private long totalBytes;

    @Override
    public void beginResult(List<ResultColumn> resultColumns) {
        columns = resultColumns;
    }

    /// Truncates each cell on the server. Uses `concat` because a cast does not always give the type's text output
    /// format, and `num_nulls` because `IS NULL` is also true for a row value whose fields are all NULL.
    @Override
    public String wrapQuery(String query, List<String> columnNames) {
        String cells = columnNames.stream()
                .map(name -> "CASE pg_catalog.num_nulls(" + name + ") WHEN 0 THEN pg_catalog.left(pg_catalog.concat("
                        + name + "), " + (getMaxCellLength() + 1) + ") END")
                .collect(joining(", "));
        return "SELECT " + cells + " FROM (" + query + ") AS capped";
    }

    @Override
    public boolean acceptCopyLine(byte[] line) {
        totalBytes += line.length + (long) CELL_OVERHEAD_BYTES * columns.size();
        if (totalBytes > MAX_RESULT_BYTES) {
            return false;
        }
        List<@Nullable String> cells = CopyTextParser.parseCells(line, columns.size());
        cells.replaceAll(this::truncateCell);
        rows.add(Collections.unmodifiableList(cells));
        return true;
    }

    @Override
    public QueryExecutionResult finishResult(boolean rowLimitExceeded) {
        return new QueryExecutionSuccess(new ResultTable(
                columns, Collections.unmodifiableList(rows), rowLimitExceeded || totalBytes > MAX_RESULT_BYTES));
    }

    private int getMaxCellLength() {
        return Math.min(MAX_CELL_CHARACTERS, MAX_ROW_CHARACTERS / columns.size());
    }

    private @Nullable String truncateCell(@Nullable String cell) {
        if (cell == null || cell.codePointCount(0, cell.length()) <= getMaxCellLength()) {
            return cell;
        }
        return cell.substring(0, cell.offsetByCodePoints(0, getMaxCellLength())) + ResultTable.TRUNCATION_MARKER;
    }
}
