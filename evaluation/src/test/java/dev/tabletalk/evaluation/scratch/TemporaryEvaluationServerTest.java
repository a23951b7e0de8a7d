package dev.tabletalk.evaluation.scratch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import org.junit.jupiter.api.Test;

class TemporaryEvaluationServerTest {
    @Test
    void stopsServerAndDeletesDirectoryOnClose() throws SQLException {
        TemporaryEvaluationDatabase database;
        Path dataDirectory;
        try (var server = TemporaryEvaluationServer.startServer()) {
            database = server.createDatabase();
            try (Connection connection = database.connectAsOwner();
                    Statement statement = connection.createStatement();
                    ResultSet result = statement.executeQuery("SHOW data_directory")) {
                result.next();
                dataDirectory = Path.of(result.getString(1));
            }
            assertThat(dataDirectory).isDirectory();
        }

        assertThat(dataDirectory.getParent()).doesNotExist();
        assertThatThrownBy(database::connectAsOwner).isInstanceOf(SQLException.class);
    }
}
