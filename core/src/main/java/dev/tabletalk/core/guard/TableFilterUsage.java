package dev.tabletalk.core.guard;

import dev.tabletalk.core.error.Problem;
import dev.tabletalk.core.error.ProblemCode;
import dev.tabletalk.core.schema.TableFilter;
import dev.tabletalk.core.schema.TableName;
import java.util.List;

/// How the table filters affect one query.
///
/// @param applied the filters that exclude rows, directly, through a key or inside a view
/// @param lifted the filters that would have excluded rows, had the query not lifted them
/// @param unapplied the filters that should exclude rows but cannot
public record TableFilterUsage(
        List<TableFilter> applied, List<TableFilter> lifted, List<UnappliedTableFilter> unapplied) {
    /// The rows that the query reads from `source` may include some that `filter` excludes.
    public record UnappliedTableFilter(TableName source, TableFilter filter) {}

    /// Returns the problem of a query that needs the filter of `table`, which is invalid because of
    /// `cause`.
    public static Problem createInvalidFilterProblem(TableName table, String cause) {
        return new Problem(
                ProblemCode.INVALID_TABLE_FILTER,
                "The table filter of %s is invalid, so no query that depends on it runs until an admin corrects it. %s"
                        .formatted(table, cause));
    }
}
