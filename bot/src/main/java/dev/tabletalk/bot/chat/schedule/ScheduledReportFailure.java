package dev.tabletalk.bot.chat.schedule;

import dev.tabletalk.bot.chat.reply.ProblemMessageFormatter;
import dev.tabletalk.core.error.Problem;

/// The reason why a scheduled query produced no report, worded for its owner.
///
/// @param retryable whether the same run may succeed on a later attempt
record ScheduledReportFailure(String explanation, boolean retryable) {
    static final ScheduledReportFailure UNKNOWN_OWNER =
            new ScheduledReportFailure("I couldn't confirm that you still have access.", true);
    static final ScheduledReportFailure UNDELIVERABLE =
            new ScheduledReportFailure("I wasn't allowed to post it.", false);
    static final ScheduledReportFailure VALUE_NOT_FOUND = new ScheduledReportFailure(
            "It looks for a value that is no longer in the data. Ask the question again, and schedule the new answer.",
            false);
    static final ScheduledReportFailure UNEXPECTED =
            new ScheduledReportFailure("Something went wrong on my side.", true);

    static ScheduledReportFailure of(Problem problem) {
        return switch (problem.code()) {
            case QUERY_TIMEOUT -> new ScheduledReportFailure("Its query took too long, so I stopped it.", false);
            case RESULT_TOO_LARGE ->
                new ScheduledReportFailure("Its result has grown too large for me to fetch.", false);
            default ->
                switch (problem.code().getRecoveryAction()) {
                    case RETRY_LATER -> new ScheduledReportFailure("The database is busy or out of reach.", true);
                    case REPAIR ->
                        new ScheduledReportFailure(
                                "Its query no longer works on this database. Ask the question again, and schedule the new answer.",
                                false);
                    case REFUSE, RECONFIGURE ->
                        new ScheduledReportFailure(ProblemMessageFormatter.formatProblem(problem), false);
                };
        };
    }
}
