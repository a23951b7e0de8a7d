package dev.tabletalk.bot.service.config;

/// A configuration error that the operator must fix. The message is one line that states the cause and the fix.
public final class OperatorConfigurationException extends RuntimeException {
    public OperatorConfigurationException(String message) {
        super(message);
    }
}
