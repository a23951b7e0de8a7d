package dev.tabletalk.core.sql.ast;

import dev.tabletalk.core.sql.lexer.SourceSpan;
import java.util.List;
import java.util.Optional;

/// A complete statement or a subquery.
///
/// @param limit the row count of `LIMIT` or `FETCH FIRST`; empty for `LIMIT ALL`
public record SelectQuery(
        SourceSpan span,
        boolean recursive,
        List<CommonTableExpression> ctes,
        QueryBody body,
        List<SortKey> orderBy,
        Optional<Expression> limit,
        boolean withTies,
        Optional<Expression> offset)
        implements QueryBody {}
