package dev.tabletalk.bot.adapter.teams.outgoing;

import dev.tabletalk.bot.adapter.teams.outgoing.TeamsDirectoryStore.TeamsDirectoryUser;
import dev.tabletalk.bot.adapter.teams.web.BotConnectorClient;
import dev.tabletalk.bot.adapter.teams.web.TeamsTenantAllowList;
import dev.tabletalk.bot.adapter.teams.web.TeamsUserAccount;
import dev.tabletalk.bot.chat.platform.MessageDeliveryException;
import dev.tabletalk.bot.chat.platform.MessageSender;
import dev.tabletalk.bot.service.identity.ChannelAudience;
import dev.tabletalk.bot.service.identity.ConversationAddress;
import dev.tabletalk.bot.service.identity.ConversationAddress.ConversationKind;
import dev.tabletalk.bot.service.identity.MemberProfile;
import dev.tabletalk.bot.service.identity.MemberProfile.MemberRole;
import dev.tabletalk.bot.service.identity.WorkspaceId;
import java.time.Duration;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// Resolves the role of a user and the audience of a conversation from Teams rosters.
public final class TeamsMembershipResolver {
    private static final Logger LOG = LoggerFactory.getLogger(TeamsMembershipResolver.class);

    private final BotConnectorClient connectorClient;
    private final TeamsDirectoryStore store;
    private final Set<String> adminIds;
    private final TeamsLookupCache<TeamsUserAccount> accounts = new TeamsLookupCache<>(Duration.ofMinutes(5));
    private final TeamsLookupCache<ChannelAudience> audiences = new TeamsLookupCache<>(Duration.ofMinutes(1));
    private final TeamsLookupCache<String> directChats = new TeamsLookupCache<>(Duration.ofDays(1));

    /// Creates the resolver.
    ///
    /// @param adminIds Entra object ids, each of which belongs to exactly one tenant
    public TeamsMembershipResolver(
            BotConnectorClient connectorClient, TeamsDirectoryStore store, List<String> adminIds) {
        this.connectorClient = connectorClient;
        this.store = store;
        this.adminIds = Set.copyOf(
                adminIds.stream().map(TeamsTenantAllowList::normalizeId).toList());
    }

    public ConversationAddress resolveDirectChat(MessageSender sender) {
        ConversationAddress sourceConversation = sender.address();
        if (sourceConversation.kind() == ConversationKind.DIRECT) {
            return sourceConversation;
        }
        String chatId = directChats.getOrLoadCachedValue(
                sender.getWorkspaceId(),
                sender.userId(),
                () -> connectorClient.openDirectChat(sourceConversation, resolveTeamsId(sender)));
        return new ConversationAddress(
                sourceConversation.workspace(),
                ConversationKind.DIRECT,
                chatId,
                Optional.empty(),
                sourceConversation.route());
    }

    /// Invalidates the cached accounts and audiences of the whole `workspace`, because Teams reports a membership
    /// change for a team without listing the affected channels.
    public void invalidateMembership(WorkspaceId workspace) {
        audiences.invalidateWorkspace(workspace);
        accounts.invalidateWorkspace(workspace);
    }

    /// Returns the name, role and time zone of `sender`. A transient failure is rethrown, so that the question is
    /// retried instead of denied.
    MemberProfile resolveMember(MessageSender sender) {
        Optional<TeamsDirectoryUser> storedUser = store.findUser(sender.getWorkspaceId(), sender.userId());
        Optional<ZoneId> zone = storedUser
                .map(TeamsDirectoryUser::timeZone)
                .filter(id -> !id.isEmpty())
                .map(ZoneId::of);
        try {
            TeamsUserAccount account =
                    accounts.getOrLoadCachedValue(sender.getWorkspaceId(), sender.userId(), () -> fetchAccount(sender));
            MemberRole memberRole = account.resolveWorkspaceRole(sender.getWorkspaceId());
            return new MemberProfile(
                    account.name(),
                    memberRole == MemberRole.MEMBER && adminIds.contains(sender.userId())
                            ? MemberRole.ADMIN
                            : memberRole,
                    zone);
        } catch (MessageDeliveryException e) {
            if (e.isRetryable()) {
                throw e;
            }
            LOG.warn("A Teams member lookup failed", e);
            return new MemberProfile(
                    storedUser.map(TeamsDirectoryUser::name).orElse(sender.userId()), MemberRole.UNKNOWN, zone);
        }
    }

    MemberProfile reloadMember(MessageSender sender) {
        accounts.invalidateEntry(sender.getWorkspaceId(), sender.userId());
        return resolveMember(sender);
    }

    ChannelAudience resolveAudience(ConversationAddress conversationAddress) {
        if (store.hasReadersOutsideRoster(conversationAddress.workspace(), conversationAddress.channel())) {
            return ChannelAudience.MIXED;
        }
        try {
            return audiences.getOrLoadCachedValue(
                    conversationAddress.workspace(),
                    conversationAddress.channel(),
                    () -> classifyAudience(conversationAddress));
        } catch (MessageDeliveryException e) {
            LOG.warn("A Teams roster lookup failed", e);
            return ChannelAudience.UNKNOWN;
        }
    }

    private ChannelAudience classifyAudience(ConversationAddress conversationAddress) {
        List<MemberRole> standings = connectorClient.fetchRoster(conversationAddress).stream()
                .map(account -> account.resolveWorkspaceRole(conversationAddress.workspace()))
                .distinct()
                .toList();
        if (standings.contains(MemberRole.GUEST) || standings.contains(MemberRole.EXTERNAL)) {
            return ChannelAudience.MIXED;
        }
        return standings.equals(List.of(MemberRole.MEMBER))
                ? ChannelAudience.FULL_MEMBERS_ONLY
                : ChannelAudience.UNKNOWN;
    }

    /// Fetches the account of `sender`. Teams returns a user only as a member of a conversation, so the one-to-one
    /// chat is used if `sender` has no channel.
    private TeamsUserAccount fetchAccount(MessageSender sender) {
        return connectorClient.fetchMember(
                sender.address().channel().isEmpty() ? resolveDirectChat(sender) : sender.address(),
                resolveTeamsId(sender));
    }

    /// Returns the stored Teams id of `sender`, or else the Entra object id, which Teams also accepts.
    private String resolveTeamsId(MessageSender sender) {
        return store.findUser(sender.getWorkspaceId(), sender.userId())
                .map(TeamsDirectoryUser::teamsId)
                .orElse(sender.userId());
    }
}
