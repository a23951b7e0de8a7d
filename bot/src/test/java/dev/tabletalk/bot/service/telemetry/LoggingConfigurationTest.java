package dev.tabletalk.bot.service.telemetry;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tabletalk.bot.BotProcess;
import dev.tabletalk.bot.TestApiClient;
import dev.tabletalk.core.engine.Outcome.UnanswerableOutcome;
import dev.tabletalk.core.trace.QuestionTrace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.slf4j.LoggerFactory;

/// Runs each case in a subprocess, because the logging configuration is global to a JVM.
class LoggingConfigurationTest {
    @TempDir
    Path directory;

    @Test
    void routesAllServiceOutputThroughRedactingLog() throws Exception {
        assertThat(runSubprocess(List.of(), "service").lines())
                .noneMatch(line -> line.contains("marker"))
                .map(line -> TestApiClient.parseJson(line).toString())
                .anyMatch(line -> line.contains("org.library") && line.contains("java.io.IOException"))
                .anyMatch(line -> line.contains("LoggingSubprocess.main") && line.contains("printed something"))
                .anyMatch(line -> line.contains("A thread died") && line.contains("IllegalStateException"));
    }

    @Test
    void disablesLoggingForTerminalCommands() throws Exception {
        assertThat(runSubprocess(List.of(), "terminal")).isEmpty();
    }

    @Test
    void skipsLoadingOpenTelemetryUnlessConfigured() throws Exception {
        assertThat(runSubprocess(List.of("-verbose:class"), "telemetry"))
                .contains("telemetry.SpanRecorder")
                .doesNotContain("io.opentelemetry");
    }

    private String runSubprocess(List<String> jvmOptions, String mode) throws IOException, InterruptedException {
        Path outputFile = directory.resolve("output");
        BotProcess.buildJavaProcess(jvmOptions, LoggingSubprocess.class, List.of(mode))
                .redirectOutput(outputFile.toFile())
                .start()
                .waitFor();
        return Files.readString(outputFile);
    }

    static final class LoggingSubprocess {
        public static void main(String[] arguments) {
            switch (arguments[0]) {
                case "terminal" -> {
                    LoggingConfiguration.configureTerminalLogging();
                    LoggerFactory.getLogger(LoggingSubprocess.class).error("Failed");
                    emitLibraryLogEvent();
                }
                case "service" -> {
                    LoggingConfiguration.configureServiceLogging();
                    emitLibraryLogEvent();
                    new IOException("marker").printStackTrace();
                    System.out.println("marker");
                    throw new IllegalStateException("marker");
                }
                default -> {
                    try (var telemetryRecorder = new TelemetryRecorder()) {
                        telemetryRecorder
                                .createQueryObserver("shop")
                                .observeQuery(() -> new UnanswerableOutcome("none", QuestionTrace.EMPTY));
                    }
                }
            }
        }

        private static void emitLibraryLogEvent() {
            System.getLogger("org.library").log(System.Logger.Level.ERROR, "marker", new IOException("marker"));
        }
    }
}
