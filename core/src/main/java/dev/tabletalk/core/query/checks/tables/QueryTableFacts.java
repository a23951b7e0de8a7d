package dev.tabletalk.core.query.checks.tables;

import dev.tabletalk.core.query.SchemaObjectNameFormatter;
import dev.tabletalk.core.query.checks.AskedQuestion;
import dev.tabletalk.core.query.checks.CheckContext;
import dev.tabletalk.core.query.checks.ProbeSqlBuilder;
import dev.tabletalk.core.query.checks.QuestionWording;
import dev.tabletalk.core.query.facts.FlagCondition;
import dev.tabletalk.core.query.facts.FlagCondition.PatternFlagCondition;
import dev.tabletalk.core.query.facts.FlagCondition.ValueFlagCondition;
import dev.tabletalk.core.query.facts.TableFact;
import dev.tabletalk.core.query.facts.TableFact.RowFlag;
import dev.tabletalk.core.query.facts.TableFactCache;
import dev.tabletalk.core.schema.ForeignKey;
import dev.tabletalk.core.schema.Table;
import dev.tabletalk.core.schema.TableName;
import dev.tabletalk.core.sql.analyzer.QueryBlock;
import dev.tabletalk.core.sql.analyzer.ResolvedQuery;
import dev.tabletalk.core.sql.analyzer.SourceColumn;
import dev.tabletalk.core.sql.ast.Expression.ColumnReference;
import dev.tabletalk.core.sql.ast.FromItem;
import dev.tabletalk.core.sql.lexer.SqlQuoter;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/// The facts about the tables of one checked query, and the probes that the fact checks share.
public final class QueryTableFacts {
    /// One reference to a table, with the block whose `FROM` clause has it.
    public record BlockTableSource(QueryBlock block, FromItem from, Table table) {
        public String formatColumn(String column) {
            return ProbeSqlBuilder.formatQualifiedColumn(from, column);
        }

        /// Returns a subquery for `parentColumn` of the row that `key` references.
        String formatParentColumn(ForeignKey key, String parentColumn) {
            return "(SELECT parent_row.%s FROM %s AS parent_row WHERE parent_row.%s = %s LIMIT 1)"
                    .formatted(
                            SqlQuoter.quoteIdentifier(parentColumn),
                            SqlQuoter.quoteTableName(key.target()),
                            SqlQuoter.quoteIdentifier(key.targetColumns().getFirst()),
                            formatColumn(key.columns().getFirst()));
        }
    }

    private static final int MAX_DISTINCT_VALUE_COUNT = 200;

    private final CheckContext checkContext;
    private final Map<TableName, List<TableFact>> factsByTable = new HashMap<>();

    QueryTableFacts(CheckContext checkContext) {
        this.checkContext = checkContext;
    }

    CheckContext getCheckContext() {
        return checkContext;
    }

    ResolvedQuery getQuery() {
        return checkContext.getQuery();
    }

    <T extends TableFact> Stream<T> findFacts(Table table, Class<T> type) {
        return factsByTable
                .computeIfAbsent(
                        table.name(), _ -> checkContext.factCache().getFacts(table, checkContext.queryRunner()))
                .stream()
                .filter(type::isInstance)
                .map(type::cast);
    }

    List<BlockTableSource> findSources(Table table) {
        return checkContext.getBlocks().stream()
                .flatMap(block -> block.getSources().stream()
                        .filter(from -> getQuery()
                                .findSourceTable(from)
                                .filter(source -> source.name().equals(table.name()))
                                .isPresent())
                        .map(from -> new BlockTableSource(block, from, table)))
                .toList();
    }

    /// Returns whether the query names `column` in any clause, or returns it.
    boolean usesColumn(Table table, String column) {
        var sourceColumn = new SourceColumn(table.name(), column);
        return returnsColumn(table, column)
                || getQuery()
                        .findNodes(ColumnReference.class)
                        .flatMap(reference -> getQuery().findField(reference).stream())
                        .anyMatch(field -> field.origins().contains(sourceColumn));
    }

    boolean returnsColumn(Table table, String column) {
        return getQuery().getOutputFields().stream()
                .anyMatch(field -> field.origins().contains(new SourceColumn(table.name(), column)));
    }

    QuestionWording getWording() {
        return QuestionWording.of(checkContext);
    }

    boolean hasQuestion() {
        return checkContext.question().isPresent();
    }

    List<String> getDefinitions() {
        return checkContext.question().map(AskedQuestion::definitions).orElse(List.of());
    }

    /// Returns false if `table` is large and a recent scan found no row with `condition`. It saves a
    /// scan for each question.
    boolean mayHaveRows(Table table, String condition) {
        return !TableFactCache.isLargeTable(table)
                || checkContext
                        .factCache()
                        .runCachedProbe(
                                "SELECT 1 FROM %s WHERE %s LIMIT 1"
                                        .formatted(SqlQuoter.quoteTableName(table.name()), condition),
                                1,
                                checkContext.queryRunner())
                        .filter(result -> result.rows().isEmpty())
                        .isEmpty();
    }

    /// Returns the condition of `flag`, or empty if `table` is large and a recent scan found no flagged
    /// row. For a large table, a pattern is replaced by the values that it matches, which are much
    /// cheaper to test.
    Optional<FlagCondition> findPossibleCondition(Table table, RowFlag flag) {
        String column = SqlQuoter.quoteIdentifier(flag.column().name());
        if (!TableFactCache.isLargeTable(table) || !(flag.condition() instanceof PatternFlagCondition pattern)) {
            return Optional.of(flag.condition())
                    .filter(condition -> mayHaveRows(table, condition.formatFlaggedSql(column)));
        }
        String probe = "SELECT DISTINCT %s FROM %s".formatted(column, SqlQuoter.quoteTableName(table.name()));
        Optional<List<String>> values = checkContext
                .factCache()
                .runCachedProbe(probe, MAX_DISTINCT_VALUE_COUNT, checkContext.queryRunner())
                .filter(result -> !result.truncated())
                .map(result -> result.rows().stream()
                        .flatMap(row -> Stream.ofNullable(row.getFirst()))
                        .filter(pattern::matchesValue)
                        .toList());
        if (values.isEmpty()) {
            return Optional.of(pattern);
        }
        return values.filter(list -> !list.isEmpty()).map(list -> ValueFlagCondition.of(flag.column(), list));
    }

    static String formatTableName(Table table) {
        return SchemaObjectNameFormatter.humanizeIdentifier(table.name().name());
    }
}
