package dev.tabletalk.core.sql.ast;

import dev.tabletalk.core.sql.lexer.SourceSpan;
import java.util.List;
import java.util.Optional;

/// One `SELECT` block. Its `ORDER BY` and `LIMIT` belong to the enclosing [SelectQuery].
///
/// @param distinct true for both `DISTINCT` and `DISTINCT ON`
/// @param from the comma-separated `FROM` items
public record SimpleSelect(
        SourceSpan span,
        boolean distinct,
        List<Expression> distinctOn,
        List<SelectItem> items,
        List<FromItem> from,
        Optional<Expression> where,
        List<Expression> groupBy,
        Optional<Expression> having,
        List<WindowSpecification> windows)
        implements QueryBody {
    /// Returns whether this block has `DISTINCT` without `ON`, which compares all of its output columns.
    public boolean hasPlainDistinct() {
        return distinct && distinctOn.isEmpty();
    }
}
