package dev.tabletalk.bot.service.telemetry;

/// Marks `text`, such as an id or a code, as safe to log. The log redacts all other text that is computed at run time.
public record LogSafeValue(String text) {}
