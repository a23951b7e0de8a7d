package dev.tabletalk.bot.app;

import dev.tabletalk.bot.chat.conversation.ChatOutcomePublisher;
import dev.tabletalk.bot.chat.conversation.ChatTurnStore;
import dev.tabletalk.bot.chat.conversation.HistoryLoader;
import dev.tabletalk.bot.chat.conversation.TurnAuthorizer;
import dev.tabletalk.bot.chat.platform.ChatPlatformRegistry;
import dev.tabletalk.bot.chat.schedule.ScheduleCreator;
import dev.tabletalk.bot.chat.schedule.ScheduleManagementHandler;
import dev.tabletalk.bot.chat.schedule.ScheduleRequestHandler;
import dev.tabletalk.bot.chat.schedule.ScheduledReportRunner;
import dev.tabletalk.bot.chat.schedule.SupersededSqlSchedulePauser;
import dev.tabletalk.bot.service.access.DatabaseAuthorizer;
import dev.tabletalk.bot.service.audit.AuditLog;
import dev.tabletalk.bot.service.job.BackgroundTaskScheduler;
import dev.tabletalk.bot.service.schedule.ScheduleService;
import dev.tabletalk.bot.service.schedule.ScheduleStore;
import dev.tabletalk.bot.service.schedule.ScheduledReportQueue;
import java.time.Clock;

/// Constructs the schedule components, and registers their Home section and their background report tasks.
record ScheduleModule(
        ScheduleRequestHandler requestHandler,
        ScheduleManagementHandler managementHandler,
        SupersededSqlSchedulePauser incorrectSchedulePauser) {
    static ScheduleModule of(
            SharedDependencies sharedDependencies,
            SharedServicesModule services,
            AdminModule adminModule,
            ChatPlatformRegistry chatPlatformRegistry,
            ChatOutcomePublisher publisher,
            BackgroundTaskScheduler backgroundTaskScheduler) {
        Clock clock = sharedDependencies.clock();
        DatabaseAuthorizer databaseAuthorizer = services.databaseAuthorizer;
        AuditLog audit = services.auditLog;
        var store = new ScheduleStore(sharedDependencies.stateDatabase().getJdbi());
        var turnStore = new ChatTurnStore(sharedDependencies.stateDatabase().getJdbi());

        var scheduleService = new ScheduleService(store, audit, clock);
        var scheduleCreator = new ScheduleCreator(
                scheduleService, services.knowledgeService, databaseAuthorizer, chatPlatformRegistry);
        var scheduleManagementHandler =
                new ScheduleManagementHandler(scheduleService, databaseAuthorizer, chatPlatformRegistry);
        adminModule.addHomeSection(scheduleManagementHandler);
        new ScheduledReportQueue(
                        store,
                        new ScheduledReportRunner(
                                scheduleService,
                                services.chatQueryService,
                                databaseAuthorizer,
                                services.knowledgeService,
                                publisher,
                                audit,
                                chatPlatformRegistry),
                        clock)
                .registerTasks(backgroundTaskScheduler);
        return new ScheduleModule(
                new ScheduleRequestHandler(
                        new HistoryLoader(turnStore, chatPlatformRegistry),
                        new TurnAuthorizer(chatPlatformRegistry, turnStore, databaseAuthorizer),
                        scheduleCreator,
                        databaseAuthorizer,
                        chatPlatformRegistry),
                scheduleManagementHandler,
                new SupersededSqlSchedulePauser(scheduleService, chatPlatformRegistry));
    }
}
