package dev.tabletalk.core.semantic.model;

import dev.tabletalk.core.schema.TablePreference;
import java.util.List;
import java.util.Optional;

/// The declared meaning of one table.
///
/// @param name `table` or `schema.table`
/// @param description empty if there is none
/// @param filter the SQL condition that a row must meet to be included in any query
/// @param cascade whether rows that refer to a row excluded by `filter` are excluded too
/// @param uniqueKeys the sets of columns that are unique although the database does not declare it
public record TableDefinition(
        String name,
        String description,
        Optional<String> filter,
        boolean cascade,
        TablePreference preference,
        List<List<String>> uniqueKeys,
        List<ColumnDefinition> columns) {
    /// The declared meaning of one column. `description` and `unit` are empty if there is none.
    public record ColumnDefinition(String name, String description, String unit) {}
}
