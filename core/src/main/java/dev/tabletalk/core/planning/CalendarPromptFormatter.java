package dev.tabletalk.core.planning;

import java.time.LocalDate;
import java.time.Month;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.TextStyle;
import java.util.Locale;

/// Formats the current date, time zone and fiscal year for the prompt. The fiscal dates are computed here because
/// models make errors in month arithmetic.
final class CalendarPromptFormatter {
    private static final DateTimeFormatter DAY_FORMAT = DateTimeFormatter.ofPattern("EEEE uuuu-MM-dd", Locale.ENGLISH);

    private CalendarPromptFormatter() {}

    static String formatCalendarContext(ZonedDateTime now, Month fiscalYearStart) {
        String today = "Today is %s. Queries run in the asker's time zone, %s."
                .formatted(
                        DAY_FORMAT.format(now),
                        now.getZone().equals(ZoneOffset.UTC)
                                ? "UTC"
                                : now.getZone().getId());
        if (fiscalYearStart == Month.JANUARY) {
            return today;
        }
        int shiftMonths = fiscalYearStart.getValue() - 1;
        LocalDate monthStart = now.toLocalDate().withDayOfMonth(1);
        int monthsIntoYear = Math.floorMod(now.getMonthValue() - fiscalYearStart.getValue(), 12);
        return today
                + """

                The fiscal year starts in %s, and quarters are fiscal unless the asker says otherwise. This fiscal year began on %s \
                and this quarter on %s. The start of either is date_trunc('year' or 'quarter', CURRENT_DATE - interval '%d months') \
                + interval '%4$d months'.""".formatted(
                                fiscalYearStart.getDisplayName(TextStyle.FULL, Locale.ENGLISH),
                                monthStart.minusMonths(monthsIntoYear),
                                monthStart.minusMonths(monthsIntoYear % 3),
                                shiftMonths);
    }
}
