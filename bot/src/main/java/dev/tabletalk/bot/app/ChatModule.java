package dev.tabletalk.bot.app;

import dev.tabletalk.bot.chat.ChatEventRouter;
import dev.tabletalk.bot.chat.InboxJobDispatcher;
import dev.tabletalk.bot.chat.conversation.AnswerRequestProcessor;
import dev.tabletalk.bot.chat.conversation.ChatMessageHandler;
import dev.tabletalk.bot.chat.conversation.ChatOutcomePublisher;
import dev.tabletalk.bot.chat.conversation.ChatTurnStore;
import dev.tabletalk.bot.chat.conversation.ClarificationClickHandler;
import dev.tabletalk.bot.chat.conversation.TraceButtonHandler;
import dev.tabletalk.bot.chat.conversation.TurnAuthorizer;
import dev.tabletalk.bot.chat.export.CsvExportHandler;
import dev.tabletalk.bot.chat.inbox.InboxQueue;
import dev.tabletalk.bot.chat.inbox.InboxStore;
import dev.tabletalk.bot.chat.inbox.InboxWorker;
import dev.tabletalk.bot.chat.knowledge.AnswerFeedbackHandler;
import dev.tabletalk.bot.chat.platform.ChatEventHandler;
import dev.tabletalk.bot.chat.platform.ChatFeatureHandler;
import dev.tabletalk.bot.chat.platform.ChatPlatformRegistry;
import dev.tabletalk.bot.chat.reply.OutcomeReplyBuilder;
import dev.tabletalk.bot.chat.schedule.ScheduleRequestHandler;
import dev.tabletalk.bot.service.access.DatabaseAuthorizer;
import dev.tabletalk.bot.service.export.CsvExportService;
import dev.tabletalk.bot.service.job.BackgroundTaskScheduler;
import dev.tabletalk.bot.service.knowledge.KnowledgeBaseProvider;
import dev.tabletalk.charts.ChartRenderer;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/// Constructs the chat components and the background tasks that run them.
final class ChatModule implements AutoCloseable {
    /// Shorter than the 30 seconds that a container usually has to stop.
    private static final Duration DRAIN_TIMEOUT = Duration.ofSeconds(20);

    private static final Duration EXPIRY_INTERVAL = Duration.ofMinutes(10);

    private final BackgroundTaskScheduler backgroundTaskScheduler;
    private final ChartRenderer charts = new ChartRenderer();
    private final ChatEventHandler chatEventHandler;

    ChatModule(
            SharedDependencies sharedDependencies,
            SharedServicesModule services,
            ChatPlatformRegistry chatPlatformRegistry) {
        Clock clock = sharedDependencies.clock();
        var adminModule = new AdminModule(sharedDependencies, services, chatPlatformRegistry);
        backgroundTaskScheduler =
                new BackgroundTaskScheduler(sharedDependencies.stateDatabase().getDataSource(), DRAIN_TIMEOUT);
        DatabaseAuthorizer databaseAuthorizer = services.databaseAuthorizer;

        var inboxStore = new InboxStore(sharedDependencies.stateDatabase().getJdbi());
        var turnStore = new ChatTurnStore(sharedDependencies.stateDatabase().getJdbi());
        var inboxQueue = new InboxQueue(inboxStore, backgroundTaskScheduler, clock);
        var turnAuthorizer = new TurnAuthorizer(chatPlatformRegistry, turnStore, databaseAuthorizer);

        var knowledgeBaseModule =
                new KnowledgeBaseModule(sharedDependencies, services, adminModule, chatPlatformRegistry);
        KnowledgeBaseProvider knowledgeBaseProvider = services.knowledgeService;
        var publisher = new ChatOutcomePublisher(
                databaseAuthorizer,
                turnStore,
                new OutcomeReplyBuilder(charts),
                knowledgeBaseProvider,
                turn -> Stream.concat(
                                AnswerFeedbackHandler.createFeedbackButtons(turn).stream(),
                                Stream.of(ScheduleRequestHandler.createScheduleButton(turn)))
                        .toList(),
                chatPlatformRegistry);
        var scheduleModule = ScheduleModule.of(
                sharedDependencies, services, adminModule, chatPlatformRegistry, publisher, backgroundTaskScheduler);
        List<ChatFeatureHandler> features = new ArrayList<>(List.of(
                adminModule.createAdministrationFeature(inboxQueue::enqueueClick),
                new TraceButtonHandler(turnAuthorizer),
                scheduleModule.requestHandler(),
                scheduleModule.managementHandler(),
                new CsvExportHandler(
                        services.chatQueryService,
                        new CsvExportService(services.chatQueryService),
                        turnAuthorizer,
                        databaseAuthorizer,
                        inboxQueue,
                        chatPlatformRegistry)));
        features.addAll(knowledgeBaseModule.installFeatures(
                publisher, scheduleModule.incorrectSchedulePauser(), inboxQueue, backgroundTaskScheduler));

        var answerRequestProcessor = new AnswerRequestProcessor(
                services.chatQueryService, services.auditLog, publisher, chatPlatformRegistry);
        var chatMessageHandler = new ChatMessageHandler(
                features, databaseAuthorizer, answerRequestProcessor, turnStore, chatPlatformRegistry, clock);
        var clarificationClickHandler = new ClarificationClickHandler(
                databaseAuthorizer, answerRequestProcessor, turnStore, inboxQueue, chatPlatformRegistry, clock);
        chatEventHandler = new ChatEventRouter(
                inboxQueue,
                clarificationClickHandler,
                features,
                adminModule::renderHomeView,
                services::deleteWorkspace);

        backgroundTaskScheduler.registerTask(new InboxWorker(
                        inboxStore,
                        backgroundTaskScheduler,
                        new InboxJobDispatcher(
                                chatMessageHandler, clarificationClickHandler, features, chatPlatformRegistry))
                .createSchedulerTask());
        backgroundTaskScheduler.registerRecurringTask(EXPIRY_INTERVAL, "expire-conversations", () -> {
            Instant cutoff =
                    clock.instant().minus(sharedDependencies.settings().state().retention());
            inboxStore.deleteExpiredJobs(cutoff);
            turnStore.deleteExpiredTurns(cutoff);
        });
    }

    ChatEventHandler getChatEventHandler() {
        return chatEventHandler;
    }

    /// Starts processing inbox jobs, including those left by an earlier process, and warms up the chart renderer.
    void startBackgroundTasks() {
        Thread.startVirtualThread(charts::warmUpRenderer);
        backgroundTaskScheduler.startScheduler();
    }

    /// Stops taking jobs and gives running jobs up to `DRAIN_TIMEOUT` to finish.
    @Override
    public void close() {
        backgroundTaskScheduler.close();
    }
}
