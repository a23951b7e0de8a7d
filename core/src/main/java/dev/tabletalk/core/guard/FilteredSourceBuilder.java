package dev.tabletalk.core.guard;

import dev.tabletalk.core.error.Problem;
import dev.tabletalk.core.guard.TableFilterCompiler.CompiledRowCondition;
import dev.tabletalk.core.guard.TableFilterGraph.ReachingTableFilters;
import dev.tabletalk.core.guard.TableFilterUsage.UnappliedTableFilter;
import dev.tabletalk.core.schema.Column;
import dev.tabletalk.core.schema.ForeignKey;
import dev.tabletalk.core.schema.Schema;
import dev.tabletalk.core.schema.Table;
import dev.tabletalk.core.schema.Table.TableKind;
import dev.tabletalk.core.schema.TableFilter;
import dev.tabletalk.core.schema.TableName;
import dev.tabletalk.core.schema.TypeFamily;
import dev.tabletalk.core.sql.lexer.SqlException;
import dev.tabletalk.core.sql.lexer.SqlQuoter;
import dev.tabletalk.core.sql.lexer.Token;
import dev.tabletalk.core.sql.parser.SqlStatementSizeLimits;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/// Builds the `FROM` and `WHERE` clauses through which one query reads each table, so that it sees only
/// the rows that the table filters admit. Records how the filters were used. Not thread-safe.
final class FilteredSourceBuilder {
    private final TrustedSqlResolver trustedResolver;
    private final TableFilterGraph graph;
    private final TableFilterCompiler compiler;
    private final Optional<StoredTimestampZone> timestampZone;
    private final Set<TableFilter> liftableFilters;
    private final Map<TableName, Optional<FilteredRowSource>> sourcesByTable = new HashMap<>();
    private final Map<TableFilter, CompiledRowCondition> appliedConditions = new LinkedHashMap<>();
    private final Set<TableFilter> liftedFilters = new LinkedHashSet<>();
    private final Set<UnappliedTableFilter> unappliedFilters = new LinkedHashSet<>();

    /// The rows of a table that meet all `conditions`.
    ///
    /// @param inlinedView the filtered definition, with an alias, that replaces a view
    record FilteredRowSource(Optional<String> inlinedView, List<String> conditions) {}

    /// @param liftedTables the tables whose filters are lifted. For a table without a filter of its
    ///     own, the filters that reach it are lifted.
    FilteredSourceBuilder(
            TrustedSqlResolver trustedResolver,
            TableFilterGraph graph,
            TableFilterCompiler compiler,
            Optional<StoredTimestampZone> timestampZone,
            List<Table> liftedTables) {
        this.trustedResolver = trustedResolver;
        this.graph = graph;
        this.compiler = compiler;
        this.timestampZone = timestampZone;
        liftableFilters = liftedTables.stream()
                .flatMap(table -> graph.findOwnFilters(table.name()).isEmpty()
                        ? Stream.concat(
                                graph.findReachingFilters(table.name()).streamFilters(), streamSourceFilters(table))
                        : graph.findOwnFilters(table.name()).stream())
                .collect(Collectors.toSet());
    }

    /// Returns empty if no filter restricts `table`.
    ///
    /// @throws SqlException if a filter that restricts it is invalid
    Optional<FilteredRowSource> findFilteredSource(Table table) {
        if (graph.isEmpty()) {
            return Optional.empty();
        }
        if (!sourcesByTable.containsKey(table.name())) {
            // The first entry ends the recursion for views that are defined in terms of each other.
            sourcesByTable.put(table.name(), Optional.empty());
            sourcesByTable.put(table.name(), buildFilteredSource(table));
        }
        return sourcesByTable.getOrDefault(table.name(), Optional.empty());
    }

    TableFilterUsage getUsage() {
        return new TableFilterUsage(
                List.copyOf(appliedConditions.keySet()), List.copyOf(liftedFilters), List.copyOf(unappliedFilters));
    }

    private Optional<FilteredRowSource> buildFilteredSource(Table table) {
        ReachingTableFilters reachingFilters = graph.findReachingFilters(table.name());
        List<TableFilter> sourceFilters = streamSourceFilters(table).toList();
        Stream.concat(reachingFilters.streamFilters(), sourceFilters.stream())
                .filter(liftableFilters::contains)
                .forEach(liftedFilters::add);

        Optional<String> inlinedView =
                liftableFilters.containsAll(sourceFilters) ? Optional.empty() : inlineView(table);
        List<TableFilter> missedFilters = new ArrayList<>(inlinedView.isPresent() ? List.of() : sourceFilters);
        if (trustedResolver.readsTableFunction(table)) {
            missedFilters.addAll(trustedResolver.getUnrestrictedSchema().getTableFilters());
        }
        reachingFilters.paths().forEach(path -> missedFilters.remove(path.filter()));
        missedFilters.addAll(reachingFilters.truncatedFilters());
        missedFilters.removeAll(liftableFilters);
        missedFilters.forEach(filter -> unappliedFilters.add(new UnappliedTableFilter(table.name(), filter)));

        String row = inlinedView.isPresent()
                ? SqlQuoter.quoteIdentifier(table.name().name())
                : SqlQuoter.quoteTableName(table.name());
        List<String> conditions = reachingFilters.paths().stream()
                .filter(path -> !liftableFilters.contains(path.filter()))
                .map(path -> path.keys().isEmpty()
                        ? applyFilter(path.filter()).renderSql(row)
                        : "NOT " + buildExclusionTest(table, row, path.keys(), applyFilter(path.filter())))
                .toList();
        return inlinedView.isEmpty() && conditions.isEmpty()
                ? Optional.empty()
                : Optional.of(new FilteredRowSource(inlinedView, conditions));
    }

    /// Returns the filters that reach the tables that `view` reads.
    private Stream<TableFilter> streamSourceFilters(Table view) {
        return trustedResolver.findViewSources(view).stream()
                .flatMap(source -> graph.findReachingFilters(source.name()).streamFilters())
                .distinct();
    }

    /// Returns the definition of `view` with its tables filtered. Returns empty unless running the
    /// definition as the login gives the rows of the view, which runs as its owner and may be
    /// materialized. Losing a `security_barrier` discloses nothing, because a view of a hidden table is
    /// itself hidden.
    private Optional<String> inlineView(Table view) {
        Schema schema = trustedResolver.getUnrestrictedSchema();
        if (view.kind() != TableKind.VIEW
                || view.hasKeyMasks()
                || trustedResolver.findViewSources(view).stream()
                        .anyMatch(source ->
                                !schema.getRowSecuredSources(source.name()).isEmpty())) {
            return Optional.empty();
        }
        return trustedResolver.resolveViewDefinition(view).map(definition -> {
            List<Token> tokens = SqlStatementSizeLimits.tokenizeWithinLimits(definition.getSql());
            var rewriter = new TokenRewriter(tokens);
            new TableReferenceRewriter(definition, rewriter, tokens, this).rewriteTableReferences();
            return "(%s) AS %s (%s)"
                    .formatted(
                            rewriter.renderStatement(),
                            SqlQuoter.quoteIdentifier(view.name().name()),
                            formatColumnList(
                                    view.columns().stream().map(Column::name).toList()));
        });
    }

    private CompiledRowCondition applyFilter(TableFilter filter) {
        try {
            return appliedConditions.computeIfAbsent(
                    filter, _ -> compiler.compileCondition(filter.table(), filter.condition(), timestampZone));
        } catch (SqlException e) {
            Problem problem = TableFilterUsage.createInvalidFilterProblem(
                    filter.table(), e.toProblem().message());
            throw new SqlException(problem.code(), problem.message());
        }
    }

    /// Returns a test of whether `keys` lead from `row` of `table` to a row that fails `condition`. It
    /// is false for a key that is NULL or matches no row. PostgreSQL plans it as a join, because it
    /// contains no `OR`.
    private String buildExclusionTest(Table table, String row, List<ForeignKey> keys, CompiledRowCondition condition) {
        ForeignKey key = keys.getFirst();
        Table target =
                trustedResolver.getUnrestrictedSchema().findTable(key.target()).orElseThrow();
        String targetRow = SqlQuoter.quoteTableName(target.name());
        if (keys.size() > 1) {
            return buildReferenceTest(
                    table,
                    row,
                    key,
                    target,
                    buildExclusionTest(target, targetRow, keys.subList(1, keys.size()), condition));
        }
        String exclusion = condition.renderSql(targetRow) + " IS NOT TRUE";
        if (!target.primaryKey().equals(key.targetColumns())) {
            // The key may be unique only among the admitted rows, as in a history table that is filtered to
            // its current versions.
            var selfKey = new ForeignKey(key.targetColumns(), key.target(), key.targetColumns(), false);
            exclusion += " AND NOT "
                    + buildReferenceTest(target, targetRow, selfKey, target, condition.renderSql(targetRow));
        }
        return buildReferenceTest(table, row, key, target, exclusion);
    }

    /// Returns a test of whether `key` of `row` refers to a row of `target` that meets
    /// `targetCondition`.
    private static String buildReferenceTest(
            Table table, String row, ForeignKey key, Table target, String targetCondition) {
        List<String> equalities = new ArrayList<>();
        for (int i = 0; i < key.columns().size(); i++) {
            Column column = table.findColumn(key.columns().get(i)).orElseThrow();
            Column targetColumn = target.findColumn(key.targetColumns().get(i)).orElseThrow();
            TypeFamily family = column.type().family();
            TypeFamily targetFamily = targetColumn.type().family();
            String cast = (family == TypeFamily.TEXT) == (targetFamily == TypeFamily.TEXT) ? "" : "::text";
            equalities.add("\"referenced row\"." + SqlQuoter.quoteIdentifier(targetColumn.name()) + cast + " = " + row
                    + "." + SqlQuoter.quoteIdentifier(column.name()) + cast);
        }
        return "EXISTS (SELECT FROM (SELECT %s FROM %s WHERE %s) AS \"referenced row\" WHERE %s)"
                .formatted(
                        formatColumnList(key.targetColumns()),
                        SqlQuoter.quoteTableName(target.name()),
                        targetCondition,
                        String.join(" AND ", equalities));
    }

    private static String formatColumnList(List<String> names) {
        return names.stream().map(SqlQuoter::quoteIdentifier).collect(Collectors.joining(", "));
    }
}
