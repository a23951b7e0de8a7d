package dev.tabletalk.core.text.period;

/// A period that a text names with its characters from `startIndex`, inclusive, to `endIndex`,
/// exclusive.
///
/// @param ambiguous whether `period` is only one of several common interpretations, as for "the past
///     month" or "Dec 26"
public record PeriodPhrase(int startIndex, int endIndex, PeriodReference period, boolean ambiguous) {}
