package dev.tabletalk.core.retrieval;

import dev.tabletalk.core.schema.Column;
import dev.tabletalk.core.schema.Schema;
import dev.tabletalk.core.schema.Table;
import dev.tabletalk.core.schema.TableName;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/// Detects copies such as `orders_backup` or `old_orders`, which match a question as well as the original table does.
final class TableCopyDetector {
    private static final double MIN_SHARED_COLUMN_RATIO = 0.9;

    private TableCopyDetector() {}

    /// Returns whether `table` has at least 90% of the columns of a visible table whose name is a prefix or suffix
    /// of its own.
    static boolean isTableCopy(Table table, Schema schema) {
        String name = table.name().name();
        return IntStream.range(0, name.length())
                .filter(separatorIndex -> name.charAt(separatorIndex) == '_')
                .boxed()
                .flatMap(separatorIndex ->
                        Stream.of(name.substring(0, separatorIndex), name.substring(separatorIndex + 1)))
                .flatMap(candidateName ->
                        schema.findTable(new TableName(table.name().schema(), candidateName)).stream())
                .anyMatch(original -> !original.isHidden() && hasSimilarColumns(table, original));
    }

    private static boolean hasSimilarColumns(Table table, Table original) {
        Set<String> columnNames = table.columns().stream().map(Column::name).collect(Collectors.toSet());
        return original.columns().stream()
                        .map(Column::name)
                        .filter(columnNames::contains)
                        .count()
                >= MIN_SHARED_COLUMN_RATIO * original.columns().size();
    }
}
