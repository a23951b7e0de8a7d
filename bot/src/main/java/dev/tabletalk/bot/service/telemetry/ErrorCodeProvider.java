package dev.tabletalk.bot.service.telemetry;

/// An exception that provides an error code that is safe to log. Exception messages are never logged.
public interface ErrorCodeProvider {
    String getErrorCode();
}
