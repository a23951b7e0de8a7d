package dev.tabletalk.core.profiling;

import dev.tabletalk.core.profiling.CatalogRelation.ViewMetadata;
import dev.tabletalk.core.schema.Schema;
import dev.tabletalk.core.schema.SchemaObjectVisibility;
import dev.tabletalk.core.schema.Table;
import dev.tabletalk.core.sql.analyzer.ResolvedField;
import dev.tabletalk.core.sql.analyzer.ResolvedQuery;
import dev.tabletalk.core.sql.analyzer.SourceColumn;
import dev.tabletalk.core.sql.ast.WindowSpecification;
import dev.tabletalk.core.sql.lexer.SqlException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/// Resolves the source columns of each column of a view.
final class ViewLineageResolver {
    private final DatabaseCatalog catalog;

    /// The schema with nothing hidden. A view runs with its owner's privileges, so its definition may reference
    /// objects that the login cannot read.
    private final Schema unrestrictedSchema;

    ViewLineageResolver(DatabaseCatalog catalog) {
        this.catalog = catalog;
        unrestrictedSchema = new Schema(
                catalog.getNamespace(),
                catalog.getRelations().stream()
                        .map(relation -> markTableAndColumnsVisible(relation.table()))
                        .toList());
    }

    /// Returns the source nodes of each node of the view. If the definition cannot be resolved per column, maps
    /// the whole view to every column that it reads.
    Map<LineageNode, Set<LineageNode>> resolveSources(CatalogRelation relation, ViewMetadata viewMetadata) {
        return viewMetadata
                .definition()
                .flatMap(definition -> resolveSourcesByColumn(relation, definition))
                .orElseGet(() -> Map.of(LineageNode.ofTable(relation.getName()), findReferencedColumns(viewMetadata)));
    }

    private Optional<Map<LineageNode, Set<LineageNode>>> resolveSourcesByColumn(
            CatalogRelation view, String definition) {
        List<LineageNode> columns = view.getColumnNodes();
        ResolvedQuery query;
        try {
            query = ResolvedQuery.of(definition, unrestrictedSchema);
        } catch (SqlException _) {
            return Optional.empty();
        }
        List<ResolvedField> outputs = query.getOutputFields();
        if (!query.isFullyResolved() || outputs.size() != columns.size()) {
            return Optional.empty();
        }
        var predicateAnalyzer = new ViewPredicateAnalyzer(query);
        Map<LineageNode, Set<LineageNode>> origins = new HashMap<>();
        origins.put(LineageNode.ofTable(view.getName()), toLineageNodes(predicateAnalyzer.getDisclosedColumns()));
        for (int i = 0; i < columns.size(); i++) {
            origins.put(
                    columns.get(i),
                    toLineageNodes(predicateAnalyzer.expandToEqualColumns(findOutputSources(outputs.get(i), query))));
        }
        return Optional.of(origins);
    }

    private Set<LineageNode> findReferencedColumns(ViewMetadata viewMetadata) {
        Set<LineageNode> referencedNodes = new HashSet<>();
        viewMetadata.referencedColumns().forEach((table, columns) -> {
            columns.forEach(column -> referencedNodes.add(LineageNode.ofColumn(table, column)));
            if (viewMetadata.readsWholeRows()) {
                catalog.findRelation(table)
                        .ifPresent(sourceRelation -> referencedNodes.addAll(sourceRelation.getColumnNodes()));
            }
        });
        return referencedNodes;
    }

    /// Returns the source columns of `output`. A named window is defined separately from the calls that use it, so
    /// its columns count for every computed column.
    private static Set<SourceColumn> findOutputSources(ResolvedField output, ResolvedQuery query) {
        Stream<SourceColumn> namedWindowSources = output.findTableField().isPresent()
                ? Stream.empty()
                : query.getSyntaxTree()
                        .findNodes(WindowSpecification.class)
                        .filter(windowSpecification ->
                                windowSpecification.name().isPresent())
                        .flatMap(windowSpecification -> query.collectSourceColumns(windowSpecification).stream());
        return Stream.concat(output.origins().stream(), namedWindowSources).collect(Collectors.toSet());
    }

    private static Set<LineageNode> toLineageNodes(Set<SourceColumn> columns) {
        return columns.stream()
                .map(source -> LineageNode.ofColumn(source.table(), source.column()))
                .collect(Collectors.toSet());
    }

    private static Table markTableAndColumnsVisible(Table table) {
        return table.withVisibilityAndColumns(
                SchemaObjectVisibility.VISIBLE,
                table.columns().stream()
                        .map(column -> column.withVisibilityAndValues(SchemaObjectVisibility.VISIBLE, column.values()))
                        .toList());
    }
}
