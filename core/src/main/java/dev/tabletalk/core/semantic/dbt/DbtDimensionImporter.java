package dev.tabletalk.core.semantic.dbt;

import dev.tabletalk.core.semantic.dbt.DbtEntityGraph.EntityJoin;
import dev.tabletalk.core.semantic.dbt.DbtSemanticModel.DbtDimension;
import dev.tabletalk.core.semantic.model.DimensionDefinition;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;

/// Imports the dimensions of all semantic models.
///
/// A name that several entities share, such as `status`, means the one nearest to a metric. Each is
/// also imported with its entity as a prefix, such as `customer_status`.
record DbtDimensionImporter(DbtEntityGraph graph) {
    List<DimensionDefinition> importDimensions(Consumer<SkippedDbtEntry> skippedSink) {
        Map<String, Set<String>> entitiesByName = new HashMap<>();
        graph.getModels()
                .forEach(model -> model.dimensions()
                        .forEach(dimension -> entitiesByName
                                .computeIfAbsent(dimension.name(), _ -> new HashSet<>())
                                .add(model.primaryEntity())));
        List<DimensionDefinition> definitions = new ArrayList<>();
        for (DbtSemanticModel model : graph.getModels()) {
            List<EntityJoin> roleJoins = findRoleJoins(model);
            for (DbtDimension dimension : model.dimensions()) {
                String qualifiedName = model.primaryEntity() + "__" + dimension.name();
                boolean isShared =
                        entitiesByName.getOrDefault(dimension.name(), Set.of()).size() > 1;
                try {
                    buildExpressionsByTable(model, dimension, roleJoins).forEach((table, sql) -> {
                        List<String> synonyms = Stream.concat(dimension.label().stream(), Stream.of(qualifiedName))
                                .toList();
                        String name = isShared ? model.primaryEntity() + "_" + dimension.name() : dimension.name();
                        definitions.add(new DimensionDefinition(
                                name, table, sql, synonyms, dimension.description(), List.of()));
                        if (isShared && roleJoins.isEmpty()) {
                            definitions.add(
                                    new DimensionDefinition(dimension.name(), table, sql, List.of(), "", List.of()));
                        }
                    });
                } catch (UnsupportedEntryException e) {
                    skippedSink.accept(e.toSkippedEntry("dimension", qualifiedName));
                }
            }
        }
        return definitions.stream().distinct().toList();
    }

    /// A role's dimensions belong to the tables that refer to it, because other keys lead to its table
    /// too.
    private static Map<String, String> buildExpressionsByTable(
            DbtSemanticModel model, DbtDimension dimension, List<EntityJoin> roleJoins) {
        if (model.isSlowlyChanging()
                && model.defaultTimeDimension().isEmpty()
                && model.measures().isEmpty()) {
            throw new UnsupportedEntryException("It belongs to the slowly changing dimension " + model.name() + ".");
        }
        if (roleJoins.isEmpty()) {
            return Map.of(model.getTable(), dimension.formatValue());
        }
        Map<String, String> expressionsByTable = new LinkedHashMap<>();
        roleJoins.forEach(join -> expressionsByTable.put(
                join.source().getTable(),
                DbtEntityGraph.formatJoinedExpression(List.of(join), dimension.formatValue())));
        return Collections.unmodifiableMap(expressionsByTable);
    }

    /// Returns the joins to `model` if it only gives a role, such as referrer, to the table of another
    /// model.
    private List<EntityJoin> findRoleJoins(DbtSemanticModel model) {
        boolean isRole = model.measures().isEmpty()
                && model.defaultTimeDimension().isEmpty()
                && graph.getModels().stream()
                        .anyMatch(other -> other.relation().equals(model.relation())
                                && !other.primaryEntity().equals(model.primaryEntity()));
        return isRole
                ? graph.streamJoins()
                        .filter(join -> join.target().name().equals(model.name())
                                && join.entityName().equals(model.primaryEntity()))
                        .toList()
                : List.of();
    }
}
