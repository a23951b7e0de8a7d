package dev.tabletalk.core.presentation;

import dev.tabletalk.core.query.checks.ResultCheckReport;
import dev.tabletalk.core.query.checks.ResultTimeCoverage;
import dev.tabletalk.core.text.TimeGrain;
import java.time.LocalDateTime;
import java.time.ZonedDateTime;
import java.util.List;

/// Determines which periods a result covers completely. Only those can be compared, because a partial period looks
/// like a decrease.
record ResultPeriodCoverage(LocalDateTime now, ResultTimeCoverage timeCoverage) {
    /// Creates the coverage as of `now`. If the data may end after `now`, its end is used instead, because a
    /// fiscal year can begin before the calendar year that it is named after.
    static ResultPeriodCoverage of(ResultCheckReport checkReport, ZonedDateTime now) {
        LocalDateTime localNow = now.toLocalDateTime();
        return new ResultPeriodCoverage(
                checkReport.timeCoverage().dataEnd().filter(localNow::isBefore).orElse(localNow),
                checkReport.timeCoverage());
    }

    ResultPeriodCoverage withFilterBoundaries(List<LocalDateTime> boundaries) {
        return new ResultPeriodCoverage(
                now, new ResultTimeCoverage(boundaries, timeCoverage.dataStart(), timeCoverage.dataEnd()));
    }

    /// Returns the elements of `periods` that are covered completely.
    List<LocalDateTime> filterCompletePeriods(TimeGrain grain, List<LocalDateTime> periods) {
        return periods.stream()
                .filter(start -> grain == TimeGrain.MOMENT
                        || !(grain.addPeriods(start, 1).isAfter(now)
                                || isTruncatedByFilter(grain, start)
                                || isPossiblyMissingData(grain, start)))
                .toList();
    }

    boolean isCurrentPeriod(TimeGrain grain, LocalDateTime start) {
        return grain != TimeGrain.MOMENT
                && !start.isAfter(now)
                && grain.addPeriods(start, 1).isAfter(now);
    }

    /// Returns whether a date filter begins or ends inside the period at `start`.
    boolean isTruncatedByFilter(TimeGrain grain, LocalDateTime start) {
        return timeCoverage.filterBoundaries().stream()
                .anyMatch(
                        filterBound -> filterBound.isAfter(start) && filterBound.isBefore(grain.addPeriods(start, 1)));
    }

    /// Returns whether the data begins after the period starts or ends before it ends. The data cannot show
    /// whether rows are missing or none occurred.
    private boolean isPossiblyMissingData(TimeGrain grain, LocalDateTime start) {
        return timeCoverage.dataStart().filter(start::isBefore).isPresent()
                || timeCoverage
                        .dataEnd()
                        .filter(grain.addPeriods(start, 1)::isAfter)
                        .isPresent();
    }
}
