package dev.tabletalk.bot.service.config;

import java.util.List;

/// The `[workspaces]` section: the operator's restrictions on workspaces.
///
/// @param allowedIds the Slack workspaces that may install through OAuth, and the Teams tenants served in addition to
///     the app's own
/// @param databaseHosts the servers on which an admin may add a database: `host` or `host:port`
public record WorkspaceSettings(List<String> allowedIds, List<String> databaseHosts) {}
