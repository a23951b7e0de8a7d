package dev.tabletalk.bot.service.config;

import java.time.ZoneId;
import java.util.Optional;

/// The value of `timestamp_zone`: the time zone of a database's stored timestamps that have none.
public sealed interface TimestampZoneSetting {
    /// The timestamps are in the database's `time_zone`.
    record DatabaseTimestampZone() implements TimestampZoneSetting {}

    record ExplicitTimestampZone(ZoneId zone) implements TimestampZoneSetting {}

    /// The timestamps are local times that must not be converted.
    record NoTimestampZone() implements TimestampZoneSetting {}

    static TimestampZoneSetting parse(String text) {
        return text.equalsIgnoreCase("none") ? new NoTimestampZone() : new ExplicitTimestampZone(ZoneId.of(text));
    }

    /// Returns the zone to convert from, or empty to convert nothing.
    default Optional<ZoneId> resolveZone(ZoneId databaseTimeZone) {
        return switch (this) {
            case DatabaseTimestampZone _ -> Optional.of(databaseTimeZone);
            case ExplicitTimestampZone(ZoneId zone) -> Optional.of(zone);
            case NoTimestampZone _ -> Optional.empty();
        };
    }
}
