package dev.tabletalk.bot.adapter.teams.web;

import dev.tabletalk.bot.service.identity.WorkspaceId;
import dev.tabletalk.bot.service.identity.WorkspaceId.PlatformKind;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/// The tenants that the bot serves: the operator's tenant and any others that the operator allows. Ids are in lower
/// case.
public record TeamsTenantAllowList(String operatorTenantId, Set<String> otherTenantIds) {
    public static TeamsTenantAllowList of(String operatorTenantId, List<String> otherTenantIds) {
        return new TeamsTenantAllowList(
                normalizeId(operatorTenantId),
                Set.copyOf(otherTenantIds.stream()
                        .map(TeamsTenantAllowList::normalizeId)
                        .toList()));
    }

    public static WorkspaceId toWorkspaceId(String tenantId) {
        return new WorkspaceId(PlatformKind.TEAMS, normalizeId(tenantId));
    }

    /// Returns `id` stripped and in lower case. Entra ids are case-insensitive.
    public static String normalizeId(String id) {
        return id.strip().toLowerCase(Locale.ROOT);
    }

    public boolean allowsWorkspace(WorkspaceId workspace) {
        return operatorTenantId.equals(workspace.id()) || otherTenantIds.contains(workspace.id());
    }
}
