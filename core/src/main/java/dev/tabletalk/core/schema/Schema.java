package dev.tabletalk.core.schema;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/// A snapshot of one database's schema at profiling time, with its [DataAccessPolicy] applied.
public final class Schema {
    private final NameResolutionCatalog namespace;
    private final Map<TableName, Table> tablesByName = new LinkedHashMap<>();
    private final Map<String, List<Table>> tablesByUnqualifiedName = new HashMap<>();
    private final List<Table> visibleTables;
    private final Map<TableName, String> viewDefinitions;
    private final Map<TableName, List<RowSecuredTable>> rowSecuredSources;
    private final List<TableFilter> tableFilters;
    private final Map<TableName, TablePreference> tablePreferences;

    public Schema(NameResolutionCatalog namespace, List<Table> tables) {
        this(namespace, tables, Map.of(), Map.of());
    }

    public Schema(
            NameResolutionCatalog namespace,
            List<Table> tables,
            Map<TableName, String> viewDefinitions,
            Map<TableName, List<RowSecuredTable>> rowSecuredSources) {
        this(namespace, tables, viewDefinitions, rowSecuredSources, List.of(), Map.of());
    }

    private Schema(
            NameResolutionCatalog namespace,
            List<Table> tables,
            Map<TableName, String> viewDefinitions,
            Map<TableName, List<RowSecuredTable>> rowSecuredSources,
            List<TableFilter> tableFilters,
            Map<TableName, TablePreference> tablePreferences) {
        this.tableFilters = List.copyOf(tableFilters);
        this.tablePreferences = Map.copyOf(tablePreferences);
        this.rowSecuredSources = rowSecuredSources;
        this.viewDefinitions = viewDefinitions;
        this.namespace = namespace;
        for (Table table : tables) {
            tablesByName.put(table.name(), table);
            tablesByUnqualifiedName
                    .computeIfAbsent(table.name().name(), _ -> new ArrayList<>())
                    .add(table);
        }
        visibleTables = tables.stream()
                .filter(table -> !table.isHidden() && table.partitionOf().isEmpty())
                .toList();
    }

    /// Returns a copy in which `tables` replace all tables.
    public Schema withTables(List<Table> tables) {
        return new Schema(namespace, tables, viewDefinitions, rowSecuredSources, tableFilters, tablePreferences);
    }

    /// Returns a copy with the filters and preferences that a semantic model declares.
    public Schema withDeclarations(List<TableFilter> filters, Map<TableName, TablePreference> preferences) {
        return new Schema(
                namespace, List.copyOf(getAllTables()), viewDefinitions, rowSecuredSources, filters, preferences);
    }

    public boolean hasSameContent(Schema other) {
        return namespace.equals(other.namespace)
                && tablesByName.equals(other.tablesByName)
                && viewDefinitions.equals(other.viewDefinitions)
                && rowSecuredSources.equals(other.rowSecuredSources)
                && tableFilters.equals(other.tableFilters)
                && tablePreferences.equals(other.tablePreferences);
    }

    public NameResolutionCatalog getNamespace() {
        return namespace;
    }

    /// Returns all tables, including hidden tables and partitions, in a stable order.
    public Collection<Table> getAllTables() {
        return Collections.unmodifiableCollection(tablesByName.values());
    }

    /// Returns the tables that are listed to users and the model: those that are neither hidden nor partitions.
    public List<Table> getVisibleTables() {
        return visibleTables;
    }

    public Optional<Table> findTable(TableName name) {
        return Optional.ofNullable(tablesByName.get(name));
    }

    /// Returns the SQL definition of `view`, with every name qualified. It may reference hidden objects, so it
    /// must never be displayed.
    public Optional<String> findViewDefinition(TableName view) {
        return Optional.ofNullable(viewDefinitions.get(view));
    }

    /// Returns the tables under row-level security that a query on `table` reads as the login.
    public List<RowSecuredTable> getRowSecuredSources(TableName table) {
        return rowSecuredSources.getOrDefault(table, List.of());
    }

    /// Returns the declared filters of all tables. A table can have several, and all of them apply.
    public List<TableFilter> getTableFilters() {
        return tableFilters;
    }

    public TablePreference getTablePreference(TableName table) {
        return tablePreferences.getOrDefault(table, TablePreference.NORMAL);
    }

    /// Returns the tables that `declaredName`, written as `table` or `schema.table`, can mean. Case is
    /// ignored unless a name matches exactly, and the search path decides between schemas if it can.
    public List<Table> findTablesByDeclaredName(String declaredName) {
        String name = declaredName.strip().replace("\"", "");
        List<Table> matches = Stream.concat(
                        findTablesByName(name).stream(),
                        findTablesByName(name.substring(name.indexOf('.') + 1)).stream()
                                .filter(table -> table.name().toString().equals(name)))
                .toList();
        List<Table> candidates = matches.isEmpty()
                ? getAllTables().stream()
                        .filter(table -> table.name().name().equalsIgnoreCase(name)
                                || table.name().toString().equalsIgnoreCase(name))
                        .toList()
                : matches;
        return namespace.searchPath().stream()
                .map(schemaName -> candidates.stream()
                        .filter(table -> table.name().schema().equals(schemaName))
                        .toList())
                .filter(tables -> !tables.isEmpty())
                .findFirst()
                .orElse(candidates);
    }

    /// Returns the tables in any schema whose name equals `unqualifiedName`.
    public List<Table> findTablesByName(String unqualifiedName) {
        return Collections.unmodifiableList(tablesByUnqualifiedName.getOrDefault(unqualifiedName, List.of()));
    }
}
