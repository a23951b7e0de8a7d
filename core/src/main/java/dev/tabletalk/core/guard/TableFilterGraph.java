package dev.tabletalk.core.guard;

import dev.tabletalk.core.schema.ForeignKey;
import dev.tabletalk.core.schema.Schema;
import dev.tabletalk.core.schema.Table;
import dev.tabletalk.core.schema.TableFilter;
import dev.tabletalk.core.schema.TableName;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/// Finds the table filters that reach each table, directly or along foreign keys. Thread-safe.
final class TableFilterGraph {
    /// Each path adds an anti-join to the query, and their number can be exponential in a dense schema.
    private static final int MAX_PATHS = 32;

    private static final int MAX_VISITED_PATHS = 2_000;

    private final Schema schema;
    private final Map<TableName, List<TableFilter>> filtersByTable;
    private final Map<TableName, Set<TableFilter>> cascadingFiltersByTable = new HashMap<>();
    private final Map<TableName, ReachingTableFilters> reachingFiltersByTable = new ConcurrentHashMap<>();

    /// `filter` excludes a row if following `keys` from it leads to an excluded row. `keys` is empty
    /// for a table's own filter.
    record TableFilterPath(List<ForeignKey> keys, TableFilter filter) {}

    /// @param paths the paths, shortest first
    /// @param truncatedFilters the filters that may have further paths, beyond `MAX_PATHS`
    record ReachingTableFilters(List<TableFilterPath> paths, List<TableFilter> truncatedFilters) {
        Stream<TableFilter> streamFilters() {
            return Stream.concat(paths.stream().map(TableFilterPath::filter), truncatedFilters.stream())
                    .distinct();
        }
    }

    /// @param schema a schema in which every column that the login can read is visible
    TableFilterGraph(Schema schema) {
        this.schema = schema;
        filtersByTable = schema.getTableFilters().stream().collect(Collectors.groupingBy(TableFilter::table));
        Map<TableName, List<TableName>> referrersByTable = new HashMap<>();
        for (Table table : filtersByTable.isEmpty() ? List.<Table>of() : schema.getAllTables()) {
            Stream.concat(table.partitionOf().stream(), streamKeys(table.name()).map(ForeignKey::target))
                    .forEach(target -> referrersByTable
                            .computeIfAbsent(target, _ -> new ArrayList<>())
                            .add(table.name()));
        }
        for (TableFilter filter : schema.getTableFilters()) {
            Deque<TableName> queue = new ArrayDeque<>(filter.cascade() ? List.of(filter.table()) : List.of());
            while (!queue.isEmpty()) {
                TableName table = queue.remove();
                if (cascadingFiltersByTable
                        .computeIfAbsent(table, _ -> new LinkedHashSet<>())
                        .add(filter)) {
                    queue.addAll(referrersByTable.getOrDefault(table, List.of()));
                }
            }
        }
    }

    boolean isEmpty() {
        return filtersByTable.isEmpty();
    }

    /// Returns the filters that are declared on `table` or, for a partition, on its ancestors.
    List<TableFilter> findOwnFilters(TableName table) {
        return streamPartitionAncestry(table)
                .flatMap(ancestor -> filtersByTable.getOrDefault(ancestor.name(), List.of()).stream())
                .toList();
    }

    ReachingTableFilters findReachingFilters(TableName table) {
        return reachingFiltersByTable.computeIfAbsent(table, this::searchPaths);
    }

    /// Searches breadth-first. A path never returns to a table, so a cycle or a self-reference excludes
    /// no row that the table's own filter admits.
    private ReachingTableFilters searchPaths(TableName start) {
        List<TableFilterPath> paths = new ArrayList<>();
        Deque<List<ForeignKey>> queue = new ArrayDeque<>(List.of(List.of()));
        for (int count = 0; !queue.isEmpty() && paths.size() < MAX_PATHS && count < MAX_VISITED_PATHS; count++) {
            List<ForeignKey> keys = queue.remove();
            TableName table = keys.isEmpty() ? start : keys.getLast().target();
            findOwnFilters(table).stream()
                    .filter(filter -> keys.isEmpty() || filter.cascade())
                    .forEach(filter -> paths.add(new TableFilterPath(keys, filter)));
            Set<TableName> visitedTables = Stream.concat(
                            Stream.of(start), keys.stream().map(ForeignKey::target))
                    .map(this::findPartitionRoot)
                    .collect(Collectors.toSet());
            streamKeys(table)
                    .filter(key -> cascadingFiltersByTable.containsKey(key.target())
                            && !visitedTables.contains(findPartitionRoot(key.target())))
                    .forEach(key -> queue.add(
                            Stream.concat(keys.stream(), Stream.of(key)).toList()));
        }
        return new ReachingTableFilters(
                List.copyOf(paths),
                queue.stream()
                        .flatMap(keys ->
                                cascadingFiltersByTable
                                        .getOrDefault(keys.getLast().target(), Set.of())
                                        .stream())
                        .distinct()
                        .toList());
    }

    /// Returns the foreign keys of `table` whose columns the login can read on both sides.
    private Stream<ForeignKey> streamKeys(TableName table) {
        return streamPartitionAncestry(table)
                .flatMap(ancestor -> ancestor.foreignKeys().stream())
                .distinct()
                .filter(key -> isReadable(table, key.columns()) && isReadable(key.target(), key.targetColumns()));
    }

    private boolean isReadable(TableName table, List<String> columns) {
        return columns.stream()
                .allMatch(name -> schema.findTable(table)
                        .flatMap(owner -> owner.findColumn(name))
                        .filter(column -> !column.isHidden())
                        .isPresent());
    }

    private TableName findPartitionRoot(TableName table) {
        return streamPartitionAncestry(table).map(Table::name).reduce(table, (_, ancestor) -> ancestor);
    }

    /// Returns `name`'s table, followed by the tables that it is a partition of.
    private Stream<Table> streamPartitionAncestry(TableName name) {
        return Stream.iterate(
                        schema.findTable(name),
                        Optional::isPresent,
                        table -> table.flatMap(Table::partitionOf).flatMap(schema::findTable))
                .flatMap(Optional::stream);
    }
}
