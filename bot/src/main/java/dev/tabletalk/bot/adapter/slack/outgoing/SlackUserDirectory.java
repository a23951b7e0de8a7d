package dev.tabletalk.bot.adapter.slack.outgoing;

import com.github.benmanes.caffeine.cache.AsyncCache;
import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.slack.api.methods.response.conversations.ConversationsOpenResponse;
import com.slack.api.methods.response.users.UsersListResponse;
import com.slack.api.model.Conversation;
import com.slack.api.model.User;
import com.slack.api.model.User.EnterpriseUser;
import dev.tabletalk.bot.adapter.slack.web.SlackException;
import dev.tabletalk.bot.adapter.slack.web.SlackException.SlackFailureKind;
import dev.tabletalk.bot.adapter.slack.web.SlackInstallation;
import dev.tabletalk.bot.adapter.slack.web.SlackInstallationRegistry;
import dev.tabletalk.bot.adapter.slack.web.SlackWorkspaceClient;
import dev.tabletalk.bot.chat.platform.MessageDeliveryException;
import dev.tabletalk.bot.service.identity.MemberProfile;
import dev.tabletalk.bot.service.identity.MemberProfile.MemberRole;
import dev.tabletalk.bot.service.identity.WorkspaceId;
import dev.tabletalk.bot.service.job.BestEffortTaskExecutor;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// Looks up and caches Slack users. Slack sends a change event to only one replica, so entries expire after
/// `CACHE_TTL`.
public final class SlackUserDirectory {
    private static final Logger LOG = LoggerFactory.getLogger(SlackUserDirectory.class);
    private static final Duration CACHE_TTL = Duration.ofMinutes(2);
    private static final int MAX_CACHE_SIZE = 200_000;

    /// Slack allows 20 calls of `users.list` per minute.
    private static final int MAX_USER_LIST_PAGES = 20;

    private static final MemberProfile UNKNOWN_MEMBER = new MemberProfile("", MemberRole.UNKNOWN, Optional.empty());

    /// A user's profile and effect on a channel's audience.
    ///
    /// @param countsAsFullMember whether a channel with this user can be `FULL_MEMBERS_ONLY`; also true for apps
    ///     and deactivated accounts
    record SlackUserInfo(MemberProfile member, boolean countsAsFullMember) {}

    private record SlackUserCacheKey(WorkspaceId workspace, String userId) {}

    private final SlackInstallationRegistry installationRegistry;
    private final AsyncCache<SlackUserCacheKey, SlackUserInfo> userCache = Caffeine.newBuilder()
            .expireAfterWrite(CACHE_TTL)
            .maximumSize(MAX_CACHE_SIZE)
            .buildAsync();
    private final Cache<SlackUserCacheKey, String> directChannelCache =
            Caffeine.newBuilder().maximumSize(MAX_CACHE_SIZE).build();

    SlackUserDirectory(SlackInstallationRegistry installationRegistry) {
        this.installationRegistry = installationRegistry;
    }

    /// Invalidates the cache entry and returns true unless `user` equals the cached user. Most profile changes are
    /// a new status text or picture, for which it returns false.
    public boolean invalidateUserIfChanged(SlackWorkspaceClient client, User user) {
        String userId = user.getId();
        SlackUserInfo cachedUser =
                userCache.synchronous().getIfPresent(new SlackUserCacheKey(client.getWorkspaceId(), userId));
        if (toUserInfo(user, client.installation()).equals(cachedUser)) {
            return false;
        }
        invalidateUser(client.getWorkspaceId(), userId);
        return true;
    }

    void invalidateUser(WorkspaceId workspace, String userId) {
        userCache.synchronous().invalidate(new SlackUserCacheKey(workspace, userId));
    }

    public void invalidateWorkspace(WorkspaceId workspace) {
        userCache.asMap().keySet().removeIf(key -> key.workspace().equals(workspace));
        directChannelCache.asMap().keySet().removeIf(key -> key.workspace().equals(workspace));
    }

    /// Returns the member `userId`. Throws [MessageDeliveryException] if Slack is unavailable, so that an outage is not
    /// treated as missing access.
    MemberProfile getMember(WorkspaceId workspace, String userId) {
        try {
            return lookUpUser(workspace, userId).join().member();
        } catch (CompletionException e) {
            throw new MessageDeliveryException(
                    e.getCause() instanceof SlackException slackException
                            ? slackException.getErrorCode()
                            : "lookup_failed",
                    true);
        }
    }

    /// Returns the cached user or starts a lookup. Concurrent lookups of one user share one API call.
    CompletableFuture<SlackUserInfo> lookUpUser(WorkspaceId workspace, String userId) {
        var key = new SlackUserCacheKey(workspace, userId);
        return userCache
                .get(key, (_, _) -> BestEffortTaskExecutor.supplyAsync(() -> fetchUser(key)))
                .thenApply(userInfo -> {
                    if (userInfo.member().equals(UNKNOWN_MEMBER)) {
                        invalidateUser(workspace, userId);
                    }
                    return userInfo;
                });
    }

    boolean isUserCached(WorkspaceId workspace, String userId) {
        return userCache.asMap().containsKey(new SlackUserCacheKey(workspace, userId));
    }

    /// Caches all users of the workspace with a few `users.list` calls, where individual lookups would exceed the
    /// rate limit.
    void loadAllUsers(SlackWorkspaceClient client) {
        SlackPaginator.readPages(MAX_USER_LIST_PAGES, cursor -> {
            UsersListResponse page = client.callMethodWithRetry(methods -> methods.usersList(
                    request -> request.limit(SlackPaginator.PAGE_SIZE).cursor(cursor)));
            for (User user : page.getMembers()) {
                userCache
                        .synchronous()
                        .put(
                                new SlackUserCacheKey(client.getWorkspaceId(), user.getId()),
                                toUserInfo(user, client.installation()));
            }
            return page.getResponseMetadata();
        });
    }

    /// Returns the id of the direct channel with `userId`. If Slack rejects the call, for example without the
    /// scope `im:write`, returns `userId`, which also works as a destination.
    String openDirectChannel(SlackWorkspaceClient client, String userId) {
        var key = new SlackUserCacheKey(client.getWorkspaceId(), userId);
        String channel = directChannelCache.getIfPresent(key);
        if (channel == null) {
            channel = client.tryCallMethod(
                            methods -> methods.conversationsOpen(request -> request.users(List.of(userId))))
                    .map(ConversationsOpenResponse::getChannel)
                    .map(Conversation::getId)
                    .orElse("");
            if (channel.isEmpty()) {
                return userId;
            }
            directChannelCache.put(key, channel);
        }
        return channel;
    }

    private SlackUserInfo fetchUser(SlackUserCacheKey key) {
        try {
            SlackWorkspaceClient client = installationRegistry.getClient(key.workspace());
            return toUserInfo(
                    client.callMethodWithRetry(methods -> methods.usersInfo(request -> request.user(key.userId())))
                            .getUser(),
                    client.installation());
        } catch (SlackException e) {
            if (e.getKind() != SlackFailureKind.REJECTED) {
                throw e;
            }
            LOG.warn("Slack rejected a users.info lookup; the user's role is UNKNOWN", e);
            return new SlackUserInfo(UNKNOWN_MEMBER, false);
        }
    }

    private static SlackUserInfo toUserInfo(User user, SlackInstallation installation) {
        String profileName =
                user.getProfile() == null ? null : user.getProfile().getRealName();
        String name = Stream.of(user.getRealName(), profileName, user.getName(), user.getId())
                .filter(text -> text != null && !text.isBlank())
                .findFirst()
                .orElse("");
        if (user.isBot() || user.isDeleted() || "USLACKBOT".equals(user.getId())) {
            return new SlackUserInfo(new MemberProfile(name, MemberRole.UNKNOWN, Optional.empty()), true);
        }
        MemberRole role = determineMemberRole(user, installation);
        return new SlackUserInfo(
                new MemberProfile(
                        name, role, Optional.ofNullable(user.getTz()).flatMap(SlackUserDirectory::parseTimeZone)),
                role == MemberRole.ADMIN || role == MemberRole.MEMBER);
    }

    /// Returns the user's role in the installation's workspace. An admin of another workspace in the same
    /// Enterprise Grid is an ordinary member here.
    private static MemberRole determineMemberRole(User user, SlackInstallation installation) {
        boolean sameWorkspace = installation.workspace().id().equals(user.getTeamId());
        Optional<EnterpriseUser> organisationUser = Optional.ofNullable(user.getEnterpriseUser())
                .filter(account -> !installation.enterpriseId().isEmpty()
                        && installation.enterpriseId().equals(account.getEnterpriseId()));
        if (user.isStranger() || (!sameWorkspace && organisationUser.isEmpty())) {
            return MemberRole.EXTERNAL;
        }
        if (user.isRestricted() || user.isUltraRestricted()) {
            return MemberRole.GUEST;
        }
        boolean workspaceAdmin = sameWorkspace && (user.isAdmin() || user.isOwner() || user.isPrimaryOwner());
        boolean organisationAdmin = organisationUser
                .filter(account -> account.isAdmin() || account.isOwner() || account.isPrimaryOwner())
                .isPresent();
        return workspaceAdmin || organisationAdmin ? MemberRole.ADMIN : MemberRole.MEMBER;
    }

    private static Optional<ZoneId> parseTimeZone(String name) {
        try {
            return Optional.of(ZoneId.of(name));
        } catch (DateTimeException _) {
            return Optional.empty();
        }
    }
}
