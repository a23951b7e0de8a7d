package dev.tabletalk.core.schema;

import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;

/// A table or view that the login can read.
///
/// @param columns all columns in ordinal order, including hidden ones
/// @param primaryKey the primary key columns, or empty if there is no primary key
/// @param uniqueKeys every set of columns known to be unique, including the primary key
/// @param partitionOf the parent table if this is a partition. A partition may be queried, but only its parent is
///     shown to the model.
public record Table(
        TableName name,
        TableKind kind,
        Optional<String> comment,
        SchemaObjectVisibility visibility,
        OptionalLong estimatedRows,
        List<Column> columns,
        List<String> primaryKey,
        List<List<String>> uniqueKeys,
        List<ForeignKey> foreignKeys,
        Optional<TableName> partitionOf) {
    public enum TableKind {
        TABLE,
        VIEW,
        MATERIALIZED_VIEW,
        FOREIGN_TABLE
    }

    public boolean isHidden() {
        return visibility != SchemaObjectVisibility.VISIBLE;
    }

    public Table withVisibilityAndColumns(SchemaObjectVisibility newVisibility, List<Column> newColumns) {
        return new Table(
                name,
                kind,
                comment,
                newVisibility,
                estimatedRows,
                newColumns,
                primaryKey,
                uniqueKeys,
                foreignKeys,
                partitionOf);
    }

    public Table withForeignKeys(List<ForeignKey> newKeys) {
        return new Table(
                name, kind, comment, visibility, estimatedRows, columns, primaryKey, uniqueKeys, newKeys, partitionOf);
    }

    public Table withComment(Optional<String> newComment) {
        return new Table(
                name,
                kind,
                newComment,
                visibility,
                estimatedRows,
                columns,
                primaryKey,
                uniqueKeys,
                foreignKeys,
                partitionOf);
    }

    public Table withUniqueKeys(List<List<String>> newKeys) {
        return new Table(
                name, kind, comment, visibility, estimatedRows, columns, primaryKey, newKeys, foreignKeys, partitionOf);
    }

    public Optional<Column> findColumn(String columnName) {
        return columns.stream()
                .filter(column -> column.name().equals(columnName))
                .findFirst();
    }

    public boolean hasVisibleColumn(String columnName) {
        return findColumn(columnName).filter(column -> !column.isHidden()).isPresent();
    }

    public List<Column> getVisibleColumns() {
        return columns.stream().filter(column -> !column.isHidden()).toList();
    }

    /// Returns whether a query must read this table through a subquery that applies key masks.
    public boolean hasKeyMasks() {
        return columns.stream().anyMatch(column -> !column.masking().keyMasks().isEmpty());
    }
}
