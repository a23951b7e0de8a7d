package dev.tabletalk.bot.adapter.teams;

import dev.tabletalk.bot.adapter.ChatPlatformAdapter;
import dev.tabletalk.bot.adapter.teams.incoming.TeamsCardActionHandler;
import dev.tabletalk.bot.adapter.teams.incoming.TeamsFormOriginSigner;
import dev.tabletalk.bot.adapter.teams.incoming.TeamsMessagingEndpoint;
import dev.tabletalk.bot.adapter.teams.incoming.TeamsRequestAuthenticator;
import dev.tabletalk.bot.adapter.teams.outgoing.TeamsCardSender;
import dev.tabletalk.bot.adapter.teams.outgoing.TeamsDirectoryService;
import dev.tabletalk.bot.adapter.teams.outgoing.TeamsDirectoryStore;
import dev.tabletalk.bot.adapter.teams.outgoing.TeamsFileConsentService;
import dev.tabletalk.bot.adapter.teams.outgoing.TeamsMembershipResolver;
import dev.tabletalk.bot.adapter.teams.outgoing.TeamsPendingUploadStore;
import dev.tabletalk.bot.adapter.teams.outgoing.TeamsPlatform;
import dev.tabletalk.bot.adapter.teams.web.BotConnectorClient;
import dev.tabletalk.bot.adapter.teams.web.OneDriveClient;
import dev.tabletalk.bot.adapter.teams.web.TeamsAccessTokenProvider;
import dev.tabletalk.bot.adapter.teams.web.TeamsHttpClient;
import dev.tabletalk.bot.adapter.teams.web.TeamsSigningKeyProvider;
import dev.tabletalk.bot.adapter.teams.web.TeamsTenantAllowList;
import dev.tabletalk.bot.chat.platform.ChatEventHandler;
import dev.tabletalk.bot.chat.platform.ChatPlatform;
import dev.tabletalk.bot.service.config.TeamsSettings;
import dev.tabletalk.bot.service.identity.WorkspaceId.PlatformKind;
import dev.tabletalk.bot.service.job.BestEffortTaskExecutor;
import dev.tabletalk.bot.service.state.StateDatabase;
import io.javalin.config.RoutesConfig;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.TimeUnit;

/// Wires the incoming and outgoing Teams components. It makes no request to Microsoft until there is an activity to
/// handle, so a Microsoft outage does not prevent startup.
public final class TeamsAdapter implements ChatPlatformAdapter {
    private static final Duration CLEANUP_INTERVAL = Duration.ofMinutes(5);

    private final TeamsFormOriginSigner originSigner;
    private final TeamsRequestAuthenticator authenticator;
    private final TeamsCardSender cardSender;
    private final TeamsMembershipResolver membershipResolver;
    private final TeamsDirectoryService directoryService;
    private final TeamsFileConsentService fileConsentService;
    private final ChatPlatform platform;
    private final ScheduledExecutorService cleanupExecutor =
            Executors.newSingleThreadScheduledExecutor(Thread.ofVirtual().factory());
    private final ScheduledFuture<?> cleanupTask;

    /// Creates the adapter.
    ///
    /// @param otherTenants the tenants that may use the bot in addition to the operator's tenant
    public TeamsAdapter(TeamsSettings settings, List<String> otherTenants, StateDatabase state, Clock clock) {
        var httpClient = new TeamsHttpClient();
        var tenants = TeamsTenantAllowList.of(settings.tenantId(), settings.playground() ? List.of() : otherTenants);
        var keyProvider = new TeamsSigningKeyProvider(settings.openIdUrl(), httpClient, clock);
        Optional<TeamsAccessTokenProvider> tokenProvider = settings.playground()
                ? Optional.empty()
                : Optional.of(new TeamsAccessTokenProvider(settings, keyProvider, httpClient, clock));
        var connectorClient = new BotConnectorClient(httpClient, tokenProvider, tenants, settings.appId());
        var oneDriveClient = new OneDriveClient(httpClient);
        var directoryStore = new TeamsDirectoryStore(state);

        originSigner = new TeamsFormOriginSigner(settings.appSecret());
        authenticator = new TeamsRequestAuthenticator(settings, keyProvider, tenants);
        cardSender = new TeamsCardSender(connectorClient);
        membershipResolver = new TeamsMembershipResolver(connectorClient, directoryStore, settings.admins());
        directoryService = new TeamsDirectoryService(connectorClient, directoryStore);
        fileConsentService = new TeamsFileConsentService(
                connectorClient, oneDriveClient, cardSender, new TeamsPendingUploadStore(state), clock);
        platform = new TeamsPlatform(tenants, membershipResolver, cardSender, fileConsentService, oneDriveClient);
        cleanupTask = cleanupExecutor.scheduleWithFixedDelay(
                () -> BestEffortTaskExecutor.runAndLogFailure(
                        "Deleting expired files", fileConsentService::deleteExpiredFiles),
                0,
                CLEANUP_INTERVAL.toSeconds(),
                TimeUnit.SECONDS);
    }

    @Override
    public PlatformKind getPlatformKind() {
        return PlatformKind.TEAMS;
    }

    @Override
    public ChatPlatform getPlatform() {
        return platform;
    }

    @Override
    public void startListening(ChatEventHandler chatEventHandler, RoutesConfig routes) {
        var cardActionHandler = new TeamsCardActionHandler(
                chatEventHandler, cardSender, membershipResolver, directoryService, originSigner);
        new TeamsMessagingEndpoint(
                        authenticator,
                        chatEventHandler,
                        cardActionHandler,
                        fileConsentService,
                        membershipResolver,
                        directoryService)
                .registerRoutes(routes);
    }

    @Override
    public void close() {
        cleanupTask.cancel(false);
        cleanupExecutor.close();
    }
}
