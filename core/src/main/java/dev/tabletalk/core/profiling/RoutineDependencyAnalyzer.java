package dev.tabletalk.core.profiling;

import dev.tabletalk.core.profiling.CatalogRelation.CatalogRoutine;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/// Estimates what a function may read from the tokens of its source, because PostgreSQL does not record those
/// dependencies. Every token that matches the name of a table, column or function is treated as a reference to it.
final class RoutineDependencyAnalyzer {
    private static final Pattern TOKEN = Pattern.compile("\"[^\"\\n]+\"|[\\p{L}_][\\p{L}\\p{N}_$]*|[.,*(%]");
    private static final Pattern UNANALYZABLE_TOKEN =
            Pattern.compile("execute|pg_(?!catalog$|temp$|sleep$|typeof$).*|information_schema");

    /// Matches constructs that read columns without naming them.
    private static final Pattern IMPLICIT_COLUMN_READ =
            Pattern.compile("(?:select|distinct|all|\\.|,) \\*|distinct on|\\bnatural\\b|\\browtype\\b");

    private static final Set<String> NON_ALIAS_TOKENS = Set.of(
            "where", "join", "left", "right", "inner", "full", "cross", "on", "using", "group", "order", "limit",
            "into", "union", "end", "return", "loop", ",");

    private final List<String> tokens;

    private RoutineDependencyAnalyzer(String source) {
        tokens = TOKEN.matcher(source)
                .results()
                .map(MatchResult::group)
                .map(token -> IdentifierNormalizer.foldCase(token.replace("\"", "")))
                .toList();
    }

    /// Returns every node that `routines` may read, directly or through other routines. Returns empty if one of
    /// them cannot be analyzed.
    static Optional<Set<LineageNode>> findDependencies(List<CatalogRoutine> routines, DatabaseCatalog catalog) {
        Set<LineageNode> dependencies = new HashSet<>();
        Set<CatalogRoutine> visited = new HashSet<>(routines);
        Deque<CatalogRoutine> pending = new ArrayDeque<>(visited);
        while (!pending.isEmpty()) {
            Optional<RoutineDependencyAnalyzer> body = pending.pop().source().map(RoutineDependencyAnalyzer::new);
            if (body.isEmpty() || body.get().tokens.stream().anyMatch(UNANALYZABLE_TOKEN.asMatchPredicate())) {
                return Optional.empty();
            }
            for (String word : new HashSet<>(body.get().tokens)) {
                catalog.findRelationsByName(word)
                        .forEach(table -> dependencies.addAll(body.get().findReferencedNodes(table)));
                catalog.findRoutinesByName(word).stream().filter(visited::add).forEach(pending::add);
            }
        }
        return Optional.of(dependencies);
    }

    private List<LineageNode> findReferencedNodes(CatalogRelation table) {
        boolean readsAllColumns =
                IMPLICIT_COLUMN_READ.matcher(String.join(" ", tokens)).find() || hasWholeRowReference(table);
        Stream<LineageNode> columns = table.getColumnNodes().stream()
                .filter(node -> readsAllColumns
                        || tokens.contains(
                                IdentifierNormalizer.foldCase(node.column().orElseThrow())));
        return Stream.concat(Stream.of(LineageNode.ofTable(table.getName())), columns)
                .toList();
    }

    /// Returns whether `table` or its alias appears anywhere except after `FROM` or `JOIN` or as the qualifier of
    /// one of its columns.
    private boolean hasWholeRowReference(CatalogRelation table) {
        String name = IdentifierNormalizer.foldCase(table.getName().name());
        Set<String> nameAndAliases = new HashSet<>(Set.of(name));
        Set<Integer> declarationIndexes = new HashSet<>();
        for (int index = 0; index < tokens.size(); index++) {
            String keyword = getToken(getToken(index - 1).equals(".") ? index - 3 : index - 1);
            if (getToken(index).equals(name) && (keyword.equals("from") || keyword.equals("join"))) {
                declarationIndexes.add(index);
                int aliasIndex = getToken(index + 1).equals("as") ? index + 2 : index + 1;
                if (!NON_ALIAS_TOKENS.contains(getToken(aliasIndex))) {
                    nameAndAliases.add(getToken(aliasIndex));
                    // An alias with a column list renames the columns, so it counts as a reference to all of them.
                    declarationIndexes.add(getToken(aliasIndex + 1).equals("(") ? index : aliasIndex);
                }
            }
        }
        Set<String> columns = table.table().columns().stream()
                .map(column -> IdentifierNormalizer.foldCase(column.name()))
                .collect(Collectors.toSet());
        return IntStream.range(0, tokens.size())
                .filter(index -> nameAndAliases.contains(getToken(index)) && !declarationIndexes.contains(index))
                .anyMatch(index -> !getToken(index + 1).equals(".") || !columns.contains(getToken(index + 2)));
    }

    private String getToken(int index) {
        return index >= 0 && index < tokens.size() ? tokens.get(index) : "";
    }
}
