package dev.tabletalk.core.schema;

import java.util.List;

/// The profiled values of a column. It contains only what the database's [SamplingLevel] allows the model to see.
public sealed interface ColumnValueProfile {
    record UnknownValueProfile() implements ColumnValueProfile {}

    /// The labels of an enum, or the repeated values of a low-cardinality column.
    record CategoricalValueProfile(List<String> values) implements ColumnValueProfile {}

    /// The minimum and maximum observed number or date.
    record ValueRangeProfile(String minimum, String maximum) implements ColumnValueProfile {}

    /// The common top-level keys of a JSON column.
    record JsonKeyProfile(List<String> keys) implements ColumnValueProfile {}
}
