package dev.tabletalk.bot.service.demo;

import dev.tabletalk.bot.service.config.OperatorConfigurationException;
import dev.tabletalk.bot.service.state.embedded.EmbeddedPostgresServer;
import dev.tabletalk.core.execution.DatabaseLogin;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;

/// Creates and loads one dataset's database on a server. The database comment stores a hash of the data loaded last.
final class DemoDatabaseProvisioner {
    private final EmbeddedPostgresServer server;
    private final String databaseName;
    private final DatabaseLogin readerLogin;

    DemoDatabaseProvisioner(EmbeddedPostgresServer server, DemoDataset dataset) {
        this.server = server;
        this.databaseName = dataset.getId();
        DatabaseLogin ownerLogin = server.getSuperuserLogin(databaseName);
        readerLogin = new DatabaseLogin(
                ownerLogin.addresses(),
                databaseName,
                databaseName + "_reader",
                server.getOrCreateSecret("reader-password"),
                ownerLogin.options());
    }

    DatabaseLogin getReaderLogin() {
        return readerLogin;
    }

    /// Runs `dataLoader` unless the stored version shows that its data is already loaded.
    void ensureDemoDataLoaded(DemoDataLoader dataLoader) {
        String roleScript = "SET tabletalk.reader = '%s';\n%s\nALTER ROLE %s PASSWORD '%s'"
                .formatted(
                        readerLogin.user(),
                        DemoSqlScriptLoader.readScript("read-only-role.sql"),
                        readerLogin.user(),
                        readerLogin.password().plaintext());
        String version = Sha256Hasher.hashText(dataLoader.getFingerprintSource() + roleScript);
        try {
            if (!readVersionOrCreateDatabase().equals(version)) {
                replaceDemoData(dataLoader, roleScript, version);
            }
        } catch (SQLException e) {
            throw new OperatorConfigurationException("The demo database %s could not be loaded: %s"
                    .formatted(
                            databaseName,
                            String.valueOf(e.getMessage()).lines().findFirst().orElse("")));
        }
    }

    /// Returns the stored version, creating the database if it does not exist. The version is empty
    /// until a load has finished.
    private String readVersionOrCreateDatabase() throws SQLException {
        try (Connection connection = connectAsOwner("postgres");
                PreparedStatement versionQuery = connection.prepareStatement(
                        "SELECT coalesce(shobj_description(oid, 'pg_database'), '') FROM pg_database WHERE datname = ?")) {
            versionQuery.setString(1, databaseName);
            try (ResultSet resultSet = versionQuery.executeQuery()) {
                if (resultSet.next()) {
                    return resultSet.getString(1);
                }
            }
            DemoSqlScriptLoader.executeSql(connection, "CREATE DATABASE " + databaseName);
            return "";
        }
    }

    /// Replaces the data in one transaction, so that a failed or interrupted load leaves the previous
    /// data intact.
    private void replaceDemoData(DemoDataLoader dataLoader, String roleScript, String version) throws SQLException {
        try (Connection connection = connectAsOwner(databaseName)) {
            connection.setAutoCommit(false);
            DemoSqlScriptLoader.executeSql(connection, "DROP SCHEMA public CASCADE; CREATE SCHEMA public");
            dataLoader.loadDemoData(connection);
            DemoSqlScriptLoader.executeSql(connection, roleScript);
            DemoSqlScriptLoader.executeSql(
                    connection, "COMMENT ON DATABASE %s IS '%s'".formatted(databaseName, version));
            connection.commit();
        }
    }

    private Connection connectAsOwner(String database) throws SQLException {
        DatabaseLogin ownerLogin = server.getSuperuserLogin(database);
        return DriverManager.getConnection(
                ownerLogin.toJdbcUrl(), ownerLogin.user(), ownerLogin.password().plaintext());
    }
}
