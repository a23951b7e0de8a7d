package dev.tabletalk.bot.chat.admin;

import dev.tabletalk.bot.chat.platform.ClickResponse;
import dev.tabletalk.bot.chat.reply.ReplyPart;
import dev.tabletalk.bot.service.audit.AuditLog;
import dev.tabletalk.bot.service.identity.WorkspaceId;
import dev.tabletalk.bot.service.workspace.QueryEngineRegistry;
import dev.tabletalk.bot.service.workspace.WorkspaceConfig;
import dev.tabletalk.bot.service.workspace.WorkspaceDatabase;
import dev.tabletalk.bot.service.workspace.WorkspaceDatabaseConfig;
import dev.tabletalk.bot.service.workspace.WorkspaceLoader;
import dev.tabletalk.bot.service.workspace.WorkspaceSnapshot;
import dev.tabletalk.bot.service.workspace.WorkspaceStore;
import java.util.function.UnaryOperator;

/// Saves admins' configuration changes, each together with its audit log entry.
public final class WorkspaceSetupEditor {
    private final WorkspaceStore store;
    private final WorkspaceLoader workspaceLoader;
    private final QueryEngineRegistry queryEngineRegistry;
    private final AuditLog auditLog;

    public WorkspaceSetupEditor(
            WorkspaceStore store,
            WorkspaceLoader workspaceLoader,
            QueryEngineRegistry queryEngineRegistry,
            AuditLog auditLog) {
        this.store = store;
        this.workspaceLoader = workspaceLoader;
        this.queryEngineRegistry = queryEngineRegistry;
        this.auditLog = auditLog;
    }

    /// Applies `change` and returns the updated workspace. `databaseName` is empty for a workspace-wide change.
    WorkspaceSnapshot saveWorkspaceChange(
            AdminClickContext click, String databaseName, String description, UnaryOperator<WorkspaceConfig> change) {
        WorkspaceId id = click.workspace().id();
        store.updateConfig(id, change, auditLog.buildChangeEntry(click.admin(), databaseName, description));
        WorkspaceSnapshot updatedWorkspace = workspaceLoader.loadWorkspace(id);
        queryEngineRegistry.closeOutdatedEngines(updatedWorkspace);
        return updatedWorkspace;
    }

    /// Saves a change to one database and returns that database's summary view.
    ClickResponse saveDatabaseChange(
            AdminClickContext click,
            WorkspaceDatabase workspaceDatabase,
            String description,
            UnaryOperator<WorkspaceDatabaseConfig> change) {
        WorkspaceSnapshot updatedWorkspace = saveWorkspaceChange(
                click,
                workspaceDatabase.name(),
                description,
                setup -> setup.withDatabase(workspaceDatabase.id(), change));
        return DatabaseSummaryRenderer.showDatabaseSummary(
                updatedWorkspace, workspaceDatabase.id(), ReplyPart.createParagraph("Saved."));
    }
}
