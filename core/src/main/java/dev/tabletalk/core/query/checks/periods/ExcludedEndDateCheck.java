package dev.tabletalk.core.query.checks.periods;

import dev.tabletalk.core.query.ProbeQueryRunner.ProbeQueryResult;
import dev.tabletalk.core.query.checks.Caveat;
import dev.tabletalk.core.query.checks.CaveatCode;
import dev.tabletalk.core.query.checks.CheckContext;
import dev.tabletalk.core.query.checks.periods.DateFilter.DateFilterBound;
import dev.tabletalk.core.sql.analyzer.ResolvedField.TableField;
import dev.tabletalk.core.sql.analyzer.ResolvedQuery;
import dev.tabletalk.core.sql.lexer.SqlQuoter;
import dev.tabletalk.core.text.TimeGrain;
import java.time.LocalDateTime;
import java.util.List;
import java.util.stream.Stream;

/// Detects a timestamp range that ends at the start of its last day, such as `created_at <= '2026-12-31'`.
public final class ExcludedEndDateCheck {
    private ExcludedEndDateCheck() {}

    public static Stream<Caveat> findCaveats(CheckContext checkContext, List<DateFilter> filters) {
        return filters.stream()
                .flatMap(filter -> filter.bounds().stream()
                        .filter(bound -> isUpperBoundMidnightOfLastDay(filter, bound, checkContext.getQuery())
                                && probeForExcludedRows(checkContext, filter.field(), bound))
                        .map(bound -> Caveat.createRepairableCaveat(
                                CaveatCode.LAST_DAY_DROPPED,
                                "%s is left out: the period stops at the start of that day, not at its end."
                                        .formatted(TimeGrain.DAY.formatPeriodPhrase(bound.value())),
                                "%s stops at the midnight that begins its last day, and so drops that day. Use >= the first day and < the day after the last."
                                        .formatted(checkContext.getQuery().getSourceText(bound.condition())))));
    }

    private static boolean isUpperBoundMidnightOfLastDay(
            DateFilter filter, DateFilterBound bound, ResolvedQuery query) {
        LocalDateTime end = bound.value();
        if (bound.unit() != TimeGrain.MOMENT || !TimeGrain.DAY.isPeriodStart(end)) {
            return false;
        }
        boolean fromStartOfMonth = filter.getInclusiveStart()
                .filter(from -> TimeGrain.MONTH.isPeriodStart(from) && from.isBefore(end))
                .isPresent();
        return switch (bound.operator()) {
            case "=" -> true;
            // A range from the first of one month to the first of another is assumed to end there intentionally.
            case "<=" -> !(fromStartOfMonth && TimeGrain.MONTH.isPeriodStart(end));
            // "Before today" is intentional even on the 31st, so only a literal date is reported.
            case "<" ->
                fromStartOfMonth
                        && TimeGrain.MONTH.isPeriodStart(end.plusDays(1))
                        && query.getSourceText(bound.condition())
                                .contains(end.toLocalDate().toString());
            default -> false;
        };
    }

    private static boolean probeForExcludedRows(CheckContext checkContext, TableField field, DateFilterBound bound) {
        String column = SqlQuoter.quoteIdentifier(field.column().name());
        String probe = "SELECT 1 FROM %s WHERE %s %s '%s' AND %s < '%s' LIMIT 1"
                .formatted(
                        SqlQuoter.quoteTableName(field.table().name()),
                        column,
                        bound.operator().equals("<") ? ">=" : ">",
                        bound.value(),
                        column,
                        bound.value().plusDays(1));
        return checkContext.probeRunner().probeRowExistence(probe) != ProbeQueryResult.RULED_OUT;
    }
}
