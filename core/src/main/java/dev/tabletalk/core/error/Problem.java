package dev.tabletalk.core.error;

/// An error with a code and a message.
///
/// @param message states the cause and the fix, if there is one. It is shown to users and sent to the model, so it
///     contains no secrets, and no stored values unless sampling is `full`.
/// @param hiddenByDefault whether the cause is data that no admin chose to hide, so that
///     `allow_columns` can show it
public record Problem(ProblemCode code, String message, boolean hiddenByDefault) {
    public Problem(ProblemCode code, String message) {
        this(code, message, false);
    }

    /// Returns whether the request is forbidden. A declined confirmation (`NOT_CONFIRMED`) is not.
    public boolean hasUnsafeCode() {
        return code.getRecoveryAction() == RecoveryAction.REFUSE && code != ProblemCode.NOT_CONFIRMED;
    }

    public boolean hasRepairableCode() {
        return code.getRecoveryAction() == RecoveryAction.REPAIR;
    }
}
