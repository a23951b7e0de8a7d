package dev.tabletalk.core.semantic.catalog;

import dev.tabletalk.core.schema.Column;
import dev.tabletalk.core.schema.TypeFamily;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/// One SQL expression from a definition. It was lexed and parsed on its own, so it cannot escape its
/// position.
///
/// @param texts the SQL before, between and after `columns`
/// @param precedence how tightly the outermost operator binds
/// @param nullable false only if the value provably cannot be NULL when its table has a row
public record SqlFragment(
        List<String> texts,
        List<FragmentColumn> columns,
        TypeFamily family,
        FragmentPrecedence precedence,
        boolean nullable) {
    /// A column of the table at the end of `path`, which starts at the definition's table.
    ///
    /// @param correlated whether the reference is inside a subquery, where it always needs a qualifier
    public record FragmentColumn(JoinPath path, Column column, boolean correlated) {}

    /// The positions in which a fragment needs no parentheses.
    public enum FragmentPrecedence {
        /// Any position.
        OPERAND,
        /// An operand of `AND`.
        CONJUNCT,
        /// Only a position of its own, such as a select item.
        DISJUNCTION
    }

    /// Returns the SQL, with each column written by `columnFormatter`.
    public String formatSql(Function<FragmentColumn, String> columnFormatter) {
        var sql = new StringBuilder(texts.getFirst());
        for (int index = 0; index < columns.size(); index++) {
            sql.append(columnFormatter.apply(columns.get(index))).append(texts.get(index + 1));
        }
        return sql.toString();
    }

    /// Returns the column if the fragment consists of nothing else.
    public Optional<Column> findPlainColumn() {
        return texts.equals(List.of("", "")) ? Optional.of(columns.getFirst().column()) : Optional.empty();
    }
}
