package dev.tabletalk.core.sql.ast;

import dev.tabletalk.core.sql.lexer.SourceSpan;

/// An identifier. `value` is case-folded by PostgreSQL's rules, so it is comparable with catalog names.
public record Identifier(SourceSpan span, String value, boolean quoted) {}
