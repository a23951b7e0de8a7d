package dev.tabletalk.bot.app;

import dev.tabletalk.bot.chat.admin.AdminNotifier;
import dev.tabletalk.bot.chat.knowledge.VerifiedQuestionSuspensionNotifier;
import dev.tabletalk.bot.chat.platform.ChatPlatformRegistry;
import dev.tabletalk.bot.service.access.AdminContactStore;
import dev.tabletalk.bot.service.access.AdminDirectory;
import dev.tabletalk.bot.service.access.ApiGrantProvider;
import dev.tabletalk.bot.service.access.DatabaseAuthorizer;
import dev.tabletalk.bot.service.access.SystemGrantProvider;
import dev.tabletalk.bot.service.audit.AuditLog;
import dev.tabletalk.bot.service.audit.AuditStore;
import dev.tabletalk.bot.service.config.ApplicationSettings;
import dev.tabletalk.bot.service.identity.WorkspaceId;
import dev.tabletalk.bot.service.knowledge.KnowledgeBaseStore;
import dev.tabletalk.bot.service.knowledge.KnowledgeService;
import dev.tabletalk.bot.service.knowledge.QueryVerificationProposalStore;
import dev.tabletalk.bot.service.query.QueryService;
import dev.tabletalk.bot.service.ratelimit.ApiRateLimiter;
import dev.tabletalk.bot.service.ratelimit.QuestionRateLimiter;
import dev.tabletalk.bot.service.ratelimit.TokenBucketStore;
import dev.tabletalk.bot.service.state.StateDatabase;
import dev.tabletalk.bot.service.workspace.DatabaseHostAllowList;
import dev.tabletalk.bot.service.workspace.QueryEngineRegistry;
import dev.tabletalk.bot.service.workspace.WorkspaceLoader;
import dev.tabletalk.bot.service.workspace.WorkspaceStore;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// Constructs the services that chat and the HTTP API share, and runs their periodic cleanup.
final class SharedServicesModule implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(SharedServicesModule.class);
    private static final Duration CLEANUP_INTERVAL = Duration.ofMinutes(1);

    final WorkspaceStore workspaceStore;
    final WorkspaceLoader workspaceLoader;
    final DatabaseHostAllowList hosts;
    final QueryEngineRegistry queryEngineRegistry;
    final DatabaseAuthorizer databaseAuthorizer;
    final SystemGrantProvider systemGrantProvider;
    final AdminDirectory adminDirectory;
    final AuditStore auditStore;
    final AuditLog auditLog;
    final KnowledgeBaseStore knowledgeBaseStore;
    final KnowledgeService knowledgeService;
    final QueryService chatQueryService;
    final QueryService apiQueryService;

    private final SharedDependencies sharedDependencies;
    private final QuestionRateLimiter chatRateLimiter;
    private final ScheduledExecutorService cleanupExecutor =
            Executors.newSingleThreadScheduledExecutor(Thread.ofVirtual().factory());

    SharedServicesModule(SharedDependencies sharedDependencies, ChatPlatformRegistry chatPlatformRegistry) {
        this.sharedDependencies = sharedDependencies;
        ApplicationSettings settings = sharedDependencies.settings();
        StateDatabase state = sharedDependencies.stateDatabase();
        Clock clock = sharedDependencies.clock();
        workspaceStore = new WorkspaceStore(
                state, List.of(KnowledgeBaseStore::deleteKnowledge, QueryVerificationProposalStore::deleteProposals));
        workspaceLoader = new WorkspaceLoader(settings, workspaceStore, chatPlatformRegistry);
        hosts = new DatabaseHostAllowList(settings.workspaces().databaseHosts());
        queryEngineRegistry = new QueryEngineRegistry(sharedDependencies.queryEngineFactory(), hosts, state);
        databaseAuthorizer = new DatabaseAuthorizer(workspaceLoader, queryEngineRegistry, chatPlatformRegistry);
        systemGrantProvider = new SystemGrantProvider(workspaceLoader, queryEngineRegistry);
        adminDirectory =
                new AdminDirectory(workspaceStore, new AdminContactStore(state.getJdbi()), chatPlatformRegistry);
        auditStore = new AuditStore(state);
        auditLog = new AuditLog(auditStore::appendEntry, clock);
        knowledgeBaseStore = new KnowledgeBaseStore(
                state.getJdbi(), sharedDependencies.builtInKnowledge(), sharedDependencies.knowledgeFiles());
        knowledgeService = new KnowledgeService(
                new VerifiedQuestionSuspensionNotifier(
                        new AdminNotifier(adminDirectory, chatPlatformRegistry), databaseAuthorizer),
                knowledgeBaseStore,
                auditLog);
        var buckets = new TokenBucketStore(state, clock);
        chatRateLimiter = new QuestionRateLimiter(buckets, settings.rateLimits());
        chatQueryService = new QueryService(databaseAuthorizer, chatRateLimiter, knowledgeService, auditLog, clock);
        apiQueryService = new QueryService(
                new ApiGrantProvider(systemGrantProvider),
                new ApiRateLimiter(buckets, settings.rateLimits()),
                knowledgeService,
                new AuditLog(auditStore::createWorkspaceAndAppendEntry, clock),
                clock);
        var _ = cleanupExecutor.scheduleWithFixedDelay(
                this::runCleanup, 0, CLEANUP_INTERVAL.toSeconds(), TimeUnit.SECONDS);
    }

    /// Deletes all stored data of `workspace`, and closes its query engines.
    void deleteWorkspace(WorkspaceId workspace) {
        workspaceStore.deleteWorkspace(workspace);
        chatRateLimiter.deleteWorkspaceBuckets(workspace);
        queryEngineRegistry.closeOutdatedEngines(workspaceLoader.loadWorkspace(workspace));
    }

    @Override
    public void close() {
        cleanupExecutor.shutdownNow();
        queryEngineRegistry.close();
    }

    /// Deletes expired audit entries for questions, and closes the query engines of databases that were changed or
    /// removed through another replica.
    private void runCleanup() {
        try {
            auditStore.deleteExpiredEntries(sharedDependencies
                    .clock()
                    .instant()
                    .minus(sharedDependencies.settings().state().retention()));
            queryEngineRegistry
                    .listActiveWorkspaces()
                    .forEach(workspace ->
                            queryEngineRegistry.closeOutdatedEngines(workspaceLoader.loadWorkspace(workspace)));
        } catch (RuntimeException e) {
            LOG.warn("Workspace cleanup failed; retrying in {} s", CLEANUP_INTERVAL.toSeconds(), e);
        }
    }
}
