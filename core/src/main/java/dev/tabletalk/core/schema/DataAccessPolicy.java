package dev.tabletalk.core.schema;

import java.util.List;

/// The admin's settings for which data and functions of one database are accessible.
///
/// @param hideTables tables to hide, as `table` or `schema.table`
/// @param hideColumns columns to hide, as `table.column` or `schema.table.column`
/// @param allowColumns columns to show although they are hidden by default; `table.*` matches all columns of a table
/// @param allowFunctions functions to allow in addition to the built-in allow-list
public record DataAccessPolicy(
        SamplingLevel sampling,
        List<String> hideTables,
        List<String> hideColumns,
        List<String> allowColumns,
        List<String> allowFunctions) {
    public static final DataAccessPolicy DEFAULT =
            new DataAccessPolicy(SamplingLevel.SAFE, List.of(), List.of(), List.of(), List.of());
}
