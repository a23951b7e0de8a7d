package dev.tabletalk.core.profiling;

import dev.tabletalk.core.profiling.SensitiveContentSqlBuilder.SensitiveContentCategory;
import dev.tabletalk.core.schema.ColumnValueProfile;
import dev.tabletalk.core.schema.ColumnValueProfile.CategoricalValueProfile;
import dev.tabletalk.core.schema.ColumnValueProfile.UnknownValueProfile;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/// The result of sampling the rows of one table.
///
/// @param values the sampled values by column name
/// @param contentClasses the result of each content test by column name
record TableSample(
        Map<String, ColumnValueProfile> values,
        Map<String, SensitiveContentCategory> contentClasses,
        Map<KeyValueColumn, List<SampledKey>> keys) {
    static final TableSample EMPTY = new TableSample(Map.of(), Map.of(), Map.of());

    /// Returns a copy in which the planner's `commonValues` are added to the categories of `column`. Drops the
    /// categories if `distinctValueCount` or the merged list exceeds `MAX_CATEGORIES`.
    TableSample withStatistics(String column, double distinctValueCount, List<String> commonValues) {
        if (!(values.get(column) instanceof CategoricalValueProfile(List<String> sampledValues))) {
            return this;
        }
        List<String> mergedValues = Stream.concat(
                        sampledValues.stream(), commonValues.stream().map(String::stripTrailing))
                .distinct()
                .toList();
        boolean withinLimit =
                Math.max(distinctValueCount, mergedValues.size()) <= ColumnSampleSummarizer.MAX_CATEGORIES;
        Map<String, ColumnValueProfile> updatedValues = new HashMap<>(values);
        updatedValues.put(column, withinLimit ? new CategoricalValueProfile(mergedValues) : new UnknownValueProfile());
        return new TableSample(updatedValues, contentClasses, keys);
    }
}
