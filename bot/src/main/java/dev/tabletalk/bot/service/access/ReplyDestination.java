package dev.tabletalk.bot.service.access;

/// Where a reply that contains a database's data may be posted.
public enum ReplyDestination {
    /// The conversation in which it was requested.
    ORIGINAL_CONVERSATION,
    /// Only the user's direct chat.
    DIRECT_CHAT,
    /// The user has no access to the database, or the database was removed.
    DENIED
}
