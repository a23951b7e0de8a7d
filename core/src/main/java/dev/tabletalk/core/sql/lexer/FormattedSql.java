package dev.tabletalk.core.sql.lexer;

import java.util.List;

/// A statement formatted for display: one clause per line, subqueries indented, long lists and conditions wrapped, and
/// comments removed. Only the whitespace between tokens changes, so the semantics are preserved.
///
/// @param tokens the original tokens, with their offsets in `sql`
public record FormattedSql(String sql, List<Token> tokens) {
    public static FormattedSql of(String sql, List<Token> tokens) {
        return new SqlFormatter(sql, tokens).formatStatement();
    }
}
