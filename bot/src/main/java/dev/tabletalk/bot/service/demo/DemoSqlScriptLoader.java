package dev.tabletalk.bot.service.demo;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Objects;

/// Reads and executes the files of `database/`, which the build copies to the class path.
final class DemoSqlScriptLoader {
    private DemoSqlScriptLoader() {}

    static String readScript(String name) {
        try (InputStream input =
                Objects.requireNonNull(DemoSqlScriptLoader.class.getResourceAsStream("/database/" + name), name)) {
            return new String(input.readAllBytes(), StandardCharsets.UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static void executeSql(Connection connection, String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }
}
