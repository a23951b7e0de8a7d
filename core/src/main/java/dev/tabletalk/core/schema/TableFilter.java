package dev.tabletalk.core.schema;

/// The condition that a row of `table` must meet to be included in any query.
///
/// @param condition a SQL expression over the columns of `table`, as declared and not yet validated
/// @param maskedCondition `condition` without the literals that may be hidden values; the only version
///     for users and the model
/// @param cascade whether rows that refer to an excluded row are excluded too
public record TableFilter(TableName table, String condition, String maskedCondition, boolean cascade) {}
