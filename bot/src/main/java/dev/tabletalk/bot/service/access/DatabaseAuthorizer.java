package dev.tabletalk.bot.service.access;

import dev.tabletalk.bot.service.access.DatabaseSelection.AmbiguousDatabaseSelection;
import dev.tabletalk.bot.service.access.DatabaseSelection.DeniedDatabaseSelection;
import dev.tabletalk.bot.service.access.DatabaseSelection.SelectedDatabase;
import dev.tabletalk.bot.service.identity.ConversationAddress;
import dev.tabletalk.bot.service.identity.MembershipDirectory;
import dev.tabletalk.bot.service.identity.Principal;
import dev.tabletalk.bot.service.workspace.QueryEngineRegistry;
import dev.tabletalk.bot.service.workspace.WorkspaceDatabase;
import dev.tabletalk.bot.service.workspace.WorkspaceLoader;
import dev.tabletalk.bot.service.workspace.WorkspaceSnapshot;
import java.util.List;
import java.util.Optional;

/// Decides which chat users may use which database, and where its answers may be posted.
public final class DatabaseAuthorizer implements DatabaseGrantProvider {
    public static final String ACCESS_DENIED_MESSAGE =
            "You do not have access to this database. An admin of this workspace can tell you more.";

    private final WorkspaceLoader workspaceLoader;
    private final QueryEngineRegistry queryEngineRegistry;
    private final MembershipDirectory membershipDirectory;

    public DatabaseAuthorizer(
            WorkspaceLoader workspaceLoader,
            QueryEngineRegistry queryEngineRegistry,
            MembershipDirectory membershipDirectory) {
        this.workspaceLoader = workspaceLoader;
        this.queryEngineRegistry = queryEngineRegistry;
        this.membershipDirectory = membershipDirectory;
    }

    /// Selects the channel's database, else the workspace's default, else the databases that `principal` may use. A
    /// principal without access to the channel's database is denied, because readers would attribute another
    /// database's figure to the channel's.
    public DatabaseSelection selectDatabase(Principal principal) {
        WorkspaceSnapshot workspaceSnapshot = workspaceLoader.loadWorkspace(principal.workspace());
        if (workspaceSnapshot.databases().isEmpty()) {
            return new DeniedDatabaseSelection(
                    "This workspace has no database yet. An admin can add one: send me \"admin\".");
        }
        List<DatabaseGrant> grants = listGrants(workspaceSnapshot, principal);
        Optional<WorkspaceDatabase> channelDatabase =
                workspaceSnapshot.findChannelDatabase(principal.origin().channel());
        Optional<DatabaseGrant> preferred = channelDatabase
                .or(workspaceSnapshot::findDefaultDatabase)
                .flatMap(workspaceDatabase -> findGrantByDatabaseId(grants, workspaceDatabase.id()));
        if (preferred.isPresent()) {
            return new SelectedDatabase(preferred.get());
        }
        if (grants.isEmpty() || channelDatabase.isPresent()) {
            return new DeniedDatabaseSelection(ACCESS_DENIED_MESSAGE);
        }
        return grants.size() == 1 ? new SelectedDatabase(grants.getFirst()) : new AmbiguousDatabaseSelection(grants);
    }

    @Override
    public List<DatabaseGrant> listGrants(Principal principal) {
        return listGrants(workspaceLoader.loadWorkspace(principal.workspace()), principal);
    }

    /// Returns the destination under the configuration that `grant` was issued with, without reading the state
    /// database. Never returns `DENIED`.
    public ReplyDestination getExpectedReplyDestination(DatabaseGrant grant) {
        ConversationAddress address = grant.getPrincipal().requireAddress();
        boolean allowedInConversation = grant.getDatabase()
                .canPostAnswersInConversation(address, () -> membershipDirectory.getAudience(address));
        return allowedInConversation ? ReplyDestination.ORIGINAL_CONVERSATION : ReplyDestination.DIRECT_CHAT;
    }

    /// Returns the destination, under the current configuration, for data that was read with `originalGrant`. Call
    /// it immediately before posting.
    public ReplyDestination resolveCurrentReplyDestination(DatabaseGrant originalGrant) {
        return originalGrant
                .findRenewedGrant(listCurrentGrants(originalGrant.getPrincipal()))
                .map(this::getExpectedReplyDestination)
                .orElse(ReplyDestination.DENIED);
    }

    /// Resolves `member` again and returns its grants, because its role may have changed while a query ran.
    public List<DatabaseGrant> listCurrentGrants(Principal member) {
        return listGrants(membershipDirectory.resolvePrincipal(member.id(), member.requireAddress()));
    }

    private List<DatabaseGrant> listGrants(WorkspaceSnapshot workspaceSnapshot, Principal principal) {

        return workspaceSnapshot.databases().stream()
                .filter(workspaceDatabase -> workspaceDatabase.isUserAllowed(principal.id(), principal.role()))
                .map(workspaceDatabase -> new DatabaseGrant(
                        principal,
                        workspaceSnapshot,
                        workspaceDatabase,
                        () -> queryEngineRegistry.getQueryEngine(workspaceSnapshot, workspaceDatabase)))
                .toList();
    }

    private static Optional<DatabaseGrant> findGrantByDatabaseId(List<DatabaseGrant> grants, String databaseId) {
        return grants.stream()
                .filter(grant -> grant.getDatabaseId().equals(databaseId))
                .findFirst();
    }
}
