package dev.tabletalk.bot.service.state.embedded;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tabletalk.bot.service.config.OperatorConfigurationException;
import dev.tabletalk.core.execution.DatabaseLogin;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// The tests share one directory, like successive starts of a real installation.
class EmbeddedPostgresServerTest {
    @TempDir
    static Path parentDirectory;

    private final Path directory = parentDirectory.resolve("the bot's state");

    @Test
    void enablesDurabilityAndRequiresPassword() throws Exception {
        try (var server = EmbeddedPostgresServer.startServer(directory)) {
            DatabaseLogin login = server.getSuperuserLogin("postgres");
            assertThat(
                            queryValue(
                                    login,
                                    "SELECT concat_ws(' ', current_setting('fsync'), current_setting('synchronous_commit'), current_setting('listen_addresses'))"))
                    .isEqualTo("on on 127.0.0.1");
            assertThat(queryValue(login, "SELECT string_agg(DISTINCT auth_method, ' ') FROM pg_hba_file_rules"))
                    .isEqualTo("scram-sha-256");
            assertThatThrownBy(() -> DriverManager.getConnection(login.toJdbcUrl(), login.user(), "postgres"))
                    .hasMessageContaining("password authentication failed");
            assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(directory.resolve("password"))))
                    .isEqualTo("rw-------");
        }
    }

    @Test
    void recoversAfterServerKillAndPidReuse() throws Exception {
        Path pidFile = directory.resolve("data/postmaster.pid");
        List<String> pidFileLines;
        try (var server = EmbeddedPostgresServer.startServer(directory)) {
            queryValue(server.getSuperuserLogin("postgres"), "CREATE TABLE survivor AS SELECT 'kept' AS word");
            pidFileLines = new ArrayList<>(Files.readAllLines(pidFile));
            ProcessHandle process =
                    ProcessHandle.of(Long.parseLong(pidFileLines.getFirst())).orElseThrow();
            process.destroyForcibly();
        }
        pidFileLines.set(0, String.valueOf(ProcessHandle.current().pid()));
        Files.write(pidFile, pidFileLines);

        try (var server = EmbeddedPostgresServer.startServer(directory)) {
            assertThat(queryValue(server.getSuperuserLogin("postgres"), "SELECT word FROM survivor"))
                    .isEqualTo("kept");
        }
    }

    @Test
    void rejectsLockedDirectoryUntilLockHolderExits() throws Exception {
        Process lockHolder = new ProcessBuilder(
                        ProcessHandle.current().info().command().orElseThrow(),
                        "-XX:TieredStopAtLevel=1",
                        "-cp",
                        System.getProperty("java.class.path"),
                        LockHolderProcess.class.getName(),
                        directory.toString())
                .start();
        try {
            assertThat(lockHolder
                            .inputReader(UTF_8)
                            .lines()
                            .filter("ready"::equals)
                            .findFirst())
                    .isPresent();
            assertThatThrownBy(() -> EmbeddedPostgresServer.startServer(directory))
                    .isInstanceOf(OperatorConfigurationException.class)
                    .hasMessageContaining("Another Tabletalk process is using");
        } finally {
            lockHolder.destroyForcibly().waitFor();
        }

        try (var server = EmbeddedPostgresServer.startServer(directory)) {
            assertThat(queryValue(server.getSuperuserLogin("postgres"), "SELECT word FROM orphan"))
                    .isEqualTo("kept");
        }
    }

    @Test
    void reportsDirectoryCreationFailure() throws IOException {
        Path file = Files.createFile(parentDirectory.resolve("file"));
        assertThatThrownBy(() -> EmbeddedPostgresServer.startServer(file))
                .isInstanceOf(OperatorConfigurationException.class)
                .hasMessageContaining("cannot write to " + file);
    }

    @Test
    void matchesVersionConstantToBundledBinaries() {
        assertThat(String.valueOf(getClass().getResource("/postgres-linux-x86_64.txz")))
                .contains(PostgresBinaries.VERSION);
    }

    private static String queryValue(DatabaseLogin login, String sql) throws SQLException {
        try (Connection connection = DriverManager.getConnection(
                        login.toJdbcUrl(), login.user(), login.password().plaintext());
                Statement statement = connection.createStatement()) {
            return statement.execute(sql) && statement.getResultSet().next()
                    ? statement.getResultSet().getString(1)
                    : "";
        }
    }

    /// A process that runs a server and holds its directory lock until it is killed.
    static final class LockHolderProcess {
        private LockHolderProcess() {}

        public static void main(String[] arguments) throws Exception {
            try (var server = EmbeddedPostgresServer.startServer(Path.of(arguments[0]))) {
                queryValue(server.getSuperuserLogin("postgres"), "CREATE TABLE orphan AS SELECT 'kept' AS word");
                System.out.println("ready");
                System.in.read();
            }
        }
    }
}
