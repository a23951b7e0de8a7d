package dev.tabletalk.bot.adapter.teams.web;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tabletalk.bot.service.identity.MemberProfile.MemberRole;
import dev.tabletalk.bot.service.identity.WorkspaceId;
import java.util.Set;
import java.util.stream.Stream;

/// A user's entry in a Teams roster.
///
/// @param objectId the Entra object id, which the bot uses as the user id
/// @param teamsId the id that Teams uses for the user
public record TeamsUserAccount(
        String objectId,
        String teamsId,
        String name,
        String email,
        String principalName,
        String role,
        String tenantId) {
    private static final Set<String> MEMBER_ROLES = Set.of("", "user", "member", "owner");

    /// Parses a roster entry, or the `from` field of an activity, which contains only the ids and the name.
    public static TeamsUserAccount fromJson(JsonNode json) {
        String teamsId = json.path("id").asText("");
        String objectId = Stream.of("aadObjectId", "objectId")
                .map(field -> TeamsTenantAllowList.normalizeId(json.path(field).asText("")))
                .filter(id -> !id.isEmpty())
                .findFirst()
                .orElse(teamsId);
        return new TeamsUserAccount(
                objectId,
                teamsId,
                json.path("name").asText(""),
                readNormalizedField(json, "email"),
                readNormalizedField(json, "userPrincipalName"),
                readNormalizedField(json, "userRole"),
                readNormalizedField(json, "tenantId"));
    }

    public boolean isBot() {
        return teamsId.startsWith("28:");
    }

    /// Returns the user's role in `workspace`. Teams has been observed to report the role `user` for a guest, so
    /// the `#ext#` marker that Entra adds to a guest's principal name is checked too.
    public MemberRole resolveWorkspaceRole(WorkspaceId workspace) {
        if (!tenantId.isEmpty() && !tenantId.equals(workspace.id())) {
            return MemberRole.EXTERNAL;
        }
        if (role.equals("guest") || role.equals("anonymous") || principalName.contains("#ext#")) {
            return MemberRole.GUEST;
        }
        boolean isVerifiedMember = !tenantId.isEmpty() && !principalName.isEmpty() && MEMBER_ROLES.contains(role);
        return isVerifiedMember ? MemberRole.MEMBER : MemberRole.UNKNOWN;
    }

    private static String readNormalizedField(JsonNode json, String field) {
        return TeamsTenantAllowList.normalizeId(json.path(field).asText(""));
    }
}
