package dev.tabletalk.bot.service.access;

import dev.tabletalk.bot.service.identity.Principal;
import dev.tabletalk.bot.service.workspace.QueryEngineRegistry;
import dev.tabletalk.bot.service.workspace.WorkspaceLoader;
import dev.tabletalk.bot.service.workspace.WorkspaceSnapshot;
import java.util.List;

/// Grants every database of a workspace, under that workspace's policy and regardless of its access lists.
/// A caller must either narrow these grants or show their results to nobody.
public final class SystemGrantProvider implements DatabaseGrantProvider {
    private final WorkspaceLoader workspaceLoader;
    private final QueryEngineRegistry queryEngineRegistry;

    public SystemGrantProvider(WorkspaceLoader workspaceLoader, QueryEngineRegistry queryEngineRegistry) {
        this.workspaceLoader = workspaceLoader;
        this.queryEngineRegistry = queryEngineRegistry;
    }

    @Override
    public List<DatabaseGrant> listGrants(Principal principal) {
        WorkspaceSnapshot workspace = workspaceLoader.loadWorkspace(principal.workspace());
        return workspace.databases().stream()
                .map(database -> new DatabaseGrant(
                        principal, workspace, database, () -> queryEngineRegistry.getQueryEngine(workspace, database)))
                .toList();
    }
}
