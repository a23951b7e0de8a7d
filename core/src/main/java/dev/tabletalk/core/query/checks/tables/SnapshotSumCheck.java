package dev.tabletalk.core.query.checks.tables;

import dev.tabletalk.core.query.checks.Caveat;
import dev.tabletalk.core.query.checks.Caveat.AlternativeReading;
import dev.tabletalk.core.query.checks.CaveatCode;
import dev.tabletalk.core.query.checks.tables.QueryTableFacts.BlockTableSource;
import dev.tabletalk.core.query.facts.TableFact.SnapshotGrain;
import dev.tabletalk.core.schema.Table;
import dev.tabletalk.core.sql.analyzer.SourceColumn;
import dev.tabletalk.core.sql.ast.Expression;
import dev.tabletalk.core.sql.ast.Expression.BinaryOperation;
import dev.tabletalk.core.sql.ast.Expression.ColumnReference;
import dev.tabletalk.core.sql.ast.Expression.FunctionCall;
import dev.tabletalk.core.sql.ast.Expression.Literal;
import dev.tabletalk.core.sql.lexer.SqlQuoter;
import dev.tabletalk.core.text.TextFormatter;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/// Detects a sum or a count that takes the same entity from several dates of a snapshot table.
final class SnapshotSumCheck {
    private static final Pattern SUM_OVER_TIME_REQUEST = Pattern.compile(
            "(?i)\\b(sum of|summed|add(ed)? up|cumulative|billed|earned|collected)\\b|\\w-(days|months)\\b");
    private static final Pattern OBSERVATION_COUNT_REQUEST =
            Pattern.compile("(?i)\\b(days|weeks|months|years|times|often|rows|records|entries|snapshots|readings)\\b");

    /// A question about a present state, which a sum over all dates is unlikely to answer.
    private static final Pattern PRESENT_STATE_REQUEST =
            Pattern.compile("(?is)^(?!.*\\b(total|did|were|was|\\d{4}|last|this"
                    + "|so far|ever|all.time)\\b).*\\b(is|are|do we)\\b|\\b(currently|current|now|at the moment)\\b");

    private static final Pattern POWER_OF_TEN = Pattern.compile("10*(\\.0*)?");

    private SnapshotSumCheck() {}

    static Stream<Caveat> findCaveats(QueryTableFacts facts) {
        if (facts.getWording().containsPattern(SUM_OVER_TIME_REQUEST)) {
            return Stream.empty();
        }
        return Stream.concat(
                        AggregateInput.traceInputs(facts.getCheckContext(), Set.of("sum")), findCountedTables(facts))
                .flatMap(input -> input.findTableSource().stream()
                        .flatMap(source -> facts.findFacts(source.table(), SnapshotGrain.class)
                                .filter(snapshot -> isAddedUp(facts, input, source, snapshot)
                                        && probeForSeveralDates(facts, input, source, snapshot))
                                .map(snapshot -> input.aggregate().isSumOrAverage()
                                                && !snapshot.listLevelColumns()
                                                        .contains(input.field().name())
                                        ? createPossibleLevelCaveat(facts, source, snapshot)
                                        : createCaveat(source.table(), snapshot))))
                .limit(1);
    }

    /// Returns an input for each table whose rows a plain `count` counts.
    private static Stream<AggregateInput> findCountedTables(QueryTableFacts facts) {
        if (!facts.hasQuestion() || facts.getWording().containsPattern(OBSERVATION_COUNT_REQUEST)) {
            return Stream.empty();
        }
        return facts.getCheckContext().getBlocks().stream()
                .flatMap(block -> block.findNodes(FunctionCall.class)
                        .filter(call ->
                                call.isAggregate() && call.getFunctionName().equals("count") && !call.distinct())
                        .flatMap(count -> block.getSources().stream()
                                .flatMap(from -> facts.getQuery().getVisibleFields(from).stream()
                                        .limit(1))
                                .map(field -> new AggregateInput(
                                        count, List.of(block), List.of(), List.of(), field.stripAlias()))));
    }

    /// Returns false if the query averages over the dates, or takes differences between them.
    private static boolean isAddedUp(
            QueryTableFacts facts, AggregateInput input, BlockTableSource source, SnapshotGrain snapshot) {
        boolean addsLevels = input.aggregate().getFunctionName().equals("count")
                ? countsEntities(facts, snapshot)
                : Optional.ofNullable(snapshot.measures().get(input.field().name()))
                        .filter(evidence -> switch (evidence) {
                            case DECLARED -> true;
                            case STEADY -> facts.hasQuestion();
                            case NONE -> facts.getWording().containsPattern(PRESENT_STATE_REQUEST);
                        })
                        .isPresent();
        var dateColumn = new SourceColumn(source.table().name(), snapshot.dateColumn());
        boolean transformed = input.expressions().stream()
                .flatMap(Expression::traverseTree)
                .anyMatch(node -> switch (node) {
                    case FunctionCall call ->
                        call.window().isPresent()
                                || (call.isAggregate()
                                        && !call.getFunctionName().equals("sum"));
                    case BinaryOperation operation -> operation.operator().equals("-") || isAveraging(operation);
                    case ColumnReference _ ->
                        facts.getQuery().collectSourceColumns(node).contains(dateColumn);
                    default -> false;
                });
        boolean averaged = facts.getQuery()
                .findNodes(BinaryOperation.class)
                .filter(SnapshotSumCheck::isAveraging)
                .anyMatch(division ->
                        division.span().containsSpan(input.aggregate().span())
                                || facts.getQuery().collectReferencedFields(division).stream()
                                        .anyMatch(field -> facts.getQuery()
                                                .getAnalysis()
                                                .getLineage(field)
                                                .aggregates()
                                                .contains(input.aggregate())));
        return addsLevels && !transformed && !averaged && !input.fixesColumn(dateColumn);
    }

    private static boolean countsEntities(QueryTableFacts facts, SnapshotGrain snapshot) {
        if (snapshot.listLevelColumns().isEmpty()) {
            return snapshot.measures().isEmpty();
        }
        return snapshot.entityColumns().stream()
                .anyMatch(column ->
                        facts.getWording().mentionsFullName(column.replaceFirst("(?i)_?(id|key|no|cd|code)$", "")));
    }

    private static boolean isAveraging(BinaryOperation operation) {
        return operation.operator().equals("/")
                && !(operation.right().stripCasts() instanceof Literal literal
                        && POWER_OF_TEN.matcher(literal.value()).matches());
    }

    private static boolean probeForSeveralDates(
            QueryTableFacts facts, AggregateInput input, BlockTableSource source, SnapshotGrain snapshot) {
        String entity = snapshot.entityColumns().stream()
                .map(source::formatColumn)
                .collect(Collectors.joining(", ", "ROW(", ")"));
        return input.probeForMixedValues(facts.getCheckContext(), source.formatColumn(snapshot.dateColumn()), entity);
    }

    private static Caveat createPossibleLevelCaveat(
            QueryTableFacts facts, BlockTableSource source, SnapshotGrain snapshot) {
        String isLatestDate = "%s = (SELECT max(%s) FROM %s)"
                .formatted(
                        source.formatColumn(snapshot.dateColumn()),
                        SqlQuoter.quoteIdentifier(snapshot.dateColumn()),
                        SqlQuoter.quoteTableName(source.table().name()));
        return new Caveat(
                CaveatCode.SNAPSHOTS_SUMMED,
                "This adds up the figures of several dates in %s. It is not the figure for one date."
                        .formatted(QueryTableFacts.formatTableName(source.table())),
                Optional.empty(),
                Optional.of(new AlternativeReading(
                                "Latest date only",
                                RowConditionInserter.insertConditions(
                                        source.block().getQuery(), Map.of(source, isLatestDate))))
                        // The table's latest date may be outside the query's period, or in one group only.
                        .filter(_ -> !facts.usesColumn(source.table(), snapshot.dateColumn())));
    }

    private static Caveat createCaveat(Table table, SnapshotGrain snapshot) {
        return Caveat.createRepairableCaveat(
                CaveatCode.SNAPSHOTS_SUMMED,
                "%s records the same things again on each date, and several dates were added together, so this is too high."
                        .formatted(TextFormatter.capitalizeFirstLetter(QueryTableFacts.formatTableName(table))),
                "%s holds a snapshot for each %s, and the query adds up several of them. Keep only the latest %2$s of the period asked for, or of each period in a series."
                        .formatted(
                                SqlQuoter.quoteTableName(table.name()),
                                SqlQuoter.quoteIdentifier(snapshot.dateColumn())));
    }
}
