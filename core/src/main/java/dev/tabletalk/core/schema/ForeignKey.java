package dev.tabletalk.core.schema;

import java.util.List;

/// A foreign key from `columns` of the owning table to `targetColumns` of `target`.
///
/// @param declared false if the key was inferred from names
public record ForeignKey(List<String> columns, TableName target, List<String> targetColumns, boolean declared) {}
