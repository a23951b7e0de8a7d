package dev.tabletalk.core.execution;

import static dev.tabletalk.core.execution.QueryExecutorFixture.getFirstCell;
import static dev.tabletalk.core.execution.QueryExecutorFixture.getProblem;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tabletalk.core.error.ProblemCode;
import dev.tabletalk.testkit.TemporaryDatabase;
import dev.tabletalk.testkit.TestDatabaseFactory;
import java.io.IOException;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.ZoneId;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// Requires `pgbouncer` on the `PATH`. All clients share one server connection in transaction pooling mode.
@Tag("shared")
class PgBouncerTest {
    private static final TemporaryDatabase SCRATCH = TestDatabaseFactory.createDatabase(
            "CREATE TABLE orders AS SELECT timestamptz '2027-01-01 03:00+00' AS placed");
    private static final DatabaseLogin DIRECT_LOGIN = DatabaseLogin.parse(SCRATCH.getReaderUrl());
    private static final String ORDER_DATE_SQL = "SELECT placed::date FROM public.orders";

    private static Process pgBouncerProcess;
    private static int port;

    @BeforeAll
    static void startPgBouncer(@TempDir Path directory) throws IOException {
        try (var portProbe = new ServerSocket(0)) {
            port = portProbe.getLocalPort();
        }
        Files.setPosixFilePermissions(directory, PosixFilePermissions.fromString("rwxr-xr-x"));
        Path users = Files.writeString(
                directory.resolve("users"),
                "\"" + DIRECT_LOGIN.user() + "\" \"" + DIRECT_LOGIN.password().plaintext() + "\"\n");
        Path settings = Files.writeString(directory.resolve("pgbouncer.ini"), """
                [databases]
                shop = host=%s port=%s dbname=%s
                [pgbouncer]
                listen_addr = 127.0.0.1
                listen_port = %s
                unix_socket_dir =
                auth_type = scram-sha-256
                auth_file = %s
                pool_mode = transaction
                default_pool_size = 1
                log_connections = 0
                log_disconnections = 0
                %s
                """.formatted(
                        DIRECT_LOGIN.addresses().getFirst().host(),
                        DIRECT_LOGIN.addresses().getFirst().port(),
                        DIRECT_LOGIN.database(),
                        port,
                        users,
                        System.getProperty("user.name").equals("root") ? "user = nobody" : ""));
        pgBouncerProcess = new ProcessBuilder("pgbouncer", settings.toString())
                .redirectErrorStream(true)
                .start();
        assertThat(pgBouncerProcess.inputReader().lines().anyMatch(line -> line.contains("process up")))
                .isTrue();
    }

    @AfterAll
    static void stopPgBouncer() {
        pgBouncerProcess.destroy();
    }

    @Test
    void isolatesTimeZonesOnSharedServerConnection() {
        try (var fixture =
                new QueryExecutorFixture(buildUrl(DIRECT_LOGIN.password().plaintext(), "shop"))) {
            List<CompletableFuture<@Nullable String>> days = IntStream.range(0, 40)
                    .mapToObj(n -> ZoneId.of(n % 2 == 0 ? "America/New_York" : "Asia/Bangkok"))
                    .map(zone -> CompletableFuture.<@Nullable String>supplyAsync(
                            () -> getFirstCell(fixture.executeSql(ORDER_DATE_SQL, zone, 1)),
                            Thread::startVirtualThread))
                    .toList();

            for (int n = 0; n < days.size(); n++) {
                assertThat(days.get(n).join()).isEqualTo(n % 2 == 0 ? "2026-12-31" : "2027-01-01");
            }
        }
    }

    @Test
    void leaksNoSessionSettingAfterTimeout() throws SQLException {
        String before = readServerSessionState();
        try (var fixture =
                new QueryExecutorFixture(buildUrl(DIRECT_LOGIN.password().plaintext(), "shop"))) {
            assertThat(getFirstCell(fixture.executeSql(ORDER_DATE_SQL, ZoneId.of("America/New_York"), 1)))
                    .isEqualTo("2026-12-31");
            assertThat(getProblem(fixture.executeSql("SELECT pg_sleep(60)", Duration.ofMillis(200)))
                            .code())
                    .isEqualTo(ProblemCode.QUERY_TIMEOUT);

            assertThat(readServerSessionState()).isEqualTo(before);
        }
    }

    @Test
    void translatesPgBouncerLoginErrors() {
        assertThat(ReadOnlyDatabaseTest.captureOutageProblem(buildUrl("hunter2", "shop"))
                        .message())
                .contains("user name and password");
        assertThat(ReadOnlyDatabaseTest.captureOutageProblem(
                                buildUrl(DIRECT_LOGIN.password().plaintext(), "typo"))
                        .message())
                .contains("no database named");
        assertThat(ReadOnlyDatabaseTest.captureOutageProblem(
                                buildUrl(DIRECT_LOGIN.password().plaintext(), "shop?schema=sales"))
                        .message())
                .contains("connection pooler", "ALTER ROLE");
    }

    /// Returns the backend process ID and all its settings, as read by another client.
    private static String readServerSessionState() throws SQLException {
        try (Connection otherConnection = DriverManager.getConnection(
                        "jdbc:postgresql://127.0.0.1:" + port + "/shop",
                        DIRECT_LOGIN.user(),
                        DIRECT_LOGIN.password().plaintext());
                var statement = otherConnection.createStatement();
                ResultSet row = statement.executeQuery(
                        "SELECT pg_backend_pid() || string_agg(name || '=' || setting, ' ' ORDER BY name) FROM pg_settings")) {
            row.next();
            return row.getString(1);
        }
    }

    private static String buildUrl(String password, String database) {
        return "postgresql://" + DIRECT_LOGIN.user() + ":" + password + "@127.0.0.1:" + port + "/" + database;
    }
}
