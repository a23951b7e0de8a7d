package dev.tabletalk.bot.adapter.slack.web;

import dev.tabletalk.bot.adapter.slack.web.SlackException.SlackFailureKind;
import dev.tabletalk.bot.service.identity.WorkspaceId;
import java.util.Optional;

/// Calls the Web API with one workspace's bot token.
public record SlackWorkspaceClient(SlackInstallation installation, SlackWebApiClient api) {
    public WorkspaceId getWorkspaceId() {
        return installation.workspace();
    }

    public <T> T callMethodWithRetry(SlackMethodCall<T> call) {
        return api.callMethodWithRetry(installation.token(), call);
    }

    public <T> T callWithoutRetry(SlackMethodCall<T> call) {
        return api.callWithoutRetry(installation.token(), call);
    }

    /// Makes a `call` whose result is optional. Returns empty if Slack rejects it, for example because of a
    /// missing scope.
    public <T> Optional<T> tryCallMethod(SlackMethodCall<T> call) {
        try {
            return Optional.of(callMethodWithRetry(call));
        } catch (SlackException e) {
            if (e.getKind() != SlackFailureKind.REJECTED) {
                throw e;
            }
            return Optional.empty();
        }
    }
}
