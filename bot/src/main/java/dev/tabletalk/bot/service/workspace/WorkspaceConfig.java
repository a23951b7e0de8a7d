package dev.tabletalk.bot.service.workspace;

import dev.tabletalk.bot.service.config.RateLimits;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.UnaryOperator;

/// The configuration that a workspace's admins have set.
///
/// @param admins users appointed as admins in addition to the platform's own
/// @param channelDatabases the database id of each channel that has one assigned
/// @param databases by id: the databases added in this workspace, and the operator's databases that were reconfigured
///     in it
public record WorkspaceConfig(
        List<String> admins,
        Optional<RateLimits> limits,
        Optional<String> defaultDatabase,
        Map<String, String> channelDatabases,
        Map<String, WorkspaceDatabaseConfig> databases) {
    public static final WorkspaceConfig NONE =
            new WorkspaceConfig(List.of(), Optional.empty(), Optional.empty(), Map.of(), Map.of());

    public WorkspaceDatabaseConfig findDatabaseConfig(String id) {
        return databases.getOrDefault(id, WorkspaceDatabaseConfig.NONE);
    }

    public WorkspaceConfig withAdmins(List<String> newAdmins) {
        return new WorkspaceConfig(newAdmins, limits, defaultDatabase, channelDatabases, databases);
    }

    public WorkspaceConfig withLimits(RateLimits newLimits) {
        return new WorkspaceConfig(admins, Optional.of(newLimits), defaultDatabase, channelDatabases, databases);
    }

    public WorkspaceConfig withDefaultDatabase(Optional<String> id) {
        return new WorkspaceConfig(admins, limits, id, channelDatabases, databases);
    }

    /// Returns a copy in which `channels` are the only channels of the database `id`, reassigning any that
    /// belonged to another database.
    public WorkspaceConfig withChannels(String id, List<String> channels) {
        var assignments = new TreeMap<>(channelDatabases);
        assignments.values().removeIf(id::equals);
        channels.forEach(channel -> assignments.put(channel, id));
        return new WorkspaceConfig(admins, limits, defaultDatabase, assignments, databases);
    }

    public List<String> findAssignedChannels(String id) {
        return channelDatabases.keySet().stream()
                .filter(channel -> id.equals(channelDatabases.get(channel)))
                .sorted()
                .toList();
    }

    public WorkspaceConfig withDatabase(String id, UnaryOperator<WorkspaceDatabaseConfig> change) {
        var updatedDatabases = new TreeMap<>(databases);
        updatedDatabases.put(id, change.apply(findDatabaseConfig(id)));
        return new WorkspaceConfig(admins, limits, defaultDatabase, channelDatabases, updatedDatabases);
    }

    public WorkspaceConfig withoutDatabase(String id) {
        var remainingDatabases = new TreeMap<>(databases);
        remainingDatabases.remove(id);
        return new WorkspaceConfig(
                        admins,
                        limits,
                        defaultDatabase.filter(defaultId -> !defaultId.equals(id)),
                        channelDatabases,
                        remainingDatabases)
                .withChannels(id, List.of());
    }
}
