package dev.tabletalk.core.retrieval;

import dev.tabletalk.core.schema.Column;
import dev.tabletalk.core.schema.ForeignKey;
import dev.tabletalk.core.schema.Table;
import dev.tabletalk.core.schema.TableName;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/// A weighted graph of the joins between tables. A table is identified by its index in the list passed to the
/// constructor.
final class JoinGraph {
    private static final Pattern KEY_COLUMN_PATTERN = Pattern.compile("(?i).+(id|key|code|no|number)");

    /// A column name that occurs in more tables than this, such as `tenant_id`, is no evidence of a join between
    /// any two of them.
    private static final int MAX_TABLES_PER_SHARED_KEY = 12;

    private static final double INFERRED_KEY_WEIGHT = 0.5;
    private static final double SHARED_KEY_WEIGHT = 0.8;
    private static final int MAX_PATH_LENGTH = 4;

    /// An edge to the table at `tableIndex`, with a `weight` of at most 1.
    record JoinGraphEdge(int tableIndex, double weight) {}

    private final List<List<JoinGraphEdge>> adjacencyLists;

    JoinGraph(List<Table> tables) {
        List<Map<Integer, Double>> edgeWeights = new ArrayList<>();
        Map<TableName, Integer> indexByName = new HashMap<>();
        for (Table table : tables) {
            indexByName.put(table.name(), edgeWeights.size());
            edgeWeights.add(new TreeMap<>());
        }
        Map<List<String>, List<Integer>> tablesByKeyColumn = new HashMap<>();
        for (int tableIndex = 0; tableIndex < tables.size(); tableIndex++) {
            Table table = tables.get(tableIndex);
            for (ForeignKey key : table.foreignKeys()) {
                addEdge(
                        edgeWeights,
                        tableIndex,
                        indexByName.getOrDefault(key.target(), tableIndex),
                        key.declared() ? 1 : INFERRED_KEY_WEIGHT);
            }
            for (Column column : table.getVisibleColumns()) {
                if (KEY_COLUMN_PATTERN.matcher(column.name()).matches()) {
                    tablesByKeyColumn
                            .computeIfAbsent(List.of(table.name().schema(), column.name()), _ -> new ArrayList<>())
                            .add(tableIndex);
                }
            }
        }
        tablesByKeyColumn.values().stream()
                .filter(tableIndexes -> tableIndexes.size() <= MAX_TABLES_PER_SHARED_KEY)
                .forEach(tableIndexes -> addSharedKeyEdges(edgeWeights, tableIndexes));
        adjacencyLists = edgeWeights.stream()
                .map(weightByNeighbor -> weightByNeighbor.entrySet().stream()
                        .map(entry -> new JoinGraphEdge(entry.getKey(), entry.getValue()))
                        .toList())
                .toList();
    }

    List<JoinGraphEdge> getEdges(int tableIndex) {
        return adjacencyLists.get(tableIndex);
    }

    /// Returns the intermediate tables on a shortest path from `startIndex` to any of `targetIndexes`. Returns an
    /// empty list if there is no path of at most `MAX_PATH_LENGTH` joins.
    List<Integer> findShortestPath(int startIndex, Set<Integer> targetIndexes, Comparator<Integer> visitOrder) {
        Map<Integer, List<Integer>> paths = new HashMap<>(Map.of(startIndex, List.of()));
        List<Integer> frontier = List.of(startIndex);
        for (int length = 0; length < MAX_PATH_LENGTH; length++) {
            List<Integer> nextFrontier = new ArrayList<>();
            for (int tableIndex : frontier) {
                List<Integer> path = paths.getOrDefault(tableIndex, List.of());
                for (JoinGraphEdge edge : getEdges(tableIndex)) {
                    int nextIndex = edge.tableIndex();
                    if (targetIndexes.contains(nextIndex)) {
                        return path;
                    }
                    if (!paths.containsKey(nextIndex)) {
                        paths.put(
                                nextIndex,
                                Stream.concat(path.stream(), Stream.of(nextIndex))
                                        .toList());
                        nextFrontier.add(nextIndex);
                    }
                }
            }
            nextFrontier.sort(visitOrder);
            frontier = nextFrontier;
        }
        return List.of();
    }

    /// Connects all `tableIndexes`, which share a key column name. Warehouses declare no foreign keys and join on
    /// columns of the same name. The fewer tables share the name, the higher the weight.
    private static void addSharedKeyEdges(List<Map<Integer, Double>> edgeWeights, List<Integer> tableIndexes) {
        double weight = SHARED_KEY_WEIGHT / Math.cbrt(Math.max(1, tableIndexes.size() - 1));
        tableIndexes.forEach(
                leftIndex -> tableIndexes.forEach(rightIndex -> addEdge(edgeWeights, leftIndex, rightIndex, weight)));
    }

    private static void addEdge(List<Map<Integer, Double>> edgeWeights, int leftIndex, int rightIndex, double weight) {
        if (leftIndex != rightIndex) {
            edgeWeights.get(leftIndex).merge(rightIndex, weight, Math::max);
            edgeWeights.get(rightIndex).merge(leftIndex, weight, Math::max);
        }
    }
}
