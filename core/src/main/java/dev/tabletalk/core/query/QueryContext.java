package dev.tabletalk.core.query;

import dev.tabletalk.core.trace.Deadline;
import java.time.Duration;
import java.time.Month;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.Optional;

/// The values that every statement of one request shares.
///
/// @param now the time that `now()` and `CURRENT_DATE` are bound to, in the asker's time zone
/// @param deadline the time after which the request starts no model call
/// @param probeBudget the total time for the probes of one [ProbeQueryRunner]
/// @param timestampZone the zone of stored timestamps that have none, or empty to convert nothing
public record QueryContext(
        Asker asker,
        ZonedDateTime now,
        Deadline deadline,
        Duration probeBudget,
        Optional<ZoneId> timestampZone,
        Month fiscalYearStart) {
    private static final Duration DEFAULT_PROBE_BUDGET = Duration.ofSeconds(8);

    /// Returns a context whose deadline is `timeout` from this moment.
    public static QueryContext of(Asker asker, ZonedDateTime now, Duration timeout) {
        return new QueryContext(
                asker, now, new Deadline(timeout), DEFAULT_PROBE_BUDGET, Optional.empty(), Month.JANUARY);
    }

    public QueryContext withProbeBudget(Duration budget) {
        return new QueryContext(asker, now, deadline, budget, timestampZone, fiscalYearStart);
    }

    public QueryContext withTimestampZone(Optional<ZoneId> zone) {
        return new QueryContext(asker, now, deadline, probeBudget, zone, fiscalYearStart);
    }

    public QueryContext withFiscalYearStart(Month month) {
        return new QueryContext(asker, now, deadline, probeBudget, timestampZone, month);
    }
}
