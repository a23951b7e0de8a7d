package dev.tabletalk.core.profiling;

import dev.tabletalk.core.profiling.CatalogRelation.CompositeType;
import dev.tabletalk.core.schema.Column;
import dev.tabletalk.core.schema.ColumnType;
import dev.tabletalk.core.schema.DataAccessPolicy;
import dev.tabletalk.core.schema.SchemaObjectVisibility;
import dev.tabletalk.core.schema.Table;
import dev.tabletalk.core.schema.TableName;
import dev.tabletalk.core.schema.TypeFamily;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/// Resolves the visibility of tables and columns. A node that an admin hides also hides everything derived from it,
/// regardless of `allow_columns`. A node that is hidden by default also hides what is derived from it, but propagation
/// stops at a column in `allow_columns`.
final class VisibilityResolver {
    private static final ColumnType ASSUMED_FIELD_TYPE = new ColumnType("text", TypeFamily.TEXT);

    private final DatabaseCatalog catalog;
    private final DataLineage lineage;
    private final Set<LineageNode> allowedNodes;
    private final Set<LineageNode> derivedFromAllowed;
    private final Set<LineageNode> adminHiddenNodes;
    private final Set<LineageNode> derivedFromAdminHidden;
    private final Set<LineageNode> sensitiveNodes = new HashSet<>();
    private final Set<LineageNode> derivedFromSensitive;
    private final Map<LineageNode, String> harmlessValuePatterns = new HashMap<>();

    /// Throws `OutageException` if `policy` hides a table or column that does not exist.
    VisibilityResolver(DatabaseCatalog catalog, DataLineage lineage, DataAccessPolicy policy) {
        this.catalog = catalog;
        this.lineage = lineage;
        var entryResolver = new AccessPolicyEntryResolver(catalog);
        allowedNodes = expandToTableHierarchy(entryResolver.resolveAllowedNodes(policy));
        adminHiddenNodes = expandToTableHierarchy(entryResolver.resolveHiddenNodes(policy));
        derivedFromAdminHidden = lineage.findDownstreamNodes(adminHiddenNodes, Set.of());
        derivedFromSensitive = lineage.findDownstreamNodes(lineage.getUntraceableViews(), allowedNodes);
        derivedFromAllowed = lineage.findDownstreamNodes(allowedNodes, Set.of());
        markNodesHiddenByDefault(findSensitiveNodesByName());
    }

    /// Returns the nodes in `allow_columns`, including those of partitions and inheritance children.
    Set<LineageNode> getAllowedNodes() {
        return allowedNodes;
    }

    /// Returns the columns with an ambiguous name, each with the pattern that its values must match. The caller
    /// must hide those for which sampling does not confirm that.
    Map<LineageNode, String> getHarmlessValuePatterns() {
        return harmlessValuePatterns;
    }

    /// Hides `nodes` by default because of their content, as determined by sampling.
    void hideSensitiveContent(Set<LineageNode> nodes) {
        markNodesHiddenByDefault(
                nodes.stream().filter(node -> !isContentAllowed(node)).collect(Collectors.toSet()));
    }

    /// Returns whether `node` is an allowed column or derived from one. A parent table does not count as
    /// derived from its children, because it also contains the rows of other tables.
    boolean isContentAllowed(LineageNode node) {
        return allowedNodes.contains(node)
                || (derivedFromAllowed.contains(node)
                        && catalog.getTableHierarchy(node.table()).size() == 1);
    }

    /// Returns whether `node` is hidden, but not by an admin, in a table that is not hidden as a whole.
    boolean isHiddenOnlyByDefault(LineageNode node) {
        return derivedFromSensitive.contains(node)
                && !derivedFromAdminHidden.contains(node)
                && resolveNodeVisibility(LineageNode.ofTable(node.table())) == SchemaObjectVisibility.VISIBLE;
    }

    void markNodesHiddenByDefault(Set<LineageNode> nodes) {
        Set<LineageNode> expandedNodes = expandToTableHierarchy(nodes);
        sensitiveNodes.addAll(expandedNodes);
        derivedFromSensitive.addAll(lineage.findDownstreamNodes(expandedNodes, allowedNodes));
    }

    Table applyVisibility(Table table) {
        LineageNode tableNode = LineageNode.ofTable(table.name());
        SchemaObjectVisibility tableVisibility = resolveNodeVisibility(tableNode);
        List<Column> columns = table.columns().stream()
                .map(column -> column.withVisibilityAndValues(
                        resolveColumnVisibility(table.name(), column, tableVisibility), column.values()))
                .toList();
        if (columns.stream().anyMatch(column -> !column.isHidden())) {
            return table.withVisibilityAndColumns(SchemaObjectVisibility.VISIBLE, columns);
        }
        return table.withVisibilityAndColumns(
                tableVisibility == SchemaObjectVisibility.VISIBLE && !columns.isEmpty()
                        ? columns.getFirst().visibility()
                        : tableVisibility,
                columns);
    }

    /// Returns the visibility of `column`. A column of a hidden table is hidden too, unless the table is only
    /// hidden by default and the column is in `allow_columns`.
    private SchemaObjectVisibility resolveColumnVisibility(
            TableName table, Column column, SchemaObjectVisibility tableVisibility) {
        LineageNode node = LineageNode.ofColumn(table, column.name());
        SchemaObjectVisibility columnVisibility = column.isHidden() ? column.visibility() : resolveNodeVisibility(node);
        boolean exempt = allowedNodes.contains(node) && !derivedFromAdminHidden.contains(LineageNode.ofTable(table));
        return columnVisibility != SchemaObjectVisibility.VISIBLE || exempt ? columnVisibility : tableVisibility;
    }

    private SchemaObjectVisibility resolveNodeVisibility(LineageNode node) {
        if (adminHiddenNodes.contains(node)) {
            return SchemaObjectVisibility.HIDDEN_BY_ADMIN;
        }
        if (derivedFromAdminHidden.contains(node)) {
            return SchemaObjectVisibility.HIDDEN_BY_ORIGIN;
        }
        if (derivedFromSensitive.contains(node)) {
            return sensitiveNodes.contains(node)
                    ? SchemaObjectVisibility.HIDDEN_BY_DEFAULT
                    : SchemaObjectVisibility.HIDDEN_BY_ORIGIN;
        }
        return SchemaObjectVisibility.VISIBLE;
    }

    private Set<LineageNode> findSensitiveNodesByName() {
        var classifier = new SensitivityClassifier();
        var businessClassifier = new BusinessColumnClassifier(catalog);
        Set<LineageNode> nodes = new HashSet<>();
        for (CatalogRelation relation : catalog.getRelations()) {
            if (SensitivityClassifier.isCredentialTable(relation.table())) {
                nodes.add(LineageNode.ofTable(relation.getName()));
            }
            // The parent of a partition decides for the columns that are sensitive by name in both.
            List<String> parentColumnNames = relation.table().partitionOf().flatMap(catalog::findRelation).stream()
                    .flatMap(parent -> classifier.findSensitiveColumns(parent.table()).stream())
                    .map(Column::name)
                    .toList();
            for (Column column : classifier.findSensitiveColumns(relation.table())) {
                LineageNode node = LineageNode.ofColumn(relation.getName(), column.name());
                if (!parentColumnNames.contains(column.name())
                        && !businessClassifier.isBusinessColumn(relation.table(), column)) {
                    BusinessColumnClassifier.findHarmlessValuePattern(relation.table(), column)
                            .ifPresentOrElse(
                                    pattern -> harmlessValuePatterns.put(node, pattern), () -> nodes.add(node));
                }
            }
            relation.domains().forEach((column, domains) -> {
                ColumnType type =
                        relation.table().findColumn(column).orElseThrow().type();
                if (domains.stream().anyMatch(domain -> SensitivityClassifier.isSensitive(domain, type))) {
                    nodes.add(LineageNode.ofColumn(relation.getName(), column));
                }
            });
            relation.compositeTypes().forEach((column, types) -> {
                if (types.stream().anyMatch(this::hasSensitiveField)) {
                    nodes.add(LineageNode.ofColumn(relation.getName(), column));
                }
            });
        }
        return nodes;
    }

    /// Returns whether `type` has a field with a sensitive name. Returns false for a table's row type, whose
    /// fields are classified as that table's columns.
    private boolean hasSensitiveField(CompositeType type) {
        return catalog.findRelation(type.name()).isEmpty()
                && type.fields().stream()
                        .anyMatch(field -> SensitivityClassifier.isSensitive(field, ASSUMED_FIELD_TYPE));
    }

    /// Returns `nodes` plus the corresponding nodes of each table's partitions and inheritance children.
    private Set<LineageNode> expandToTableHierarchy(Set<LineageNode> nodes) {
        return nodes.stream()
                .flatMap(node -> catalog.getTableHierarchy(node.table()).stream()
                        .map(member -> node.withTable(member.getName())))
                .collect(Collectors.toSet());
    }
}
