package dev.tabletalk.core.semantic.matcher;

/// Ends the matching of a question. It does not leave this package, and its message is a constant.
final class UnmatchedQuestionException extends RuntimeException {
    private static final long serialVersionUID = 1;

    UnmatchedQuestionException(String reason) {
        super(reason, null, false, false);
    }

    static void declineIf(boolean condition, String reason) {
        if (condition) {
            throw new UnmatchedQuestionException(reason);
        }
    }
}
