package dev.tabletalk.core.query.checks.periods;

import dev.tabletalk.core.query.checks.Caveat;
import dev.tabletalk.core.query.checks.CaveatCode;
import dev.tabletalk.core.query.checks.CheckContext;
import dev.tabletalk.core.query.checks.ResultShapeCheck;
import dev.tabletalk.core.query.checks.ResultTimeCoverage;
import dev.tabletalk.core.query.checks.periods.DataFreshnessCheck.LatestRowTimestamp;
import dev.tabletalk.core.sql.analyzer.DatePartUse;
import dev.tabletalk.core.sql.analyzer.DatePartUse.DatePart;
import dev.tabletalk.core.sql.analyzer.QueryBlock;
import dev.tabletalk.core.sql.analyzer.ResolvedField;
import dev.tabletalk.core.sql.analyzer.TimePeriodLineage;
import dev.tabletalk.core.text.TimeGrain;
import java.time.LocalDateTime;
import java.time.temporal.IsoFields;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/// Detects periods that a result covers only partially, so that their figures are not misread as an increase or
/// decrease.
public final class PartialPeriodCheck {
    /// In a longer series, the first period is too old to be compared with the last, unless the periods are years.
    private static final int MAX_COMPARED_PERIODS = 3;

    private final CheckContext checkContext;
    private final List<DateFilter> filters;
    private final Optional<ResultTimeSeries> timeSeries;
    private final Optional<LatestRowTimestamp> latestRow;

    public PartialPeriodCheck(CheckContext checkContext, List<DateFilter> filters) {
        this.checkContext = checkContext;
        this.filters = filters;
        this.timeSeries = ResultTimeSeries.findFinestSeries(checkContext)
                .filter(candidate -> candidate.fiscal() || hasAggregatedResult());
        this.latestRow = timeSeries.flatMap(this::detectEarlyDataEnd);
    }

    public Optional<Caveat> findCaveat() {
        Optional<String> message = describeCurrentIsoWeek()
                .or(() -> timeSeries.isPresent()
                        ? describePartialSeriesPeriod(timeSeries.get())
                        : hasAggregatedResult() ? describePartialFilterPeriod() : Optional.empty());
        return message.map(text -> Caveat.createInformationalCaveat(CaveatCode.UNFINISHED_PERIOD, text));
    }

    public ResultTimeCoverage computeTimeCoverage() {
        List<LocalDateTime> filterBoundaries = filters.stream()
                .filter(filter -> filter.field().family().isDateOrTimestamp() && canTruncateSeries(filter))
                .flatMap(
                        filter -> Stream.concat(filter.getInclusiveStart().stream(), filter.getExclusiveEnd().stream()))
                .toList();
        Optional<LocalDateTime> end =
                latestRow.map(LatestRowTimestamp::coveredUntil).or(() -> timeSeries.flatMap(this::findOpenFiscalYear));
        return new ResultTimeCoverage(filterBoundaries, timeSeries.flatMap(this::detectLateDataStart), end);
    }

    private boolean hasAggregatedResult() {
        return !ResultShapeCheck.isBlankResult(checkContext.result())
                && checkContext.getBlocks().stream().anyMatch(QueryBlock::isAggregated);
    }

    /// Returns whether `filter` can shorten a period of the series. A filter on another date column that only
    /// selects the rows of one figure, such as "recently active" in a cohort query, cannot.
    private boolean canTruncateSeries(DateFilter filter) {
        return timeSeries
                        .flatMap(ResultTimeSeries::source)
                        .map(source -> source.origins().equals(filter.field().origins()))
                        .orElse(true)
                || (filter.limitsRows()
                        && checkContext.getBlocks().stream()
                                .noneMatch(block ->
                                        block.isOnNullableSide(filter.field().from())));
    }

    /// Describes the current week if a row shows its ISO number, with or without its ISO year.
    private Optional<String> describeCurrentIsoWeek() {
        int week = checkContext.now().get(IsoFields.WEEK_OF_WEEK_BASED_YEAR);
        int year = checkContext.now().get(IsoFields.WEEK_BASED_YEAR);
        List<Integer> weekColumns = findPartColumns(Set.of(DatePart.ISO_WEEK));
        List<Integer> labelColumns = findPartColumns(Set.of(DatePart.ISO_WEEK, DatePart.ISO_YEAR, DatePart.YEAR));
        LocalDateTime weekStart = TimeGrain.WEEK.getPeriodStart(checkContext.now());
        boolean endsEarlier = filters.stream()
                .filter(DateFilter::limitsRows)
                .flatMap(filter -> filter.getExclusiveEnd().stream())
                .anyMatch(end -> !end.isAfter(weekStart));
        if (weekColumns.isEmpty() || endsEarlier || !hasAggregatedResult()) {
            return Optional.empty();
        }
        Pattern currentLabel = Pattern.compile("\\D*(%d\\D*0?%d|0?%2$d(\\D*%1$d)?)\\D*".formatted(year, week));
        return checkContext.result().rows().stream()
                .map(row -> labelColumns.stream()
                        .map(column -> String.valueOf(row.get(column)))
                        .collect(Collectors.joining(" ")))
                .filter(currentLabel.asMatchPredicate())
                .findFirst()
                .map(_ -> "Week %d of %d is not over yet, so its figure is not final.".formatted(week, year));
    }

    /// Returns the indexes of the output columns that show one of `parts` of a stored date.
    private List<Integer> findPartColumns(Set<DatePart> parts) {
        List<DatePartUse> uses = DatePartUse.findUses(checkContext.getQuery()).stream()
                .filter(use -> !Collections.disjoint(use.parts(), parts))
                .toList();
        List<ResolvedField> outputs = checkContext.getQuery().getOutputFields();
        return checkContext.analysis().getOutputPeriods().stream()
                .map(TimePeriodLineage::columnIndex)
                .filter(index -> outputs.get(index).findExpression().stream()
                        .anyMatch(expression -> uses.stream()
                                .anyMatch(use -> expression
                                        .span()
                                        .containsSpan(use.call().span()))))
                .toList();
    }

    private Optional<String> describePartialSeriesPeriod(ResultTimeSeries timeSeries) {
        if (timeSeries.fiscal()) {
            return findOpenFiscalYear(timeSeries)
                    .map(year -> "The year %s may not be over yet, so its figure may not be final."
                            .formatted(timeSeries.formatPeriodName(year)));
        }
        return latestRow
                .map(row -> formatIncompleteDataMessage(timeSeries, row))
                .or(() -> timeSeries
                        .findContainingPeriod(checkContext.now())
                        .map(current ->
                                timeSeries.formatPeriodName(current) + " is not over yet, so its figure is not final."))
                .or(() -> findFilterEndInLastPeriod(timeSeries)
                        .map(until -> "%s is counted only up to %s."
                                .formatted(
                                        timeSeries.formatPeriodName(timeSeries.getLastPeriodStart()),
                                        TimeGrain.DAY.formatPeriodPhrase(until.minusSeconds(1)))));
    }

    private static String formatIncompleteDataMessage(ResultTimeSeries timeSeries, LatestRowTimestamp row) {
        LocalDateTime first = timeSeries.periodStarts().stream()
                .filter(start -> timeSeries.getPeriodEnd(start).isAfter(row.coveredUntil()))
                .min(Comparator.naturalOrder())
                .orElse(timeSeries.getLastPeriodStart());
        return "%s%s may be incomplete: %s."
                .formatted(
                        timeSeries.formatPeriodName(first),
                        first.equals(timeSeries.getLastPeriodStart()) ? "" : " and what follows",
                        row.description());
    }

    /// Returns the last fiscal year if it may be unfinished. It can be named after the calendar year in which it
    /// starts or the one in which it ends.
    private Optional<LocalDateTime> findOpenFiscalYear(ResultTimeSeries timeSeries) {
        return Optional.of(timeSeries.getLastPeriodStart())
                .filter(last -> timeSeries.fiscal()
                        && Math.abs(last.getYear() - checkContext.now().getYear()) <= 1);
    }

    /// Returns the end of a filter that falls inside the last period of `timeSeries`.
    private Optional<LocalDateTime> findFilterEndInLastPeriod(ResultTimeSeries timeSeries) {
        LocalDateTime end = timeSeries.getPeriodEnd(timeSeries.getLastPeriodStart());
        return filters.stream()
                .filter(filter -> hasComparablePeriods(timeSeries)
                        && filter.limitsRows()
                        && timeSeries
                                .source()
                                .map(ResolvedField::origins)
                                .equals(Optional.of(filter.field().origins())))
                .flatMap(filter -> filter.getExclusiveEnd().stream())
                .filter(until -> until.isAfter(timeSeries.getLastPeriodStart())
                        && !until.plusDays(1).isAfter(end))
                .findFirst();
    }

    /// Returns the latest row if the data ends before the last completed period does.
    private Optional<LatestRowTimestamp> detectEarlyDataEnd(ResultTimeSeries timeSeries) {

        return timeSeries
                .source()
                .filter(_ -> hasComparablePeriods(timeSeries)
                        && !timeSeries.fiscal()
                        && findFilterEndInLastPeriod(timeSeries).isEmpty())
                .flatMap(source -> timeSeries.periodStarts().stream()
                        .filter(start -> !timeSeries.getPeriodEnd(start).isAfter(checkContext.now()))
                        .max(Comparator.naturalOrder())
                        .flatMap(last -> new DataFreshnessCheck(checkContext)
                                .detectDataEndBeforePeriodEnd(
                                        source, last, Optional.of(timeSeries.getPeriodEnd(last)))));
    }

    private Optional<LocalDateTime> detectLateDataStart(ResultTimeSeries timeSeries) {
        if (timeSeries.fiscal()) {
            // A fiscal year's number does not give its date range, and without a filter the first year is unlikely to
            // be complete.
            return timeSeries
                    .source()
                    .filter(_ -> filters.isEmpty() && timeSeries.periodStarts().size() > 2)
                    .map(_ -> timeSeries.getPeriodEnd(timeSeries.getFirstPeriodStart()));
        }
        return timeSeries
                .source()
                .filter(_ -> hasComparablePeriods(timeSeries)
                        && (timeSeries.grain() == TimeGrain.YEAR
                                || timeSeries.periodStarts().size() <= MAX_COMPARED_PERIODS))
                .flatMap(source -> new DataFreshnessCheck(checkContext)
                        .detectLateDataStart(
                                source,
                                timeSeries.getFirstPeriodStart(),
                                timeSeries.getPeriodEnd(timeSeries.getFirstPeriodStart())));
    }

    private static boolean hasComparablePeriods(ResultTimeSeries timeSeries) {
        return timeSeries.periodStarts().size() > 1 && timeSeries.grain().isLongerThan(TimeGrain.DAY);
    }

    private Optional<String> describePartialFilterPeriod() {
        LocalDateTime now = checkContext.now();
        Predicate<DateFilter> hasStarted =
                filter -> filter.getInclusiveStart().filter(now::isAfter).isPresent();
        if (filters.stream()
                .anyMatch(hasStarted.and(filter -> filter.getExclusiveEnd()
                        .filter(TimeGrain.DAY.getNextPeriodStart(now)::isBefore)
                        .isPresent()))) {
            return Optional.of("The period is not over yet, so this covers only part of it.");
        }
        return filters.stream()
                .filter(hasStarted.and(filter -> filter.getExclusiveEnd().isEmpty()))
                .flatMap(filter -> findPeriodOverPeriodGrain(filter).stream())
                .findFirst()
                .map(grain -> "This %s is not over yet, and is shown beside a whole one."
                        .formatted(grain.name().toLowerCase(Locale.ROOT)));
    }

    /// Returns the grain if `openFilter` selects the current period without an end and another filter selects the
    /// whole previous period.
    private Optional<TimeGrain> findPeriodOverPeriodGrain(DateFilter openFilter) {
        return Stream.of(TimeGrain.YEAR, TimeGrain.QUARTER, TimeGrain.MONTH, TimeGrain.WEEK, TimeGrain.DAY)
                .filter(grain -> {
                    LocalDateTime start = grain.getPeriodStart(checkContext.now());
                    return openFilter.getInclusiveStart().equals(Optional.of(start))
                            && filters.stream()
                                    .anyMatch(other ->
                                            other.getInclusiveStart().equals(Optional.of(grain.addPeriods(start, -1)))
                                                    && other.getExclusiveEnd().equals(Optional.of(start)));
                })
                .findFirst();
    }
}
