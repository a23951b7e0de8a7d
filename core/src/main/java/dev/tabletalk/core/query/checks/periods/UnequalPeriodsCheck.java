package dev.tabletalk.core.query.checks.periods;

import dev.tabletalk.core.query.ProbeQueryRunner.ProbeQueryResult;
import dev.tabletalk.core.query.checks.AskedQuestion;
import dev.tabletalk.core.query.checks.Caveat;
import dev.tabletalk.core.query.checks.CaveatCode;
import dev.tabletalk.core.query.checks.CheckContext;
import dev.tabletalk.core.query.checks.ResultShapeCheck;
import dev.tabletalk.core.sql.analyzer.DateColumn;
import dev.tabletalk.core.sql.analyzer.QueryAnalysis;
import dev.tabletalk.core.sql.analyzer.ResolvedField.TableField;
import dev.tabletalk.core.sql.analyzer.ResolvedQuery;
import dev.tabletalk.core.sql.ast.Expression;
import dev.tabletalk.core.sql.ast.Expression.BinaryOperation;
import dev.tabletalk.core.sql.ast.Expression.FunctionCall;
import dev.tabletalk.core.sql.lexer.SqlQuoter;
import dev.tabletalk.core.text.TimeGrain;
import java.time.Duration;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/// Detects one figure, such as a growth rate, that compares the unfinished current period with a whole
/// one.
public final class UnequalPeriodsCheck {
    private static final List<TimeGrain> GRAINS =
            List.of(TimeGrain.YEAR, TimeGrain.QUARTER, TimeGrain.MONTH, TimeGrain.WEEK, TimeGrain.DAY);

    /// Marks a question that compares with a whole period intentionally.
    private static final Pattern WHOLE_PERIOD = Pattern.compile(
            "(?i)\\b((all|share|percent|percentage|fraction|much) of|whole|full|entire|(month|quarter|year|week)['’]s total|to (match|reach|beat))\\b");

    private static final Pattern COMPARISON = Pattern.compile(
            "(?i)\\b(than|vs|versus|against|compar\\w+|ahead|behind|up|down|better|worse|pac(e|ing)|stack\\w*|tracking)\\b");

    /// The total of the rows in which `field` is from `start`, inclusive, to `end`, exclusive.
    private record PeriodTotal(TableField field, LocalDateTime start, LocalDateTime end) {}

    private final CheckContext checkContext;
    private final List<DateFilter> filters;

    public UnequalPeriodsCheck(CheckContext checkContext, List<DateFilter> filters) {
        this.checkContext = checkContext;
        this.filters = filters;
    }

    public Stream<Caveat> findCaveats(AskedQuestion question) {
        ResolvedQuery query = checkContext.getQuery();
        boolean comparesNumbers = query.findNodes(BinaryOperation.class)
                .anyMatch(operation -> Set.of("/", "-").contains(operation.operator())
                        && query.inferTypeFamily(operation.left()).isNumber());
        if (WHOLE_PERIOD.matcher(question.text()).find() || ResultShapeCheck.isBlankResult(checkContext.result())) {
            return Stream.empty();
        }
        Stream<List<PeriodTotal>> figures = query.getOutputFields().stream()
                .map(field -> checkContext.analysis().getLineage(field).aggregates())
                // A ratio of different totals, such as an average, does not grow with the period.
                .filter(aggregates -> aggregates.stream()
                                .map(FunctionCall::getFunctionName)
                                .distinct()
                                .count()
                        == 1)
                .map(aggregates -> aggregates.stream()
                        .flatMap(aggregate -> findPeriodTotal(aggregate).stream())
                        .toList());
        Optional<Caveat> computedChange = comparesNumbers
                ? checkTotals(Stream.concat(figures, findLaggedTotals()), /* certain= */ true)
                : Optional.empty();
        return computedChange.or(() -> checkSeparateTotals(question)).stream();
    }

    /// Checks totals that are shown side by side, which is also a fair reading of a comparison.
    private Optional<Caveat> checkSeparateTotals(AskedQuestion question) {
        List<PeriodTotal> totals = checkContext
                .getQuery()
                .findNodes(FunctionCall.class)
                .filter(call -> call.isAggregate()
                        && COMPARISON.matcher(question.text()).find())
                .flatMap(aggregate -> findPeriodTotal(aggregate).stream())
                .toList();
        return checkTotals(Stream.of(totals), /* certain= */ false);
    }

    private Optional<Caveat> checkTotals(Stream<List<PeriodTotal>> comparedTotals, boolean certain) {
        return comparedTotals
                .flatMap(totals -> GRAINS.stream().filter(grain -> probeForUnequalPeriods(totals, grain)))
                .findFirst()
                .map(grain -> grain.name().toLowerCase(Locale.ROOT))
                .map(unit -> new Caveat(
                        CaveatCode.UNEQUAL_PERIODS_COMPARED,
                        "This compares a %s that is not over yet with a whole one, so the current %1$s looks smaller than it is."
                                .formatted(unit),
                        Optional.of(
                                        "One figure compares the unfinished current %s with a whole %1$s. Compare the last two complete periods, or, if the question names the current %1$s, the same elapsed part of each."
                                                .formatted(unit))
                                .filter(_ -> certain)));
    }

    /// Intersects the filters inside `aggregate` with those on the rows of its block.
    private Optional<PeriodTotal> findPeriodTotal(FunctionCall aggregate) {
        QueryAnalysis analysis = checkContext.analysis();
        List<DateFilter> applied = filters.stream()
                .filter(filter -> {
                    Expression condition = filter.bounds().getFirst().condition();
                    return filter.limitsRows()
                            ? analysis.findEnclosingBlock(condition).equals(analysis.findEnclosingBlock(aggregate))
                            : aggregate.span().containsSpan(condition.span());
                })
                .toList();
        if (!isAdditive(aggregate)
                || applied.stream().map(DateFilter::field).distinct().count() != 1) {
            return Optional.empty();
        }
        var combined = new DateFilter(
                applied.getFirst().field(),
                applied.stream().flatMap(filter -> filter.bounds().stream()).toList(),
                true);
        return combined.getInclusiveStart()
                .map(start -> new PeriodTotal(
                        combined.field(), start, combined.getExclusiveEnd().orElse(LocalDateTime.MAX)));
    }

    /// Returns the current and previous periods of a `lag` over totals by period, if the result is one
    /// row that does not show its period and no filter ends the series before now.
    private Stream<List<PeriodTotal>> findLaggedTotals() {
        LocalDateTime now = checkContext.now();
        ResolvedQuery query = checkContext.getQuery();
        boolean returnsLatestPeriod = checkContext.result().rows().size() == 1
                && ResultTimeSeries.findFinestSeries(checkContext).isEmpty()
                && query.getSyntaxTree().offset().isEmpty()
                && filters.stream()
                        .flatMap(filter -> filter.getExclusiveEnd().stream())
                        .allMatch(now::isBefore)
                && (query.getSyntaxTree().orderBy().stream()
                                .anyMatch(key -> key.descending()
                                        && DateColumn.of(key.expression(), query)
                                                .isPresent())
                        || filters.stream()
                                .anyMatch(filter -> filter.getExclusiveEnd().isPresent()));
        return query.findNodes(FunctionCall.class)
                .filter(call -> returnsLatestPeriod && call.getFunctionName().equals("lag"))
                .flatMap(call -> call.window().stream())
                .flatMap(window -> window.orderBy().stream())
                .flatMap(key -> DateColumn.of(key.expression(), query).stream())
                .map(period -> {
                    LocalDateTime start = period.unit().getPeriodStart(now);
                    return List.of(
                            new PeriodTotal(period.field(), start, LocalDateTime.MAX),
                            new PeriodTotal(period.field(), period.unit().addPeriods(start, -1), start));
                });
    }

    private static boolean isAdditive(FunctionCall aggregate) {
        return Set.of("sum", "count").contains(aggregate.getFunctionName());
    }

    /// Confirms that the current period has rows, and that the whole one has rows after the elapsed
    /// time.
    private boolean probeForUnequalPeriods(List<PeriodTotal> totals, TimeGrain grain) {
        LocalDateTime now = checkContext.now();
        LocalDateTime currentStart = grain.getPeriodStart(now);
        LocalDateTime today = TimeGrain.DAY.getPeriodStart(now);
        if (totals.stream()
                .noneMatch(total -> total.start.equals(currentStart)
                        && total.end.isAfter(currentStart)
                        && !total.end.isBefore(today))) {
            return false;
        }
        return totals.stream()
                .filter(total -> total.start.isBefore(currentStart)
                        && grain.isPeriodStart(total.start)
                        && total.end.equals(grain.addPeriods(total.start, 1))
                        && total.field.family().isDateOrTimestamp())
                .limit(1)
                .anyMatch(whole -> {
                    String rows = "SELECT 1 FROM %s WHERE %s"
                            .formatted(
                                    SqlQuoter.quoteTableName(whole.field.table().name()),
                                    SqlQuoter.quoteIdentifier(
                                            whole.field.column().name()));
                    String probe =
                            "%s > '%s'::timestamp AND %s < '%s'::timestamp AND EXISTS (%1$s >= '%s'::timestamp) LIMIT 1"
                                    .formatted(
                                            rows,
                                            whole.start.plus(Duration.between(currentStart, now)),
                                            SqlQuoter.quoteIdentifier(
                                                    whole.field.column().name()),
                                            whole.end,
                                            currentStart);
                    return checkContext.probeRunner().probeRowExistence(probe) == ProbeQueryResult.CONFIRMED;
                });
    }
}
