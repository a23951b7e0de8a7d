package dev.tabletalk.bot.service.state;

import dev.tabletalk.bot.service.identity.WorkspaceId;
import org.jdbi.v3.core.Handle;

/// Creates the row in `workspaces` that every other row of a workspace references.
public final class WorkspaceRowStore {
    /// Inserts the row for the bound parameter `workspace` unless it exists. Valid as the body of a CTE.
    public static final String ENSURE_ROW_SQL =
            "INSERT INTO workspaces (id) VALUES (:workspace) ON CONFLICT DO NOTHING";

    private WorkspaceRowStore() {}

    public static void ensureWorkspaceRowExists(Handle handle, WorkspaceId workspace) {
        handle.createUpdate(ENSURE_ROW_SQL)
                .bind("workspace", workspace.toStorageKey())
                .execute();
    }
}
