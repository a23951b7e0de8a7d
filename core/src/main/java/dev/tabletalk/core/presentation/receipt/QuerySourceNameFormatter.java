package dev.tabletalk.core.presentation.receipt;

import dev.tabletalk.core.query.SchemaObjectNameFormatter;
import dev.tabletalk.core.sql.analyzer.QueryAnalysis;
import dev.tabletalk.core.sql.analyzer.ResolvedField;
import dev.tabletalk.core.sql.analyzer.ResolvedField.DerivedTableField;
import dev.tabletalk.core.sql.analyzer.ResolvedQuery;
import dev.tabletalk.core.sql.ast.FromItem;
import dev.tabletalk.core.sql.ast.FromItem.TableReference;
import java.util.Optional;

/// Formats the names of a query's tables, subqueries and CTEs.
final class QuerySourceNameFormatter {
    private QuerySourceNameFormatter() {}

    /// Returns the display name of the FROM item `item`.
    static String formatSourceName(FromItem item, ResolvedQuery query) {
        return item instanceof TableReference reference
                ? query.findTable(reference)
                        .map(table -> SchemaObjectNameFormatter.formatTableName(table, query.getReferencedTables()))
                        .orElse(SchemaObjectNameFormatter.humanizeIdentifier(
                                reference.getTableIdentifier().value()))
                : item.alias()
                        .map(alias -> SchemaObjectNameFormatter.humanizeIdentifier(
                                alias.name().value()))
                        .filter(alias -> alias.length() > 2)
                        .orElse("one part");
    }

    /// Returns the name of the subquery or CTE that the numeric `field` comes from, if a sibling reads the same
    /// source columns and could yield the same description.
    static Optional<String> findDisambiguatingSourceName(ResolvedField field, QueryAnalysis analysis) {
        ResolvedQuery query = analysis.getQuery();
        if (!(field.stripAlias() instanceof DerivedTableField derivedTableField)
                || !derivedTableField.family().isNumber()) {
            return Optional.empty();
        }
        boolean hasSimilarSibling = analysis.findEnclosingBlock(derivedTableField.from()).stream()
                .flatMap(block -> block.getSources().stream())
                .filter(sibling -> !sibling.equals(derivedTableField.from())
                        && query.findSourceQuery(sibling).isPresent())
                .flatMap(sibling -> query.getVisibleFields(sibling).stream())
                .anyMatch(column -> !derivedTableField.origins().isEmpty()
                        && column.origins().equals(derivedTableField.origins()));
        return hasSimilarSibling ? Optional.of(formatSourceName(derivedTableField.from(), query)) : Optional.empty();
    }
}
