package dev.tabletalk.bot.service.workspace;

import dev.tabletalk.bot.service.audit.AuditEntry;
import dev.tabletalk.bot.service.audit.AuditStore;
import dev.tabletalk.bot.service.identity.WorkspaceId;
import dev.tabletalk.bot.service.state.StateDatabase;
import dev.tabletalk.bot.service.state.WorkspaceRowStore;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.Jdbi;
import org.jspecify.annotations.Nullable;

/// Stores each workspace's configuration.
public final class WorkspaceStore {

    private final Jdbi jdbi;
    private final List<DatabaseScopedRowDeleter> dataDeleters;

    public WorkspaceStore(StateDatabase state, List<DatabaseScopedRowDeleter> dataDeleters) {
        this.jdbi = state.getJdbi();
        this.dataDeleters = dataDeleters;
    }

    /// Deletes another feature's rows for a database, in the transaction that removes the database.
    public interface DatabaseScopedRowDeleter {
        void deleteDatabaseData(Handle handle, WorkspaceId workspace, String databaseId);
    }

    /// A configuration with its revision. For one workspace, a later read never has a lower `revision`.
    public record VersionedWorkspaceConfig(WorkspaceConfig config, long revision) {}

    public VersionedWorkspaceConfig loadConfig(WorkspaceId workspace) {
        return jdbi.withHandle(handle ->
                selectVersionedConfig(handle, "SELECT setup, revision FROM workspaces WHERE id = ?", workspace));
    }

    /// Applies `change` to the latest configuration. The result and the audit `entry` are stored atomically.
    public void updateConfig(WorkspaceId workspace, UnaryOperator<WorkspaceConfig> change, AuditEntry entry) {
        jdbi.useTransaction(handle -> {
            WorkspaceRowStore.ensureWorkspaceRowExists(handle, workspace);
            VersionedWorkspaceConfig before = selectVersionedConfig(
                    handle, "SELECT setup, revision FROM workspaces WHERE id = ? FOR NO KEY UPDATE", workspace);
            WorkspaceConfig after = change.apply(before.config());
            handle.execute(
                    "UPDATE workspaces SET setup = ?::jsonb, revision = DEFAULT WHERE id = ?",
                    StoredWorkspaceConfig.serializeConfig(after),
                    workspace.toStorageKey());
            before.config().databases().keySet().stream()
                    .filter(database -> !after.databases().containsKey(database))
                    .forEach(removedDatabaseId -> dataDeleters.forEach(
                            deleter -> deleter.deleteDatabaseData(handle, workspace, removedDatabaseId)));
            AuditStore.appendEntry(handle, workspace, entry);
        });
    }

    public List<WorkspaceId> listWorkspaces() {
        return jdbi.withHandle(handle -> handle.select("SELECT id FROM workspaces")
                .mapTo(String.class)
                .map(WorkspaceId::fromStorageKey)
                .list());
    }

    /// Deletes `workspace` and, by cascade, every row that references it.
    public void deleteWorkspace(WorkspaceId workspace) {
        jdbi.useHandle(handle -> handle.execute("DELETE FROM workspaces WHERE id = ?", workspace.toStorageKey()));
    }

    private static VersionedWorkspaceConfig selectVersionedConfig(Handle handle, String query, WorkspaceId workspace) {
        return handle.select(query, workspace.toStorageKey())
                .map((row, _) ->
                        new VersionedWorkspaceConfig(parseConfig(row.getString("setup")), row.getLong("revision")))
                .findOne()
                .orElse(new VersionedWorkspaceConfig(WorkspaceConfig.NONE, 0));
    }

    private static WorkspaceConfig parseConfig(@Nullable String json) {
        return json == null ? WorkspaceConfig.NONE : StoredWorkspaceConfig.deserializeConfig(json);
    }
}
