package dev.tabletalk.core.profiling;

import dev.tabletalk.core.profiling.CatalogRelation.CatalogRoutine;
import dev.tabletalk.core.schema.NameResolutionCatalog;
import dev.tabletalk.core.schema.Table;
import dev.tabletalk.core.schema.TableName;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/// A snapshot of a database's `pg_catalog`.
final class DatabaseCatalog {
    private final String fingerprint;
    private final NameResolutionCatalog namespace;
    private final List<CatalogRelation> relations;
    private final Map<TableName, CatalogRelation> relationsByName = new HashMap<>();
    private final Map<String, List<CatalogRelation>> relationsByFoldedName;
    private final Map<String, List<CatalogRoutine>> routinesByFoldedName;
    private final Map<TableName, TableEntityKind> subjectsByName = new HashMap<>();
    private final Map<TableName, List<CatalogRelation>> childrenByParent = new HashMap<>();

    DatabaseCatalog(
            String fingerprint,
            NameResolutionCatalog namespace,
            List<CatalogRelation> relations,
            List<CatalogRoutine> routines) {
        this.fingerprint = fingerprint;
        this.namespace = namespace;
        this.relations = relations;
        relationsByFoldedName = relations.stream()
                .collect(Collectors.groupingBy(relation ->
                        IdentifierNormalizer.foldCase(relation.getName().name())));
        routinesByFoldedName = routines.stream()
                .collect(Collectors.groupingBy(routine -> IdentifierNormalizer.foldCase(routine.name())));
        for (CatalogRelation relation : relations) {
            relationsByName.put(relation.getName(), relation);
            relation.parents()
                    .forEach(parent -> childrenByParent
                            .computeIfAbsent(parent, _ -> new ArrayList<>())
                            .add(relation));
        }
    }

    String getFingerprint() {
        return fingerprint;
    }

    NameResolutionCatalog getNamespace() {
        return namespace;
    }

    List<CatalogRelation> getRelations() {
        return relations;
    }

    /// Returns the relation called `name`, or empty for a system catalog or an extension's view.
    Optional<CatalogRelation> findRelation(TableName name) {
        return Optional.ofNullable(relationsByName.get(name));
    }

    TableEntityKind getTableSubject(Table table) {
        return subjectsByName.computeIfAbsent(table.name(), _ -> TableEntityKind.of(table));
    }

    /// Returns the relations called `name` in any schema, ignoring case.
    List<CatalogRelation> findRelationsByName(String name) {
        return relationsByFoldedName.getOrDefault(IdentifierNormalizer.foldCase(name), List.of());
    }

    /// Returns the routines called `name` in any schema, ignoring case.
    List<CatalogRoutine> findRoutinesByName(String name) {
        return routinesByFoldedName.getOrDefault(IdentifierNormalizer.foldCase(name), List.of());
    }

    /// Returns the table `name` and, recursively, its partitions and inheritance children, whose rows a query on
    /// the table also reads.
    List<CatalogRelation> getTableHierarchy(TableName name) {
        List<CatalogRelation> hierarchy =
                new ArrayList<>(findRelation(name).stream().toList());
        for (int index = 0; index < hierarchy.size(); index++) {
            hierarchy.addAll(childrenByParent.getOrDefault(hierarchy.get(index).getName(), List.of()));
        }
        return hierarchy;
    }
}
