package dev.tabletalk.core.schema;

/// A PostgreSQL type, identified by its SQL name, such as `numeric` or `timestamp with time zone`.
public record ColumnType(String name, TypeFamily family) {}
