package dev.tabletalk.core.semantic.model;

/// A many-to-one join. `from` and `to` are `table.column` or `schema.table.column`.
public record JoinDefinition(String from, String to) {}
