package dev.tabletalk.core.execution;

import dev.tabletalk.core.schema.ColumnMaskingRules;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// The columns and rows of a query result.
///
/// @param rows cells in PostgreSQL's text output format, so that no precision is lost
/// @param truncated whether rows were omitted
public record ResultTable(List<ResultColumn> columns, List<List<@Nullable String>> rows, boolean truncated) {
    /// The suffix of a cell that was truncated because it exceeded the length limit.
    public static final String TRUNCATION_MARKER = "… [cut]";

    /// The explanation that accompanies an answer or an export with masked cells.
    public static final String MASKING_NOTE = "Values that look like secrets or personal data are shown as "
            + ColumnMaskingRules.MARKER + ". An admin can show them by allowing their column.";

    public boolean hasMaskedCells() {
        return rows.stream().flatMap(List::stream).anyMatch(ResultTable::isMaskedCell);
    }

    /// Returns whether `cell` was masked wholly or in part.
    public static boolean isMaskedCell(@Nullable String cell) {
        return cell != null && cell.contains(ColumnMaskingRules.MARKER);
    }

    /// Returns whether any cell was truncated. An export contains the complete values.
    public boolean hasTruncatedCells() {
        return rows.stream().flatMap(List::stream).anyMatch(cell -> cell != null && cell.endsWith(TRUNCATION_MARKER));
    }
}
