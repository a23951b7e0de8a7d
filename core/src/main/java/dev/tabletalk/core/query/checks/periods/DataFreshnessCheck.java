package dev.tabletalk.core.query.checks.periods;

import dev.tabletalk.core.execution.ResultTable;
import dev.tabletalk.core.query.ProbeQueryRunner;
import dev.tabletalk.core.query.SchemaObjectNameFormatter;
import dev.tabletalk.core.query.checks.Caveat;
import dev.tabletalk.core.query.checks.CaveatCode;
import dev.tabletalk.core.query.checks.CheckContext;
import dev.tabletalk.core.query.checks.ResultShapeCheck;
import dev.tabletalk.core.query.facts.LoadCadence;
import dev.tabletalk.core.query.facts.TableFactCache;
import dev.tabletalk.core.schema.ColumnValueProfile.ValueRangeProfile;
import dev.tabletalk.core.schema.Table;
import dev.tabletalk.core.schema.TypeFamily;
import dev.tabletalk.core.sql.analyzer.ResolvedField.TableField;
import dev.tabletalk.core.sql.lexer.SqlQuoter;
import dev.tabletalk.core.text.TimeGrain;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/// Detects data that does not cover the whole requested period, judged by the table's [LoadCadence] if
/// it has one.
public final class DataFreshnessCheck {
    /// The minimum gap to report if the cadence is unknown. A weekend without rows is not a failed
    /// load.
    private static final Duration MIN_REPORTED_GAP = Duration.ofDays(3);

    private static final int PERIOD_TO_GAP_RATIO = 10;

    /// A gap of less than this fraction of the period hardly changes a figure, however unusual it is.
    private static final int PERIOD_TO_UNUSUAL_GAP_RATIO = 30;

    private static final int MAX_ACTIVE_HOUR_COUNT = 1400;
    private static final int LATEST_ROW_COUNT = 10_000;
    private static final int SAMPLE_ROW_COUNT = 200_000;

    /// In a table with fewer rows than this, long gaps are normal.
    private static final int MIN_ROWS_FOR_GAP_DETECTION = 30;

    /// The timestamp of a table's latest row, the exclusive end of the period that the row covers, and
    /// a description for the caveat.
    ///
    /// @param unusual whether the table's cadence shows that rows are missing
    record LatestRowTimestamp(
            LocalDateTime timestamp, LocalDateTime coveredUntil, String description, boolean unusual) {}

    private final CheckContext checkContext;

    public DataFreshnessCheck(CheckContext checkContext) {
        this.checkContext = checkContext;
    }

    public Stream<Caveat> findCaveats(List<DateFilter> filters) {
        return filters.stream()
                .filter(filter -> filter.limitsRows() || ResultShapeCheck.isBlankResult(checkContext.result()))
                .flatMap(filter -> filter.getInclusiveStart().flatMap(from -> checkFilter(filter, from)).stream());
    }

    private Optional<Caveat> checkFilter(DateFilter filter, LocalDateTime from) {
        return detectDataEndBeforePeriodEnd(filter.field(), from, filter.getExclusiveEnd())
                .map(latest -> {
                    String boundaryText = latest.timestamp().isBefore(from) ? "this period begins" : "the period does";
                    String message = latest.unusual()
                            ? "Data up to %s only: %s usually has newer rows by now, so part of this period may be missing."
                                    .formatted(
                                            formatTimestamp(latest.timestamp()),
                                            SchemaObjectNameFormatter.formatOwningTableName(filter.field()))
                            : "The data ends before " + boundaryText + ": " + latest.description() + ".";
                    return Caveat.createInformationalCaveat(CaveatCode.DATA_ENDS_EARLY, message);
                });
    }

    /// Returns the latest row of `field` if it is too old for the period that starts at `from` and ends
    /// at `until`.
    Optional<LatestRowTimestamp> detectDataEndBeforePeriodEnd(
            TableField field, LocalDateTime from, Optional<LocalDateTime> until) {
        LocalDateTime end = until.filter(checkContext.now()::isAfter).orElse(checkContext.now());
        LocalDateTime expectedEnd = end.minus(computeMaxNormalGap(from, end));
        // An old open-ended range ("since 2010") requests all available data, but a recent one ("the last 30 days")
        // expects rows up to now.
        boolean expectsRowsToTheEnd =
                until.isPresent() || from.isAfter(checkContext.now().minusYears(2));
        Predicate<LocalDateTime> endsEarly = latest -> latest.isBefore(from)
                || (expectsRowsToTheEnd && computeCoverageEnd(field, latest).isBefore(expectedEnd));
        Predicate<LocalDateTime> leavesGap = latest -> expectsRowsToTheEnd
                && field.family().isDateOrTimestamp()
                && Duration.between(computeGapStart(latest), computeGapEnd(latest, end))
                                .compareTo(Duration.between(from, end).dividedBy(PERIOD_TO_UNUSUAL_GAP_RATIO))
                        > 0;
        boolean blank = ResultShapeCheck.isBlankResult(checkContext.result());
        if (!blank
                && findProfiledMaximum(field)
                        .filter(endsEarly.or(leavesGap).negate())
                        .isPresent()) {
            return Optional.empty();
        }
        Optional<ResultTable> exactResult = probeForLatestRow(field, blank);
        return exactResult
                .or(() -> blank
                        ? checkContext.probeRunner().runProbe(buildLatestDateEstimateProbe(field), 1)
                        : Optional.empty())
                .flatMap(ProbeQueryRunner::findFirstCell)
                .flatMap(TimestampParser::parseTimestamp)
                .flatMap(latest -> {
                    Optional<LoadCadence> cadence = exactResult.isPresent() && leavesGap.test(latest)
                            ? probeForCadence(field, latest)
                            : Optional.empty();
                    boolean unusual = cadence.filter(known ->
                                    known.expectsRowsBetween(computeGapStart(latest), computeGapEnd(latest, end)))
                            .isPresent();
                    // An empty period needs an explanation, unless it is over and is always empty, like a Sunday.
                    boolean usual = cadence.filter(known -> !latest.isBefore(from)
                                    || (known.hasRowsEveryWeek() && end.isBefore(checkContext.now())))
                            .isPresent();
                    return unusual || (!usual && endsEarly.test(latest))
                            ? Optional.of(new LatestRowTimestamp(
                                    latest,
                                    unusual ? computeGapStart(latest) : computeCoverageEnd(field, latest),
                                    describeLatestRow(field, latest, exactResult.isPresent()),
                                    unusual))
                            : Optional.empty();
                });
    }

    private Optional<ResultTable> probeForLatestRow(TableField field, boolean blank) {
        String probe = buildMinMaxProbe("max", field);
        if (blank) {
            return checkContext.probeRunner().runProbe(probe, 1);
        }
        return runCachedProbeIfLarge(field.table(), probe, 1)
                .or(() -> checkContext.probeRunner().runProbeWithAdaptiveTimeout(probe, List.of(field.table())));
    }

    /// Returns empty if the table has too few dates, or monthly figures that are dated by their first
    /// day.
    private Optional<LoadCadence> probeForCadence(TableField field, LocalDateTime latest) {
        String probe =
                "SELECT DISTINCT date_trunc('hour', %1$s) FROM %2$s WHERE %1$s >= '%3$s' ORDER BY 1 DESC LIMIT %4$d"
                        .formatted(
                                SqlQuoter.quoteIdentifier(field.column().name()),
                                SqlQuoter.quoteTableName(field.table().name()),
                                latest.toLocalDate().minusMonths(9),
                                MAX_ACTIVE_HOUR_COUNT);
        List<LocalDateTime> activeHours = runCachedProbeIfLarge(field.table(), probe, MAX_ACTIVE_HOUR_COUNT)
                .or(() -> checkContext.probeRunner().runProbe(probe, MAX_ACTIVE_HOUR_COUNT))
                .stream()
                .flatMap(result -> result.rows().stream())
                .flatMap(row -> TimestampParser.parseTimestamp(String.valueOf(row.getFirst())).stream())
                .toList();
        return activeHours.stream().allMatch(TimeGrain.MONTH::isPeriodStart)
                ? Optional.empty()
                : LoadCadence.of(activeHours);
    }

    private Optional<ResultTable> runCachedProbeIfLarge(Table table, String probe, int maxRows) {
        return TableFactCache.isLargeTable(table)
                ? checkContext.factCache().runCachedProbe(probe, maxRows, checkContext.queryRunner())
                : Optional.empty();
    }

    /// Returns the start of the time without rows. A row at midnight is a date, and covers its day.
    private static LocalDateTime computeGapStart(LocalDateTime latest) {
        return TimeGrain.DAY.isPeriodStart(latest) ? latest.plusDays(1) : latest.plusSeconds(1);
    }

    /// Returns the end of the time that should have rows. Rows that are dates are not due before their
    /// day ends.
    private static LocalDateTime computeGapEnd(LocalDateTime latest, LocalDateTime end) {
        return TimeGrain.DAY.isPeriodStart(latest) ? TimeGrain.DAY.getPeriodStart(end) : end;
    }

    private static String formatTimestamp(LocalDateTime timestamp) {
        return TimeGrain.DAY.formatPeriodPhrase(timestamp)
                + (TimeGrain.DAY.isPeriodStart(timestamp)
                        ? ""
                        : ", " + timestamp.toLocalTime().truncatedTo(ChronoUnit.MINUTES));
    }

    /// Returns the earliest value of `field` if it is later than `from` by more than the normal gap. A
    /// row dated on the period's last day is assumed to cover the whole period.
    Optional<LocalDateTime> detectLateDataStart(TableField field, LocalDateTime from, LocalDateTime until) {
        Predicate<LocalDateTime> late = oldest -> oldest.isAfter(from.plus(computeMaxNormalGap(from, until)))
                && TimeGrain.DAY.getNextPeriodStart(oldest).isBefore(until);
        boolean profiledEarlier = field.column().values() instanceof ValueRangeProfile valueRangeProfile
                && TimestampParser.parseTimestamp(valueRangeProfile.minimum())
                        .filter(from::isAfter)
                        .isPresent();
        if (profiledEarlier
                || !field.family().isDateOrTimestamp()
                || field.table().estimatedRows().orElse(MIN_ROWS_FOR_GAP_DETECTION) < MIN_ROWS_FOR_GAP_DETECTION) {
            return Optional.empty();
        }
        return checkContext
                .probeRunner()
                .runProbeWithAdaptiveTimeout(buildMinMaxProbe("min", field), List.of(field.table()))
                .flatMap(ProbeQueryRunner::findFirstCell)
                .flatMap(TimestampParser::parseTimestamp)
                .filter(late);
    }

    private static Duration computeMaxNormalGap(LocalDateTime from, LocalDateTime until) {
        Duration proportionalGap = Duration.between(from, until).dividedBy(PERIOD_TO_GAP_RATIO);
        return proportionalGap.compareTo(MIN_REPORTED_GAP) > 0 ? proportionalGap : MIN_REPORTED_GAP;
    }

    private static String buildMinMaxProbe(String function, TableField field) {
        return "SELECT %s(%s) FROM %s"
                .formatted(
                        function,
                        SqlQuoter.quoteIdentifier(field.column().name()),
                        SqlQuoter.quoteTableName(field.table().name()));
    }

    /// Returns the exclusive end of the period that a row dated `latest` covers. Monthly and yearly
    /// figures are dated by their first day.
    private static LocalDateTime computeCoverageEnd(TableField field, LocalDateTime latest) {
        if (!field.family().isDateOrTimestamp()) {
            return TimeGrain.YEAR.getNextPeriodStart(latest);
        }
        return (TimeGrain.MONTH.isPeriodStart(latest) ? TimeGrain.MONTH : TimeGrain.DAY).getNextPeriodStart(latest);
    }

    /// Returns the maximum of `field` in the profile. Rows are inserted more often than deleted, so it
    /// can show that data is recent but not that it is stale. The profile has only the date of a
    /// timestamp, which must not pass for a whole day.
    private static Optional<LocalDateTime> findProfiledMaximum(TableField field) {
        return field.column().values() instanceof ValueRangeProfile valueRangeProfile
                ? TimestampParser.parseTimestamp(valueRangeProfile.maximum())
                        .map(maximum -> field.family() == TypeFamily.DATE ? maximum : maximum.plusSeconds(1))
                : Optional.empty();
    }

    /// Returns a probe for a table that is too large to scan. It reads the rows with the highest
    /// integer primary keys, or else a page sample.
    private static String buildLatestDateEstimateProbe(TableField field) {
        Table table = field.table();
        boolean hasIntegerKey = table.primaryKey().size() == 1
                && table.findColumn(table.primaryKey().getFirst())
                        .filter(key -> key.type().family() == TypeFamily.INTEGER && !key.isHidden())
                        .isPresent();
        double percent = Math.min(
                100,
                100.0 * SAMPLE_ROW_COUNT / Math.max(1, table.estimatedRows().orElse(1)));
        String samplingClause = hasIntegerKey
                ? "ORDER BY %s DESC LIMIT %d"
                        .formatted(SqlQuoter.quoteIdentifier(table.primaryKey().getFirst()), LATEST_ROW_COUNT)
                : String.format(Locale.ROOT, "TABLESAMPLE SYSTEM (%f)", percent);
        return "SELECT max(moment) FROM (SELECT %s AS moment FROM %s %s) AS latest"
                .formatted(
                        SqlQuoter.quoteIdentifier(field.column().name()),
                        SqlQuoter.quoteTableName(table.name()),
                        samplingClause);
    }

    private String describeLatestRow(TableField field, LocalDateTime day, boolean isExact) {
        String dateText = field.family().isDateOrTimestamp()
                ? "%s (%s)"
                        .formatted(
                                TimeGrain.DAY.formatPeriodPhrase(day),
                                formatAge(day.toLocalDate(), checkContext.now().toLocalDate()))
                : String.valueOf(day.getYear());
        boolean hasMultipleDateColumns = field.table().getVisibleColumns().stream()
                        .filter(column -> column.type().family().isDateOrTimestamp())
                        .count()
                > 1;
        return "the newest row in %s%s%s is from %s"
                .formatted(
                        SchemaObjectNameFormatter.formatOwningTableName(field),
                        isExact ? "" : " that I could find",
                        hasMultipleDateColumns
                                ? ", going by " + SchemaObjectNameFormatter.formatColumnName(field.column()) + ","
                                : "",
                        dateText);
    }

    private static String formatAge(LocalDate day, LocalDate today) {
        long days = ChronoUnit.DAYS.between(day, today);
        long months = ChronoUnit.MONTHS.between(day, today);
        if (days < 2) {
            return days == 1 ? "yesterday" : days == 0 ? "today" : "still to come";
        }
        return months < 3 ? days + " days ago" : months < 24 ? months + " months ago" : months / 12 + " years ago";
    }
}
