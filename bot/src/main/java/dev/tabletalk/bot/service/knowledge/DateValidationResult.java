package dev.tabletalk.bot.service.knowledge;

/// Whether a question and its SQL keep referring to the same period, as found by [RelativeDateValidator].
public sealed interface DateValidationResult {
    record ValidDateRange() implements DateValidationResult {}

    /// The SQL may become stale, which only a person can decide.
    record DateRangeWarning(String warning) implements DateValidationResult {}

    record StaleDateRange(String reason) implements DateValidationResult {}
}
