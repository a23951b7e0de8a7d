package dev.tabletalk.core.sql.analyzer;

import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;

/// What the query says about its result as a whole, which the rows do not show.
///
/// @param order the first `ORDER BY` key, if it is an output column
/// @param mayOmitLeadingRows whether the query has an `OFFSET`, a `LIMIT` in a subquery or a filter on a rank
/// @param rowLimit the outermost `LIMIT`; zero if its value is unknown
/// @param hasSubtotals whether `ROLLUP`, `CUBE` or `GROUPING SETS` add total rows
public record QueryOutputShape(
        List<OutputColumn> columns,
        Optional<OutputSortOrder> order,
        boolean mayOmitLeadingRows,
        OptionalInt rowLimit,
        boolean hasSubtotals) {
    public record OutputSortOrder(int columnIndex, boolean descending) {}
}
