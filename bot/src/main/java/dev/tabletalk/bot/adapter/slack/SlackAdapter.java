package dev.tabletalk.bot.adapter.slack;

import dev.tabletalk.bot.adapter.ChatPlatformAdapter;
import dev.tabletalk.bot.adapter.slack.incoming.SlackHttpEndpoint;
import dev.tabletalk.bot.adapter.slack.incoming.SlackRequestDispatcher;
import dev.tabletalk.bot.adapter.slack.incoming.SlackSocketModeConnection;
import dev.tabletalk.bot.adapter.slack.outgoing.SlackPlatform;
import dev.tabletalk.bot.adapter.slack.web.SlackInstallationRegistry;
import dev.tabletalk.bot.adapter.slack.web.SlackInstallationStore;
import dev.tabletalk.bot.adapter.slack.web.SlackWebApiClient;
import dev.tabletalk.bot.chat.platform.ChatEventHandler;
import dev.tabletalk.bot.chat.platform.ChatPlatform;
import dev.tabletalk.bot.service.config.SlackSettings;
import dev.tabletalk.bot.service.identity.WorkspaceId.PlatformKind;
import io.javalin.config.RoutesConfig;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/// Connects the bot to Slack for incoming and outgoing traffic. The constructor validates the operator's bot token and
/// throws [OperatorConfigurationException] if validation fails.
public final class SlackAdapter implements ChatPlatformAdapter {
    private static final Duration SHUTDOWN_TIMEOUT = Duration.ofSeconds(3);

    private final SlackSettings settings;
    private final SlackInstallationStore store;
    private final SlackWebApiClient api;
    private final SlackCredentialsValidator credentialsValidator;
    private final SlackInstallationRegistry installationRegistry;
    private final SlackPlatform platform;
    private volatile Optional<SlackSocketModeConnection> socketConnection = Optional.empty();

    /// Creates the adapter.
    ///
    /// @param allowedWorkspaceIds the workspaces that may install the app through OAuth
    public SlackAdapter(SlackSettings settings, List<String> allowedWorkspaceIds, SlackInstallationStore store) {
        this.settings = settings;
        this.store = store;
        api = new SlackWebApiClient(settings.apiUrl());
        credentialsValidator = new SlackCredentialsValidator(settings, api);
        installationRegistry = new SlackInstallationRegistry(
                api, credentialsValidator.fetchOperatorInstallation(), store, allowedWorkspaceIds);
        platform = new SlackPlatform(installationRegistry);
    }

    @Override
    public PlatformKind getPlatformKind() {
        return PlatformKind.SLACK;
    }

    @Override
    public ChatPlatform getPlatform() {
        return platform;
    }

    @Override
    public void startListening(ChatEventHandler chatEventHandler, RoutesConfig routes) {
        var dispatcher = new SlackRequestDispatcher(
                settings, api.getSdk(), chatEventHandler, installationRegistry, store, platform);
        settings.signingSecret()
                .ifPresent(secret -> routes.post(SlackHttpEndpoint.PATH, new SlackHttpEndpoint(dispatcher, secret)));
        settings.oauth()
                .ifPresent(oauth -> new SlackOAuthInstallHandler(
                                oauth, settings.apiUrl(), api, installationRegistry, store)
                        .registerRoutes(routes));
        socketConnection = settings.appToken()
                .map(token -> SlackSocketModeConnection.openConnection(
                        dispatcher, token, credentialsValidator.fetchSocketUrl(token)));
    }

    /// Closes the Socket Mode connection and waits up to `SHUTDOWN_TIMEOUT` for pending tasks such as chart
    /// uploads. The platform can still post afterwards, and each further call waits again.
    @Override
    public void close() {
        socketConnection.ifPresent(SlackSocketModeConnection::close);
        socketConnection = Optional.empty();
        platform.awaitPendingTasks(SHUTDOWN_TIMEOUT);
    }
}
