package dev.tabletalk.bot.chat.inbox;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.tabletalk.bot.BotFixture;
import dev.tabletalk.bot.BotProcess;
import dev.tabletalk.bot.app.BotApplication;
import dev.tabletalk.bot.service.config.SettingsLoader;
import dev.tabletalk.testkit.LoopbackChatPlatform.ChatThreadAddress;
import dev.tabletalk.testkit.LoopbackChatPlatform.ChatUserRole;
import dev.tabletalk.testkit.ScriptedModelServer;
import dev.tabletalk.testkit.ScriptedModelServer.ScriptedResponse;
import dev.tabletalk.testkit.ScriptedModelServer.ScriptedTextResponse;
import dev.tabletalk.testkit.ScriptedModelServer.ScriptedTimeout;
import dev.tabletalk.testkit.TestDatabaseFactory;
import dev.tabletalk.testkit.slack.LoopbackSlack;
import io.zonky.test.db.postgres.embedded.EmbeddedPostgres;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// Tests that no acknowledged question is lost when a bot process is killed or the state database restarts.
class InboxCrashRecoveryTest {
    private static final int QUESTION_COUNT = 50;
    private static final String DATABASE_SECTION = BotFixture.formatDatabaseSection(
            "shop",
            TestDatabaseFactory.createDatabase("CREATE TABLE orders (amount int); INSERT INTO orders VALUES (731)"));
    private static final ScriptedResponse ANSWER =
            new ScriptedTextResponse(ScriptedModelServer.createSqlReply("SELECT sum(amount) AS total FROM orders"));

    private final LoopbackSlack slack = new LoopbackSlack();
    private final String ana = slack.addUser("Ana", ChatUserRole.MEMBER, ZoneOffset.UTC);
    private final String channel = slack.addChannel("sales", ana);

    private final List<EmbeddedPostgres> servers = new ArrayList<>();

    @AfterEach
    void stopServers() throws IOException {
        slack.close();
        for (EmbeddedPostgres server : servers.reversed()) {
            server.close();
        }
    }

    @Test
    void answersAndCountsEachQuestionOnceAfterReplicaIsKilled(@TempDir Path directory) throws IOException {
        try (var survivingReplica = new BotFixture(
                        DATABASE_SECTION + "[limits]\nworkspace_per_day = " + QUESTION_COUNT
                                + "\nuser_per_minute = 1000\n",
                        slack);
                var killedReplica = new BotProcess(survivingReplica.formatSettings(), directory)) {
            ScriptedModelServer model = survivingReplica.getModel();
            model.setFallbackResponder(_ -> new ScriptedTimeout());
            slack.connectToBot(killedReplica.awaitPort());
            List<ChatThreadAddress> threads = IntStream.range(0, QUESTION_COUNT)
                    .mapToObj(n -> slack.mentionBot(ana, channel, "sales, take " + n))
                    .toList();
            await("the model has received every question").until(() -> model.getCallCount() >= QUESTION_COUNT);

            killedReplica.killProcess();
            model.setFallbackResponder(_ -> ANSWER);
            survivingReplica.startBot();

            assertThat(threads)
                    .allSatisfy(thread ->
                            assertThat(slack.awaitReply(thread).getText()).contains("731"));
            await("the inbox is empty")
                    .until(() -> survivingReplica
                            .getStateDatabase()
                            .queryRows("SELECT 1 FROM inbox WHERE job IS NOT NULL")
                            .isEmpty());
            assertThat(slack.getChannelMessages(channel)).hasSize(QUESTION_COUNT);
        }
    }

    @Test
    void answersQuestionAcrossStateDatabaseRestart(@TempDir Path directory) throws IOException {
        var modelReply = new CompletableFuture<ScriptedResponse>();
        EmbeddedPostgres firstServer = createStateServerBuilder(directory).start();
        String stateSection =
                "[state]\nurl = \"postgresql://postgres:unused@127.0.0.1:%d/postgres\"\nencryption_key = \"%s\"\n"
                        .formatted(firstServer.getPort(), "k".repeat(32));
        servers.add(firstServer);
        try (var model = new ScriptedModelServer();
                var bot = BotApplication.startApplication(
                        SettingsLoader.parse("[server]\nport = 0\n" + stateSection + DATABASE_SECTION
                                + model.getSettingsToml() + slack.getSettingsToml()),
                        Clock.systemUTC(),
                        Map.of())) {
            model.setFallbackResponder(_ -> modelReply.join());
            slack.connectToBot(bot.getPort());
            ChatThreadAddress thread = slack.mentionBot(ana, channel, "sales");
            await("the model has received the question").until(() -> model.getCallCount() == 1);

            firstServer.close();
            modelReply.complete(ANSWER);

            servers.add(createStateServerBuilder(directory)
                    .setPort(firstServer.getPort())
                    .start());
            assertThat(slack.awaitReply(thread).getText()).contains("731");
            slack.sendFollowUp(ana, thread, "and again?");
            assertThat(slack.awaitReply(thread).getText()).contains("731");
        }
        assertThat(slack.getChannelMessages(channel)).hasSize(2);
    }

    private static EmbeddedPostgres.Builder createStateServerBuilder(Path directory) {
        return EmbeddedPostgres.builder()
                .setDataDirectory(directory.resolve("data"))
                .setCleanDataDirectory(false)
                .setPGStartupWait(Duration.ofMinutes(1));
    }
}
