package dev.tabletalk.core.presentation;

import dev.tabletalk.core.execution.ResultTable;
import dev.tabletalk.core.text.TextFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/// A result formatted for display, with labeled headers and formatted numbers and dates. Headers and cells may be
/// empty, but are never null.
///
/// @param rows at most the first 100 rows, which is as many as any chat platform can show
/// @param totalRowCount the number of rows in the result
/// @param truncated whether the query had more rows than the row limit
public record DisplayTable(List<ColumnHeader> headers, List<List<String>> rows, int totalRowCount, boolean truncated) {
    private static final int MAX_ROWS = 100;

    public record ColumnHeader(String text, boolean numeric) {}

    static DisplayTable of(List<ResultField> fields, ResultTable result) {
        List<ColumnHeader> headers = fields.stream()
                .map(field -> new ColumnHeader(field.formatHeading(), field instanceof MeasureField))
                .toList();
        List<List<String>> rows = IntStream.range(
                        0, Math.min(MAX_ROWS, result.rows().size()))
                .mapToObj(row ->
                        fields.stream().map(field -> field.formatCell(row)).toList())
                .toList();
        return new DisplayTable(headers, rows, result.rows().size(), result.truncated());
    }

    /// Returns this table limited to its first `rowCount` rows and `columnCount` columns.
    public DisplayTable truncateToSize(int rowCount, int columnCount) {
        int retainedColumnCount = Math.min(columnCount, headers.size());
        List<List<String>> retainedRows = rows.stream()
                .limit(rowCount)
                .map(row -> row.subList(0, retainedColumnCount))
                .toList();
        return new DisplayTable(headers.subList(0, retainedColumnCount), retainedRows, totalRowCount, truncated);
    }

    /// Returns a sentence stating what a preview of `shownRowCount` rows and `shownColumnCount` columns omits, or
    /// empty if it omits nothing.
    public Optional<String> describeOmittedData(int shownRowCount, int shownColumnCount) {
        int visibleRowCount = Math.min(shownRowCount, rows.size());
        List<String> parts = new ArrayList<>();
        if (truncated || visibleRowCount < totalRowCount) {
            parts.add(TextFormatter.formatCount(visibleRowCount) + " of " + (truncated ? "more than " : "")
                    + TextFormatter.formatCount(totalRowCount, "row"));
        }
        if (shownColumnCount < headers.size()) {
            parts.add(shownColumnCount + " of " + TextFormatter.formatCount(headers.size(), "column"));
        }
        return parts.isEmpty() ? Optional.empty() : Optional.of("Showing " + TextFormatter.formatList(parts) + ".");
    }
}
