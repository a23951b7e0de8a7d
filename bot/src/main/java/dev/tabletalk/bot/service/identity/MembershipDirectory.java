package dev.tabletalk.bot.service.identity;

import dev.tabletalk.bot.service.identity.MemberProfile.MemberRole;

/// Reports the current members of workspaces and channels. Lookups throw an unchecked exception if the
/// source of the membership data is unavailable.
public interface MembershipDirectory {
    /// Returns the user `userId` at `address`, from a cache that may be a few minutes old.
    Principal resolvePrincipal(String userId, ConversationAddress address);

    /// Fetches the role of `member` without the cache, for decisions about admin permissions.
    MemberRole fetchCurrentRole(Principal member);

    ChannelAudience getAudience(ConversationAddress address);

    /// Returns whether the credentials of `workspace` come from the operator's settings.
    boolean isOperatorWorkspace(WorkspaceId workspace);
}
