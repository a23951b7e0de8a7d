package dev.tabletalk.core.execution;

import dev.tabletalk.core.schema.ColumnType;

/// One column of a result.
public record ResultColumn(String name, ColumnType type) {}
