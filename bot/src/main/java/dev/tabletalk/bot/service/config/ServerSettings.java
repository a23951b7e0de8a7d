package dev.tabletalk.bot.service.config;

import dev.tabletalk.bot.service.identity.WorkspaceId;
import dev.tabletalk.core.secrets.Secret;
import java.util.Optional;

/// The `[server]` section.
///
/// @param apiToken if empty, the query API is disabled
/// @param apiWorkspace the workspace whose knowledge, policy and audit log the API uses
public record ServerSettings(String host, int port, Optional<Secret> apiToken, Optional<WorkspaceId> apiWorkspace) {}
