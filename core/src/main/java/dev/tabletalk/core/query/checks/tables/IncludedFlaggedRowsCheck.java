package dev.tabletalk.core.query.checks.tables;

import dev.tabletalk.core.query.ProbeQueryRunner.ProbeQueryResult;
import dev.tabletalk.core.query.checks.Caveat;
import dev.tabletalk.core.query.checks.Caveat.AlternativeReading;
import dev.tabletalk.core.query.checks.CaveatCode;
import dev.tabletalk.core.query.checks.ProbeSqlBuilder;
import dev.tabletalk.core.query.checks.SoundRewrite;
import dev.tabletalk.core.query.checks.tables.FlagRelevance.FlagStance;
import dev.tabletalk.core.query.checks.tables.QueryTableFacts.BlockTableSource;
import dev.tabletalk.core.query.facts.FlagCondition;
import dev.tabletalk.core.query.facts.FlagCondition.PatternFlagCondition;
import dev.tabletalk.core.query.facts.FlagCondition.ValueFlagCondition;
import dev.tabletalk.core.query.facts.RowFlagKind;
import dev.tabletalk.core.query.facts.TableFact.RowFlag;
import dev.tabletalk.core.query.facts.TableFactCache;
import dev.tabletalk.core.schema.ForeignKey;
import dev.tabletalk.core.schema.Schema;
import dev.tabletalk.core.schema.Table;
import dev.tabletalk.core.sql.analyzer.QueryBlock;
import dev.tabletalk.core.sql.analyzer.QueryTextRewriter;
import dev.tabletalk.core.sql.lexer.SqlQuoter;
import dev.tabletalk.core.text.TextFormatter;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/// Detects a result that changes when the rows of a [RowFlag] are left out: deleted, test, cancelled or
/// inactive rows, past versions and totals.
final class IncludedFlaggedRowsCheck {
    private static final int MAX_FLAG_VALUE_COUNT = 10;
    private static final int PROBE_ROW_COUNT = 1000;

    /// A table reference whose rows a flag marks.
    ///
    /// @param columnSql the flag's column, which may be in a table that `source` references
    private record FlaggedSource(BlockTableSource source, String columnSql) {}

    private final QueryTableFacts facts;
    private final Table table;
    private final RowFlag flag;

    /// Whether the query reads rows that reference `table`, and not `table` itself.
    private final boolean indirect;

    private IncludedFlaggedRowsCheck(QueryTableFacts facts, Table table, RowFlag flag, boolean indirect) {
        this.facts = facts;
        this.table = table;
        this.flag = flag;
        this.indirect = indirect;
    }

    static Stream<Caveat> findCaveats(QueryTableFacts facts) {
        return facts.getQuery().getReferencedTables().stream()
                .flatMap(table -> Stream.concat(checkOwnFlags(facts, table), checkParentFlags(facts, table)));
    }

    private static Stream<Caveat> checkOwnFlags(QueryTableFacts facts, Table table) {
        return Stream.of(RowFlagKind.values()).flatMap(kind -> {
            List<RowFlag> flags = facts.findFacts(table, RowFlag.class)
                    .filter(flag -> flag.kind() == kind)
                    .toList();
            return flags.stream().anyMatch(flag -> FlagRelevance.isHandledByQuery(facts, table, flag))
                    ? Stream.empty()
                    : flags.stream()
                            .flatMap(flag -> new IncludedFlaggedRowsCheck(facts, table, flag, false)
                                            .checkSources(facts.findSources(table).stream()
                                                    .filter(source -> FlagRelevance.affectsSource(facts, source, flag))
                                                    .map(source -> new FlaggedSource(
                                                            source,
                                                            source.formatColumn(flag.column()
                                                                    .name())))
                                                    .toList())
                                            .stream())
                            .limit(1);
        });
    }

    /// Checks for rows that reference flagged rows of a table which the query does not read: the orders
    /// of test accounts, the lines of cancelled orders, or orders whose status is in a lookup table.
    private static Stream<Caveat> checkParentFlags(QueryTableFacts facts, Table child) {
        Schema schema = facts.getCheckContext().queryRunner().getSchema();
        List<BlockTableSource> sources = facts.findSources(child).stream()
                .filter(source -> FlagRelevance.hasAdditiveAggregate(source.block()))
                .toList();
        return child.foreignKeys().stream()
                .filter(key -> facts.hasQuestion()
                        && !sources.isEmpty()
                        && key.columns().size() == 1)
                .filter(key -> child.hasVisibleColumn(key.columns().getFirst()))
                .flatMap(key -> schema.findTable(key.target()).stream()
                        .filter(parent -> !parent.isHidden()
                                && parent.uniqueKeys().contains(key.targetColumns())
                                && parent.hasVisibleColumn(key.targetColumns().getFirst())
                                && facts.findSources(parent).isEmpty())
                        .flatMap(parent -> facts.findFacts(parent, RowFlag.class)
                                .filter(flag -> flag.kind() == RowFlagKind.TEST
                                        ? flag.certain()
                                        : flag.kind() == RowFlagKind.CANCELLED && inheritsStatus(child, key))
                                .flatMap(flag -> new IncludedFlaggedRowsCheck(facts, parent, flag, true)
                                                .checkSources(sources.stream()
                                                        .map(source -> new FlaggedSource(
                                                                source,
                                                                source.formatParentColumn(
                                                                        key,
                                                                        flag.column()
                                                                                .name())))
                                                        .toList())
                                                .stream())))
                .limit(1);
    }

    private static boolean inheritsStatus(Table child, ForeignKey key) {
        return child.name().name().matches("(?i).*(item|line|detail)s?")
                || key.columns().getFirst().matches("(?i).*(status|state).*");
    }

    private Optional<Caveat> checkSources(List<FlaggedSource> sources) {
        FlagStance stance = FlagRelevance.findStance(facts, flag.kind());
        boolean certain = stance == FlagStance.EXCLUDES
                || (flag.certain() && !indirect && !hasFairReadingWithFlaggedRows(sources));
        if (sources.isEmpty() || stance == FlagStance.INCLUDES || (!certain && !facts.hasQuestion())) {
            return Optional.empty();
        }
        boolean aggregated = sources.stream()
                .allMatch(flagged ->
                        FlagRelevance.hasAdditiveAggregate(flagged.source().block()));
        // A look-up by index must not pay for a scan of the table.
        Optional<FlagCondition> possibleCondition =
                aggregated ? facts.findPossibleCondition(table, flag) : Optional.of(flag.condition());
        Table sourceTable = sources.getFirst().source().table();
        return possibleCondition
                .flatMap(possible -> probeForFlaggedRows(sources, possible))
                .flatMap(condition -> {
                    String sql = buildFilteredSql(sources, condition);
                    // Flagged rows in the input of a sum or count are evidence enough not to scan a large table again.
                    boolean large = sources.stream()
                            .anyMatch(flagged ->
                                    TableFactCache.isLargeTable(flagged.source().table()));
                    if (aggregated && large) {
                        return Optional.of(createCaveat(sourceTable, condition, sql, certain));
                    }
                    if (SoundRewrite.compareResults(facts.getCheckContext(), sql) == ProbeQueryResult.RULED_OUT) {
                        return Optional.empty();
                    }
                    // If nothing remains, the query selects the flagged rows by another column.
                    boolean onlyFlaggedRows = SoundRewrite.hasBlankResult(facts.getCheckContext(), sql);
                    return onlyFlaggedRows && flag.kind() != RowFlagKind.DELETED && flag.kind() != RowFlagKind.TEST
                            ? Optional.empty()
                            : Optional.of(createCaveat(sourceTable, condition, sql, certain && !onlyFlaggedRows));
                });
    }

    /// Returns true if the flagged table only labels other rows: a deleted customer's orders were still
    /// sales.
    private boolean hasFairReadingWithFlaggedRows(List<FlaggedSource> sources) {
        return flag.kind() == RowFlagKind.DELETED
                && (FlagRelevance.asksForAllTime(facts)
                        || sources.stream().allMatch(flagged -> FlagRelevance.isLookup(flagged.source())));
    }

    /// Returns `condition`, with a pattern replaced by the values that it matches, if the query reads a
    /// flagged row.
    private Optional<FlagCondition> probeForFlaggedRows(List<FlaggedSource> sources, FlagCondition condition) {
        boolean needsValues = condition instanceof PatternFlagCondition;
        QueryTextRewriter rewriter = facts.getCheckContext().createRewriter();
        return sources.stream()
                .flatMap(flagged -> {
                    QueryBlock block = flagged.source().block();
                    String probe = "SELECT DISTINCT flag_value FROM (SELECT %s AS flag_value %s LIMIT %d) AS flagged"
                            .formatted(
                                    needsValues ? flagged.columnSql() + "::text" : "1",
                                    ProbeSqlBuilder.formatFromAndWhere(
                                            block, rewriter, List.of(condition.formatFlaggedSql(flagged.columnSql()))),
                                    needsValues ? PROBE_ROW_COUNT : 1);
                    return facts
                            .getCheckContext()
                            .probeRunner()
                            .runProbe(ProbeSqlBuilder.buildStandaloneSql(block, probe, rewriter), MAX_FLAG_VALUE_COUNT)
                            .stream();
                })
                .filter(result -> !result.rows().isEmpty())
                .findFirst()
                .map(result -> needsValues && !result.truncated()
                        ? ValueFlagCondition.of(
                                flag.column(),
                                result.rows().stream()
                                        .map(row -> String.valueOf(row.getFirst()))
                                        .toList())
                        : condition);
    }

    private String buildFilteredSql(List<FlaggedSource> sources, FlagCondition condition) {
        Map<BlockTableSource, String> conditionsBySource = new LinkedHashMap<>();
        for (FlaggedSource flagged : sources) {
            BlockTableSource source = flagged.source();
            boolean nullable =
                    flag.column().nullable() || indirect || source.block().isOnNullableSide(source.from());
            conditionsBySource.put(source, condition.formatUnflaggedSql(flagged.columnSql(), nullable));
        }
        return RowConditionInserter.insertConditions(facts.getQuery(), conditionsBySource);
    }

    private Caveat createCaveat(Table sourceTable, FlagCondition condition, String filteredSql, boolean certain) {
        String tableName = QueryTableFacts.formatTableName(table);
        // The rows of a status lookup are not what is cancelled.
        boolean namesChild = indirect && flag.kind() == RowFlagKind.CANCELLED;
        String rows = FlagRelevance.describeRows(flag.withCondition(condition), namesChild ? sourceTable : table);
        String column = SqlQuoter.quoteIdentifier(flag.column().name());
        String advice = condition instanceof ValueFlagCondition values && !values.disclosable()
                ? "Leave out the rows that %s marks as %s"
                        .formatted(column, flag.kind().getAdjective())
                : "Keep only the rows where "
                        + condition.formatUnflaggedSql(column, flag.column().nullable());
        String repair = "The result includes %s rows of %s. %s%s."
                .formatted(
                        flag.kind().getAdjective(),
                        SqlQuoter.quoteTableName(table.name()),
                        advice,
                        flag.kind() == RowFlagKind.SUPERSEDED ? ", or the version that was valid at the time" : "");
        String message = switch (flag.kind()) {
            case SUBTOTAL ->
                "%s has rows that are totals of its other rows%s, and they were counted along with them."
                        .formatted(
                                TextFormatter.capitalizeFirstLetter(tableName),
                                condition instanceof ValueFlagCondition values
                                        ? ", such as "
                                                + TextFormatter.quoteText(
                                                        values.values().getFirst())
                                        : "");
            case SUPERSEDED -> "This includes past versions in %s as well as the current ones.".formatted(tableName);
            default -> "This includes %s%s.".formatted(indirect && !namesChild ? "rows that belong to " : "", rows);
        };
        String label = switch (flag.kind()) {
            case SUBTOTAL -> "Without the total rows";
            case SUPERSEDED -> "Current versions only";
            default -> "Without " + rows;
        };
        CaveatCode code = switch (flag.kind()) {
            case SUBTOTAL -> CaveatCode.SUBTOTAL_ROWS_INCLUDED;
            case SUPERSEDED -> CaveatCode.HISTORY_ROWS_INCLUDED;
            default -> CaveatCode.FLAGGED_ROWS_INCLUDED;
        };
        return new Caveat(
                code,
                message,
                Optional.of(repair).filter(_ -> certain),
                Optional.of(new AlternativeReading(label, filteredSql)));
    }
}
