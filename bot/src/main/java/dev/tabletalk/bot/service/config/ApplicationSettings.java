package dev.tabletalk.bot.service.config;

import dev.tabletalk.core.engine.ModelOutputOptions;
import dev.tabletalk.core.engine.QueryLimits;
import dev.tabletalk.core.llm.ModelSettings;
import java.util.List;
import java.util.Optional;

/// All operator settings, with defaults applied.
public record ApplicationSettings(
        ServerSettings server,
        Optional<ModelSettings> model,
        Optional<ModelSettings> fallbackModel,
        ModelOutputOptions modelRole,
        QueryLimits limits,
        RateLimits rateLimits,
        StateDatabaseSettings state,
        List<DatabaseSettings> databases,
        WorkspaceSettings workspaces,
        Optional<SlackSettings> slack,
        Optional<TeamsSettings> teams) {
    public ApplicationSettings withDatabases(List<DatabaseSettings> newDatabases) {
        return new ApplicationSettings(
                server,
                model,
                fallbackModel,
                modelRole,
                limits,
                rateLimits,
                state,
                newDatabases,
                workspaces,
                slack,
                teams);
    }

    /// Returns a copy for a command that calls no model, and therefore need not load a model client.
    public ApplicationSettings withoutModels() {
        return new ApplicationSettings(
                server,
                Optional.empty(),
                Optional.empty(),
                modelRole,
                limits,
                rateLimits,
                state,
                databases,
                workspaces,
                slack,
                teams);
    }

    /// Returns a copy with `playground` as the Teams settings. The Teams Playground does not sign requests, so the
    /// server binds to the loopback interface regardless of the configured host.
    public ApplicationSettings withPlayground(TeamsSettings playground) {
        return new ApplicationSettings(
                new ServerSettings("127.0.0.1", server.port(), server.apiToken(), server.apiWorkspace()),
                model,
                fallbackModel,
                modelRole,
                limits,
                rateLimits,
                state,
                databases,
                workspaces,
                slack,
                Optional.of(playground));
    }
}
