package dev.tabletalk.core.query.checks;

import dev.tabletalk.core.schema.TableName;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Optional;

/// The evaluated date range to which a query's filters restrict one column, in the user's time zone.
///
/// @param from the inclusive start; empty if unbounded
/// @param until the exclusive end; empty if unbounded
/// @param conditions the text, in the validated SQL, of each condition that defines this range
public record FilterDateRange(
        TableName table,
        String column,
        Optional<LocalDateTime> from,
        Optional<LocalDateTime> until,
        List<String> conditions) {}
