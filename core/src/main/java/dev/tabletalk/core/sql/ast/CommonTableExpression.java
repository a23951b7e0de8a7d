package dev.tabletalk.core.sql.ast;

import dev.tabletalk.core.sql.lexer.SourceSpan;
import java.util.List;

/// One entry of a `WITH` clause.
///
/// @param addedColumns the columns that its `SEARCH` and `CYCLE` clauses add
/// @param cycleMarks the constants of `CYCLE … TO … DEFAULT …`
public record CommonTableExpression(
        SourceSpan span,
        Identifier name,
        List<Identifier> columns,
        SelectQuery query,
        List<Identifier> addedColumns,
        List<Expression> cycleMarks)
        implements AstNode {}
