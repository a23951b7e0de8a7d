package dev.tabletalk.bot.service.identity;

/// The kinds of users who can read a channel or group chat.
public enum ChannelAudience {
    FULL_MEMBERS_ONLY,
    /// It has a guest member, or is shared with another organisation.
    MIXED,
    UNKNOWN
}
