package dev.tabletalk.bot;

import static java.util.stream.Collectors.joining;

import dev.tabletalk.bot.app.BotApplication;
import dev.tabletalk.bot.service.config.SettingsLoader;
import dev.tabletalk.core.semantic.KnowledgeBase;
import dev.tabletalk.testkit.LoopbackChatPlatform;
import dev.tabletalk.testkit.ScriptedModelServer;
import dev.tabletalk.testkit.TemporaryDatabase;
import dev.tabletalk.testkit.TestDatabaseFactory;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/// Runs the whole application in this JVM, with its own state database and a scripted model.
public final class BotFixture implements AutoCloseable {
    private static final String HIGH_RATE_LIMITS = """
            [limits]
            user_per_minute = 100000
            workspace_per_minute = 100000
            workspace_per_day = 1000000
            """;

    public static final String API_TOKEN = "test-api-token";

    private final ScriptedModelServer model = new ScriptedModelServer();
    private final TemporaryDatabase state = TestDatabaseFactory.createDatabase("");
    private final SettableClock clock = new SettableClock();
    private final List<BotApplication> replicas = new ArrayList<>();
    private final String tomlSections;
    private final List<LoopbackChatPlatform> chats;
    private Map<String, KnowledgeBase> knowledge = Map.of();
    private String apiWorkspace = "";

    /// Creates the fixture. `tomlSections` holds extra settings, such as databases. `HIGH_RATE_LIMITS` applies
    /// unless it contains `[limits]`.
    public BotFixture(String tomlSections, LoopbackChatPlatform... chats) {
        this.tomlSections = tomlSections;
        this.chats = List.of(chats);
    }

    /// Returns the TOML section for a database, to which more keys may be appended.
    public static String formatDatabaseSection(String id, TemporaryDatabase database) {
        return "[databases.%s]\nurl = \"%s\"\n".formatted(id, database.getReaderUrl());
    }

    public BotFixture withBuiltInKnowledge(String databaseId, KnowledgeBase builtIn) {
        knowledge = Map.of(databaseId, builtIn);
        return this;
    }

    public BotFixture withApiWorkspace(String workspaceId) {
        apiWorkspace = workspaceId;
        return this;
    }

    /// Returns the complete settings file, which a child process can also use.
    public String formatSettings() {
        return String.join(
                "\n",
                "[server]\nport = 0\napi_token = \"%s\"".formatted(API_TOKEN),
                apiWorkspace.isEmpty() ? "" : "api_workspace = '%s'".formatted(apiWorkspace),
                "[state]\nurl = \"%s\"\nencryption_key = \"%s\""
                        .formatted(state.getOwnerUrl(), "a test key that is long enough to be accepted"),
                model.getSettingsToml(),
                tomlSections.contains("[limits]") ? "" : HIGH_RATE_LIMITS,
                tomlSections,
                chats.stream().map(LoopbackChatPlatform::getSettingsToml).collect(joining("\n")));
    }

    public BotFixture startBot() {
        int port = addReplica();
        chats.forEach(chat -> chat.connectToBot(port));
        return this;
    }

    /// Starts another replica on the same state database and returns its port.
    public int addReplica() {
        replicas.add(BotApplication.startApplication(SettingsLoader.parse(formatSettings()), clock, knowledge));
        return replicas.getLast().getPort();
    }

    public void stopReplicas() {
        replicas.forEach(BotApplication::close);
        replicas.clear();
    }

    public void restartBot() {
        stopReplicas();
        startBot();
    }

    public int getPort() {
        return replicas.getFirst().getPort();
    }

    public ScriptedModelServer getModel() {
        return model;
    }

    public TemporaryDatabase getStateDatabase() {
        return state;
    }

    /// Sets the application's clock to `instant`, from which it keeps advancing.
    public void setClock(Instant instant) {
        clock.offset = Duration.between(Instant.now(), instant);
    }

    @Override
    public void close() {
        stopReplicas();
        model.close();
    }

    private static final class SettableClock extends Clock {
        private volatile Duration offset = Duration.ZERO;

        @Override
        public Instant instant() {
            return Instant.now().plus(offset);
        }

        @Override
        public ZoneId getZone() {
            return ZoneOffset.UTC;
        }

        @Override
        public Clock withZone(ZoneId zone) {
            return Clock.offset(Clock.system(zone), offset);
        }
    }
}
