package dev.tabletalk.bot;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.tabletalk.bot.app.Main;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/// Runs `tabletalk serve` in a child process, for tests that kill it or read its output.
public final class BotProcess implements AutoCloseable {
    private static final Pattern LISTENING = Pattern.compile("listening on \\S+:(\\d+)\\s");

    private final Process process;
    private final Path outputFile;

    public BotProcess(String settings, Path directory) throws IOException {
        this(settings, directory, Map.of());
    }

    /// Starts the process. The settings file and the process output are written to `directory`.
    public BotProcess(String settings, Path directory, Map<String, String> environment, String... options)
            throws IOException {
        Path settingsFile = Files.writeString(Files.createTempFile(directory, "settings", ".toml"), settings);
        outputFile = Files.createTempFile(directory, "output", ".txt");
        ProcessBuilder processBuilder =
                buildJavaProcess(List.of(), Main.class, List.of("serve", "--config", settingsFile.toString()));
        processBuilder.command().addAll(List.of(options));
        processBuilder.environment().putAll(environment);
        process = processBuilder.redirectOutput(outputFile.toFile()).start();
    }

    /// Returns a builder for a JVM on the test class path. Tabletalk, OpenTelemetry and JVM option variables are
    /// removed from its environment.
    public static ProcessBuilder buildJavaProcess(List<String> options, Class<?> mainClass, List<String> arguments) {
        var processBuilder = new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx512m",
                "-XX:+UseSerialGC",
                "-XX:TieredStopAtLevel=1",
                "-cp",
                System.getProperty("java.class.path"));
        processBuilder.command().addAll(options);
        processBuilder.command().add(mainClass.getName());
        processBuilder.command().addAll(arguments);
        processBuilder.environment().keySet().removeIf(name -> name.matches("(TABLETALK|OTEL)_.*|.*JAVA_.*OPTIONS"));
        return processBuilder.redirectErrorStream(true);
    }

    /// Waits until the process listens and returns its port.
    public int awaitPort() {
        await("the bot listens")
                .until(() ->
                        !process.isAlive() || LISTENING.matcher(readOutput()).find());
        Matcher listening = LISTENING.matcher(readOutput());
        assertThat(listening.find()).as(this::readOutput).isTrue();
        return Integer.parseInt(listening.group(1));
    }

    public String readOutput() {
        try {
            return Files.readString(outputFile);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /// Sends SIGTERM and returns a future that completes when the process exits.
    public CompletableFuture<?> sendSigterm() {
        process.destroy();
        return process.onExit();
    }

    /// Sends SIGKILL and waits for the process to exit.
    public void killProcess() {
        process.destroyForcibly().onExit().join();
    }

    @Override
    public void close() {
        killProcess();
    }
}
