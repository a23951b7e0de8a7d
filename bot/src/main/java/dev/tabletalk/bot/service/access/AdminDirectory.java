package dev.tabletalk.bot.service.access;

import dev.tabletalk.bot.service.identity.ConversationAddress;
import dev.tabletalk.bot.service.identity.MembershipDirectory;
import dev.tabletalk.bot.service.identity.Principal;
import dev.tabletalk.bot.service.identity.WorkspaceId;
import dev.tabletalk.bot.service.workspace.WorkspaceStore;
import java.util.Map;
import java.util.Optional;

/// Identifies a workspace's admins: the platform's own admins, and the full members whom they have appointed.
public final class AdminDirectory {
    private final WorkspaceStore workspaceStore;
    private final AdminContactStore contactStore;
    private final MembershipDirectory membershipDirectory;

    public AdminDirectory(
            WorkspaceStore workspaceStore, AdminContactStore contactStore, MembershipDirectory membershipDirectory) {
        this.workspaceStore = workspaceStore;
        this.contactStore = contactStore;
        this.membershipDirectory = membershipDirectory;
    }

    public enum AdminRole {
        /// An admin according to the platform, who may also appoint other admins.
        PLATFORM,
        APPOINTED
    }

    public boolean isAdmin(Principal member) {
        return findAdminRole(member).isPresent();
    }

    /// Returns the admin role of `member`, or empty for a non-admin. Reads the membership and the state
    /// database without caching.
    public Optional<AdminRole> findAdminRole(Principal member) {
        return switch (membershipDirectory.fetchCurrentRole(member)) {
            case ADMIN -> Optional.of(AdminRole.PLATFORM);
            case MEMBER ->
                Optional.of(AdminRole.APPOINTED)
                        .filter(_ -> workspaceStore
                                .loadConfig(member.workspace())
                                .config()
                                .admins()
                                .contains(member.id()));
            case GUEST, EXTERNAL, UNKNOWN -> Optional.empty();
        };
    }

    public void recordAdminContact(Principal admin) {
        recordAdminContact(admin.id(), admin.requireAddress());
    }

    /// Records `userId` as a recipient of notifications, reachable by the route of `address`. Grants no
    /// permissions.
    public void recordAdminContact(String userId, ConversationAddress address) {
        contactStore.saveRoute(address.workspace(), userId, address.route());
    }

    /// Returns the route of each recorded contact, by user id. A contact may have lost its admin role.
    public Map<String, String> loadContactRoutes(WorkspaceId workspace) {
        return contactStore.loadRoutesByUserId(workspace);
    }
}
