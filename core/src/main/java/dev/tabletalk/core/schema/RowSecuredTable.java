package dev.tabletalk.core.schema;

/// A table whose row-level security may withhold all rows from the login.
///
/// @param role the login's role
/// @param hasPolicy whether a permissive `SELECT` policy applies to `role`. Without one no row is visible.
public record RowSecuredTable(TableName name, String role, boolean hasPolicy) {}
