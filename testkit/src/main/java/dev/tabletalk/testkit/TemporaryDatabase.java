package dev.tabletalk.testkit;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/// A dedicated database for one test or benchmark, with an owner login and a reader login that can read every table.
public final class TemporaryDatabase {
    private static final AtomicInteger DATABASE_COUNTER = new AtomicInteger();
    private static final String READER_PASSWORD = "reader-password";

    private final TemporaryPostgresServer server;
    private final String name;

    private TemporaryDatabase(TemporaryPostgresServer server, String name) {
        this.server = server;
        this.name = name;
    }

    public static TemporaryDatabase createDatabase(TemporaryPostgresServer server, String script) {
        var database = new TemporaryDatabase(server, "scratch_" + DATABASE_COUNTER.incrementAndGet());
        var maintenanceDatabase = new TemporaryDatabase(server, "postgres");
        maintenanceDatabase.executeSql("CREATE DATABASE " + database.name);
        maintenanceDatabase.executeSql("CREATE ROLE %s LOGIN PASSWORD '%s' IN ROLE pg_read_all_data"
                .formatted(database.getReaderRole(), READER_PASSWORD));
        database.executeSql(script);
        return database;
    }

    public TemporaryPostgresServer getServer() {
        return server;
    }

    public String getName() {
        return name;
    }

    public String getReaderRole() {
        return name + "_reader";
    }

    public String getReaderUrl() {
        return buildUrl(getReaderRole(), READER_PASSWORD);
    }

    public String getOwnerUrl() {
        return buildUrl(server.user(), server.password());
    }

    public String buildUrl(String user, String password) {
        return "postgresql://%s:%s@%s:%d/%s".formatted(user, password, server.host(), server.port(), name);
    }

    public Connection connectAsOwner() throws SQLException {
        return server.openConnection(name);
    }

    /// Runs statements as the owner.
    public void executeSql(String script) {
        try (Connection connection = connectAsOwner();
                Statement statement = connection.createStatement()) {
            statement.execute(script);
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    /// Runs `query` as the owner, without the SQL guard, and returns its cells as text.
    public List<List<@Nullable String>> queryRows(String query) {
        try (Connection connection = connectAsOwner();
                Statement statement = connection.createStatement();
                ResultSet result = statement.executeQuery(query)) {
            List<List<@Nullable String>> rows = new ArrayList<>();
            while (result.next()) {
                List<@Nullable String> row = new ArrayList<>();
                for (int column = 1; column <= result.getMetaData().getColumnCount(); column++) {
                    row.add(result.getString(column));
                }
                rows.add(row);
            }
            return rows;
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }
}
