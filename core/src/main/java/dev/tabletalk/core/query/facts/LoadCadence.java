package dev.tabletalk.core.query.facts;

import java.time.Duration;
import java.time.LocalDateTime;
import java.time.temporal.ChronoUnit;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.TreeSet;
import java.util.stream.Gatherers;
import java.util.stream.IntStream;

/// How regularly a table receives rows.
///
/// @param activeHours the starts of the most recent hours that have rows
public record LoadCadence(NavigableSet<LocalDateTime> activeHours) {
    private static final int MIN_ACTIVE_HOUR_COUNT = 8;
    private static final int MAX_COMPARED_CYCLE_COUNT = 8;
    private static final int MIN_COMPARED_CYCLE_COUNT = 3;
    private static final Duration WEEK = Duration.ofDays(7);

    /// Returns empty if `activeHours` are too few to show a pattern.
    public static Optional<LoadCadence> of(Collection<LocalDateTime> activeHours) {
        return activeHours.size() < MIN_ACTIVE_HOUR_COUNT
                ? Optional.empty()
                : Optional.of(new LoadCadence(new TreeSet<>(activeHours)));
    }

    /// Returns whether the table would normally have rows from `from` to `until`: the gap is much
    /// longer than any recent one, or the same part of earlier weeks had rows. A table with idle weeks
    /// is compared by month.
    public boolean expectsRowsBetween(LocalDateTime from, LocalDateTime until) {
        if (Duration.between(from, until)
                        .compareTo(computeLongestGap().multipliedBy(3).dividedBy(2))
                > 0) {
            return true;
        }
        ChronoUnit cycle = hasRowsEveryWeek() ? ChronoUnit.WEEKS : ChronoUnit.MONTHS;
        LocalDateTime end = Collections.min(List.of(until, from.plus(1, cycle)));
        List<Boolean> activeCycles = IntStream.rangeClosed(1, MAX_COMPARED_CYCLE_COUNT)
                .filter(count -> !from.minus(count, cycle).isBefore(activeHours.first()))
                .mapToObj(count -> hasRowsBetween(from.minus(count, cycle), end.minus(count, cycle)))
                .toList();
        // One of many cycles may have had a holiday.
        int allowedIdleCount = activeCycles.size() / MAX_COMPARED_CYCLE_COUNT;
        return activeCycles.size() >= MIN_COMPARED_CYCLE_COUNT
                && Collections.frequency(activeCycles, false) <= allowedIdleCount;
    }

    public boolean hasRowsEveryWeek() {
        return computeLongestGap().compareTo(WEEK) <= 0;
    }

    private boolean hasRowsBetween(LocalDateTime from, LocalDateTime until) {
        // An hour that `until` cuts may have all its rows after `until`.
        return Optional.ofNullable(activeHours.ceiling(from))
                .filter(hour -> !hour.plusHours(1).isAfter(until))
                .isPresent();
    }

    /// Returns the second longest interval between active hours, so that one past outage does not count
    /// as normal.
    private Duration computeLongestGap() {
        return activeHours.stream()
                .gather(Gatherers.windowSliding(2))
                .map(pair -> Duration.between(pair.getFirst(), pair.getLast()))
                .sorted(Comparator.reverseOrder())
                .skip(1)
                .findFirst()
                .orElseThrow();
    }
}
