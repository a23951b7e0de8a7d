package dev.tabletalk.bot.service.access;

import dev.tabletalk.bot.service.identity.WorkspaceId;
import dev.tabletalk.bot.service.state.WorkspaceRowStore;
import java.util.Map;
import java.util.stream.Collectors;
import org.jdbi.v3.core.Jdbi;

/// Stores the route to each user who has been an admin, because no platform can list admins cheaply.
public final class AdminContactStore {
    private final Jdbi jdbi;

    public AdminContactStore(Jdbi jdbi) {
        this.jdbi = jdbi;
    }

    void saveRoute(WorkspaceId workspace, String userId, String route) {
        jdbi.useHandle(handle -> {
            WorkspaceRowStore.ensureWorkspaceRowExists(handle, workspace);
            handle.execute("""
                    INSERT INTO admin_contacts (workspace, person, route) VALUES (?, ?, ?)
                    ON CONFLICT (workspace, person) DO UPDATE SET route = excluded.route
                    WHERE excluded.route NOT IN ('', admin_contacts.route)
                    """, workspace.toStorageKey(), userId, route);
        });
    }

    Map<String, String> loadRoutesByUserId(WorkspaceId workspace) {
        return jdbi.withHandle(handle -> handle.select(
                        "SELECT person, route FROM admin_contacts WHERE workspace = ?", workspace.toStorageKey())
                .map((row, _) -> Map.entry(row.getString("person"), row.getString("route")))
                .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue)));
    }
}
