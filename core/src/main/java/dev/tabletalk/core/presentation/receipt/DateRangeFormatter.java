package dev.tabletalk.core.presentation.receipt;

import dev.tabletalk.core.query.checks.FilterDateRange;
import dev.tabletalk.core.text.TimeGrain;
import java.time.LocalDateTime;
import java.util.Optional;

/// Formats a date range in English with an inclusive last day, such as "from 1 August to 31 October 2026".
final class DateRangeFormatter {
    private DateRangeFormatter() {}

    static String formatDateRange(FilterDateRange dateRange) {
        Optional<LocalDateTime> from = dateRange.from();
        Optional<LocalDateTime> until = dateRange.until();
        if (from.isEmpty()) {
            return until.map(end -> "before " + formatDateTime(end)).orElse("any date");
        }
        LocalDateTime start = from.get();
        if (until.isEmpty()) {
            return "from " + formatDateTime(start) + " onwards";
        }
        LocalDateTime end = until.get();
        if (!TimeGrain.DAY.isPeriodStart(start) || !end.isAfter(start)) {
            return "from " + formatDateTime(start) + " until " + formatDateTime(end);
        }
        if (!TimeGrain.DAY.isPeriodStart(end)) {
            return "from " + formatDateTime(start) + " until " + TimeGrain.MINUTE.formatPeriodPhrase(end);
        }
        LocalDateTime lastDay = end.minusDays(1);
        if (lastDay.equals(start)) {
            return TimeGrain.DAY.formatPeriodPhrase(start);
        }
        boolean sameMonth = TimeGrain.MONTH.getPeriodStart(start).equals(TimeGrain.MONTH.getPeriodStart(lastDay));
        return "from "
                + (sameMonth
                        ? start.getDayOfMonth() + " to " + TimeGrain.DAY.formatPeriodPhrase(lastDay)
                        : TimeGrain.DAY.formatPeriodRange(start, lastDay));
    }

    private static String formatDateTime(LocalDateTime time) {
        return (TimeGrain.DAY.isPeriodStart(time) ? TimeGrain.DAY : TimeGrain.MINUTE).formatPeriodPhrase(time);
    }
}
