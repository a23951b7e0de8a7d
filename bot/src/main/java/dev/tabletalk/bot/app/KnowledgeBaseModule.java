package dev.tabletalk.bot.app;

import dev.tabletalk.bot.chat.conversation.ChatOutcomePublisher;
import dev.tabletalk.bot.chat.conversation.ChatTurnStore;
import dev.tabletalk.bot.chat.conversation.DatabaseRouter;
import dev.tabletalk.bot.chat.conversation.HistoryLoader;
import dev.tabletalk.bot.chat.conversation.TurnAuthorizer;
import dev.tabletalk.bot.chat.inbox.InboxQueue;
import dev.tabletalk.bot.chat.knowledge.AnswerCorrectionStore;
import dev.tabletalk.bot.chat.knowledge.AnswerFeedbackHandler;
import dev.tabletalk.bot.chat.knowledge.FeedbackStore;
import dev.tabletalk.bot.chat.knowledge.KnowledgeAuthorizer;
import dev.tabletalk.bot.chat.knowledge.KnowledgeCommandHandler;
import dev.tabletalk.bot.chat.knowledge.KnowledgeHomeSection;
import dev.tabletalk.bot.chat.knowledge.KnowledgeScreens;
import dev.tabletalk.bot.chat.knowledge.KnowledgeScreens.KnowledgeScreenStoreBundle;
import dev.tabletalk.bot.chat.knowledge.RecurringQueryPauser;
import dev.tabletalk.bot.chat.platform.ChatFeatureHandler;
import dev.tabletalk.bot.chat.platform.ChatPlatformRegistry;
import dev.tabletalk.bot.service.access.DatabaseAuthorizer;
import dev.tabletalk.bot.service.audit.AuditLog;
import dev.tabletalk.bot.service.job.BackgroundTaskScheduler;
import dev.tabletalk.bot.service.knowledge.KnowledgeProposalStore;
import dev.tabletalk.bot.service.knowledge.QueryVerificationProposalStore;
import dev.tabletalk.bot.service.knowledge.SemanticEntryDraftStore;
import dev.tabletalk.bot.service.knowledge.VerifiedQueryRevalidator;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import org.jdbi.v3.core.Jdbi;

/// Constructs the components for the semantic model, definitions, feedback, verified answers and corrections.
final class KnowledgeBaseModule {
    private static final Duration MAINTENANCE_INTERVAL = Duration.ofMinutes(15);

    private final SharedDependencies sharedDependencies;
    private final SharedServicesModule services;
    private final AdminModule adminModule;
    private final ChatPlatformRegistry chatPlatformRegistry;

    KnowledgeBaseModule(
            SharedDependencies sharedDependencies,
            SharedServicesModule services,
            AdminModule adminModule,
            ChatPlatformRegistry chatPlatformRegistry) {
        this.sharedDependencies = sharedDependencies;
        this.services = services;
        this.adminModule = adminModule;
        this.chatPlatformRegistry = chatPlatformRegistry;
    }

    /// Registers the Home section and the recurring tasks, and returns the features that handle commands and
    /// buttons.
    List<ChatFeatureHandler> installFeatures(
            ChatOutcomePublisher publisher,
            RecurringQueryPauser recurringQueryPauser,
            InboxQueue inboxQueue,
            BackgroundTaskScheduler backgroundTaskScheduler) {
        Jdbi jdbi = sharedDependencies.stateDatabase().getJdbi();
        Clock clock = sharedDependencies.clock();
        DatabaseAuthorizer databaseAuthorizer = services.databaseAuthorizer;
        AuditLog audit = services.auditLog;
        var stores = new KnowledgeScreenStoreBundle(
                new ChatTurnStore(jdbi),
                new FeedbackStore(jdbi),
                new QueryVerificationProposalStore(jdbi),
                new AnswerCorrectionStore(jdbi),
                new SemanticEntryDraftStore(jdbi),
                new KnowledgeProposalStore(jdbi));
        var knowledgeScreens = new KnowledgeScreens(
                services.chatQueryService,
                services.knowledgeService,
                stores,
                databaseAuthorizer,
                publisher,
                recurringQueryPauser,
                audit,
                chatPlatformRegistry,
                clock);
        adminModule.addHomeSection(
                new KnowledgeHomeSection(chatPlatformRegistry, knowledgeScreens, databaseAuthorizer));
        backgroundTaskScheduler.registerRecurringTask(
                MAINTENANCE_INTERVAL,
                "check-verified-queries",
                new VerifiedQueryRevalidator(
                        services.workspaceStore,
                        services.knowledgeBaseStore,
                        services.knowledgeService,
                        services.systemGrantProvider,
                        services.chatQueryService::retryQuery,
                        clock));
        backgroundTaskScheduler.registerRecurringTask(
                MAINTENANCE_INTERVAL,
                "expire-proposals",
                () -> stores.proposals()
                        .deleteExpiredProposals(clock.instant()
                                .minus(sharedDependencies.settings().state().retention())));
        var historyLoader = new HistoryLoader(stores.turns(), chatPlatformRegistry);
        var commands = new KnowledgeCommandHandler(
                knowledgeScreens,
                new DatabaseRouter(chatPlatformRegistry, databaseAuthorizer, historyLoader, clock),
                databaseAuthorizer,
                services.adminDirectory,
                audit,
                chatPlatformRegistry);
        return List.of(
                new KnowledgeAuthorizer(
                        knowledgeScreens,
                        commands,
                        databaseAuthorizer,
                        services.adminDirectory,
                        audit,
                        inboxQueue::enqueueClick,
                        chatPlatformRegistry),
                new AnswerFeedbackHandler(
                        stores.feedback(),
                        historyLoader,
                        new TurnAuthorizer(chatPlatformRegistry, stores.turns(), databaseAuthorizer),
                        audit,
                        chatPlatformRegistry,
                        clock));
    }
}
