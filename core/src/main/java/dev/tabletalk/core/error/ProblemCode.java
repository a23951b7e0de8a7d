package dev.tabletalk.core.error;

import static dev.tabletalk.core.error.RecoveryAction.RECONFIGURE;
import static dev.tabletalk.core.error.RecoveryAction.REFUSE;
import static dev.tabletalk.core.error.RecoveryAction.REPAIR;
import static dev.tabletalk.core.error.RecoveryAction.RETRY_LATER;

/// The reason that a question was not answered. The names are part of the HTTP API.
public enum ProblemCode {
    // Input screening
    QUESTION_TOO_LONG(REFUSE),
    WRITE_REQUEST(REFUSE),

    // SQL guard
    SQL_TOO_LARGE(REFUSE),
    NOT_A_READ_QUERY(REFUSE),
    MULTIPLE_STATEMENTS(REFUSE),
    CATALOG_ACCESS(REFUSE),
    UNSAFE_FUNCTION(REFUSE),
    HIDDEN_TABLE(REFUSE),
    HIDDEN_COLUMN(REFUSE),
    FUNCTION_NOT_ALLOWED(REPAIR),
    UNKNOWN_TABLE(REPAIR),
    UNKNOWN_COLUMN(REPAIR),
    SYNTAX_ERROR(REPAIR),
    UNSUPPORTED_SYNTAX(REPAIR),

    // Database
    INVALID_QUERY(REPAIR),
    DATA_ERROR(REPAIR),
    QUERY_TIMEOUT(REPAIR),
    RESULT_TOO_LARGE(REPAIR),
    PERMISSION_DENIED(REFUSE),
    DATABASE_BUSY(RETRY_LATER),
    DATABASE_UNAVAILABLE(RETRY_LATER),
    LOGIN_REJECTED(RECONFIGURE),
    LOGIN_CAN_WRITE(RECONFIGURE),
    POLICY_MISMATCH(RECONFIGURE),
    ROWS_NOT_VISIBLE(RECONFIGURE),
    INVALID_TABLE_FILTER(RECONFIGURE),

    // Model
    MALFORMED_REPLY(REPAIR),
    NO_MODEL(RECONFIGURE),
    MODEL_REJECTED(RECONFIGURE),
    MODEL_BUSY(RETRY_LATER),
    MODEL_UNAVAILABLE(RETRY_LATER),

    // Question pipeline
    INVALID_METRIC_QUERY(REPAIR),
    NOT_IN_DATA(REFUSE),
    NOT_CONFIRMED(REFUSE),
    DEADLINE_PASSED(RETRY_LATER);

    private final RecoveryAction recoveryAction;

    ProblemCode(RecoveryAction recoveryAction) {
        this.recoveryAction = recoveryAction;
    }

    public RecoveryAction getRecoveryAction() {
        return recoveryAction;
    }
}
