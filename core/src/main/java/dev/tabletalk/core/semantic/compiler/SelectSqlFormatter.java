package dev.tabletalk.core.semantic.compiler;

import dev.tabletalk.core.sql.lexer.SqlQuoter;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/// Joins clauses to a `SELECT`. It never indents, because a literal may contain a line break; the guard
/// lays out the statement.
final class SelectSqlFormatter {
    private SelectSqlFormatter() {}

    /// Returns a `SELECT` that is grouped by its first `keyCount` items.
    static String formatSelect(List<String> items, String fromClause, List<String> conditions, int keyCount) {
        return "SELECT " + String.join(", ", items) + "\n" + fromClause
                + (conditions.isEmpty() ? "" : "\nWHERE " + String.join(" AND ", conditions))
                + (keyCount == 0
                        ? ""
                        : IntStream.rangeClosed(1, keyCount)
                                .mapToObj(String::valueOf)
                                .collect(Collectors.joining(", ", "\nGROUP BY ", "")));
    }

    static String formatItem(String sql, String name) {
        String quotedName = SqlQuoter.quoteIdentifier(name);
        return sql.equals(quotedName) ? sql : sql + " AS " + quotedName;
    }

    static String formatSubquery(String select) {
        return "(" + select + ")";
    }
}
