package dev.tabletalk.core.sql.analyzer;

import dev.tabletalk.core.sql.analyzer.ResolvedField.TableField;
import dev.tabletalk.core.sql.ast.Expression;
import java.util.List;

/// The comparisons that one conjunction makes between one stored date column and constant bounds.
///
/// @param limitsRows true in `WHERE` or `ON`; false if the comparisons only select the rows of a single figure
public record DateCondition(QueryBlock block, TableField field, List<DateComparison> comparisons, boolean limitsRows) {
    /// One comparison in the form `operand operator bound`, where `operand` reads `column`.
    ///
    /// @param operator `=`, `<`, `<=`, `>` or `>=`
    /// @param bound an expression that has the same value for every row
    /// @param partOfYear whether `bound` is a month or quarter number, as in `extract(month FROM placed_at) = 12`
    public record DateComparison(
            Expression predicate,
            Expression operand,
            DateColumn column,
            String operator,
            Expression bound,
            boolean partOfYear) {}
}
