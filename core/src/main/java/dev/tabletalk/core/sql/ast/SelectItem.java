package dev.tabletalk.core.sql.ast;

import dev.tabletalk.core.sql.lexer.SourceSpan;
import java.util.Optional;

/// One entry of a select list.
public record SelectItem(SourceSpan span, Expression expression, Optional<Identifier> alias) implements AstNode {}
