package dev.tabletalk.bot.service.telemetry;

import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.classic.spi.ThrowableProxy;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tabletalk.core.error.OutageException;
import java.sql.SQLException;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.helpers.MessageFormatter;

/// Formats a log event as one line of JSON. It uses an allow-list rather than searching for secrets: only string
/// literals from Tabletalk's source code, numbers, enums, class names, stack frames, [LogSafeValue] text and
/// [ErrorCodeProvider] codes are written. Library log messages, exception messages and thread names are never written.
final class JsonLogFormatter {
    private static final String REDACTION_PLACEHOLDER = "[withheld]";
    private static final int MAX_CAUSES = 5;
    private static final int MAX_FRAMES = 15;

    private JsonLogFormatter() {}

    /// Formats `event`. Must be called on the thread that logged it, whose request id it reads.
    static String formatEvent(ILoggingEvent event) {
        ObjectNode line = JsonNodeFactory.instance
                .objectNode()
                .put("time", event.getInstant().truncatedTo(ChronoUnit.MILLIS).toString())
                .put("level", event.getLevel().toString())
                .put("logger", event.getLoggerName());
        RequestId.findCurrentId().ifPresent(id -> line.put("request_id", id.text()));
        if (event.getLoggerName().startsWith(LoggingConfiguration.APPLICATION_PACKAGE)) {
            putApplicationMessage(line, event);
        } else {
            line.put("message", "Library log event. The message is withheld.");
            Stream.of(event.getCallerData()).findFirst().ifPresent(frame -> line.put("origin", frame.toString()));
        }
        if (event.getThrowableProxy() instanceof ThrowableProxy throwableProxy) {
            ArrayNode errors = line.putArray("errors");
            Stream.iterate(throwableProxy.getThrowable(), Objects::nonNull, Throwable::getCause)
                    .limit(MAX_CAUSES)
                    .forEach(failure -> putExceptionDetails(failure, errors.addObject()));
        }
        return line.toString();
    }

    private static void putApplicationMessage(ObjectNode line, ILoggingEvent event) {
        Object[] arguments = Stream.ofNullable(event.getArgumentArray())
                .flatMap(Stream::of)
                .map(JsonLogFormatter::redactValue)
                .toArray();
        line.put("message", MessageFormatter.basicArrayFormat(redactValue(event.getMessage()), arguments));
        Stream.ofNullable(event.getKeyValuePairs()).flatMap(List::stream).forEach(pair -> {
            if (pair.value instanceof Number number) {
                line.putPOJO(redactValue(pair.key), number);
            } else {
                line.put(redactValue(pair.key), redactValue(pair.value));
            }
        });
    }

    private static String redactValue(@Nullable Object value) {
        return switch (value) {
            case LogSafeValue safeValue -> safeValue.text();
            case Enum<?> constant -> constant.name();
            case Number number -> number.toString();
            case String text when isInternedString(text) -> text;
            case null, default -> REDACTION_PLACEHOLDER;
        };
    }

    /// Returns whether `text` is interned. The JVM interns string literals and class names, but not strings that
    /// are read or built at run time.
    @SuppressWarnings("ReferenceEquality")
    private static boolean isInternedString(String text) {
        return new String(text).intern() == text;
    }

    private static void putExceptionDetails(Throwable failure, ObjectNode error) {
        error.put("class", failure.getClass().getName());
        switch (failure) {
            case ErrorCodeProvider codeProvider -> error.put("code", codeProvider.getErrorCode());
            case OutageException outage ->
                error.put("code", outage.toProblem().code().name());
            case SQLException sqlException -> error.put("code", sqlException.getSQLState());
            default -> {}
        }
        ArrayNode frames = error.putArray("frames");
        StackTraceElement[] stack = failure.getStackTrace();
        // Keep Tabletalk's frames as well as the top ones, which may all belong to a library and not identify the
        // operation.
        IntStream.range(0, stack.length)
                .filter(depth -> depth < MAX_FRAMES / 3
                        || stack[depth].getClassName().startsWith(LoggingConfiguration.APPLICATION_PACKAGE))
                .limit(MAX_FRAMES)
                .forEach(depth -> frames.add(stack[depth].toString()));
    }
}
