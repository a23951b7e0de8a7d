package dev.tabletalk.bot.service.workspace;

import dev.tabletalk.bot.service.config.ApplicationSettings;
import dev.tabletalk.bot.service.config.DatabaseAccessSettings;
import dev.tabletalk.bot.service.config.OperatorConfigurationException;
import dev.tabletalk.bot.service.config.RateLimits;
import dev.tabletalk.bot.service.identity.MembershipDirectory;
import dev.tabletalk.bot.service.identity.WorkspaceId;
import dev.tabletalk.bot.service.identity.WorkspaceId.PlatformKind;
import dev.tabletalk.bot.service.workspace.WorkspaceStore.VersionedWorkspaceConfig;
import java.util.Comparator;
import java.util.Optional;
import java.util.stream.Stream;

/// Builds a [WorkspaceSnapshot] by merging the operator's settings file with the admins' stored configuration.
public final class WorkspaceLoader {
    private final ApplicationSettings settings;
    private final WorkspaceStore store;
    private final MembershipDirectory membershipDirectory;

    public WorkspaceLoader(
            ApplicationSettings settings, WorkspaceStore store, MembershipDirectory membershipDirectory) {
        this.settings = settings;
        this.store = store;
        this.membershipDirectory = membershipDirectory;
    }

    /// Loads the current snapshot of workspace `id`, with at most one round trip to the state database.
    public WorkspaceSnapshot loadWorkspace(WorkspaceId id) {
        if (id.kind() == PlatformKind.LOCAL) {
            return WorkspaceSnapshot.fromOperatorSettings(id, settings);
        }
        VersionedWorkspaceConfig versionedWorkspaceConfig = store.loadConfig(id);
        WorkspaceConfig setup = versionedWorkspaceConfig.config();

        Stream<WorkspaceDatabase> operatorDatabases = settings.databases().stream()
                .filter(database -> isSharedWithWorkspace(database.access(), id))
                .map(database ->
                        WorkspaceDatabase.fromOperatorSettings(database, setup.findDatabaseConfig(database.id())));
        Stream<WorkspaceDatabase> adminDatabases = setup.databases().entrySet().stream()
                .flatMap(entry -> entry.getValue().address().stream()
                        .map(databaseConnectionConfig -> WorkspaceDatabase.fromAdminConnection(
                                entry.getKey(), databaseConnectionConfig, entry.getValue())))
                .sorted(Comparator.comparing(WorkspaceDatabase::name, String.CASE_INSENSITIVE_ORDER));
        RateLimits limits = setup.limits().map(this::clampToOperatorLimits).orElse(getOperatorLimits());
        return new WorkspaceSnapshot(
                id,
                versionedWorkspaceConfig.revision(),
                setup,
                Stream.concat(operatorDatabases, adminDatabases).toList(),
                limits);
    }

    /// Returns the workspace of the HTTP API. Throws [OperatorConfigurationException] if `server.api_workspace`
    /// names one that
    /// has none of the operator's databases, which indicates a mistyped id.
    public WorkspaceId resolveApiWorkspace() {
        Optional<WorkspaceId> configured = settings.server().apiWorkspace();
        if (configured.isPresent()
                && settings.databases().stream()
                        .noneMatch(database -> isSharedWithWorkspace(database.access(), configured.get()))) {
            throw new OperatorConfigurationException(
                    "server.api_workspace names a workspace that has no database from the settings. Correct the id, or add it to the workspaces key of a database.");
        }
        return configured.orElse(WorkspaceId.API);
    }

    public RateLimits getOperatorLimits() {
        return settings.rateLimits();
    }

    private boolean isSharedWithWorkspace(DatabaseAccessSettings databaseAccessSettings, WorkspaceId id) {
        return databaseAccessSettings.workspaces().isEmpty()
                ? membershipDirectory.isOperatorWorkspace(id)
                : databaseAccessSettings.workspaces().stream().anyMatch(id.id()::equalsIgnoreCase);
    }

    private RateLimits clampToOperatorLimits(RateLimits requested) {
        return new RateLimits(
                Math.min(requested.userPerMinute(), getOperatorLimits().userPerMinute()),
                Math.min(requested.workspacePerMinute(), getOperatorLimits().workspacePerMinute()),
                Math.min(requested.workspacePerDay(), getOperatorLimits().workspacePerDay()));
    }
}
