package dev.tabletalk.bot.service.telemetry;

import static java.nio.charset.StandardCharsets.UTF_8;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.spi.Configurator;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.UnsynchronizedAppenderBase;
import ch.qos.logback.core.spi.ContextAwareBase;
import ch.qos.logback.core.status.NopStatusListener;
import java.io.PrintStream;
import org.slf4j.Logger;
import org.slf4j.bridge.SLF4JBridgeHandler;

/// Routes all logging, including `java.util.logging`, through [JsonLogFormatter]. Logback loads this class as a
/// service and then reads no configuration file, so no other appender can be configured.
public final class LogbackConfigurator extends ContextAwareBase implements Configurator {
    @Override
    public ExecutionStatus configure(LoggerContext loggerContext) {
        loggerContext.getStatusManager().add(new NopStatusListener());
        var appender = new StandardErrorAppender();
        appender.setContext(loggerContext);
        appender.start();
        loggerContext.getLogger(Logger.ROOT_LOGGER_NAME).addAppender(appender);
        loggerContext.getLogger(Logger.ROOT_LOGGER_NAME).setLevel(Level.OFF);
        loggerContext.getLogger(LoggingConfiguration.APPLICATION_PACKAGE).setLevel(Level.WARN);
        SLF4JBridgeHandler.removeHandlersForRootLogger();
        SLF4JBridgeHandler.install();
        return ExecutionStatus.DO_NOT_INVOKE_NEXT_IF_ANY;
    }

    private static final class StandardErrorAppender extends UnsynchronizedAppenderBase<ILoggingEvent> {
        /// The original `System.err`, captured before [LoggingConfiguration#configureForService] replaces it.
        private final PrintStream stream = System.err;

        @Override
        protected void append(ILoggingEvent event) {
            stream.writeBytes((JsonLogFormatter.formatEvent(event) + "\n").getBytes(UTF_8));
            stream.flush();
        }
    }
}
