package dev.tabletalk.bot.service.telemetry;

import static java.nio.charset.StandardCharsets.UTF_8;

import ch.qos.logback.classic.Level;
import java.io.OutputStream;
import java.io.PrintStream;
import java.time.Instant;
import java.util.concurrent.atomic.AtomicLong;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// Sets the log levels of the whole process. Until a method of this class is called, only Tabletalk's own warnings and
/// errors are logged.
public final class LoggingConfiguration {
    static final String APPLICATION_PACKAGE = "dev.tabletalk";

    private static final Logger LOG = LoggerFactory.getLogger(LoggingConfiguration.class);

    private LoggingConfiguration() {}

    /// Disables logging. Terminal commands print their own messages for the user.
    public static void configureTerminalLogging() {
        setLevel(APPLICATION_PACKAGE, Level.OFF);
    }

    /// Sets the log levels for the server, and captures the output that would bypass the log: uncaught exceptions,
    /// and library writes to `System.out` and `System.err`.
    public static void configureServiceLogging() {
        setLevel(APPLICATION_PACKAGE, Level.INFO);
        setLevel(Logger.ROOT_LOGGER_NAME, Level.WARN);
        // Lucene warns at every startup that an optional optimization, which Tabletalk does not need, is disabled.
        setLevel("org.apache.lucene", Level.ERROR);
        Thread.setDefaultUncaughtExceptionHandler((_, failure) -> LOG.error("A thread died", failure));
        var discardingStream = new PrintStream(new DiscardingOutputStream(), false, UTF_8);
        System.setOut(discardingStream);
        System.setErr(discardingStream);
    }

    private static void setLevel(String loggerName, Level level) {
        ((ch.qos.logback.classic.Logger) LoggerFactory.getLogger(loggerName)).setLevel(level);
    }

    /// Discards all output and logs the caller's stack frame. It logs at most once per second, because a stack
    /// trace takes many writes.
    private static final class DiscardingOutputStream extends OutputStream {
        private final AtomicLong lastLoggedEpochSecond = new AtomicLong();

        @Override
        public void write(int discardedByte) {
            long epochSecond = Instant.now().getEpochSecond();
            if (lastLoggedEpochSecond.getAndSet(epochSecond) != epochSecond) {
                LOG.warn("{} printed something, which is withheld", findCallerFrame());
            }
        }

        private static LogSafeValue findCallerFrame() {
            return new LogSafeValue(StackWalker.getInstance()
                    .walk(frames -> frames.dropWhile(
                                    frame -> !frame.getClassName().startsWith("java."))
                            .dropWhile(frame -> frame.getClassName().matches("(java|sun)\\..*"))
                            .findFirst())
                    .map(Object::toString)
                    .orElse("The JVM"));
        }
    }
}
