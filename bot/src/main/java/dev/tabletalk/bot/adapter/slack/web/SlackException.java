package dev.tabletalk.bot.adapter.slack.web;

import dev.tabletalk.bot.service.telemetry.ErrorCodeProvider;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;

/// A failed call to Slack. The message is Slack's error code, or a local code in the same format, and never contains
/// message content.
public final class SlackException extends RuntimeException implements ErrorCodeProvider {
    /// Slack reports this error as `invalid_blocks` and mentions the file only in the error details.
    static final String FILE_NOT_READY = "invalid_slack_file";

    static final String RATE_LIMITED = "ratelimited";

    private static final Set<String> CONTENT_ERROR_CODES = Set.of(
            FILE_NOT_READY,
            "invalid_blocks",
            "invalid_blocks_format",
            "invalid_attachments",
            "invalid_arguments",
            "invalid_payload",
            "msg_blocks_too_long",
            "msg_too_long",
            "view_too_large");
    private static final Set<String> NOT_IN_CHANNEL_CODES = Set.of("not_in_channel", "channel_not_found");

    public enum SlackFailureKind {
        /// Slack rejected the call, and a retry would fail the same way.
        REJECTED,
        /// The call had no effect, and a retry may succeed.
        TRANSIENT,
        /// The call may have taken effect, but Slack did not confirm it.
        UNCONFIRMED
    }

    private final String code;
    private final SlackFailureKind kind;
    private final Optional<Duration> retryAfter;

    SlackException(String code, SlackFailureKind kind) {
        this(code, kind, Optional.empty());
    }

    private SlackException(String code, SlackFailureKind kind, Optional<Duration> retryAfter) {
        super(code);
        this.code = code;
        this.kind = kind;
        this.retryAfter = retryAfter;
    }

    static SlackException forRateLimit(Duration retryAfter) {
        return new SlackException(RATE_LIMITED, SlackFailureKind.TRANSIENT, Optional.of(retryAfter));
    }

    /// Returns the delay that Slack requested with HTTP status 429, or empty for any other failure.
    Optional<Duration> getRetryAfter() {
        return retryAfter;
    }

    @Override
    public String getErrorCode() {
        return code;
    }

    public SlackFailureKind getKind() {
        return kind;
    }

    /// Returns whether Slack rejected the content, in which case a smaller or simpler payload may be accepted.
    public boolean isContentError() {
        return CONTENT_ERROR_CODES.contains(code);
    }

    public boolean isFileNotReady() {
        return code.equals(FILE_NOT_READY);
    }

    public boolean isBotNotInChannel() {
        return NOT_IN_CHANNEL_CODES.contains(code);
    }
}
