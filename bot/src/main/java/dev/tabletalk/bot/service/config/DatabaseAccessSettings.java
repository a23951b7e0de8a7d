package dev.tabletalk.bot.service.config;

import java.util.List;

/// Specifies who may query a database and where its answers may appear.
///
/// @param workspaces Slack team ids or Teams tenant ids; if empty, only the workspace of the credentials in the
///     settings
/// @param apiAllowed whether the HTTP API may use the database even if it is `restricted`
public record DatabaseAccessSettings(
        boolean restricted, List<String> people, List<String> channels, List<String> workspaces, boolean apiAllowed) {
    public static final DatabaseAccessSettings UNRESTRICTED =
            new DatabaseAccessSettings(false, List.of(), List.of(), List.of(), false);
}
