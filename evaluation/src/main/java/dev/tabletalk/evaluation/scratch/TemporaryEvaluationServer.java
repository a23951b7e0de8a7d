package dev.tabletalk.evaluation.scratch;

import dev.tabletalk.bot.service.config.OperatorConfigurationException;
import dev.tabletalk.bot.service.state.embedded.EmbeddedPostgresServer;
import dev.tabletalk.core.execution.DatabaseLogin;
import dev.tabletalk.core.secrets.Secret;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.commons.io.FileUtils;

/// An embedded PostgreSQL server in a temporary directory, which is deleted when the server is closed or the JVM
/// exits.
public final class TemporaryEvaluationServer implements AutoCloseable {
    private static final String READER_ROLE = "scratch_reader";

    private final Path directory;
    private final EmbeddedPostgresServer server;
    private final Secret readerPassword;
    private int databaseCount;

    private TemporaryEvaluationServer(Path directory) {
        this.directory = directory;
        server = EmbeddedPostgresServer.startServer(directory);
        Runtime.getRuntime().addShutdownHook(new Thread(this::close));
        readerPassword = server.getOrCreateSecret("reader-password");
        getDatabase("postgres")
                .executeSql("CREATE ROLE %s LOGIN PASSWORD '%s' IN ROLE pg_read_all_data"
                        .formatted(READER_ROLE, readerPassword.plaintext()));
    }

    /// Starts a server in a new directory under `java.io.tmpdir`. Throws [OperatorConfigurationException] on failure.
    public static TemporaryEvaluationServer startServer() {
        Path directory = createTemporaryDirectory();
        try {
            return new TemporaryEvaluationServer(directory);
        } catch (OperatorConfigurationException e) {
            FileUtils.deleteQuietly(directory.toFile());
            throw e;
        }
    }

    /// Creates an empty database.
    public synchronized TemporaryEvaluationDatabase createDatabase() {
        String name = "scratch_" + ++databaseCount;
        getDatabase("postgres").executeSql("CREATE DATABASE " + name);
        return getDatabase(name);
    }

    @Override
    public synchronized void close() {
        server.close();
        FileUtils.deleteQuietly(directory.toFile());
    }

    private TemporaryEvaluationDatabase getDatabase(String name) {
        DatabaseLogin owner = server.getSuperuserLogin(name);
        return new TemporaryEvaluationDatabase(
                owner, new DatabaseLogin(owner.addresses(), name, READER_ROLE, readerPassword, owner.options()));
    }

    private static Path createTemporaryDirectory() {
        try {
            return Files.createTempDirectory("tabletalk-eval");
        } catch (IOException _) {
            throw new OperatorConfigurationException(
                    "Cannot create a directory in java.io.tmpdir, %s. Check its permissions."
                            .formatted(System.getProperty("java.io.tmpdir")));
        }
    }
}
