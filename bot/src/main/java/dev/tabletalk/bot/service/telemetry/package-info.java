/// Logs, metrics and tracing spans for operators. None of them can contain a question, SQL, a row, an answer, a URL or
/// a secret. [dev.tabletalk.bot.service.telemetry.TelemetryRecorder] is the entry point, and is thread-safe.
package dev.tabletalk.bot.service.telemetry;
