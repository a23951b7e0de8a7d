package dev.tabletalk.core.semantic.catalog;

/// One way for a table to reach a dimension: `sql` is an expression of the table at the end of `path`.
public record DimensionRoute(JoinPath path, SqlFragment sql) {}
