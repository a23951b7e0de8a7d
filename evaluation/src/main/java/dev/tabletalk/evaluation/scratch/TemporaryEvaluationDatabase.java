package dev.tabletalk.evaluation.scratch;

import dev.tabletalk.core.execution.DatabaseLogin;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;

/// A database on a [TemporaryEvaluationServer].
///
/// @param ownerLogin the superuser's login
/// @param readerLogin a login that can read every table and write none
public record TemporaryEvaluationDatabase(DatabaseLogin ownerLogin, DatabaseLogin readerLogin) {
    public Connection connectAsOwner() throws SQLException {
        return DriverManager.getConnection(
                ownerLogin.toJdbcUrl(), ownerLogin.user(), ownerLogin.password().plaintext());
    }

    /// Runs `script` as the owner.
    public void executeSql(String script) {
        try (Connection connection = connectAsOwner();
                Statement statement = connection.createStatement()) {
            statement.execute(script);
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }
}
