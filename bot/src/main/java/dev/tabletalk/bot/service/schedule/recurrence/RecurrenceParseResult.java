package dev.tabletalk.bot.service.schedule.recurrence;

/// The result of parsing text as a [RecurrenceRule].
public sealed interface RecurrenceParseResult {
    record ParsedRecurrence(RecurrenceRule recurrence) implements RecurrenceParseResult {}

    /// The text requests an unsupported or ambiguous schedule. `reason` tells the user what to write instead.
    record RejectedRecurrence(String reason) implements RecurrenceParseResult {}
}
