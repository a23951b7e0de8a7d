package dev.tabletalk.bot.service.schedule.recurrence;

import dev.tabletalk.bot.service.schedule.recurrence.RecurrenceParseResult.RejectedRecurrence;

/// Aborts parsing. It is converted to a [RecurrenceParseResult.RejectedRecurrence] and never leaves the package.
final class UnsupportedRecurrenceException extends Exception {
    private final String reason;

    UnsupportedRecurrenceException(String reason) {
        super(null, null, false, false);
        this.reason = reason;
    }

    RecurrenceParseResult toParseResult() {
        return new RejectedRecurrence(reason);
    }
}
