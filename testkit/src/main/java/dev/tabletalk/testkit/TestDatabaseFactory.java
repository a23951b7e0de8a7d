package dev.tabletalk.testkit;

import org.testcontainers.DockerClientFactory;
import org.testcontainers.postgresql.PostgreSQLContainer;

/// Creates databases on the test run's single server: a container if Docker is available, otherwise an embedded
/// server.
public final class TestDatabaseFactory {
    private static final TemporaryPostgresServer SERVER =
            DockerClientFactory.instance().isDockerAvailable()
                    ? startContainer()
                    : TemporaryPostgresServer.startEmbeddedServer();

    private TestDatabaseFactory() {}

    /// Creates a database and runs `script` in it.
    public static TemporaryDatabase createDatabase(String script) {
        return TemporaryDatabase.createDatabase(SERVER, script);
    }

    private static TemporaryPostgresServer startContainer() {
        var container = new PostgreSQLContainer("postgres:18")
                .withCommand("postgres", "-c", "fsync=off", "-c", "max_connections=400");
        container.start();
        return new TemporaryPostgresServer(
                container.getHost(), container.getFirstMappedPort(), container.getUsername(), container.getPassword());
    }
}
