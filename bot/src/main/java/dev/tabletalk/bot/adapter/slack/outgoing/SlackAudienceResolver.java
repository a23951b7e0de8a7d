package dev.tabletalk.bot.adapter.slack.outgoing;

import com.github.benmanes.caffeine.cache.AsyncCache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.slack.api.methods.response.conversations.ConversationsMembersResponse;
import com.slack.api.model.Conversation;
import dev.tabletalk.bot.adapter.slack.outgoing.SlackUserDirectory.SlackUserInfo;
import dev.tabletalk.bot.adapter.slack.web.SlackException;
import dev.tabletalk.bot.adapter.slack.web.SlackInstallationRegistry;
import dev.tabletalk.bot.adapter.slack.web.SlackWorkspaceClient;
import dev.tabletalk.bot.service.identity.ChannelAudience;
import dev.tabletalk.bot.service.identity.MemberProfile.MemberRole;
import dev.tabletalk.bot.service.identity.WorkspaceId;
import dev.tabletalk.bot.service.job.BestEffortTaskExecutor;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// Determines who can read a channel. The result is `UNKNOWN` if the lookup fails or exceeds `LOOKUP_TIMEOUT`.
public final class SlackAudienceResolver {
    private static final Logger LOG = LoggerFactory.getLogger(SlackAudienceResolver.class);
    private static final Duration CACHE_TTL = Duration.ofMinutes(1);

    /// A slower lookup continues in the background, and its result is cached for the next question.
    private static final Duration LOOKUP_TIMEOUT = Duration.ofSeconds(10);

    private static final int MAX_MEMBER_PAGES = 50;

    /// Slack allows 100 calls of `users.info` per minute, and lookups of message senders count toward that limit.
    private static final int MAX_INDIVIDUAL_LOOKUPS = 25;

    private record SlackChannelCacheKey(WorkspaceId workspace, String channel) {}

    private final SlackInstallationRegistry installationRegistry;
    private final SlackUserDirectory userDirectory;
    private final AsyncCache<SlackChannelCacheKey, ChannelAudience> audienceCache =
            Caffeine.newBuilder().expireAfterWrite(CACHE_TTL).buildAsync();
    private final AsyncCache<WorkspaceId, Boolean> userListLoads =
            Caffeine.newBuilder().expireAfterWrite(CACHE_TTL).buildAsync();

    SlackAudienceResolver(SlackInstallationRegistry installationRegistry, SlackUserDirectory userDirectory) {
        this.installationRegistry = installationRegistry;
        this.userDirectory = userDirectory;
    }

    public void invalidateChannel(WorkspaceId workspace, String channel) {
        audienceCache.synchronous().invalidate(new SlackChannelCacheKey(workspace, channel));
    }

    public void invalidateWorkspace(WorkspaceId workspace) {
        audienceCache.asMap().keySet().removeIf(key -> key.workspace().equals(workspace));
    }

    /// Caches the channel's audience as `MIXED`. Every event from an externally shared channel has this flag, so
    /// it also reaches replicas that did not receive `channel_shared`.
    public void markChannelExternallyShared(WorkspaceId workspace, String channel) {
        audienceCache.synchronous().put(new SlackChannelCacheKey(workspace, channel), ChannelAudience.MIXED);
    }

    ChannelAudience resolveAudience(WorkspaceId workspace, String channel) {
        var key = new SlackChannelCacheKey(workspace, channel);
        CompletableFuture<ChannelAudience> pendingAudience =
                audienceCache.get(key, (_, _) -> BestEffortTaskExecutor.supplyAsync(() -> fetchAudience(key)));
        ChannelAudience audience = BestEffortTaskExecutor.awaitResult(LOOKUP_TIMEOUT, pendingAudience)
                .orElse(ChannelAudience.UNKNOWN);
        if (audience == ChannelAudience.UNKNOWN && pendingAudience.isDone()) {
            audienceCache.asMap().remove(key, pendingAudience);
        }
        return audience;
    }

    private ChannelAudience fetchAudience(SlackChannelCacheKey key) {
        try {
            SlackWorkspaceClient client = installationRegistry.getClient(key.workspace());
            Conversation channel = client.callMethodWithRetry(
                            methods -> methods.conversationsInfo(request -> request.channel(key.channel())))
                    .getChannel();
            if (channel.isExtShared() || channel.isPendingExtShared()) {
                return ChannelAudience.MIXED;
            }
            List<String> members = new ArrayList<>();
            boolean complete = SlackPaginator.readPages(MAX_MEMBER_PAGES, cursor -> {
                ConversationsMembersResponse page = client.callMethodWithRetry(
                        methods -> methods.conversationsMembers(request -> request.channel(key.channel())
                                .limit(SlackPaginator.PAGE_SIZE)
                                .cursor(cursor)));
                members.addAll(page.getMembers());
                return page.getResponseMetadata();
            });
            members.remove(client.installation().botUser());
            return complete ? classifyAudience(client, members) : ChannelAudience.UNKNOWN;
        } catch (RuntimeException e) {
            return handleLookupFailure(e);
        }
    }

    private ChannelAudience classifyAudience(SlackWorkspaceClient client, List<String> members) {
        if (findUncachedMembers(client, members).size() > MAX_INDIVIDUAL_LOOKUPS) {
            userListLoads
                    .get(
                            client.getWorkspaceId(),
                            (_, _) -> BestEffortTaskExecutor.supplyAsync(() -> tryLoadAllUsers(client)))
                    .join();
        }
        Set<String> skippedMembers = findUncachedMembers(client, members).stream()
                .skip(MAX_INDIVIDUAL_LOOKUPS)
                .collect(Collectors.toSet());
        List<CompletableFuture<SlackUserInfo>> pendingUsers = members.stream()
                .filter(member -> !skippedMembers.contains(member))
                .map(member -> userDirectory.lookUpUser(client.getWorkspaceId(), member))
                .toList();
        List<MemberRole> nonMemberRoles = pendingUsers.stream()
                .map(CompletableFuture::join)
                .filter(userInfo -> !userInfo.countsAsFullMember())
                .map(userInfo -> userInfo.member().role())
                .toList();
        if (nonMemberRoles.stream().anyMatch(role -> role != MemberRole.UNKNOWN)) {
            return ChannelAudience.MIXED;
        }
        return nonMemberRoles.isEmpty() && skippedMembers.isEmpty()
                ? ChannelAudience.FULL_MEMBERS_ONLY
                : ChannelAudience.UNKNOWN;
    }

    private List<String> findUncachedMembers(SlackWorkspaceClient client, List<String> members) {
        return members.stream()
                .filter(member -> !userDirectory.isUserCached(client.getWorkspaceId(), member))
                .toList();
    }

    private boolean tryLoadAllUsers(SlackWorkspaceClient client) {
        try {
            userDirectory.loadAllUsers(client);
            return true;
        } catch (SlackException e) {
            LOG.warn("Listing the workspace's users with users.list failed", e);
            return false;
        }
    }

    private static ChannelAudience handleLookupFailure(RuntimeException cause) {
        LOG.warn("Channel membership lookup failed; the audience is UNKNOWN", cause);
        return ChannelAudience.UNKNOWN;
    }
}
