package dev.tabletalk.core.sql.ast;

import dev.tabletalk.core.sql.lexer.SourceSpan;
import java.util.List;
import java.util.Optional;

/// The specification after `OVER`, or an entry of a `WINDOW` clause.
///
/// @param name the name that a `WINDOW` clause assigns to it
/// @param base the named window that it references or extends
/// @param frameOffsets the offset expressions before `PRECEDING` and `FOLLOWING`
public record WindowSpecification(
        SourceSpan span,
        Optional<Identifier> name,
        Optional<Identifier> base,
        List<Expression> partitionBy,
        List<SortKey> orderBy,
        List<Expression> frameOffsets)
        implements AstNode {}
