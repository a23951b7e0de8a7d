package dev.tabletalk.bot.service.state.embedded;

import dev.tabletalk.bot.service.config.OperatorConfigurationException;
import dev.tabletalk.core.execution.DatabaseLogin;
import dev.tabletalk.core.secrets.Secret;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Map;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// A durable PostgreSQL server in a dedicated directory. It listens on the loopback interface and uses a generated
/// password.
public final class EmbeddedPostgresServer implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(EmbeddedPostgresServer.class);
    private static final String PASSWORD_FILE = "password";
    private static final Path SHELL = Path.of("/bin/sh");

    private final Path directory;
    private final FileChannel lock;
    private final PostgresCluster cluster;
    private final Secret password;
    private final int port;
    private final Optional<Process> watchdog;

    private EmbeddedPostgresServer(Path directory, FileChannel lock) throws IOException, InterruptedException {
        this.directory = directory;
        this.lock = lock;
        Path passwordFile = directory.resolve(PASSWORD_FILE);
        password = SecretFileManager.readOrGenerateSecret(passwordFile);
        cluster = new PostgresCluster(PostgresBinaries.extractBinariesIfMissing(directory), directory);
        cluster.initializeDataDirectory(passwordFile);
        port = cluster.startServer();
        watchdog = startWatchdog(cluster);
    }

    /// Starts the server, creating `directory` if it does not exist and recovering from any crash. Throws
    /// [OperatorConfigurationException] on failure.
    public static EmbeddedPostgresServer startServer(Path directory) {
        try {
            Path realDirectory = Files.createDirectories(directory).toRealPath();
            FileChannel lock = FileChannel.open(
                    realDirectory.resolve("lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
            try {
                if (!tryAcquireLock(lock)) {
                    throw new OperatorConfigurationException("Another Tabletalk process is using " + realDirectory
                            + ". Stop it, or give this one another directory.");
                }
                return new EmbeddedPostgresServer(realDirectory, lock);
            } catch (IOException | InterruptedException | RuntimeException e) {
                lock.close();
                throw e;
            }
        } catch (IOException e) {
            throw createStartupException(directory, e);
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
            throw new OperatorConfigurationException("The start of the embedded PostgreSQL server was interrupted.");
        }
    }

    /// Returns the superuser login of the server that another process is running in `directory`, or empty if there
    /// is none. Throws [OperatorConfigurationException] if `directory` is unreadable.
    public static Optional<DatabaseLogin> findRunningServerLogin(Path directory) {
        if (!Files.exists(directory.resolve(PASSWORD_FILE))) {
            return Optional.empty();
        }
        try {
            Path realDirectory = directory.toRealPath();
            Secret password = SecretFileManager.readOrGenerateSecret(realDirectory.resolve(PASSWORD_FILE));
            return new PostgresCluster(PostgresBinaries.extractBinariesIfMissing(realDirectory), realDirectory)
                    .findServerPort()
                    .map(port -> createSuperuserLogin(port, "postgres", password));
        } catch (IOException _) {
            throw new OperatorConfigurationException(
                    "Cannot read " + directory + ". Run this as the user that runs the bot.");
        }
    }

    /// Returns the superuser login for `database`. The database `postgres` always exists. The port changes on each
    /// start.
    public DatabaseLogin getSuperuserLogin(String database) {
        return createSuperuserLogin(port, database, password);
    }

    private static DatabaseLogin createSuperuserLogin(int port, String database, Secret password) {
        return new DatabaseLogin(
                PostgresCluster.HOST,
                port,
                database,
                PostgresCluster.SUPERUSER,
                password,
                Map.of("sslmode", "disable"));
    }

    /// Returns the random secret in the owner-only file `fileName` in the server's directory, generating it on
    /// first use.
    public Secret getOrCreateSecret(String fileName) {
        try {
            return SecretFileManager.readOrGenerateSecret(directory.resolve(fileName));
        } catch (IOException _) {
            throw new OperatorConfigurationException(
                    "Cannot read or create " + directory.resolve(fileName) + ". Check its permissions.");
        }
    }

    @Override
    public void close() {
        if (!lock.isOpen()) {
            return;
        }
        try (lock) {
            cluster.stopServer();
            watchdog.ifPresent(process -> process.toHandle().destroyForcibly());
        } catch (IOException _) {
            LOG.warn("The embedded server did not stop; the next start will stop it");
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        }
    }

    /// Returns whether `lock` was acquired. The operating system releases the lock when its holder exits, so any
    /// server found running while the lock is held is an orphan.
    private static boolean tryAcquireLock(FileChannel lock) throws IOException {
        try {
            return lock.tryLock() != null;
        } catch (OverlappingFileLockException _) {
            return false;
        }
    }

    /// Starts a shell that stops the server when its input pipe closes, which happens however this process exits.
    /// A shutdown hook would not run on `kill -9`, and would stop the database while other hooks still use it.
    private static Optional<Process> startWatchdog(PostgresCluster cluster) throws IOException {
        Optional<ProcessHandle> serverProcess = cluster.findServerProcess();
        if (serverProcess.isEmpty() || !Files.isExecutable(SHELL)) {
            return Optional.empty();
        }
        String script = "trap '' INT TERM HUP; read never; kill -INT "
                + serverProcess.get().pid();
        return Optional.of(new ProcessBuilder(SHELL.toString(), "-c", script).start());
    }

    private static OperatorConfigurationException createStartupException(Path directory, IOException failure) {
        String failureMessage = String.valueOf(failure.getMessage()).strip().replaceAll("\\s+", " ");
        String cause = failure instanceof FileSystemException
                ? "it cannot write to " + failureMessage
                : failureMessage.contains("unshare")
                        ? "as root it needs user namespaces, so run as an ordinary user (" + failureMessage + ")"
                        : failureMessage;
        return new OperatorConfigurationException(
                "The embedded PostgreSQL server cannot start in " + directory + ": " + cause);
    }
}
