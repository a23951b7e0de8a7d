package dev.tabletalk.bot.chat.platform;

import dev.tabletalk.bot.service.telemetry.ErrorCodeProvider;

/// Thrown when a message could not be delivered to a platform. The exception message is an error code and contains no
/// message content.
public final class MessageDeliveryException extends RuntimeException implements ErrorCodeProvider {
    private final boolean retryable;

    public MessageDeliveryException(String code, boolean retryable) {
        super(code);
        this.retryable = retryable;
    }

    @Override
    public String getErrorCode() {
        return String.valueOf(getMessage());
    }

    public boolean isRetryable() {
        return retryable;
    }
}
