package dev.tabletalk.core.query.checks.runner;

import dev.tabletalk.core.execution.ResultTable;
import dev.tabletalk.core.guard.ValidatedQuery;
import dev.tabletalk.core.query.ProbeQueryRunner;
import dev.tabletalk.core.query.QueryRunner;
import dev.tabletalk.core.query.checks.AskedQuestion;
import dev.tabletalk.core.query.checks.Caveat;
import dev.tabletalk.core.query.checks.CaveatCode;
import dev.tabletalk.core.query.checks.CaveatCollector;
import dev.tabletalk.core.query.checks.CheckContext;
import dev.tabletalk.core.query.checks.FilterDateRange;
import dev.tabletalk.core.query.checks.LimitTieCheck;
import dev.tabletalk.core.query.checks.LookaheadQuery;
import dev.tabletalk.core.query.checks.ResultCheckReport;
import dev.tabletalk.core.query.checks.ResultShapeCheck;
import dev.tabletalk.core.query.checks.ResultTimeCoverage;
import dev.tabletalk.core.query.checks.coverage.QuestionCoverageChecks;
import dev.tabletalk.core.query.checks.expressions.ExcludedNullsCheck;
import dev.tabletalk.core.query.checks.expressions.IntegerDivisionCheck;
import dev.tabletalk.core.query.checks.expressions.LimitedTotalCheck;
import dev.tabletalk.core.query.checks.expressions.NotInNullCheck;
import dev.tabletalk.core.query.checks.expressions.NullOperandCheck;
import dev.tabletalk.core.query.checks.expressions.NullOrderingCheck;
import dev.tabletalk.core.query.checks.expressions.OperatorPrecedenceCheck;
import dev.tabletalk.core.query.checks.expressions.SelectListCheck;
import dev.tabletalk.core.query.checks.joins.DistinctSumCheck;
import dev.tabletalk.core.query.checks.joins.DroppedRowsCheck;
import dev.tabletalk.core.query.checks.joins.InflatedCountCheck;
import dev.tabletalk.core.query.checks.joins.JoinFanOutCheck;
import dev.tabletalk.core.query.checks.joins.NonUniqueLookupCheck;
import dev.tabletalk.core.query.checks.joins.UndoneOuterJoinCheck;
import dev.tabletalk.core.query.checks.joins.UnmatchedRowCountCheck;
import dev.tabletalk.core.query.checks.joins.UnrelatedJoinKeyCheck;
import dev.tabletalk.core.query.checks.periods.DataFreshnessCheck;
import dev.tabletalk.core.query.checks.periods.DateFilter;
import dev.tabletalk.core.query.checks.periods.DateFilterEvaluator;
import dev.tabletalk.core.query.checks.periods.ExcludedEndDateCheck;
import dev.tabletalk.core.query.checks.periods.MissingPeriodsCheck;
import dev.tabletalk.core.query.checks.periods.PartialPeriodCheck;
import dev.tabletalk.core.query.checks.periods.PeriodAverageCheck;
import dev.tabletalk.core.query.checks.tables.MixedCurrencyCheck;
import dev.tabletalk.core.query.checks.tables.TableFactChecks;
import dev.tabletalk.core.query.facts.TableFactCache;
import dev.tabletalk.core.schema.Schema;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;

/// Checks a successfully executed query for signs of a wrong result.
public final class ResultChecker {
    private static final Caveat NOT_CHECKED = Caveat.createInformationalCaveat(
            CaveatCode.NOT_CHECKED,
            "I could not follow all of this query, so it was not checked for mistakes such as double counting.");

    private final QueryRunner queryRunner;

    private final TableFactCache factCache;
    private final Optional<AskedQuestion> question;

    public ResultChecker(QueryRunner queryRunner) {
        this(queryRunner, new TableFactCache(), Optional.empty());
    }

    public ResultChecker(QueryRunner queryRunner, TableFactCache factCache, Optional<AskedQuestion> question) {
        this.queryRunner = queryRunner;
        this.factCache = factCache;
        this.question = question;
    }

    /// Returns the query to execute instead of `query`, extended so that the tie check needs no extra
    /// probe.
    public LookaheadQuery createLookaheadQuery(ValidatedQuery query, int maxRows) {
        return LookaheadQuery.of(query, queryRunner, maxRows);
    }

    public ResultCheckReport checkResult(ValidatedQuery query, ResultTable result) {
        return checkResult(LookaheadQuery.createWithoutLookahead(query), result);
    }

    public ResultCheckReport checkResult(LookaheadQuery lookahead, ResultTable fetched) {
        return checkResult(lookahead, fetched, Set.of());
    }

    /// Checks a result whose `convertedColumns` are in minor currency units but are presented in major
    /// ones.
    public ResultCheckReport checkResult(LookaheadQuery lookahead, ResultTable fetched, Set<String> convertedColumns) {
        ResultTable result = lookahead.trimToOriginalLimit(fetched);
        return lookahead
                .getOriginalQuery()
                .findCompleteAnalysis()
                .map(analysis -> runChecks(new CheckContext(
                        analysis,
                        result,
                        lookahead.extractLookaheadRows(fetched),
                        new ProbeQueryRunner(queryRunner),
                        queryRunner.getContext().now().toLocalDateTime(),
                        queryRunner,
                        factCache,
                        question,
                        convertedColumns)))
                .orElseGet(() -> new ResultCheckReport(deduplicateAndSortCaveats(
                        Stream.concat(ResultShapeCheck.findCaveats(result), Stream.of(NOT_CHECKED))
                                .toList())));
    }

    /// Runs all checks. They share one probe timeout, so those that detect wrong numbers run first.
    private ResultCheckReport runChecks(CheckContext checkContext) {
        Schema schema = queryRunner.getSchema();
        var collector = new CaveatCollector(checkContext.probeRunner());
        collector.runCheck("a wrong join", () -> UnrelatedJoinKeyCheck.findCaveats(checkContext, schema));
        collector.runCheck("double counting", () -> JoinFanOutCheck.findCaveats(checkContext, schema));
        collector.runCheck("double counting", () -> InflatedCountCheck.findCaveats(checkContext));
        collector.runCheck("double counting", () -> NonUniqueLookupCheck.findCaveats(checkContext));
        collector.runCheck("double counting", () -> UnmatchedRowCountCheck.findCaveats(checkContext));
        collector.runCheck("equal amounts counted once", () -> DistinctSumCheck.findCaveats(checkContext));
        List<DateFilter> filters =
                collector.runStep("a wrong period", () -> DateFilterEvaluator.evaluateFilters(checkContext), List.of());
        TableFactChecks.collectCaveats(checkContext, collector);
        QuestionCoverageChecks.collectCaveats(checkContext, filters, collector);
        collector.runCheck("a misapplied filter", () -> OperatorPrecedenceCheck.findCaveats(checkContext));
        collector.runCheck("rows lost in a join", () -> DroppedRowsCheck.findCaveats(checkContext));
        collector.runCheck("rows lost in a join", () -> UndoneOuterJoinCheck.findCaveats(checkContext));
        collector.runCheck("shares of a partial total", () -> LimitedTotalCheck.findCaveats(checkContext));
        collector.runCheck("missing periods", () -> MissingPeriodsCheck.findCaveats(checkContext));
        collector.runCheck("missing periods", () -> PeriodAverageCheck.findCaveats(checkContext));
        collector.runCheck("rows lost to blank values", () -> NullOperandCheck.findCaveats(checkContext));
        collector.runCheck("a period cut short", () -> ExcludedEndDateCheck.findCaveats(checkContext, filters));
        collector.runCheck("fractions rounded away", () -> IntegerDivisionCheck.findCaveats(checkContext));
        collector.runCheck("rows lost to blank values", () -> NotInNullCheck.findCaveats(checkContext));
        collector.runCheck("blank values ranked first", () -> new NullOrderingCheck(checkContext).findCaveats());
        collector.runCheck("mixed currencies", () -> MixedCurrencyCheck.findCaveats(checkContext));
        collector.runCheck(
                "missing recent data",
                () -> new DataFreshnessCheck(checkContext).findCaveats(filters).limit(1));
        collector.runCheck(
                "an empty result",
                () -> SelectListCheck.checkEmptyAggregateInput(checkContext)
                        .map(Stream::of)
                        .orElseGet(() -> ResultShapeCheck.findCaveats(checkContext.result())));
        collector.runCheck("merged columns", () -> SelectListCheck.checkConcatenatedColumns(checkContext));
        var timeCoverage = new AtomicReference<>(ResultTimeCoverage.UNBOUNDED);
        collector.runCheck("an incomplete period", () -> {
            var check = new PartialPeriodCheck(checkContext, filters);
            timeCoverage.set(check.computeTimeCoverage());
            return check.findCaveat().stream();
        });
        collector.runCheck("rows lost to blank values", () -> ExcludedNullsCheck.findCaveats(checkContext));
        collector.runCheck(
                "a tie for the last place",
                () -> LimitTieCheck.findCaveats(checkContext).limit(1));

        List<FilterDateRange> dateRanges = filters.stream()
                .filter(filter -> filter.field().family().isDateOrTimestamp())
                .map(filter -> filter.toDateRange(checkContext.getQuery()))
                .distinct()
                .toList();
        List<Caveat> caveats = collector.listCaveats().stream()
                .map(caveat -> RepairHintRedactor.redactLiterals(caveat, checkContext.getQuery()))
                .toList();
        return new ResultCheckReport(
                deduplicateAndSortCaveats(caveats), dateRanges, Objects.requireNonNull(timeCoverage.get()));
    }

    /// Removes caveats with duplicate messages and sorts the rest by [CaveatCode], which is declared in
    /// descending severity.
    private static List<Caveat> deduplicateAndSortCaveats(List<Caveat> caveats) {
        Map<String, Caveat> byMessage = new LinkedHashMap<>();
        caveats.forEach(caveat -> byMessage.putIfAbsent(caveat.message(), caveat));
        return byMessage.values().stream()
                .sorted(Comparator.comparing(Caveat::code))
                .toList();
    }
}
