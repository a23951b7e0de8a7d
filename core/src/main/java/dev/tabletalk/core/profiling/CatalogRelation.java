package dev.tabletalk.core.profiling;

import dev.tabletalk.core.schema.RowSecuredTable;
import dev.tabletalk.core.schema.SchemaObjectVisibility;
import dev.tabletalk.core.schema.Table;
import dev.tabletalk.core.schema.TableName;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/// A table or view as defined in the catalog, before the policy is applied. Relations that the login cannot read are
/// included, because a view may expose their data.
///
/// @param table the table, in which only ungranted columns are hidden and only enum labels are known as values
/// @param parents the tables that it is a partition of or inherits from
/// @param generatedFrom for each generated column, the columns that it is computed from
/// @param domains for each column of a domain type, the names of that domain and its base domains
/// @param compositeTypes for each column of a composite type, the types that define its fields
/// @param rowSecuredSources the tables under row-level security that a query on it reads as the login
record CatalogRelation(
        long oid,
        Table table,
        List<TableName> parents,
        Map<String, List<String>> generatedFrom,
        Map<String, List<String>> domains,
        Map<String, List<CompositeType>> compositeTypes,
        Optional<ViewMetadata> view,
        List<RowSecuredTable> rowSecuredSources) {

    /// A composite type. Every table also defines a composite type with the table's name.
    record CompositeType(TableName name, List<String> fields) {}

    /// The definition and dependencies of a view or materialized view.
    ///
    /// @param definition its query, with every name qualified; empty while a table that it reads is locked
    /// @param referencedColumns each relation that it references, with the referenced columns
    /// @param readsWholeRows whether it has a whole-row reference, which names no column
    record ViewMetadata(
            Optional<String> definition,
            Map<TableName, Set<String>> referencedColumns,
            boolean readsWholeRows,
            List<CatalogRoutine> calledRoutines) {}

    /// A function that may read data other than its arguments. `source` is empty unless the language is SQL or
    /// PL/pgSQL.
    record CatalogRoutine(String name, Optional<String> source) {}

    TableName getName() {
        return table.name();
    }

    boolean isReadable() {
        return table.visibility() != SchemaObjectVisibility.NOT_GRANTED;
    }

    List<LineageNode> getColumnNodes() {
        return table.columns().stream()
                .map(column -> LineageNode.ofColumn(getName(), column.name()))
                .toList();
    }
}
