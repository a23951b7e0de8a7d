package dev.tabletalk.core.semantic.catalog;

import dev.tabletalk.core.schema.ForeignKey;
import dev.tabletalk.core.schema.Schema;
import dev.tabletalk.core.schema.TableName;
import dev.tabletalk.core.text.EnglishInflector;
import dev.tabletalk.core.text.IdentifierSplitter;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;

/// Finds the many-to-one paths between tables.
///
/// A key that is named after its target, such as `customer_id`, is the table's own customer, so it
/// supersedes every other path from that table to the target. A key with a role, such as
/// `ship_country_id`, supersedes none.
final class JoinPathFinder {
    private static final int MAX_PATH_LENGTH = 6;
    private static final int MAX_PATHS_PER_TARGET = 8;

    private final Schema schema;
    private final Map<TableName, Map<TableName, List<JoinPath>>> pathsBySource = new ConcurrentHashMap<>();
    private final Map<TableName, List<ForeignKey>> keysByTable = new ConcurrentHashMap<>();

    JoinPathFinder(Schema schema) {
        this.schema = schema;
    }

    /// Returns the paths from `source`, shortest first, by target table.
    Map<TableName, List<JoinPath>> getPathsByTarget(TableName source) {
        return pathsBySource.computeIfAbsent(source, this::searchPaths);
    }

    /// Returns the keys of `table` whose columns are visible on both sides.
    List<ForeignKey> getVisibleKeys(TableName table) {
        return keysByTable.computeIfAbsent(table, _ -> {
            Map<List<Object>, ForeignKey> distinctKeys = new LinkedHashMap<>();
            schema.findTable(table).orElseThrow().foreignKeys().stream()
                    .filter(key -> areVisible(table, key.columns()) && areVisible(key.target(), key.targetColumns()))
                    .forEach(key -> distinctKeys.putIfAbsent(List.of(key.columns(), key.target()), key));
            return List.copyOf(distinctKeys.values());
        });
    }

    /// Returns the paths from `source` that follow one key on each of `columnNames`, superseded or not.
    List<JoinPath> findPathsByKeyColumns(TableName source, List<String> columnNames) {
        List<JoinPath> paths = List.of(JoinPath.of(source));
        for (String columnName : columnNames) {
            paths = paths.stream()
                    .flatMap(path -> getVisibleKeys(path.getTarget()).stream()
                            .filter(key -> String.join(",", key.columns()).equalsIgnoreCase(columnName))
                            .map(key -> path.appendKeys(List.of(key))))
                    .toList();
        }
        return paths;
    }

    private Map<TableName, List<JoinPath>> searchPaths(TableName source) {
        Map<TableName, List<JoinPath>> pathsByTarget = new HashMap<>();
        Queue<JoinPath> queue = new ArrayDeque<>(List.of(JoinPath.of(source)));
        while (!queue.isEmpty()) {
            JoinPath path = queue.remove();
            List<JoinPath> paths = pathsByTarget.computeIfAbsent(path.getTarget(), _ -> new ArrayList<>());
            if (paths.size() == MAX_PATHS_PER_TARGET) {
                continue;
            }
            paths.add(path);
            if (path.keys().size() < MAX_PATH_LENGTH) {
                getVisibleKeys(path.getTarget()).stream()
                        .filter(key -> canAppendKey(path, key) && !isDetour(path, key))
                        .forEach(key -> queue.add(path.appendKeys(List.of(key))));
            }
        }
        return pathsByTarget;
    }

    private boolean canAppendKey(JoinPath path, ForeignKey key) {
        for (int keyCount = 0; keyCount <= path.keys().size(); keyCount++) {
            TableName table = path.getPrefix(keyCount).getTarget();
            boolean isOwnNamedKey = keyCount == path.keys().size() && isNamedAfterTarget(key);
            boolean isSuperseded = !isOwnNamedKey
                    && getVisibleKeys(table).stream()
                            .anyMatch(other -> other.target().equals(key.target()) && isNamedAfterTarget(other));
            if (table.equals(key.target()) || isSuperseded) {
                return false;
            }
        }
        return true;
    }

    /// Returns whether `key` passes on the value by which `path` arrived, to a table that the previous
    /// table joins directly on the same columns.
    private boolean isDetour(JoinPath path, ForeignKey key) {
        if (path.keys().isEmpty() || !path.keys().getLast().targetColumns().equals(key.columns())) {
            return false;
        }
        return getVisibleKeys(path.getPrefix(path.keys().size() - 1).getTarget()).stream()
                .anyMatch(
                        direct -> direct.columns().equals(path.keys().getLast().columns())
                                && direct.target().equals(key.target()));
    }

    private static boolean isNamedAfterTarget(ForeignKey key) {
        String tableName = String.join(
                        "_", IdentifierSplitter.splitIdentifier(key.target().name()))
                .replaceFirst("^(dim|fct|fact|stg)_", "");
        return MetricCatalog.normalizeName(EnglishInflector.singularizeName(tableName))
                .equals(MetricCatalog.normalizeName(EnglishInflector.singularizeName(JoinPath.getRoleName(key))));
    }

    private boolean areVisible(TableName tableName, List<String> columnNames) {
        return schema.findTable(tableName)
                .filter(table -> !table.isHidden()
                        && columnNames.stream()
                                .allMatch(name -> table.findColumn(name)
                                        .filter(column -> !column.isHidden())
                                        .isPresent()))
                .isPresent();
    }
}
