package dev.tabletalk.core.presentation.receipt;

import dev.tabletalk.core.query.SchemaObjectNameFormatter;
import dev.tabletalk.core.schema.Table;
import dev.tabletalk.core.sql.analyzer.QueryAnalysis;
import dev.tabletalk.core.sql.analyzer.QueryBlock;
import dev.tabletalk.core.sql.analyzer.ResolvedField.TableField;
import dev.tabletalk.core.sql.analyzer.ResolvedQuery;
import dev.tabletalk.core.sql.ast.FromItem;
import dev.tabletalk.core.text.EnglishInflector;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/// Generates unambiguous display names for the stored columns of a query.
final class ColumnNameDisambiguator {
    private final ResolvedQuery query;
    private final List<Table> tables;
    private final List<QueryBlock> blocks;

    ColumnNameDisambiguator(QueryAnalysis analysis) {
        this.query = analysis.getQuery();
        this.tables = query.getReferencedTables();
        this.blocks = analysis.getBlocksWithSelectItems();
    }

    /// Returns the display name of `tableField`: "customer name" if "name" could belong to another table, and
    /// "manager name" in a self-join.
    String formatColumnName(TableField tableField) {
        String name = SchemaObjectNameFormatter.formatColumnName(tableField.column());
        List<FromItem> references = findTableReferences(tableField);
        if (references.size() > 1) {
            return references.stream()
                            .anyMatch(reference -> inferJoinRole(reference).isPresent())
                    ? getEntityName(tableField) + " " + name
                    : name + " of row " + (char) ('A' + references.indexOf(tableField.from()));
        }
        boolean isSharedName = tables.stream()
                        .filter(table ->
                                table.findColumn(tableField.column().name()).isPresent())
                        .count()
                > 1;
        boolean isAmbiguous = tables.size() > 1 && (isSharedName || name.equals("name") || name.equals("ID"));
        return isAmbiguous && !name.startsWith(getEntityName(tableField)) && !name.endsWith(" ID")
                ? getEntityName(tableField) + " " + name
                : name;
    }

    /// Returns the singular noun for one row of the column's table, or the table's role in a self-join.
    String getEntityName(TableField tableField) {
        return inferJoinRole(tableField.from())
                .filter(_ -> findTableReferences(tableField).size() > 1)
                .orElse(EnglishInflector.singularizeName(
                        SchemaObjectNameFormatter.formatTableName(tableField.table(), tables)));
    }

    /// Returns all references to the column's table in the `FROM` clause that contains it.
    private List<FromItem> findTableReferences(TableField tableField) {
        return blocks.stream()
                .map(QueryBlock::getSources)
                .filter(sources -> sources.contains(tableField.from()))
                .flatMap(List::stream)
                .filter(source -> query.findSourceTable(source)
                        .map(Table::name)
                        .equals(Optional.of(tableField.table().name())))
                .toList();
    }

    /// Infers the role of `reference` from the column that joins to its primary key, such as "manager" for
    /// `manager_id`.
    private Optional<String> inferJoinRole(FromItem reference) {
        return blocks.stream()
                .flatMap(block -> block.getColumnEqualities().stream())
                .flatMap(pair -> Stream.of(pair, pair.swapOperands()))
                .filter(pair -> pair.left().from().equals(reference)
                        && pair.left().isPrimaryKey()
                        && !pair.right().isPrimaryKey())
                .map(pair -> SchemaObjectNameFormatter.humanizeIdentifier(
                                pair.right().column().name())
                        .replaceFirst(" (ID|code)$", ""))
                .findFirst();
    }
}
