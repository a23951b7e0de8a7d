package dev.tabletalk.testkit.slack;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tabletalk.testkit.LoopbackChatPlatform.ChatUserRole;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/// The state of one fake workspace: its users, channels and files, and the messages and views that the bot has sent.
final class FakeSlackWorkspace {
    final String id = SlackIdGenerator.generateId("T");
    final String enterpriseId;
    final String botUserId = SlackIdGenerator.generateId("U");
    final Map<String, ObjectNode> users = new ConcurrentHashMap<>();
    final Map<String, FakeSlackChannel> channels = new ConcurrentHashMap<>();
    final Map<String, FakeSlackFile> files = new ConcurrentHashMap<>();
    final Set<String> triggerIds = ConcurrentHashMap.newKeySet();
    final SlackMessageRecorder recorder = new SlackMessageRecorder();

    /// Empty while the app is not installed.
    volatile String botToken = "";

    private final Map<String, FakeSlackChannel> directChats = new ConcurrentHashMap<>();

    FakeSlackWorkspace(String enterpriseId) {
        this.enterpriseId = enterpriseId;
        users.put(
                botUserId,
                SlackJsonUtils.createObject("id", botUserId, "team_id", id, "name", "tabletalk", "is_bot", true));
    }

    String issueToken() {
        botToken = SlackIdGenerator.generateId("xoxb-loopback-");
        return botToken;
    }

    String issueTriggerId(String userId) {
        String triggerId = userId + "." + SlackIdGenerator.generateId("");
        triggerIds.add(triggerId);
        return triggerId;
    }

    void putUser(String userId, String name, ChatUserRole role, ZoneId zone) {
        boolean isExternal = role == ChatUserRole.OUTSIDER;
        users.put(
                userId,
                SlackJsonUtils.createObject(
                        "id",
                        userId,
                        "team_id",
                        isExternal ? "TOUTSIDE001" : id,
                        "name",
                        name.toLowerCase(Locale.ROOT),
                        "real_name",
                        name,
                        "tz",
                        zone.equals(ZoneOffset.UTC) ? "UTC" : zone.getId(),
                        "is_admin",
                        role == ChatUserRole.ADMIN,
                        "is_restricted",
                        role == ChatUserRole.GUEST));
    }

    ObjectNode getUser(String userId) {
        return requireNonNullOrThrowApiError(users.get(userId), "user_not_found");
    }

    FakeSlackFile getFile(String fileId) {
        return requireNonNullOrThrowApiError(files.get(fileId), "file_not_found");
    }

    FakeSlackChannel getChannel(String channelId) {
        return requireNonNullOrThrowApiError(channels.get(channelId), "channel_not_found");
    }

    /// Returns the channel if the bot can see it. All fake channels are public, so only direct chats between other
    /// users are hidden.
    FakeSlackChannel getVisibleChannel(String channelId) {
        FakeSlackChannel channel = getChannel(channelId);
        if (channel.isDirect() && !channel.members.contains(botUserId)) {
            throw new FakeSlackApiException("channel_not_found");
        }
        return channel;
    }

    /// Returns the channel if the bot is a member and so may post in it.
    FakeSlackChannel getJoinedChannel(String channelId) {
        FakeSlackChannel channel = getVisibleChannel(channelId);
        if (!channel.members.contains(botUserId)) {
            throw new FakeSlackApiException("not_in_channel");
        }
        return channel;
    }

    FakeSlackChannel getOrCreateDirectChat(String userId) {
        return directChats.computeIfAbsent(
                userId, _ -> createChannel("D", "directmessage", List.of(userId, botUserId)));
    }

    FakeSlackChannel createChannel(String idPrefix, String name, Collection<String> members) {
        var channel = new FakeSlackChannel(SlackIdGenerator.generateId(idPrefix), name, List.of());
        members.forEach(member -> addChannelMember(channel, member));
        channels.put(channel.id, channel);
        return channel;
    }

    /// Adds `userId` to `channel`. Adding a user of another organisation marks the channel as externally shared,
    /// as Slack requires.
    void addChannelMember(FakeSlackChannel channel, String userId) {
        channel.members.add(userId);
        if (!getUser(userId).path("team_id").asText().equals(id)
                && !getUser(userId).has("enterprise_user")) {
            channel.sharedExternally = true;
        }
    }

    private static <T> T requireNonNullOrThrowApiError(@Nullable T value, String error) {
        if (value == null) {
            throw new FakeSlackApiException(error);
        }
        return value;
    }
}
