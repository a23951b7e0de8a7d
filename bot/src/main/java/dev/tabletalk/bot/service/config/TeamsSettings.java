package dev.tabletalk.bot.service.config;

import dev.tabletalk.core.secrets.Secret;
import java.net.URI;
import java.util.List;

/// The `[teams]` section.
///
/// @param admins Entra object ids
/// @param playground whether authentication is disabled; only a command-line flag can set it
public record TeamsSettings(
        String appId,
        Secret appSecret,
        String tenantId,
        List<String> admins,
        URI openIdUrl,
        URI tokenUrl,
        boolean playground) {}
