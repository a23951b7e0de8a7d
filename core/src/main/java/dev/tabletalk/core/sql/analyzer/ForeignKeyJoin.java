package dev.tabletalk.core.sql.analyzer;

import dev.tabletalk.core.schema.Schema;
import dev.tabletalk.core.schema.Table;
import java.util.List;
import java.util.stream.Stream;

/// A join along a foreign key, from `columns` of one table to `targetColumns` of `target`. It uses only
/// visible tables and columns.
public record ForeignKeyJoin(List<String> columns, Table target, List<String> targetColumns, boolean oneToMany) {
    /// Returns the joins to the tables that `table` references.
    public static Stream<ForeignKeyJoin> findParentJoins(Table table, Schema schema) {
        return table.foreignKeys().stream()
                .flatMap(key -> schema.findTable(key.target()).stream()
                        .map(parent -> new ForeignKeyJoin(key.columns(), parent, key.targetColumns(), false)))
                .filter(join -> join.isVisibleFrom(table));
    }

    /// Returns the joins to the tables that reference `table`.
    public static Stream<ForeignKeyJoin> findChildJoins(Table table, Schema schema) {
        return schema.getVisibleTables().stream()
                .flatMap(child -> child.foreignKeys().stream()
                        .filter(key -> key.target().equals(table.name()))
                        .map(key -> new ForeignKeyJoin(key.targetColumns(), child, key.columns(), true)))
                .filter(join -> join.isVisibleFrom(table));
    }

    private boolean isVisibleFrom(Table source) {
        return !source.isHidden()
                && !target.isHidden()
                && columns.stream().allMatch(source::hasVisibleColumn)
                && targetColumns.stream().allMatch(target::hasVisibleColumn);
    }
}
