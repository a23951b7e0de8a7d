package dev.tabletalk.core.sql.ast;

import java.util.List;

/// The alias of a `FROM` item, with optional aliases for its leading columns.
public record TableAlias(Identifier name, List<Identifier> columns) {}
