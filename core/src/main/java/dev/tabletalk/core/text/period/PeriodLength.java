package dev.tabletalk.core.text.period;

/// A length of time, such as 7 days.
public record PeriodLength(int count, PeriodUnit unit) {}
