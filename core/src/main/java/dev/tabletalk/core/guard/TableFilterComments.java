package dev.tabletalk.core.guard;

import dev.tabletalk.core.schema.TableFilter;
import dev.tabletalk.core.sql.lexer.SqlLexer;
import dev.tabletalk.core.sql.lexer.Token;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/// The comments at the end of a query's SQL that say which table filters are lifted and which apply.
/// The guard reads the first kind back, so a lifted filter stays lifted wherever the SQL is stored and
/// replayed.
public final class TableFilterComments {
    private static final String LIFT_LABEL = "include_filtered: ";
    private static final Pattern LIFT_COMMENT = Pattern.compile("/\\* " + LIFT_LABEL + "([^\\n]{1,200}?) \\*/");

    private TableFilterComments() {}

    /// Returns `sql` with the filters of `tableNames`, each `table` or `schema.table`, lifted.
    public static String appendLiftedTables(String sql, List<String> tableNames) {
        return tableNames.stream()
                .map(name -> formatComment(LIFT_LABEL + name))
                .collect(Collectors.joining("", sql, ""));
    }

    /// Returns the names of the tables whose filters `sql` lifts. Text inside a string or a name does
    /// not count.
    public static List<String> parseLiftedTables(String sql) {
        if (!sql.contains(LIFT_LABEL)) {
            return List.of();
        }
        List<Token> tokens = SqlLexer.tokenizeSql(sql);
        return LIFT_COMMENT
                .matcher(sql)
                .results()
                .filter(match -> tokens.stream()
                        .noneMatch(token -> token.start() <= match.start() && match.start() < token.end()))
                .map(match -> match.group(1))
                .distinct()
                .toList();
    }

    static String formatAppliedFilters(List<TableFilter> filters) {
        return filters.stream()
                .map(filter -> formatComment("Table filter on " + filter.table() + ": " + filter.maskedCondition()))
                .collect(Collectors.joining());
    }

    /// Returns `text` as a comment on a line of its own. `text` cannot end the comment or open a nested
    /// one.
    private static String formatComment(String text) {
        return "\n/* "
                + text.strip().replaceAll("\\s+", " ").replace("/*", "/ *").replace("*/", "* /") + " */";
    }
}
