package dev.tabletalk.bot.service.workspace;

import dev.tabletalk.bot.service.config.ApplicationSettings;
import dev.tabletalk.bot.service.config.RateLimits;
import dev.tabletalk.bot.service.identity.WorkspaceId;
import java.util.List;
import java.util.Optional;

/// A workspace's configuration at one revision: the operator's settings merged with the admins'.
///
/// @param limits the effective rate limits
public record WorkspaceSnapshot(
        WorkspaceId id, long revision, WorkspaceConfig setup, List<WorkspaceDatabase> databases, RateLimits limits) {
    /// Returns the snapshot of a workspace that has no admins: all of the operator's databases, unchanged.
    public static WorkspaceSnapshot fromOperatorSettings(WorkspaceId id, ApplicationSettings settings) {
        return new WorkspaceSnapshot(
                id,
                0,
                WorkspaceConfig.NONE,
                settings.databases().stream()
                        .map(database -> WorkspaceDatabase.fromOperatorSettings(database, WorkspaceDatabaseConfig.NONE))
                        .toList(),
                settings.rateLimits());
    }

    public Optional<WorkspaceDatabase> findDatabase(String databaseId) {
        return databases.stream()
                .filter(workspaceDatabase -> workspaceDatabase.id().equals(databaseId))
                .findFirst();
    }

    public Optional<WorkspaceDatabase> findDefaultDatabase() {
        return setup.defaultDatabase().flatMap(this::findDatabase);
    }

    public Optional<WorkspaceDatabase> findChannelDatabase(String channel) {
        return Optional.ofNullable(setup.channelDatabases().get(channel)).flatMap(this::findDatabase);
    }
}
