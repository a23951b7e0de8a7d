package dev.tabletalk.bot.service.workspace;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tabletalk.bot.service.config.DatabaseAccessSettings;
import dev.tabletalk.bot.service.config.DatabaseSettings;
import dev.tabletalk.bot.service.config.RateLimits;
import dev.tabletalk.bot.service.config.StateDatabaseSettings;
import dev.tabletalk.bot.service.identity.WorkspaceId;
import dev.tabletalk.bot.service.identity.WorkspaceId.PlatformKind;
import dev.tabletalk.bot.service.state.StateDatabase;
import dev.tabletalk.bot.service.workspace.WorkspaceDatabaseConfig.DatabaseAccessConfig;
import dev.tabletalk.bot.service.workspace.WorkspaceDatabaseConfig.DatabaseConnectionConfig;
import dev.tabletalk.bot.service.workspace.WorkspaceDatabaseConfig.DatabasePolicyConfig;
import dev.tabletalk.core.engine.QueryEngine;
import dev.tabletalk.core.engine.QueryLimits;
import dev.tabletalk.core.error.OutageException;
import dev.tabletalk.core.execution.DatabaseLogin;
import dev.tabletalk.core.schema.DataAccessPolicy;
import dev.tabletalk.core.schema.SamplingLevel;
import dev.tabletalk.core.secrets.Secret;
import dev.tabletalk.testkit.TestDatabaseFactory;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Month;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class QueryEngineRegistryTest {
    private static final WorkspaceId ACME = new WorkspaceId(PlatformKind.SLACK, "T1");
    private static final WorkspaceId GLOBEX = new WorkspaceId(PlatformKind.SLACK, "T2");
    private static final DatabaseLogin SHOP = DatabaseLogin.parse(
            TestDatabaseFactory.createDatabase("CREATE TABLE orders (id int); CREATE TABLE notes (id int)")
                    .getReaderUrl());
    private static final DatabaseSettings OPERATOR_SETTINGS = new DatabaseSettings(
            "shop",
            SHOP,
            DataAccessPolicy.DEFAULT,
            ZoneOffset.UTC,
            Month.JANUARY,
            DatabaseAccessSettings.UNRESTRICTED,
            Optional.empty());
    private static final StateDatabase STATE = StateDatabase.openDatabase(new StateDatabaseSettings(
            Optional.of(
                    DatabaseLogin.parse(TestDatabaseFactory.createDatabase("").getOwnerUrl())),
            Path.of("unused"),
            Optional.of(new Secret("k".repeat(32))),
            Duration.ofDays(1)));

    private final QueryEngine sharedEngine = createQueryEngine(OPERATOR_SETTINGS);
    private final QueryEngineRegistry registry =
            createRegistryAllowingHost(SHOP.addresses().getFirst().host());

    @AfterEach
    void closeQueryEngines() {
        registry.close();
        sharedEngine.close();
    }

    @AfterAll
    static void closeStateDatabase() {
        STATE.close();
    }

    @Test
    void sharesOperatorEngineWithoutClosingItWhenPolicyIsUnchanged() {
        WorkspaceDatabase restricted = WorkspaceDatabase.fromOperatorSettings(
                OPERATOR_SETTINGS,
                WorkspaceDatabaseConfig.NONE
                        .withAccess(new DatabaseAccessConfig(true, List.of(), List.of()))
                        .withPolicy(createRulesHidingTables()));
        assertThat(getQueryEngine(ACME, 1, restricted)).isSameAs(sharedEngine);

        registry.close();
        assertThat(sharedEngine.checkHealth()).isEmpty();
    }

    @Test
    void createsEnginePerWorkspaceWithStricterPolicy() {
        WorkspaceDatabase stricterDatabase = WorkspaceDatabase.fromOperatorSettings(
                OPERATOR_SETTINGS, WorkspaceDatabaseConfig.NONE.withPolicy(createRulesHidingTables("notes")));
        QueryEngine acmeEngine = getQueryEngine(ACME, 1, stricterDatabase);

        assertThat(acmeEngine)
                .isSameAs(getQueryEngine(ACME, 2, stricterDatabase))
                .isNotIn(sharedEngine, getQueryEngine(GLOBEX, 3, stricterDatabase));
        assertThat(acmeEngine.getSchema().getVisibleTables()).hasSize(1);
        assertThat(sharedEngine.getSchema().getVisibleTables()).hasSize(2);
    }

    @Test
    void replacesEngineOnEditAndIgnoresStaleRevision() {
        WorkspaceDatabase before = createAdminDatabase(ACME, WorkspaceDatabaseConfig.NONE);
        WorkspaceDatabase after =
                createAdminDatabase(ACME, WorkspaceDatabaseConfig.NONE.withPolicy(createRulesHidingTables("notes")));
        QueryEngine oldEngine = getQueryEngine(ACME, 1, before);
        assertThat(oldEngine.checkHealth()).isEmpty();

        QueryEngine currentEngine = getQueryEngine(ACME, 2, after);
        assertThat(oldEngine.checkHealth()).isPresent();
        assertThat(getQueryEngine(ACME, 1, before)).isSameAs(currentEngine);

        registry.closeOutdatedEngines(
                new WorkspaceSnapshot(ACME, 0, WorkspaceConfig.NONE, List.of(), RateLimits.DEFAULT));
        assertThat(currentEngine.checkHealth()).isPresent();
        assertThat(registry.listActiveWorkspaces()).isEmpty();
    }

    @Test
    void rejectsHostRemovedFromAllowList() {
        WorkspaceDatabase workspaceDatabase = createAdminDatabase(ACME, WorkspaceDatabaseConfig.NONE);
        try (QueryEngineRegistry strictRegistry =
                createRegistryAllowingHost(SHOP.addresses().getFirst().host() + ":1")) {
            assertThatThrownBy(() -> strictRegistry.getQueryEngine(
                            createWorkspaceSnapshot(ACME, 1, workspaceDatabase), workspaceDatabase))
                    .isInstanceOf(OutageException.class)
                    .hasMessageContaining("no longer allows");
        }
    }

    @Test
    void rejectsPasswordEncryptedForAnotherWorkspace() {
        assertThatThrownBy(() -> getQueryEngine(GLOBEX, 1, createAdminDatabase(ACME, WorkspaceDatabaseConfig.NONE)))
                .isInstanceOf(OutageException.class)
                .hasMessageContaining("cannot be decrypted");
    }

    @ParameterizedTest
    @CsvSource({
        "db.example.com, DB.example.com, 6543, true",
        "db.example.com:5432, db.example.com, 5432, true",
        "db.example.com:5432, db.example.com, 543, false",
        "example.com, db.example.com, 5432, false",
        "db:5432, db:5432, 1, false",
        "[2001:db8::1]:5432, 2001:db8::1, 5432, true",
        "[2001:db8::1], 2001:db8::1:5432, 5432, false"
    })
    void matchesAllowListEntriesExactly(String entry, String host, int port, boolean allowed) {
        assertThat(new DatabaseHostAllowList(List.of(entry)).isHostAllowed(host, port))
                .isEqualTo(allowed);
    }

    private QueryEngine getQueryEngine(WorkspaceId id, long revision, WorkspaceDatabase workspaceDatabase) {
        return registry.getQueryEngine(createWorkspaceSnapshot(id, revision, workspaceDatabase), workspaceDatabase);
    }

    private QueryEngineRegistry createRegistryAllowingHost(String host) {
        return new QueryEngineRegistry(
                settings -> settings.equals(OPERATOR_SETTINGS) ? sharedEngine : createQueryEngine(settings),
                new DatabaseHostAllowList(List.of(host)),
                STATE);
    }

    private static QueryEngine createQueryEngine(DatabaseSettings settings) {
        return new QueryEngine(settings.login(), settings.policy(), QueryLimits.DEFAULT, Optional.empty());
    }

    private static WorkspaceSnapshot createWorkspaceSnapshot(
            WorkspaceId id, long revision, WorkspaceDatabase workspaceDatabase) {
        return new WorkspaceSnapshot(
                id, revision, WorkspaceConfig.NONE, List.of(workspaceDatabase), RateLimits.DEFAULT);
    }

    private static WorkspaceDatabase createAdminDatabase(WorkspaceId owner, WorkspaceDatabaseConfig setup) {
        String encryptedPassword = STATE.getCipher().encryptSecret(owner, SHOP.password());
        return WorkspaceDatabase.fromAdminConnection(
                "id",
                new DatabaseConnectionConfig(
                        "Shop",
                        SHOP.addresses().getFirst().host(),
                        SHOP.addresses().getFirst().port(),
                        SHOP.database(),
                        SHOP.user(),
                        encryptedPassword,
                        "disable"),
                setup);
    }

    private static DatabasePolicyConfig createRulesHidingTables(String... tables) {
        return new DatabasePolicyConfig(
                new DataAccessPolicy(SamplingLevel.FULL, List.of(tables), List.of(), List.of(), List.of()),
                ZoneOffset.UTC,
                Month.APRIL);
    }
}
