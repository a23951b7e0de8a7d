package dev.tabletalk.bot;

import dev.tabletalk.testkit.TemporaryDatabase;
import dev.tabletalk.testkit.TemporaryPostgresServer;
import io.zonky.test.db.postgres.embedded.EmbeddedPostgres;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;

/// A PostgreSQL server that keeps its port and its data when it is stopped and started again.
public final class RestartablePostgresServer implements AutoCloseable {
    private final EmbeddedPostgres.Builder builder;
    private EmbeddedPostgres server;

    public RestartablePostgresServer(Path directory) throws IOException {
        builder = EmbeddedPostgres.builder()
                .setDataDirectory(directory)
                .setCleanDataDirectory(false)
                .setPGStartupWait(Duration.ofMinutes(1));
        server = builder.start();
        builder.setPort(server.getPort());
    }

    public TemporaryDatabase createDatabase(String script) {
        return TemporaryDatabase.createDatabase(
                new TemporaryPostgresServer("127.0.0.1", server.getPort(), "postgres", "unused"), script);
    }

    public void stopServer() throws IOException {
        server.close();
    }

    public void startServer() throws IOException {
        server = builder.start();
    }

    @Override
    public void close() throws IOException {
        stopServer();
    }
}
