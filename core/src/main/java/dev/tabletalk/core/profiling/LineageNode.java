package dev.tabletalk.core.profiling;

import dev.tabletalk.core.schema.TableName;
import java.util.Optional;

/// A node of the lineage graph and the unit of hiding: one column, or the whole table if `column` is empty.
record LineageNode(TableName table, Optional<String> column) {
    static LineageNode ofTable(TableName table) {
        return new LineageNode(table, Optional.empty());
    }

    static LineageNode ofColumn(TableName table, String column) {
        return new LineageNode(table, Optional.of(column));
    }

    /// Returns the corresponding node of `otherTable`.
    LineageNode withTable(TableName otherTable) {
        return new LineageNode(otherTable, column);
    }
}
