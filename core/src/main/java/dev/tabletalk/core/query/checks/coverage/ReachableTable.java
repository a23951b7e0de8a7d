package dev.tabletalk.core.query.checks.coverage;

import dev.tabletalk.core.query.checks.CheckContext;
import dev.tabletalk.core.query.checks.ProbeSqlBuilder;
import dev.tabletalk.core.schema.Column;
import dev.tabletalk.core.schema.Schema;
import dev.tabletalk.core.schema.Table;
import dev.tabletalk.core.schema.TableName;
import dev.tabletalk.core.sql.analyzer.ForeignKeyJoin;
import dev.tabletalk.core.sql.analyzer.QueryBlock;
import dev.tabletalk.core.sql.analyzer.QueryTextRewriter;
import dev.tabletalk.core.sql.ast.FromItem;
import dev.tabletalk.core.sql.ast.SimpleSelect;
import dev.tabletalk.core.sql.lexer.SqlQuoter;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/// A table that a query reads, or that it could join through foreign keys.
///
/// @param source the table reference in `block` at which `path` starts
/// @param path the joins that lead to `table`; empty if the query reads it
record ReachableTable(QueryBlock block, FromItem source, List<ForeignKeyJoin> path, Table table) {
    private static final int MAX_PATH_LENGTH = 3;
    private static final int MAX_TABLES = 40;

    /// Returns the reachable tables, nearest first. Only the first join of a path may be one-to-many.
    static List<ReachableTable> findReachableTables(CheckContext checkContext) {
        Schema schema = checkContext.queryRunner().getSchema();
        Set<TableName> visited = new HashSet<>();
        List<ReachableTable> tables = new ArrayList<>();
        for (QueryBlock block : checkContext.getBlocks()) {
            for (FromItem source : block.getSources()) {
                checkContext
                        .getQuery()
                        .findSourceTable(source)
                        .filter(table -> visited.add(table.name()))
                        .ifPresent(table -> tables.add(new ReachableTable(block, source, List.of(), table)));
            }
        }
        List<ReachableTable> referencedTables = List.copyOf(tables);
        addParentTables(tables, 0, visited, schema);
        int firstChildIndex = tables.size();
        for (ReachableTable parent : referencedTables) {
            ForeignKeyJoin.findChildJoins(parent.table, schema)
                    .forEach(step -> parent.addJoinedTable(step, tables, visited));
        }
        addParentTables(tables, firstChildIndex, visited, schema);
        return tables;
    }

    boolean hasOneToManyJoin() {
        return path.stream().anyMatch(ForeignKeyJoin::oneToMany);
    }

    /// Returns the edits that keep only the rows of `block` that relate to a row of `table` that
    /// satisfies `predicate`, or only the other rows if `negated`.
    ///
    /// @param predicate maps the SQL of `column` to a condition on it
    QueryTextRewriter addFilter(Column column, UnaryOperator<String> predicate, boolean negated) {
        String condition = "(" + buildCondition(column, predicate) + ")" + (negated ? " IS NOT TRUE" : "");
        SimpleSelect select = block.getSelect();
        var rewriter = new QueryTextRewriter(block.getQuery());
        return select.where()
                .map(where -> rewriter.wrapNode(where, "(", ") AND " + condition))
                .orElseGet(() -> rewriter.wrapNode(select.from().getLast(), "", " WHERE " + condition));
    }

    private String buildCondition(Column column, UnaryOperator<String> predicate) {
        String condition = predicate.apply(formatColumns(path.size(), List.of(column.name())));
        for (int index = path.size() - 1; index >= 0; index--) {
            ForeignKeyJoin step = path.get(index);
            condition = "(%s) IN (SELECT %s FROM %s AS joined_%d WHERE %s)"
                    .formatted(
                            formatColumns(index, step.columns()),
                            formatColumns(index + 1, step.targetColumns()),
                            SqlQuoter.quoteTableName(step.target().name()),
                            index + 1,
                            condition);
        }
        return condition;
    }

    private String formatColumns(int depth, List<String> columns) {
        return columns.stream()
                .map(column -> depth == 0
                        ? ProbeSqlBuilder.formatQualifiedColumn(source, column)
                        : "joined_" + depth + "." + SqlQuoter.quoteIdentifier(column))
                .collect(Collectors.joining(", "));
    }

    /// Extends `tables` breadth-first along the foreign keys of its elements from `startIndex` on.
    private static void addParentTables(
            List<ReachableTable> tables, int startIndex, Set<TableName> visited, Schema schema) {
        for (int index = startIndex; index < tables.size(); index++) {
            ReachableTable child = tables.get(index);
            ForeignKeyJoin.findParentJoins(child.table, schema)
                    .forEach(step -> child.addJoinedTable(step, tables, visited));
        }
    }

    private void addJoinedTable(ForeignKeyJoin step, List<ReachableTable> tables, Set<TableName> visited) {
        if (path.size() < MAX_PATH_LENGTH
                && tables.size() < MAX_TABLES
                && visited.add(step.target().name())) {
            tables.add(new ReachableTable(
                    block, source, Stream.concat(path.stream(), Stream.of(step)).toList(), step.target()));
        }
    }
}
