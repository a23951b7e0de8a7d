package dev.tabletalk.testkit.teams;

/// The Microsoft API operations that a bot can call.
public enum TeamsApiOperation {
    KEYS,
    TOKEN,
    SEND,
    REPLACE,
    DELETE,
    DIRECT_CHAT,
    MEMBER,
    ROSTER,
    TEAM,
    UPLOAD,
    DOWNLOAD
}
