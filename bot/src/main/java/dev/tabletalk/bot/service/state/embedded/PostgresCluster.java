package dev.tabletalk.bot.service.state.embedded;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.Optional;

/// One PostgreSQL data directory and its server process. The caller must ensure exclusive access to the directory.
final class PostgresCluster {
    static final String HOST = "127.0.0.1";
    static final String SUPERUSER = "postgres";

    /// Disables key stretching, which slows every start and adds no strength to a random 256-bit password.
    private static final String SINGLE_SCRAM_ITERATION = "scram_iterations=1";

    private static final String SERVER_SETTINGS = """
            listen_addresses = '127.0.0.1'
            unix_socket_directories = ''
            fsync = on
            synchronous_commit = on
            timezone = 'UTC'
            # Errors can quote statements and rows, which have no place in a log.
            log_min_messages = fatal
            log_min_error_statement = panic
            log_checkpoints = off
            """;

    /// A start is retried because the backends of a killed server exit with a delay, and another process can take
    /// a free port before the server binds it.
    private static final int MAX_START_ATTEMPTS = 20;

    private static final Duration RETRY_DELAY = Duration.ofMillis(250);

    private final PostgresBinaries binaries;
    private final Path dataDirectory;
    private final Path logFile;

    PostgresCluster(PostgresBinaries binaries, Path directory) {
        this.binaries = binaries;
        this.dataDirectory = directory.resolve("data");
        this.logFile = directory.resolve("server.log");
    }

    void initializeDataDirectory(Path passwordFile) throws IOException, InterruptedException {
        if (Files.exists(dataDirectory)) {
            return;
        }
        Path temporaryDirectory = Files.createTempDirectory(dataDirectory.getParent(), "unfinished");
        Optional<String> failure = binaries.runProgram(
                "initdb",
                "--pgdata=" + temporaryDirectory,
                "--username=" + SUPERUSER,
                "--pwfile=" + passwordFile,
                "--auth=scram-sha-256",
                "--set=" + SINGLE_SCRAM_ITERATION,
                "--encoding=UTF8",
                "--locale=C",
                "--locale-provider=builtin",
                "--builtin-locale=C.UTF-8");
        if (failure.isPresent()) {
            throw new IOException(failure.get());
        }
        Files.move(temporaryDirectory, dataDirectory, StandardCopyOption.ATOMIC_MOVE);
    }

    /// Starts the server and returns its port once it accepts connections. After a crash, that includes waiting
    /// for recovery.
    int startServer() throws IOException, InterruptedException {
        stopServer();
        for (int attempt = 1; ; attempt++) {
            int port = findFreePort();
            Files.writeString(dataDirectory.resolve("postgresql.auto.conf"), SERVER_SETTINGS + "port = " + port);
            Files.writeString(logFile, "");
            Optional<String> failure = binaries.runProgram(
                    "pg_ctl", "start", "--pgdata=" + dataDirectory, "--log=" + logFile, "--timeout=600");
            if (failure.isEmpty()) {
                return port;
            }
            String logText = new String(Files.readAllBytes(logFile), UTF_8);
            boolean isTransient =
                    logText.contains("still in use") || logText.contains("could not create any TCP/IP sockets");
            if (!isTransient || attempt == MAX_START_ATTEMPTS) {
                throw new IOException(logText.isBlank() ? failure.get() : logText);
            }
            Thread.sleep(RETRY_DELAY);
        }
    }

    /// Stops the server, whichever process started it, and deletes any stale PID file.
    void stopServer() throws IOException, InterruptedException {
        if (findServerProcess().isPresent()) {
            Optional<String> failure =
                    binaries.runProgram("pg_ctl", "stop", "--pgdata=" + dataDirectory, "--mode=fast");
            if (failure.isPresent() && findServerProcess().isPresent()) {
                throw new IOException(failure.get());
            }
        }
        // PostgreSQL would treat a stale PID file as valid if another program had reused its process id.
        Files.deleteIfExists(getPidFile());
    }

    Optional<ProcessHandle> findServerProcess() throws IOException {
        try {
            return new String(Files.readAllBytes(getPidFile()), UTF_8)
                    .lines()
                    .findFirst()
                    .filter(line -> line.matches("\\d{1,18}"))
                    .flatMap(pid -> ProcessHandle.of(Long.parseLong(pid)))
                    .filter(process -> usesDataDirectory(process.info()));
        } catch (NoSuchFileException _) {
            return Optional.empty();
        }
    }

    /// Returns the port from the fourth line of the PID file, or empty if no server is running.
    Optional<Integer> findServerPort() throws IOException {
        return findServerProcess().isEmpty()
                ? Optional.empty()
                : Files.readAllLines(getPidFile(), ISO_8859_1).stream()
                        .skip(3)
                        .findFirst()
                        .map(Integer::valueOf);
    }

    private boolean usesDataDirectory(ProcessHandle.Info process) {
        return process.command().orElse("").contains("postgres")
                && process.commandLine()
                        .map(line -> line.contains(dataDirectory.toString()))
                        .orElse(true); // Windows does not report the command line
    }

    private Path getPidFile() {
        return dataDirectory.resolve("postmaster.pid");
    }

    private static int findFreePort() throws IOException {
        try (var socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return socket.getLocalPort();
        }
    }
}
