package dev.tabletalk.bot.chat.platform;

import dev.tabletalk.bot.service.identity.ChannelAudience;
import dev.tabletalk.bot.service.identity.ConversationAddress;
import dev.tabletalk.bot.service.identity.MemberProfile.MemberRole;
import dev.tabletalk.bot.service.identity.MembershipDirectory;
import dev.tabletalk.bot.service.identity.Principal;
import dev.tabletalk.bot.service.identity.WorkspaceId;
import dev.tabletalk.bot.service.identity.WorkspaceId.PlatformKind;
import java.util.Map;

/// The configured chat platforms, by kind, and the membership data that they report.
public record ChatPlatformRegistry(Map<PlatformKind, ChatPlatform> byKind) implements MembershipDirectory {
    public ChatPlatform getPlatform(WorkspaceId workspace) {
        ChatPlatform platform = byKind.get(workspace.kind());
        if (platform == null) {
            throw new MessageDeliveryException("platform_not_configured", false);
        }
        return platform;
    }

    public Principal resolvePrincipal(MessageSender sender) {
        return Principal.fromMemberProfile(
                sender.userId(),
                sender.address(),
                getPlatform(sender.getWorkspaceId()).getMemberProfile(sender));
    }

    @Override
    public Principal resolvePrincipal(String userId, ConversationAddress address) {
        return resolvePrincipal(new MessageSender(userId, address));
    }

    @Override
    public MemberRole fetchCurrentRole(Principal member) {
        return getPlatform(member.workspace())
                .fetchMemberProfile(MessageSender.of(member))
                .role();
    }

    @Override
    public ChannelAudience getAudience(ConversationAddress address) {
        return getPlatform(address.workspace()).getAudience(address);
    }

    @Override
    public boolean isOperatorWorkspace(WorkspaceId workspace) {
        return byKind.containsKey(workspace.kind()) && getPlatform(workspace).isOperatorWorkspace(workspace);
    }
}
