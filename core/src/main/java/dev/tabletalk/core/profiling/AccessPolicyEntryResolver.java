package dev.tabletalk.core.profiling;

import static java.util.stream.Collectors.joining;

import dev.tabletalk.core.error.OutageException;
import dev.tabletalk.core.error.ProblemCode;
import dev.tabletalk.core.schema.DataAccessPolicy;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/// Resolves the entries of a policy to tables and columns.
final class AccessPolicyEntryResolver {
    private record HiddenObjectPolicyEntry(String kind, String text) {}

    private final DatabaseCatalog catalog;

    AccessPolicyEntryResolver(DatabaseCatalog catalog) {
        this.catalog = catalog;
    }

    /// Returns the nodes in `hide_tables` and `hide_columns`. Throws `OutageException` if an entry matches
    /// nothing: after a typo or a rename the data that it should hide is visible, so no question may be answered.
    Set<LineageNode> resolveHiddenNodes(DataAccessPolicy policy) {
        Map<HiddenObjectPolicyEntry, List<LineageNode>> matches = new LinkedHashMap<>();
        policy.hideTables()
                .forEach(entry -> matches.put(new HiddenObjectPolicyEntry("table", entry), resolveTableEntry(entry)));
        policy.hideColumns()
                .forEach(entry -> matches.put(new HiddenObjectPolicyEntry("column", entry), resolveColumnEntry(entry)));
        List<HiddenObjectPolicyEntry> unmatched = matches.entrySet().stream()
                .filter(match -> match.getValue().isEmpty())
                .map(Map.Entry::getKey)
                .toList();
        if (!unmatched.isEmpty()) {
            throw createMismatchException(unmatched);
        }
        return matches.values().stream().flatMap(List::stream).collect(Collectors.toSet());
    }

    private static OutageException createMismatchException(List<HiddenObjectPolicyEntry> entries) {
        String missing = entries.stream()
                .map(entry -> "the " + entry.kind() + " " + entry.text())
                .collect(joining(" and "));
        String removals = entries.stream()
                .map(entry -> "\"%s\" from hide_%ss".formatted(entry.text(), entry.kind()))
                .collect(joining(" and "));
        return new OutageException(
                ProblemCode.POLICY_MISMATCH,
                "The settings hide " + missing
                        + ", which this database does not have. So that a typo or a rename cannot"
                        + " expose anything, no question is answered until an admin corrects the settings. If it was dropped, remove "
                        + removals
                        + ". Otherwise correct the name: table or schema.table, and table.column or schema.table.column.");
    }

    /// Returns the nodes in `allow_columns`. An entry that matches nothing is ignored, because it exposes no data.
    Set<LineageNode> resolveAllowedNodes(DataAccessPolicy policy) {
        return policy.allowColumns().stream()
                .flatMap(entry -> resolveColumnEntry(entry).stream())
                .collect(Collectors.toSet());
    }

    private List<LineageNode> resolveTableEntry(String entry) {
        return findMatchingNodes(entry, table -> Stream.of(LineageNode.ofTable(table.getName())));
    }

    private List<LineageNode> resolveColumnEntry(String entry) {
        if (entry.strip().endsWith(".*")) {
            return findMatchingNodes(
                            entry.substring(0, entry.lastIndexOf('.')),
                            table -> Stream.of(LineageNode.ofTable(table.getName())))
                    .stream()
                    .flatMap(tableNode -> Stream.concat(
                            Stream.of(tableNode),
                            catalog.findRelation(tableNode.table()).orElseThrow().getColumnNodes().stream()))
                    .toList();
        }
        return findMatchingNodes(entry, table -> table.getColumnNodes().stream());
    }

    /// Returns the nodes that `entry` names. Case is ignored only if there is no exact match. An entry without a
    /// schema applies to all schemas.
    private List<LineageNode> findMatchingNodes(
            String entry, Function<CatalogRelation, Stream<LineageNode>> nodeExtractor) {
        String expectedName = unquoteIdentifiers(entry.strip());
        List<LineageNode> candidates =
                findCandidateTables(expectedName).flatMap(nodeExtractor).toList();
        List<LineageNode> exactMatches = candidates.stream()
                .filter(node -> listQualifiedNames(node).anyMatch(expectedName::equals))
                .toList();
        return exactMatches.isEmpty()
                ? candidates.stream()
                        .filter(node -> listQualifiedNames(node).anyMatch(expectedName::equalsIgnoreCase))
                        .toList()
                : exactMatches;
    }

    /// Returns the relations that `entry` may refer to. A name may contain dots, so any contiguous range of
    /// dot-separated segments may be the table name.
    private Stream<CatalogRelation> findCandidateTables(String entry) {
        List<String> segments = List.of(entry.split("\\.", -1));
        Set<String> candidateNames = new LinkedHashSet<>();
        for (int startIndex = 0; startIndex < segments.size(); startIndex++) {
            for (int endIndex = startIndex + 1; endIndex <= segments.size(); endIndex++) {
                candidateNames.add(String.join(".", segments.subList(startIndex, endIndex)));
            }
        }
        return candidateNames.stream().flatMap(candidateName -> catalog.findRelationsByName(candidateName).stream());
    }

    private static Stream<String> listQualifiedNames(LineageNode node) {
        String column = node.column().map(name -> "." + name).orElse("");
        return Stream.of(node.table().name() + column, node.table() + column);
    }

    private static String unquoteIdentifiers(String entry) {
        return entry.replaceAll("(?<=^|\\.)\"|\"(?=\\.|$)", "").replace("\"\"", "\"");
    }
}
