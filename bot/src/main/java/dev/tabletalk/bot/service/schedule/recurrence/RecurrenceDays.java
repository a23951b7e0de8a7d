package dev.tabletalk.bot.service.schedule.recurrence;

import java.time.DayOfWeek;
import java.time.LocalDate;
import java.time.format.TextStyle;
import java.time.temporal.TemporalAdjusters;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/// The dates on which a schedule runs. Every implementation includes at least one date per month.
public sealed interface RecurrenceDays {
    boolean containsDate(LocalDate date);

    /// Returns a description such as "every Monday and Thursday".
    String describeDays();

    record WeeklyRecurrence(Set<DayOfWeek> days) implements RecurrenceDays {
        static final Set<DayOfWeek> ALL_DAYS = Set.of(DayOfWeek.values());
        static final Set<DayOfWeek> WEEKDAYS = Set.copyOf(EnumSet.range(DayOfWeek.MONDAY, DayOfWeek.FRIDAY));

        public WeeklyRecurrence {
            if (days.isEmpty()) {
                throw new IllegalArgumentException("days must contain at least one day of the week");
            }
            days = Set.copyOf(days);
        }

        @Override
        public boolean containsDate(LocalDate date) {
            return days.contains(date.getDayOfWeek());
        }

        @Override
        public String describeDays() {
            if (days.equals(ALL_DAYS)) {
                return "every day";
            }
            return days.equals(WEEKDAYS)
                    ? "every weekday"
                    : "every "
                            + formatConjunctionList(days.stream()
                                    .sorted()
                                    .map(RecurrenceDays::formatDayName)
                                    .toList());
        }
    }

    /// A day beyond the end of a month falls on that month's last day, so 31 means the last day of every month.
    record MonthlyRecurrence(Set<Integer> days) implements RecurrenceDays {
        static final int LAST_DAY = 31;

        public MonthlyRecurrence {
            if (days.isEmpty() || days.stream().anyMatch(day -> day < 1 || day > LAST_DAY)) {
                throw new IllegalArgumentException("days must contain one or more values from 1 to 31, got " + days);
            }
            days = Set.copyOf(days);
        }

        @Override
        public boolean containsDate(LocalDate date) {
            return days.stream().anyMatch(day -> Math.min(day, date.lengthOfMonth()) == date.getDayOfMonth());
        }

        @Override
        public String describeDays() {
            return "on the "
                    + formatConjunctionList(days.stream()
                            .sorted()
                            .map(MonthlyRecurrence::formatOrdinal)
                            .toList()) + " of every month";
        }

        private static String formatOrdinal(int day) {
            return switch (day) {
                case LAST_DAY -> "last day";
                case 1, 21 -> day + "st";
                case 2, 22 -> day + "nd";
                case 3, 23 -> day + "rd";
                default -> day + "th";
            };
        }
    }

    /// One weekday per month, such as the first Monday.
    record NthWeekdayRecurrence(WeekOfMonth week, DayOfWeek day) implements RecurrenceDays {
        public enum WeekOfMonth {
            FIRST(1),
            SECOND(2),
            THIRD(3),
            FOURTH(4),
            LAST(-1);

            /// The `ordinal` argument of [TemporalAdjusters#dayOfWeekInMonth].
            private final int ordinalInMonth;

            WeekOfMonth(int ordinalInMonth) {
                this.ordinalInMonth = ordinalInMonth;
            }
        }

        @Override
        public boolean containsDate(LocalDate date) {
            return date.equals(date.with(TemporalAdjusters.dayOfWeekInMonth(week.ordinalInMonth, day)));
        }

        @Override
        public String describeDays() {
            return "on the %s %s of every month".formatted(week.name().toLowerCase(Locale.ROOT), formatDayName(day));
        }
    }

    private static String formatDayName(DayOfWeek day) {
        return day.getDisplayName(TextStyle.FULL, Locale.ENGLISH);
    }

    private static String formatConjunctionList(List<String> items) {
        return items.size() == 1
                ? items.getFirst()
                : String.join(", ", items.subList(0, items.size() - 1)) + " and " + items.getLast();
    }
}
