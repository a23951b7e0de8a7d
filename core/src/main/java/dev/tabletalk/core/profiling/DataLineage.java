package dev.tabletalk.core.profiling;

import dev.tabletalk.core.profiling.CatalogRelation.CompositeType;
import dev.tabletalk.core.profiling.CatalogRelation.ViewMetadata;
import dev.tabletalk.core.schema.ForeignKey;
import dev.tabletalk.core.schema.TableName;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/// The data-flow graph of a database, used to hide every table and column that is derived from a hidden one.
final class DataLineage {
    private final DatabaseCatalog catalog;
    private final Map<LineageNode, List<LineageNode>> targetsBySource = new HashMap<>();
    private final Map<LineageNode, List<LineageNode>> sourcesByTarget = new HashMap<>();
    private final Set<LineageNode> untraceableViews = new HashSet<>();

    DataLineage(DatabaseCatalog catalog) {
        this.catalog = catalog;
        var viewResolver = new ViewLineageResolver(catalog);
        for (CatalogRelation relation : catalog.getRelations()) {
            addParentEdges(relation);
            addDerivedColumnEdges(relation);
            relation.view().ifPresent(viewMetadata -> {
                addViewEdges(relation, viewMetadata, viewResolver);
                addRoutineCallEdges(relation, viewMetadata);
            });
        }
    }

    /// Returns the views that may expose any data, because they read a system catalog or call a routine that
    /// cannot be analyzed.
    Set<LineageNode> getUntraceableViews() {
        return untraceableViews;
    }

    /// Returns the nodes that `target` is directly derived from.
    List<LineageNode> getSources(LineageNode target) {
        return sourcesByTarget.getOrDefault(target, List.of());
    }

    /// Returns the nodes that are directly derived from `source`.
    List<LineageNode> getTargets(LineageNode source) {
        return targetsBySource.getOrDefault(source, List.of());
    }

    /// Returns `sources` and every node reachable from them. Nodes in `barriers` are neither returned nor
    /// traversed.
    Set<LineageNode> findDownstreamNodes(Set<LineageNode> sources, Set<LineageNode> barriers) {
        Set<LineageNode> visited = new HashSet<>();
        Deque<LineageNode> pending = new ArrayDeque<>(sources);
        while (!pending.isEmpty()) {
            LineageNode node = pending.pop();
            if (!barriers.contains(node) && visited.add(node)) {
                pending.addAll(getTargets(node));
            }
        }
        return visited;
    }

    /// Adds edges from `child` to its parents, because a query on a parent returns the rows of its partitions and
    /// inheritance children.
    private void addParentEdges(CatalogRelation child) {
        for (TableName parent : child.parents()) {
            addEdge(LineageNode.ofTable(child.getName()), LineageNode.ofTable(parent));
            child.getColumnNodes().forEach(column -> addEdge(column, column.withTable(parent)));
        }
    }

    private void addDerivedColumnEdges(CatalogRelation relation) {
        TableName name = relation.getName();
        relation.generatedFrom()
                .forEach((column, sources) -> sources.forEach(
                        source -> addEdge(LineageNode.ofColumn(name, source), LineageNode.ofColumn(name, column))));
        relation.compositeTypes().forEach((column, types) -> {
            for (CompositeType type : types) {
                addEdge(LineageNode.ofTable(type.name()), LineageNode.ofColumn(name, column));
                type.fields()
                        .forEach(field ->
                                addEdge(LineageNode.ofColumn(type.name(), field), LineageNode.ofColumn(name, column)));
            }
        });
        // A foreign key column contains copies of the referenced values.
        for (ForeignKey key : relation.table().foreignKeys()) {
            for (int i = 0; i < key.columns().size(); i++) {
                addEdge(
                        LineageNode.ofColumn(key.target(), key.targetColumns().get(i)),
                        LineageNode.ofColumn(name, key.columns().get(i)));
            }
        }
    }

    private void addViewEdges(CatalogRelation relation, ViewMetadata viewMetadata, ViewLineageResolver viewResolver) {
        LineageNode viewNode = LineageNode.ofTable(relation.getName());
        for (TableName dependency : viewMetadata.referencedColumns().keySet()) {
            addEdge(LineageNode.ofTable(dependency), viewNode);
            if (catalog.findRelation(dependency).isEmpty()) {
                untraceableViews.add(viewNode);
            }
        }
        viewResolver
                .resolveSources(relation, viewMetadata)
                .forEach((target, sources) -> sources.forEach(source -> addEdge(source, target)));
    }

    private void addRoutineCallEdges(CatalogRelation relation, ViewMetadata viewMetadata) {
        LineageNode viewNode = LineageNode.ofTable(relation.getName());
        RoutineDependencyAnalyzer.findDependencies(viewMetadata.calledRoutines(), catalog)
                .ifPresentOrElse(
                        dependencies -> dependencies.forEach(dependency -> addEdge(dependency, viewNode)),
                        () -> untraceableViews.add(viewNode));
    }

    private void addEdge(LineageNode from, LineageNode to) {
        targetsBySource.computeIfAbsent(from, _ -> new ArrayList<>()).add(to);
        sourcesByTarget.computeIfAbsent(to, _ -> new ArrayList<>()).add(from);
    }
}
