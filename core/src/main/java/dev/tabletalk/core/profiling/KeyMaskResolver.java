package dev.tabletalk.core.profiling;

import dev.tabletalk.core.profiling.KeyValueColumn.KeyValueMatchStrength;
import dev.tabletalk.core.profiling.SampledKey.SampledValueKind;
import dev.tabletalk.core.schema.AttributeKeyLocation;
import dev.tabletalk.core.schema.AttributeKeyLocation.FreeTextKeyLocation;
import dev.tabletalk.core.schema.AttributeKeyLocation.JsonDocumentKeyLocation;
import dev.tabletalk.core.schema.AttributeKeyLocation.LookupTableKeyLocation;
import dev.tabletalk.core.schema.AttributeKeyLocation.PseudonymKeyLocation;
import dev.tabletalk.core.schema.AttributeKeyLocation.SiblingColumnKeyLocation;
import dev.tabletalk.core.schema.AttributeKeyLocation.TextDocumentKeyLocation;
import dev.tabletalk.core.schema.AttributeKeyMask;
import dev.tabletalk.core.schema.Column;
import dev.tabletalk.core.schema.Table;
import dev.tabletalk.core.schema.TypeFamily;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;

/// Turns sampled keys into the key masks of columns. The guard applies a mask only where a query names the
/// table, so whatever else reads a column with sensitive keys, such as a view, must be hidden.
final class KeyMaskResolver {
    /// A document with more sensitive keys is a map whose keys are data, so the sample cannot list them all.
    private static final int MAX_HIDDEN_DOCUMENT_KEYS = 50;

    /// A column and the location of its keys.
    record KeyMaskTarget(LineageNode node, AttributeKeyLocation location) {}

    private final DatabaseCatalog catalog;
    private final DataLineage lineage;
    private final VisibilityResolver visibilityResolver;
    private final Set<String> hiddenColumnNames;
    private final Map<KeyMaskTarget, Set<String>> hiddenKeysByTarget;
    private final Map<LineageNode, List<AttributeKeyMask>> masksByNode = new HashMap<>();

    /// @param previousHiddenKeys the result of [#getHiddenKeys] for the previous profile
    KeyMaskResolver(
            DatabaseCatalog catalog,
            DataLineage lineage,
            VisibilityResolver visibilityResolver,
            Map<KeyMaskTarget, Set<String>> previousHiddenKeys) {
        this.catalog = catalog;
        this.lineage = lineage;
        this.visibilityResolver = visibilityResolver;
        hiddenKeysByTarget = new HashMap<>(previousHiddenKeys);
        hiddenColumnNames = findHiddenColumnNames();
    }

    /// Creates the masks for the keyed columns of `query`, and hides the columns that they cannot protect.
    void applySample(TableSamplingQuery query, TableSample sample) {
        Table table = query.getRelation().table();
        for (KeyValueColumn column : query.getKeyedColumns()) {
            var target = new KeyMaskTarget(LineageNode.ofColumn(table.name(), column.name()), column.location());
            List<SampledKey> keys = sample.keys().getOrDefault(column, List.of());
            Set<String> hiddenKeys = new TreeSet<>(hiddenKeysByTarget.getOrDefault(target, Set.of()));
            if (!keys.isEmpty()) {
                hiddenKeys.addAll(new SensitiveKeyClassifier(table, catalog.getTableSubject(table), hiddenColumnNames)
                        .findSensitiveKeys(column, keys));
            }
            if (SensitiveKeyClassifier.requiresHiding(column, catalog.getTableSubject(table), keys, hiddenKeys)) {
                visibilityResolver.hideSensitiveContent(Set.of(target.node()));
            }
            if (visibilityResolver.isContentAllowed(target.node())
                    || (hiddenKeys.isEmpty() && column.evidence() != KeyValueMatchStrength.CERTAIN)) {
                continue;
            }
            hiddenKeysByTarget.put(target, Set.copyOf(hiddenKeys));
            // Not remembered, because a later sample may find these keys in other documents too.
            hiddenKeys.addAll(SensitiveKeyClassifier.findKeysBesideContact(keys));
            var mask = new AttributeKeyMask(
                    column.location(),
                    List.copyOf(hiddenKeys),
                    listHarmlessKeys(keys, hiddenKeys),
                    hidesUnsampledKeys(column, hiddenKeys));
            if (canApplyMask(table, column.name(), mask)) {
                addMask(target.node(), mask);
            } else {
                visibilityResolver.markNodesHiddenByDefault(Set.of(target.node()));
            }
        }
    }

    List<AttributeKeyMask> getMasks(LineageNode node) {
        return List.copyOf(masksByNode.getOrDefault(node, List.of()));
    }

    Map<KeyMaskTarget, Set<String>> getHiddenKeys() {
        return hiddenKeysByTarget;
    }

    /// A column that has one sensitive key may have others that the sample missed.
    private static boolean hidesUnsampledKeys(KeyValueColumn column, Set<String> hiddenKeys) {
        return switch (column.location()) {
            case JsonDocumentKeyLocation _, PseudonymKeyLocation _ -> true;
            case SiblingColumnKeyLocation _, LookupTableKeyLocation _ ->
                !hiddenKeys.isEmpty() && KeyValueColumnFinder.hasValueName(column.name());
            case TextDocumentKeyLocation _, FreeTextKeyLocation _ -> false;
        };
    }

    /// Adds `mask` to `node` and to the same column of every table that shares rows with it.
    private void addMask(LineageNode node, AttributeKeyMask mask) {
        Set<LineageNode> maskedNodes = new HashSet<>();
        catalog.getTableHierarchy(node.table()).forEach(member -> maskedNodes.add(node.withTable(member.getName())));
        addMaskableAncestors(node, mask, maskedNodes);
        maskedNodes.removeIf(visibilityResolver.getAllowedNodes()::contains);
        for (LineageNode maskedNode : maskedNodes) {
            List<AttributeKeyMask> masks = masksByNode.computeIfAbsent(maskedNode, _ -> new ArrayList<>());
            if (!masks.contains(mask)) {
                masks.add(mask);
            }
        }
        if (mask.hidesListedOrUnsampledKeys()) {
            visibilityResolver.markNodesHiddenByDefault(maskedNodes.stream()
                    .flatMap(maskedNode -> lineage.getTargets(maskedNode).stream())
                    .filter(reader -> !maskedNodes.contains(reader))
                    .collect(Collectors.toSet()));
        }
    }

    private void addMaskableAncestors(LineageNode node, AttributeKeyMask mask, Set<LineageNode> maskedNodes) {
        catalog.findRelation(node.table()).stream()
                .flatMap(relation -> relation.parents().stream())
                .flatMap(parent -> catalog.findRelation(parent).stream())
                .filter(parent -> canApplyMask(parent.table(), node.column().orElseThrow(), mask))
                .forEach(parent -> {
                    maskedNodes.add(node.withTable(parent.getName()));
                    addMaskableAncestors(node.withTable(parent.getName()), mask, maskedNodes);
                });
    }

    private static boolean canApplyMask(Table table, String columnName, AttributeKeyMask mask) {
        boolean hasCompleteKeys =
                mask.hiddenKeys().stream().allMatch(key -> key.length() < KeySamplingSqlBuilder.MAX_KEY_LENGTH);
        return hasCompleteKeys
                && table.findColumn(columnName)
                        .filter(column -> switch (mask.location()) {
                            case JsonDocumentKeyLocation _ ->
                                column.type().family() == TypeFamily.JSON
                                        && mask.hiddenKeys().size() <= MAX_HIDDEN_DOCUMENT_KEYS;
                            case TextDocumentKeyLocation _, FreeTextKeyLocation _ ->
                                mask.hiddenKeys().size() <= MAX_HIDDEN_DOCUMENT_KEYS;
                            case PseudonymKeyLocation _ -> true;
                            case SiblingColumnKeyLocation(String keyColumn) ->
                                table.findColumn(keyColumn).isPresent();
                            case LookupTableKeyLocation lookup ->
                                table.findColumn(lookup.referenceColumn()).isPresent();
                        })
                        .isPresent();
    }

    private static List<String> listHarmlessKeys(List<SampledKey> keys, Set<String> hiddenKeys) {
        return keys.stream()
                .filter(key -> key.valueKind() != SampledValueKind.FIELD_NAME)
                .map(SampledKey::name)
                .filter(name -> !hiddenKeys.contains(name))
                .distinct()
                .sorted()
                .toList();
    }

    private Set<String> findHiddenColumnNames() {
        Map<Boolean, Set<String>> namesByHidden = catalog.getRelations().stream()
                .map(relation -> visibilityResolver.applyVisibility(relation.table()))
                .filter(table -> !table.isHidden())
                .flatMap(table -> table.columns().stream())
                .collect(Collectors.partitioningBy(
                        Column::isHidden, Collectors.mapping(Column::name, Collectors.toSet())));
        Set<String> names = new HashSet<>(namesByHidden.getOrDefault(true, Set.of()));
        names.removeAll(namesByHidden.getOrDefault(false, Set.of()));
        return names;
    }
}
