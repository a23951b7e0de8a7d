package dev.tabletalk.core.guard;

import dev.tabletalk.core.sql.analyzer.SourceColumn;
import dev.tabletalk.core.sql.lexer.SqlQuoter;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.function.Predicate;

/// The time zone of a database's stored timestamps that have none.
///
/// @param holdsOnlyDates tests whether a timestamp column holds only dates, which are not converted
public record StoredTimestampZone(ZoneId zone, Predicate<SourceColumn> holdsOnlyDates) {
    /// Returns the right operand of `AT TIME ZONE`. A fixed offset is an interval, because PostgreSQL
    /// reads the sign of an offset in a string as POSIX does.
    String formatSql() {
        return zone.normalized() instanceof ZoneOffset offset
                ? "CAST('" + offset.getTotalSeconds() + " seconds' AS interval)"
                : SqlQuoter.quoteLiteral(zone.getId());
    }

    /// Returns whether `zoneName`, a string in SQL, names this zone.
    boolean isNamedBy(String zoneName) {
        return ZoneId.getAvailableZoneIds().stream()
                .filter(zoneName::equalsIgnoreCase)
                .anyMatch(id -> ZoneId.of(id).getRules().equals(zone.getRules()));
    }
}
