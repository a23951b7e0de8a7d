package dev.tabletalk.bot.service.access;

import dev.tabletalk.bot.service.config.ApplicationSettings;
import dev.tabletalk.bot.service.config.DatabaseSettings;
import dev.tabletalk.bot.service.identity.Principal;
import dev.tabletalk.bot.service.workspace.WorkspaceSnapshot;
import dev.tabletalk.core.engine.QueryEngine;
import java.util.List;

/// Grants one of the operator's databases unconditionally. The terminal uses it, because its user can read
/// the database's login in the settings.
public final class SingleDatabaseGrantProvider implements DatabaseGrantProvider {
    private final ApplicationSettings settings;
    private final QueryEngine queryEngine;

    public SingleDatabaseGrantProvider(
            ApplicationSettings settings, DatabaseSettings database, QueryEngine queryEngine) {
        this.settings = settings.withDatabases(List.of(database));
        this.queryEngine = queryEngine;
    }

    @Override
    public List<DatabaseGrant> listGrants(Principal principal) {
        WorkspaceSnapshot workspace = WorkspaceSnapshot.fromOperatorSettings(principal.workspace(), settings);
        return List.of(
                new DatabaseGrant(principal, workspace, workspace.databases().getFirst(), () -> queryEngine));
    }
}
