package dev.tabletalk.core.sql.analyzer;

import dev.tabletalk.core.schema.TableName;

/// A column of a table or view in the database.
public record SourceColumn(TableName table, String column) {
    @Override
    public String toString() {
        return table + "." + column;
    }
}
