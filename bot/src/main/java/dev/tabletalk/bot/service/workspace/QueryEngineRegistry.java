package dev.tabletalk.bot.service.workspace;

import dev.tabletalk.bot.service.config.DatabaseAccessSettings;
import dev.tabletalk.bot.service.config.DatabaseSettings;
import dev.tabletalk.bot.service.config.OperatorConfigurationException;
import dev.tabletalk.bot.service.identity.WorkspaceId;
import dev.tabletalk.bot.service.state.StateDatabase;
import dev.tabletalk.bot.service.workspace.WorkspaceDatabase.AdminDatabaseOrigin;
import dev.tabletalk.bot.service.workspace.WorkspaceDatabase.OperatorDatabaseOrigin;
import dev.tabletalk.bot.service.workspace.WorkspaceDatabaseConfig.DatabaseConnectionConfig;
import dev.tabletalk.bot.service.workspace.WorkspaceDatabaseConfig.DatabasePolicyConfig;
import dev.tabletalk.core.engine.QueryEngine;
import dev.tabletalk.core.error.OutageException;
import dev.tabletalk.core.error.ProblemCode;
import dev.tabletalk.core.execution.DatabaseLogin;
import dev.tabletalk.core.execution.ReadOnlyDatabase;
import dev.tabletalk.core.profiling.SchemaProfiler;
import dev.tabletalk.core.schema.DataAccessPolicy;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

/// Caches one [QueryEngine] per workspace and database, so that no connection pool, profile or cache is shared by
/// mistake.
public final class QueryEngineRegistry implements AutoCloseable {
    private final Function<DatabaseSettings, QueryEngine> factory;
    private final DatabaseHostAllowList hosts;
    private final StateDatabase state;
    private final Map<QueryEngineKey, CachedQueryEngine> enginesByKey = new ConcurrentHashMap<>();

    /// Creates a registry. `factory` must return the single shared engine for an unchanged database of the
    /// operator's, and a new engine for any other.
    public QueryEngineRegistry(
            Function<DatabaseSettings, QueryEngine> factory, DatabaseHostAllowList hosts, StateDatabase state) {
        this.factory = factory;
        this.hosts = hosts;
        this.state = state;
    }

    private record QueryEngineKey(WorkspaceId workspace, String databaseId) {}

    private record CachedQueryEngine(WorkspaceDatabase database, long revision, QueryEngine queryEngine) {
        boolean hasSameOriginAndPolicy(WorkspaceDatabase other) {
            return database.origin().equals(other.origin())
                    && database.rules().policy().equals(other.rules().policy());
        }
    }

    /// Returns the engine for the database, creating it if needed. The caller must not close it. Throws
    /// [OutageException] if connecting to the database is not allowed.
    public QueryEngine getQueryEngine(WorkspaceSnapshot workspaceSnapshot, WorkspaceDatabase workspaceDatabase) {
        if (workspaceDatabase.origin() instanceof OperatorDatabaseOrigin operatorOrigin
                && operatorOrigin
                        .settings()
                        .policy()
                        .equals(workspaceDatabase.rules().policy())) {
            return factory.apply(operatorOrigin.settings());
        }
        var key = new QueryEngineKey(workspaceSnapshot.id(), workspaceDatabase.id());
        while (true) {
            CachedQueryEngine cached = enginesByKey.computeIfAbsent(
                    key,
                    _ -> new CachedQueryEngine(
                            workspaceDatabase,
                            workspaceSnapshot.revision(),
                            createQueryEngine(workspaceSnapshot.id(), workspaceDatabase)));
            // A caller that read the configuration just before a change gets the newer engine and does not recreate
            // the old one.
            if (cached.hasSameOriginAndPolicy(workspaceDatabase) || cached.revision() >= workspaceSnapshot.revision()) {
                return cached.queryEngine();
            }
            evictEngine(key, cached);
        }
    }

    /// Tests an unsaved connection and returns it. Throws [OutageException] unless the login works and is
    /// read-only.
    public DatabaseConnectionConfig verifyConnection(
            WorkspaceId workspace, DatabaseConnectionConfig databaseConnectionConfig) {
        try (var database = new ReadOnlyDatabase(resolveLogin(workspace, databaseConnectionConfig), 1)) {
            database.verifyReadOnlyAccess();
            return databaseConnectionConfig;
        }
    }

    /// Tests an unsaved `policy` and returns it. Throws [OutageException] unless it matches the database's schema.
    public DataAccessPolicy verifyPolicyAgainstSchema(
            WorkspaceId workspace, WorkspaceDatabase workspaceDatabase, DataAccessPolicy policy) {
        try (var database = new ReadOnlyDatabase(resolveLogin(workspace, workspaceDatabase), 1);
                var profiler = new SchemaProfiler(database, policy)) {
            profiler.getCurrentSchema();
            return policy;
        }
    }

    /// Closes the workspace's engines whose databases have been changed or removed.
    public void closeOutdatedEngines(WorkspaceSnapshot workspaceSnapshot) {
        enginesByKey.forEach((key, entry) -> {
            if (key.workspace().equals(workspaceSnapshot.id())
                    && workspaceSnapshot
                            .findDatabase(key.databaseId())
                            .filter(entry::hasSameOriginAndPolicy)
                            .isEmpty()) {
                evictEngine(key, entry);
            }
        });
    }

    /// Returns the workspaces that have an open engine.
    public List<WorkspaceId> listActiveWorkspaces() {
        return enginesByKey.keySet().stream()
                .map(QueryEngineKey::workspace)
                .distinct()
                .toList();
    }

    @Override
    public void close() {
        enginesByKey.forEach(this::evictEngine);
    }

    private void evictEngine(QueryEngineKey key, CachedQueryEngine entry) {
        if (enginesByKey.remove(key, entry)) {
            entry.queryEngine().close();
        }
    }

    private QueryEngine createQueryEngine(WorkspaceId workspace, WorkspaceDatabase workspaceDatabase) {
        DatabasePolicyConfig databasePolicyConfig = workspaceDatabase.rules();
        return factory.apply(new DatabaseSettings(
                workspaceDatabase.id(),
                resolveLogin(workspace, workspaceDatabase),
                databasePolicyConfig.policy(),
                databasePolicyConfig.timeZone(),
                databasePolicyConfig.fiscalYearStart(),
                DatabaseAccessSettings.UNRESTRICTED,
                Optional.empty()));
    }

    private DatabaseLogin resolveLogin(WorkspaceId workspace, WorkspaceDatabase workspaceDatabase) {
        return switch (workspaceDatabase.origin()) {
            case OperatorDatabaseOrigin operatorOrigin ->
                operatorOrigin.settings().login();
            case AdminDatabaseOrigin adminOrigin -> resolveLogin(workspace, adminOrigin.address());
        };
    }

    private DatabaseLogin resolveLogin(WorkspaceId workspace, DatabaseConnectionConfig databaseConnectionConfig) {
        if (!hosts.isHostAllowed(databaseConnectionConfig.host(), databaseConnectionConfig.port())) {
            throw new OutageException(
                    ProblemCode.LOGIN_REJECTED, "The operator no longer allows this database's host.");
        }
        DatabaseLogin login;
        try {
            login = databaseConnectionConfig.toLogin(
                    state.getCipher().decryptSecret(workspace, databaseConnectionConfig.sealedPassword()));
        } catch (OperatorConfigurationException e) {
            throw new OutageException(ProblemCode.LOGIN_REJECTED, String.valueOf(e.getMessage()));
        }
        if (state.isStateDatabaseLogin(login)) {
            throw new OutageException(
                    ProblemCode.LOGIN_REJECTED, "That is the bot's own database, which cannot be asked about.");
        }
        return login;
    }
}
