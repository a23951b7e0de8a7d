package dev.tabletalk.core.sql.ast;

import dev.tabletalk.core.sql.lexer.SourceSpan;

/// One entry of an `ORDER BY` clause.
///
/// @param nullsFirst the explicit null ordering, or else PostgreSQL's default, which is true if `descending`
public record SortKey(SourceSpan span, Expression expression, boolean descending, boolean nullsFirst)
        implements AstNode {}
