package dev.tabletalk.testkit.teams;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tabletalk.testkit.LoopbackChatPlatform.ChatUserRole;
import java.time.ZoneId;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;

/// The users and conversations of a fake tenant.
final class FakeTeamsTenant {
    private static final String EXTERNAL_TENANT_ID = UUID.randomUUID().toString();

    final String id = UUID.randomUUID().toString();
    final Map<String, FakeTeamsUser> users = new ConcurrentHashMap<>();
    final Map<String, FakeTeamsConversation> conversations = new ConcurrentHashMap<>();
    final Set<String> usersBlockingBot = ConcurrentHashMap.newKeySet();

    record FakeTeamsUser(String id, String name, ChatUserRole role, ZoneId zone) {
        String getTeamsId() {
            return "29:" + id.replace("-", "");
        }

        String getDirectChatId() {
            return "a:" + id.replace("-", "");
        }

        String getEmail() {
            return name.toLowerCase(Locale.ROOT).replace(' ', '.') + "@example.com";
        }
    }

    /// A conversation. Each channel is also its own team, like a General channel. `channelType` is empty for a
    /// conversation that is not a channel.
    record FakeTeamsConversation(String id, String kind, String name, String channelType, Set<String> members) {}

    FakeTeamsUser addUser(String id, String name, ChatUserRole role, ZoneId zone) {
        var user = new FakeTeamsUser(id, name, role, zone);
        users.put(id, user);
        createConversation(user.getDirectChatId(), "personal", "", "", id);
        return user;
    }

    String createConversation(String id, String kind, String name, String channelType, String... members) {
        var conversation = new FakeTeamsConversation(id, kind, name, channelType, ConcurrentHashMap.newKeySet());
        conversation.members().addAll(List.of(members));
        conversations.put(id, conversation);
        return id;
    }

    FakeTeamsUser getUser(String id) {
        return Objects.requireNonNull(users.get(id), () -> "Unknown user id: " + id);
    }

    FakeTeamsConversation getConversation(String id) {
        return Objects.requireNonNull(conversations.get(id), () -> "Unknown conversation id: " + id);
    }

    /// Finds a user by Entra object id or Teams id. Teams accepts both.
    Optional<FakeTeamsUser> findUser(String objectOrTeamsId) {
        return Optional.ofNullable(
                users.get(objectOrTeamsId.replaceFirst("^29:(.{8})(.{4})(.{4})(.{4})", "$1-$2-$3-$4-")));
    }

    /// Returns the roster entry of `user`. A guest has the role `user`, as has been observed in Teams.
    ObjectNode buildAccountJson(FakeTeamsUser user) {
        String principalName = user.role() == ChatUserRole.GUEST
                ? user.getEmail().replace('@', '_') + "#EXT#@example.onmicrosoft.com"
                : user.getEmail();
        return TeamsJsonUtils.createObject(
                "id",
                user.getTeamsId(),
                "aadObjectId",
                user.id(),
                "name",
                user.name(),
                "email",
                user.getEmail(),
                "userPrincipalName",
                principalName,
                "userRole",
                "user",
                "tenantId",
                user.role() == ChatUserRole.OUTSIDER ? EXTERNAL_TENANT_ID : id);
    }
}
