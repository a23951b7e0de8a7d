package dev.tabletalk.bot.chat.reply;

import dev.tabletalk.core.error.Problem;
import dev.tabletalk.core.error.RecoveryAction;

/// Formats a [Problem] for a user who cannot read SQL. The problem's own message is for operators and the model and
/// can name hosts, logins and hidden columns, so it is never included.
public final class ProblemMessageFormatter {
    private ProblemMessageFormatter() {}

    public static String formatProblem(Problem problem) {
        return switch (problem.code()) {
            case QUESTION_TOO_LONG -> "That message is too long for me. Could you ask it in a few sentences?";
            case WRITE_REQUEST, NOT_A_READ_QUERY -> "I can only read data, never change it. Nothing was changed.";
            case HIDDEN_TABLE, HIDDEN_COLUMN, PERMISSION_DENIED ->
                "That needs data that I'm not allowed to show. "
                        + (problem.hiddenByDefault()
                                ? "It is hidden by default, as likely credentials or personal data. An admin can show it by adding its column to the database's allow_columns."
                                : "An admin decides what I can see.");
            case CATALOG_ACCESS ->
                "I can't look into the database's own system tables. Say “help” to see what you can ask about.";
            case NOT_IN_DATA -> "I can't answer that from this data.";
            case QUERY_TIMEOUT ->
                "That query took too long, so I stopped it. A shorter period or a narrower question may work.";
            case RESULT_TOO_LARGE -> "That result is too large for me to fetch. Try asking for fewer rows or columns.";
            case DATABASE_BUSY -> "The database is busy right now. Please try again in a minute.";
            case DATABASE_UNAVAILABLE ->
                "I can't reach the database right now. Please try again in a few minutes, and tell an admin if it goes on.";
            case LOGIN_REJECTED -> "The database won't let me sign in. An admin needs to check my login for it.";
            case LOGIN_CAN_WRITE ->
                "My login for this database could change data, so I won't use it. An admin needs to give me a read-only one.";
            case ROWS_NOT_VISIBLE ->
                "Row-level security lets my login see no rows of a table that this needs, so any figure could be wrong. The table's owner needs to admit my login with CREATE POLICY; “tabletalk doctor” prints the statement.";
            case NO_MODEL ->
                "No language model is set up yet, so I can only answer verified questions and plain questions about metrics.";
            case INVALID_METRIC_QUERY ->
                "I can't work that out from the metrics as they are defined. Could you put it another way?";
            case INVALID_TABLE_FILTER ->
                "A filter that leaves rows out of a table no longer fits the database, so any figure could be wrong. An admin needs to correct it.";
            case MODEL_REJECTED ->
                "The language model turned my request down. Whoever runs Tabletalk needs to check its settings.";
            case MODEL_BUSY -> "The language model is busy right now. Please try again in a minute.";
            case MODEL_UNAVAILABLE -> "I can't reach the language model right now. Please try again in a few minutes.";
            case DEADLINE_PASSED -> "That was taking too long, so I stopped. Please try again.";
            default -> formatRecoveryAdvice(problem.code().getRecoveryAction());
        };
    }

    /// Formats `problem` for a failed export. An export runs SQL that worked before, so the message does not
    /// suggest rewording the question.
    public static String formatExportProblem(Problem problem) {
        boolean outdated = switch (problem.code()) {
            case QUERY_TIMEOUT, RESULT_TOO_LARGE -> false;
            default -> problem.hasRepairableCode();
        };
        return "I couldn't export that. "
                + (outdated
                        ? "Its query no longer works on this database, so please ask the question again."
                        : formatProblem(problem));
    }

    private static String formatRecoveryAdvice(RecoveryAction recoveryAction) {
        return switch (recoveryAction) {
            case REPAIR ->
                "I couldn't write a working query for that, and I won't guess. Could you put it another way?";
            case REFUSE ->
                "The query for that didn't pass my safety checks, so I didn't run it. Could you put it another way?";
            case RETRY_LATER -> "I can't answer right now. Please try again in a few minutes.";
            case RECONFIGURE -> "I can't answer until an admin has checked my settings.";
        };
    }
}
