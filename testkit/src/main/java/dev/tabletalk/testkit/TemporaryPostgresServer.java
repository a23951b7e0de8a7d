package dev.tabletalk.testkit;

import io.zonky.test.db.postgres.embedded.EmbeddedPostgres;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;

/// The address and superuser credentials of a temporary PostgreSQL server.
public record TemporaryPostgresServer(String host, int port, String user, String password) {
    /// Starts an embedded server that stops with the JVM.
    public static TemporaryPostgresServer startEmbeddedServer() {
        try {
            int port = EmbeddedPostgres.builder()
                    .setLocaleConfig("locale", "C.UTF-8")
                    .setServerConfig("max_connections", "400")
                    .setPGStartupWait(Duration.ofMinutes(1))
                    .start()
                    .getPort();
            return new TemporaryPostgresServer("127.0.0.1", port, "postgres", "postgres");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    Connection openConnection(String database) throws SQLException {
        return DriverManager.getConnection(
                "jdbc:postgresql://%s:%d/%s".formatted(host, port, database), user, password);
    }
}
