package dev.tabletalk.bot.app;

import dev.tabletalk.bot.adapter.ChatPlatformAdapter;
import dev.tabletalk.bot.adapter.http.HealthApi;
import dev.tabletalk.bot.adapter.http.QueryApi;
import dev.tabletalk.bot.adapter.http.WebServer;
import dev.tabletalk.bot.adapter.slack.SlackAdapter;
import dev.tabletalk.bot.adapter.slack.web.SlackInstallationStore;
import dev.tabletalk.bot.adapter.teams.TeamsAdapter;
import dev.tabletalk.bot.chat.platform.ChatPlatformRegistry;
import dev.tabletalk.bot.service.config.ApplicationSettings;
import dev.tabletalk.bot.service.config.DatabaseSettings;
import dev.tabletalk.bot.service.identity.WorkspaceId;
import dev.tabletalk.bot.service.knowledge.file.KnowledgeFileRegistry;
import dev.tabletalk.bot.service.ratelimit.DistributedModelBudget;
import dev.tabletalk.bot.service.ratelimit.TokenBucketStore;
import dev.tabletalk.bot.service.state.StateDatabase;
import dev.tabletalk.bot.service.telemetry.LogSafeValue;
import dev.tabletalk.bot.service.telemetry.TelemetryRecorder;
import dev.tabletalk.core.engine.QueryEngine;
import dev.tabletalk.core.llm.LanguageModel;
import dev.tabletalk.core.llm.ModelGateway;
import dev.tabletalk.core.llm.ModelProviderClient;
import dev.tabletalk.core.semantic.KnowledgeBase;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// The running bot and HTTP API.
public final class BotApplication implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(BotApplication.class);

    private static final Duration HTTP_DRAIN_TIMEOUT = Duration.ofSeconds(20);

    /// Closed in reverse order of registration, so that no component stops before its dependents.
    private final Deque<AutoCloseable> resources = new ArrayDeque<>();

    private final AtomicBoolean stopping = new AtomicBoolean();
    private int port;

    private BotApplication() {}

    /// Starts the application and returns once it accepts questions. Throws [OperatorConfigurationException] if
    /// startup fails.
    ///
    /// @param builtInKnowledge the knowledge shipped with a database, by database id
    public static BotApplication startApplication(
            ApplicationSettings settings, Clock clock, Map<String, KnowledgeBase> builtInKnowledge) {
        var botApplication = new BotApplication();
        try {
            botApplication.startComponents(settings, clock, builtInKnowledge);
            return botApplication;
        } catch (RuntimeException e) {
            botApplication.close();
            throw e;
        }
    }

    public int getPort() {
        return port;
    }

    private void startComponents(
            ApplicationSettings settings, Clock clock, Map<String, KnowledgeBase> builtInKnowledge) {
        var knowledgeFiles = new KnowledgeFileRegistry(settings.databases());
        TelemetryRecorder telemetryRecorder = registerResource(new TelemetryRecorder());
        StateDatabase state = registerResource(StateDatabase.openDatabase(settings));
        var buckets = new TokenBucketStore(state, clock);
        Optional<LanguageModel> model = LanguageModelFactory.createModel(
                settings,
                (section, provider) -> new ModelGateway(
                        telemetryRecorder.instrumentModel(section, provider, new ModelProviderClient(provider)),
                        new DistributedModelBudget(buckets, section, provider)));
        Function<DatabaseSettings, QueryEngine> createQueryEngine = database -> new QueryEngine(
                database.login(),
                database.policy(),
                settings.limits(),
                model,
                settings.modelRole(),
                telemetryRecorder.createQueryObserver(database.id()));

        Map<DatabaseSettings, QueryEngine> operatorEngines = new LinkedHashMap<>();
        settings.databases()
                .forEach(
                        database -> operatorEngines.put(database, registerResource(createQueryEngine.apply(database))));
        operatorEngines.forEach(
                (database, queryEngine) -> Thread.startVirtualThread(() -> warmUpDatabase(database.id(), queryEngine)));
        Function<DatabaseSettings, QueryEngine> queryEngineFactory = database ->
                Objects.requireNonNullElseGet(operatorEngines.get(database), () -> createQueryEngine.apply(database));
        var sharedDependencies =
                new SharedDependencies(settings, clock, state, queryEngineFactory, builtInKnowledge, knowledgeFiles);

        List<String> allowedWorkspaceIds = settings.workspaces().allowedIds();
        List<ChatPlatformAdapter> adapters = Stream.<ChatPlatformAdapter>concat(
                        settings.slack().stream()
                                .map(slack -> new SlackAdapter(
                                        slack, allowedWorkspaceIds, new SlackInstallationStore(state))),
                        settings.teams().stream()
                                .map(teams -> new TeamsAdapter(teams, allowedWorkspaceIds, state, clock)))
                .toList();
        var chatPlatformRegistry = new ChatPlatformRegistry(adapters.stream()
                .collect(Collectors.toMap(ChatPlatformAdapter::getPlatformKind, ChatPlatformAdapter::getPlatform)));
        SharedServicesModule services =
                registerResource(new SharedServicesModule(sharedDependencies, chatPlatformRegistry));
        var chatModule = new ChatModule(sharedDependencies, services, chatPlatformRegistry);
        // Adapters are registered twice: they close before the drain, to stop accepting messages, and after it, to
        // finish sending the last charts.
        adapters.forEach(this::registerResource);
        registerResource(chatModule);
        adapters.forEach(this::registerResource);

        WorkspaceId apiWorkspace = services.workspaceLoader.resolveApiWorkspace();
        List<BooleanSupplier> databaseHealthChecks = operatorEngines.values().stream()
                .<BooleanSupplier>map(
                        queryEngine -> () -> queryEngine.checkHealth().isEmpty())
                .toList();
        var webServer = new WebServer(telemetryRecorder.getMetrics(), HTTP_DRAIN_TIMEOUT, routes -> {
            new QueryApi(settings.server().apiToken(), apiWorkspace, services.apiQueryService).registerRoutes(routes);
            new HealthApi(databaseHealthChecks, () -> isStateDatabaseReachable(state)).registerRoutes(routes);
            adapters.forEach(adapter -> adapter.startListening(chatModule.getChatEventHandler(), routes));
        });
        chatModule.startBackgroundTasks();
        port = webServer.startListening(settings.server());
        registerResource(webServer);
        LOG.info("Listening on port {}", port);
    }

    /// Connects to and profiles a database, and logs a warning on failure. Runs in the background, so that a slow
    /// or broken database does not delay questions to the others.
    private static void warmUpDatabase(String databaseId, QueryEngine queryEngine) {
        queryEngine
                .checkHealth()
                .ifPresent(problem -> LOG.warn(
                        "Database {} is unavailable (problem code {}). Run `tabletalk doctor` for the fix.",
                        new LogSafeValue(databaseId),
                        problem.code()));
    }

    private static boolean isStateDatabaseReachable(StateDatabase state) {
        try (Connection connection = state.getDataSource().getConnection()) {
            return connection.isValid(2);
        } catch (SQLException _) {
            return false;
        }
    }

    private <T extends AutoCloseable> T registerResource(T resource) {
        resources.push(resource);
        return resource;
    }

    /// Stops accepting questions, waits for those in flight, and closes all resources.
    @Override
    public void close() {
        if (stopping.getAndSet(true)) {
            return;
        }

        for (AutoCloseable resource : resources) {
            try {
                resource.close();
            } catch (Exception e) {
                LOG.warn(
                        "Failed to close {} during shutdown",
                        resource.getClass().getName(),
                        e);
            }
        }
    }
}
