package dev.tabletalk.bot.service.identity;

/// A Slack team, a Teams tenant, or the workspace of an interface that belongs to neither.
public record WorkspaceId(PlatformKind kind, String id) {
    /// The workspace of the HTTP API if `server.api_workspace` is not set.
    public static final WorkspaceId API = new WorkspaceId(PlatformKind.LOCAL, "api");

    /// The workspace of the terminal, which is never stored.
    public static final WorkspaceId TERMINAL = new WorkspaceId(PlatformKind.LOCAL, "terminal");

    /// The constant names are part of the storage key.
    public enum PlatformKind {
        SLACK,
        TEAMS,
        /// No chat platform, and therefore no members or admins.
        LOCAL
    }

    /// Returns the key under which the state database stores this workspace.
    public String toStorageKey() {
        return kind + ":" + id;
    }

    public static WorkspaceId fromStorageKey(String key) {
        int colonIndex = key.indexOf(':');
        return new WorkspaceId(PlatformKind.valueOf(key.substring(0, colonIndex)), key.substring(colonIndex + 1));
    }
}
