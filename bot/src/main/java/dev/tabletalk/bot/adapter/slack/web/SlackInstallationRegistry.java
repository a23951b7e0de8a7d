package dev.tabletalk.bot.adapter.slack.web;

import dev.tabletalk.bot.adapter.slack.web.SlackException.SlackFailureKind;
import dev.tabletalk.bot.service.identity.WorkspaceId;
import dev.tabletalk.bot.service.identity.WorkspaceId.PlatformKind;
import java.util.List;
import java.util.Optional;

/// The workspaces that the bot serves: the operator's own, and those installed through OAuth that are still allowed.
public final class SlackInstallationRegistry {
    private final SlackWebApiClient api;
    private final Optional<SlackInstallation> operatorInstallation;
    private final SlackInstallationStore store;
    private final List<String> allowedWorkspaceIds;

    public SlackInstallationRegistry(
            SlackWebApiClient api,
            Optional<SlackInstallation> operatorInstallation,
            SlackInstallationStore store,
            List<String> allowedWorkspaceIds) {
        this.api = api;
        this.operatorInstallation = operatorInstallation;
        this.store = store;
        this.allowedWorkspaceIds = List.copyOf(allowedWorkspaceIds);
    }

    public static WorkspaceId toWorkspaceId(String teamId) {
        return new WorkspaceId(PlatformKind.SLACK, teamId);
    }

    public boolean isOperatorWorkspace(WorkspaceId workspace) {
        return operatorInstallation
                .filter(installation -> installation.workspace().equals(workspace))
                .isPresent();
    }

    public boolean isWorkspaceAllowed(WorkspaceId workspace) {
        return allowedWorkspaceIds.contains(workspace.id());
    }

    /// Returns the client for `workspace`, or empty if it is not installed or not allowed. Not cached, so that an
    /// install or uninstall through one replica applies to all replicas immediately.
    public Optional<SlackWorkspaceClient> findClient(WorkspaceId workspace) {
        return operatorInstallation
                .filter(installation -> installation.workspace().equals(workspace))
                .or(() -> isWorkspaceAllowed(workspace) ? store.findInstallation(workspace) : Optional.empty())
                .map(installation -> new SlackWorkspaceClient(installation, api));
    }

    public SlackWorkspaceClient getClient(WorkspaceId workspace) {
        return findClient(workspace).orElseThrow(() -> new SlackException("not_installed", SlackFailureKind.REJECTED));
    }
}
