package dev.tabletalk.evaluation.bench;

import dev.tabletalk.bot.service.config.OperatorConfigurationException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/// Starts the application through its launcher script, with a 512 MB heap and only the given settings.
record ApplicationProcessLauncher(Path script, Path workDirectory) {
    private static final Pattern LISTENING_LINE = Pattern.compile("listening on .*:(\\d+)");

    /// A running `serve` process and its port.
    record ServerProcess(Process process, int port) implements AutoCloseable {
        @Override
        public void close() {
            process.destroy();
            process.onExit().join();
        }
    }

    /// Starts `serve` and returns once the server prints its listening port.
    ServerProcess startServer(String settings, String... options) {
        Process process = startProcess(
                settings, Stream.concat(Stream.of("serve"), Stream.of(options)).toArray(String[]::new));
        return new ServerProcess(
                process,
                process.inputReader()
                        .lines()
                        .map(LISTENING_LINE::matcher)
                        .filter(Matcher::find)
                        .map(line -> Integer.parseInt(line.group(1)))
                        .findFirst()
                        .orElseThrow(this::createFailureException));
    }

    /// Runs a command to completion. Throws `OperatorConfigurationException` if it prints nothing or exits with
    /// a non-zero status.
    void runCommand(String settings, String... arguments) {
        Process process = startProcess(settings, arguments);
        if (process.inputReader().lines().count() == 0
                || process.onExit().join().exitValue() != 0) {
            throw createFailureException();
        }
    }

    /// Returns the `[state]` settings section for an embedded server in the subdirectory `directoryName`.
    String buildStateSettings(String directoryName) {
        return "[state]\ndirectory = '%s'\n".formatted(workDirectory.resolve(directoryName));
    }

    private Process startProcess(String settings, String... arguments) {
        try {
            var builder = new ProcessBuilder(Stream.concat(Stream.of(script.toString()), Stream.of(arguments))
                            .toList())
                    .redirectError(getLogFile().toFile());
            builder.environment().keySet().removeIf(name -> name.startsWith("TABLETALK_") || name.startsWith("OTEL_"));
            builder.environment()
                    .put(
                            "TABLETALK_CONFIG",
                            Files.writeString(workDirectory.resolve("settings.toml"), settings)
                                    .toString());
            builder.environment()
                    .merge(
                            "JAVA_OPTS",
                            "-Xmx512m",
                            (existingOptions, heapOption) -> existingOptions + " " + heapOption);
            return builder.start();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private Path getLogFile() {
        return workDirectory.resolve("errors.log");
    }

    private OperatorConfigurationException createFailureException() {
        return new OperatorConfigurationException("The program under test failed. See " + getLogFile() + ".");
    }
}
