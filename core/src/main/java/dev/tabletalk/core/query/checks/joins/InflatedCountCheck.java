package dev.tabletalk.core.query.checks.joins;

import dev.tabletalk.core.query.ProbeQueryRunner.ProbeQueryResult;
import dev.tabletalk.core.query.SchemaObjectNameFormatter;
import dev.tabletalk.core.query.checks.Caveat;
import dev.tabletalk.core.query.checks.CaveatCode;
import dev.tabletalk.core.query.checks.CheckContext;
import dev.tabletalk.core.query.checks.ProbeSqlBuilder;
import dev.tabletalk.core.schema.ForeignKey;
import dev.tabletalk.core.schema.Table;
import dev.tabletalk.core.schema.TableName;
import dev.tabletalk.core.sql.analyzer.QueryBlock;
import dev.tabletalk.core.sql.analyzer.QueryTextRewriter;
import dev.tabletalk.core.sql.analyzer.ResolvedField.TableField;
import dev.tabletalk.core.sql.analyzer.ResolvedQuery;
import dev.tabletalk.core.sql.ast.Expression.FunctionCall;
import dev.tabletalk.core.text.EnglishInflector;
import dev.tabletalk.core.text.IdentifierSplitter;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/// Detects a count that is too high because the counted entity repeats across rows.
public final class InflatedCountCheck {
    private static final Set<String> COUNT_WORDS = Set.of("count", "cnt", "num", "number", "n", "nb", "of", "total");
    /// In an alias, the words after one of these name the grouping rather than the counted entity, as in
    /// `orders_per_customer`.
    private static final Set<String> PREPOSITIONS = Set.of("per", "by", "for", "with", "in", "from", "to", "on", "as");

    private final CheckContext checkContext;
    private final ResolvedQuery query;
    private final QueryBlock block;

    private InflatedCountCheck(CheckContext checkContext, QueryBlock block) {
        this.checkContext = checkContext;
        this.query = checkContext.getQuery();
        this.block = block;
    }

    public static Stream<Caveat> findCaveats(CheckContext checkContext) {
        return checkContext.getBlocks().stream()
                .flatMap(block -> new InflatedCountCheck(checkContext, block).checkBlock());
    }

    private Stream<Caveat> checkBlock() {
        return block.findNodes(FunctionCall.class)
                .filter(call -> call.getFunctionName().equals("count") && call.isAggregate() && !call.distinct())
                .flatMap(count -> checkDuplicateCounting(count).stream());
    }

    private Optional<Caveat> checkDuplicateCounting(FunctionCall count) {
        return findCountedKey(count)
                .filter(key -> !key.isPrimaryKey()
                        || !block.findFanOutSources(List.of(key.from()), block.getGroupingKeys())
                                .isEmpty())
                .flatMap(key -> {
                    String column = formatQualifiedName(key);
                    ProbeQueryResult probeQueryResult =
                            probeForMatchingGroups(count, "count(%s) > count(DISTINCT %s)".formatted(column, column));
                    return probeQueryResult == ProbeQueryResult.RULED_OUT
                            ? Optional.empty()
                            : Optional.of(Caveat.createRepairableCaveat(
                                    CaveatCode.JOIN_REPEATS_ROWS,
                                    "The %s count %s too high: the same %1$s is counted once for each row that it appears in."
                                            .formatted(
                                                    EnglishInflector.singularizeName(
                                                            SchemaObjectNameFormatter.humanizeIdentifier(
                                                                    findIdentifiedTable(key)
                                                                            .orElseThrow()
                                                                            .name())),
                                                    probeQueryResult == ProbeQueryResult.CONFIRMED
                                                            ? "is probably"
                                                            : "may be"),
                                    "%s counts a row of %s once for every row that repeats it. Use count(DISTINCT %s), or count(*) under another name if the rows are meant."
                                            .formatted(
                                                    query.getSourceText(count),
                                                    findIdentifiedTable(key)
                                                            .orElseThrow()
                                                            .name(),
                                                    column)));
                });
    }

    /// Returns the key of the table that `count` refers to, inferred from its alias or else from a primary key
    /// argument.
    private Optional<TableField> findCountedKey(FunctionCall count) {
        Optional<TableField> argumentKey = count.arguments().stream()
                .flatMap(argument -> query.findTableField(argument).stream())
                .filter(tableField -> tableField.isPrimaryKey()
                        && block.getSources().contains(tableField.from())
                        && !block.isOptionalLookup(tableField.from()))
                .findFirst();
        // If the block is grouped by the key, the alias or argument only denotes a row: counting customers per
        // customer is never intended.
        return findKeyByAlias(count).or(() -> argumentKey).filter(key -> !isGroupedByKey(key));
    }

    private boolean isGroupedByKey(TableField key) {
        return block.getGroupingKeys().stream()
                        .flatMap(group -> query.findTableField(group).stream())
                        .anyMatch(group -> findIdentifiedTable(group).equals(findIdentifiedTable(key)))
                || block.getSources().stream()
                        .anyMatch(source ->
                                query.findSourceTable(source).map(Table::name).equals(findIdentifiedTable(key))
                                        && block.isGroupedBySourceRow(source));
    }

    /// Returns the table whose rows `column` identifies, as its primary key or as a single-column foreign key.
    private static Optional<TableName> findIdentifiedTable(TableField column) {
        return column.isPrimaryKey()
                ? Optional.of(column.table().name())
                : column.table().foreignKeys().stream()
                        .filter(key ->
                                key.columns().equals(List.of(column.column().name())))
                        .map(ForeignKey::target)
                        .findFirst();
    }

    /// Returns the key of the table named in the alias of `count`. Returns empty if that table is joined twice,
    /// because the alias is then ambiguous.
    private Optional<TableField> findKeyByAlias(FunctionCall count) {
        List<String> words = block.getSelect().items().stream()
                .filter(item -> item.expression().equals(count))
                .flatMap(item -> item.alias().stream())
                .flatMap(alias -> IdentifierSplitter.splitIdentifier(alias.value()).stream())
                .toList();
        String entityName =
                words.stream().filter(word -> !COUNT_WORDS.contains(word)).collect(Collectors.joining(" "));
        if (!Collections.disjoint(words, PREPOSITIONS)) {
            return Optional.empty();
        }
        List<TableField> keys = block.getSources().stream()
                .flatMap(source -> query.getVisibleFields(source).stream())
                .filter(TableField.class::isInstance)
                .map(TableField.class::cast)
                .filter(key -> findIdentifiedTable(key)
                        .filter(table -> endsWithTableName(table, entityName))
                        .isPresent())
                .toList();
        List<TableField> primaryKeys =
                keys.stream().filter(TableField::isPrimaryKey).toList();
        List<TableField> candidateKeys = primaryKeys.isEmpty() ? keys : primaryKeys;
        return candidateKeys.size() == 1 ? Optional.of(candidateKeys.getFirst()) : Optional.empty();
    }

    private static boolean endsWithTableName(TableName table, String entityName) {
        String name = String.join(" ", IdentifierSplitter.splitIdentifier(table.name()));
        return (" " + EnglishInflector.singularizeName(entityName))
                .endsWith(" " + EnglishInflector.singularizeName(name));
    }

    private ProbeQueryResult probeForMatchingGroups(FunctionCall count, String havingCondition) {
        QueryTextRewriter queryTextRewriter = checkContext.createRewriter();
        List<String> rowConditions = Stream.concat(
                        count.arguments().stream()
                                .map(argument -> "(" + query.getSourceText(argument) + ") IS NOT NULL"),
                        count.filter().map(query::getSourceText).stream())
                .toList();
        String probe = "SELECT %s %s GROUP BY 1 HAVING %s LIMIT 1"
                .formatted(
                        ProbeSqlBuilder.formatGroupingKeysAsRow(block),
                        ProbeSqlBuilder.formatFromAndWhere(block, queryTextRewriter, rowConditions),
                        havingCondition);
        return checkContext
                .probeRunner()
                .probeRowExistence(ProbeSqlBuilder.buildStandaloneSql(block, probe, queryTextRewriter));
    }

    private static String formatQualifiedName(TableField column) {
        return ProbeSqlBuilder.formatQualifiedColumn(
                column.from(), column.column().name());
    }
}
