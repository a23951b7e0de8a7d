package dev.tabletalk.core.sql.analyzer;

import dev.tabletalk.core.schema.Schema;
import dev.tabletalk.core.schema.Table;
import dev.tabletalk.core.schema.TableName;
import dev.tabletalk.core.sql.lexer.SqlQuoter;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.SequencedMap;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/// Suggests the joins that lead from a query's tables to a table that has an unknown column.
final class ColumnJoinSuggester {
    private static final int MAX_JOIN_COUNT = 2;

    /// The `JOIN` clauses that end at `table`, which they call `alias`.
    private record SuggestedJoinChain(String sql, Table table, String alias, boolean oneToMany) {
        SuggestedJoinChain withJoin(ForeignKeyJoin join) {
            String targetAlias = join.target().name().name();
            String condition = IntStream.range(0, join.columns().size())
                    .mapToObj(index ->
                            formatColumn(targetAlias, join.targetColumns().get(index)) + " = "
                                    + formatColumn(alias, join.columns().get(index)))
                    .collect(Collectors.joining(" AND "));
            return new SuggestedJoinChain(
                    "%s JOIN %s ON %s"
                            .formatted(
                                    sql, SqlQuoter.quoteTableName(join.target().name()), condition),
                    join.target(),
                    targetAlias,
                    oneToMany || join.oneToMany());
        }
    }

    private ColumnJoinSuggester() {}

    /// Returns a hint with the shortest chain of joins to `columnName`, preferring one that repeats no
    /// rows.
    static Optional<String> suggestJoins(String columnName, SequencedMap<String, Table> tablesByAlias, Schema schema) {
        Set<TableName> joinedTables =
                tablesByAlias.values().stream().map(Table::name).collect(Collectors.toSet());
        List<SuggestedJoinChain> chains = tablesByAlias.entrySet().stream()
                .map(entry -> new SuggestedJoinChain("", entry.getValue(), entry.getKey(), false))
                .toList();
        List<SuggestedJoinChain> candidates = new ArrayList<>();
        for (int joinCount = 1; joinCount <= MAX_JOIN_COUNT; joinCount++) {
            chains = chains.stream()
                    .flatMap(chain -> Stream.concat(
                                    ForeignKeyJoin.findParentJoins(chain.table(), schema),
                                    ForeignKeyJoin.findChildJoins(chain.table(), schema))
                            .filter(join -> !joinedTables.contains(join.target().name()))
                            .map(chain::withJoin))
                    .toList();
            candidates.addAll(chains);
            chains.forEach(chain -> joinedTables.add(chain.table().name()));
        }
        return candidates.stream()
                .filter(chain -> chain.table().hasVisibleColumn(columnName))
                .min(Comparator.comparing(SuggestedJoinChain::oneToMany))
                .map(chain -> " For %s, add%s.%s"
                        .formatted(
                                formatColumn(chain.alias(), columnName),
                                chain.sql(),
                                chain.oneToMany() ? " That join can repeat rows." : ""));
    }

    private static String formatColumn(String alias, String column) {
        return SqlQuoter.quoteIdentifier(alias) + "." + SqlQuoter.quoteIdentifier(column);
    }
}
