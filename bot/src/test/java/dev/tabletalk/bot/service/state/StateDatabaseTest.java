package dev.tabletalk.bot.service.state;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tabletalk.bot.service.config.OperatorConfigurationException;
import dev.tabletalk.bot.service.config.StateDatabaseSettings;
import dev.tabletalk.bot.service.identity.WorkspaceId;
import dev.tabletalk.bot.service.identity.WorkspaceId.PlatformKind;
import dev.tabletalk.core.execution.DatabaseLogin;
import dev.tabletalk.core.secrets.Secret;
import dev.tabletalk.testkit.TemporaryDatabase;
import dev.tabletalk.testkit.TestDatabaseFactory;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StateDatabaseTest {
    private static final WorkspaceId ACME = new WorkspaceId(PlatformKind.SLACK, "T1");
    private static final WorkspaceId GLOBEX = new WorkspaceId(PlatformKind.SLACK, "T2");
    private static final Secret TOKEN = new Secret("xoxb-pässword");

    @Test
    void persistsEmbeddedRowsAndKeyAcrossRestarts(@TempDir Path directory) {
        var settings = new StateDatabaseSettings(Optional.empty(), directory, Optional.empty(), Duration.ofDays(30));
        String ciphertext;
        try (var state = StateDatabase.openDatabase(settings)) {
            state.getJdbi()
                    .useHandle(handle -> handle.execute("INSERT INTO workspaces (id) VALUES (?)", ACME.toStorageKey()));
            ciphertext = state.getCipher().encryptSecret(ACME, TOKEN);
        }
        try (var state = StateDatabase.openDatabase(settings)) {
            List<String> ids = state.getJdbi()
                    .withHandle(handle -> handle.select("SELECT id FROM workspaces")
                            .mapTo(String.class)
                            .list());
            assertThat(ids).containsExactly(ACME.toStorageKey());
            assertThat(state.getCipher().decryptSecret(ACME, ciphertext)).isEqualTo(TOKEN);
        }
    }

    @Test
    void decryptsSecretOnlyWithMatchingWorkspaceAndKey() {
        var cipher = new SecretCipher(Optional.of(new Secret("a".repeat(32))));
        String ciphertext = cipher.encryptSecret(ACME, TOKEN);

        assertThat(ciphertext).isNotEqualTo(cipher.encryptSecret(ACME, TOKEN));
        assertThatThrownBy(() -> cipher.decryptSecret(GLOBEX, ciphertext)).hasMessageContaining("cannot be decrypted");
        assertThatThrownBy(
                        () -> new SecretCipher(Optional.of(new Secret("b".repeat(32)))).decryptSecret(ACME, ciphertext))
                .hasMessageContaining("state.encryption_key");
        assertThatThrownBy(() -> new SecretCipher(Optional.of(new Secret("short"))))
                .hasMessageContaining("at least 32");
    }

    @Test
    void opensExternalServerWithoutKeyButRejectsSecrets() {
        try (var state = StateDatabase.openDatabase(createExternalStateSettings(
                TestDatabaseFactory.createDatabase("").getOwnerUrl()))) {
            assertThatThrownBy(() -> state.getCipher().encryptSecret(ACME, TOKEN))
                    .isInstanceOf(OperatorConfigurationException.class)
                    .hasMessageContaining("state.encryption_key");
        }
    }

    @Test
    void detectsStateDatabaseUnderHostAlias() {
        String url = TestDatabaseFactory.createDatabase("").getOwnerUrl();
        DatabaseLogin stateLogin = DatabaseLogin.parse(url);
        try (var state = StateDatabase.openDatabase(createExternalStateSettings(url))) {
            assertThat(state.isStateDatabaseLogin(new DatabaseLogin(
                            "localhost",
                            stateLogin.addresses().getFirst().port(),
                            stateLogin.database(),
                            "reader",
                            TOKEN,
                            Map.of())))
                    .isTrue();
            assertThat(state.isStateDatabaseLogin(new DatabaseLogin(
                            "localhost", stateLogin.addresses().getFirst().port(), "shop", "reader", TOKEN, Map.of())))
                    .isFalse();
        }
    }

    @Test
    void detectsStateDatabaseAmongSeveralHosts() {
        TemporaryDatabase database = TestDatabaseFactory.createDatabase("");
        String url = "postgresql://reader@localhost:1,localhost:%d/%s"
                .formatted(database.getServer().port(), database.getName());
        try (var state = StateDatabase.openDatabase(createExternalStateSettings(database.getOwnerUrl()))) {
            assertThat(state.isStateDatabaseLogin(DatabaseLogin.parse(url))).isTrue();
        }
    }

    @Test
    void reportsExternalServerErrorsInOneLine() throws IOException {
        int closedPort;
        try (var socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            closedPort = socket.getLocalPort();
        }
        TemporaryDatabase emptyDatabase = TestDatabaseFactory.createDatabase("");

        assertOpenFails("postgresql://bot:hunter2@127.0.0.1:" + closedPort + "/state", "cannot be reached");
        assertOpenFails(emptyDatabase.getOwnerUrl() + "_missing", "no database of that name");
        assertOpenFails(emptyDatabase.getOwnerUrl() + "?sslmode=require", "does not offer TLS");
        assertOpenFails(emptyDatabase.getReaderUrl(), "create tables");
        assertOpenFails(
                TestDatabaseFactory.createDatabase("CREATE TABLE orders (id int)")
                        .getOwnerUrl(),
                "holds other tables");
    }

    private static void assertOpenFails(String url, String expectedMessage) {
        assertThatThrownBy(() -> StateDatabase.openDatabase(createExternalStateSettings(url)))
                .isInstanceOf(OperatorConfigurationException.class)
                .hasMessageContaining(expectedMessage)
                .hasMessageNotContainingAny("\n", "hunter2");
    }

    private static StateDatabaseSettings createExternalStateSettings(String url) {
        return new StateDatabaseSettings(
                Optional.of(DatabaseLogin.parse(url)), Path.of("unused"), Optional.empty(), Duration.ofDays(30));
    }

    /// Two tables need no cascade: `rate_buckets` rows are deleted by id prefix, and a
    /// `scheduled_tasks` row holds only the id of another row, and ends at its next execution if that
    /// row is missing.
    @Test
    void cascadesWorkspaceDeletionToAllDataTables() {
        TemporaryDatabase database = TestDatabaseFactory.createDatabase("");
        StateDatabase.openDatabase(createExternalStateSettings(database.getOwnerUrl()))
                .close();

        assertThat(database.queryRows("""
                WITH RECURSIVE erased (id) AS (
                    SELECT CAST('workspaces' AS regclass)
                    UNION
                    SELECT CAST(conrelid AS regclass) FROM pg_constraint JOIN erased ON confrelid = id WHERE confdeltype = 'c')
                SELECT tablename FROM pg_tables
                WHERE schemaname = 'public' AND to_regclass(tablename) NOT IN (SELECT id FROM erased)
                """))
                .extracting(List::getFirst)
                .containsExactlyInAnyOrder("flyway_schema_history", "rate_buckets", "scheduled_tasks");
    }
}
