package dev.tabletalk.core.sql.analyzer;

import dev.tabletalk.core.text.TimeGrain;
import java.util.Optional;

/// The role, time grain and unit of one output column.
///
/// @param sourceColumnName the name of the stored column whose values it returns unchanged, or empty if there
///     is none
/// @param grain the period to which it truncates a date. Of formatted dates, only weeks and years have one,
///     because their text does not show it
/// @param weekday whether it is a day-of-week number, with Monday as 1
/// @param inPercent whether the query or the schema indicates a scale of 0 to 100 rather than 0 to 1
/// @param quantityKey equal for columns that apply the same aggregate to the same source, or empty if unknown
public record OutputColumn(
        OutputColumnRole role,
        String sourceColumnName,
        Optional<TimeGrain> grain,
        boolean weekday,
        boolean inPercent,
        String quantityKey,
        ColumnLineage lineage) {
    public static final OutputColumn UNKNOWN =
            new OutputColumn(OutputColumnRole.OTHER, "", Optional.empty(), false, false, "", ColumnLineage.EMPTY);

    public enum OutputColumnRole {
        /// A primary or foreign key, or a rank.
        IDENTIFIER,
        GROUP_KEY,
        COUNT,
        /// Any aggregate other than a plain count.
        AGGREGATE,
        OTHER
    }
}
