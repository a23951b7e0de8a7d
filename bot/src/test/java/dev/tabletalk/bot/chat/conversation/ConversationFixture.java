package dev.tabletalk.bot.chat.conversation;

import static org.awaitility.Awaitility.await;

import dev.tabletalk.bot.BotFixture;
import dev.tabletalk.core.presentation.ResultLabels;
import dev.tabletalk.core.semantic.KnowledgeBase;
import dev.tabletalk.core.semantic.VerifiedQuestion;
import dev.tabletalk.testkit.LoopbackChatPlatform;
import dev.tabletalk.testkit.LoopbackChatPlatform.ChatUserRole;
import dev.tabletalk.testkit.ScriptedModelServer;
import dev.tabletalk.testkit.TemporaryDatabase;
import dev.tabletalk.testkit.TestDatabaseFactory;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;

/// A workspace with a running bot and two databases. Every member may use `shop`. `finance` is restricted to the
/// accountants and to one channel.
final class ConversationFixture<C extends LoopbackChatPlatform> implements AutoCloseable {
    static final Instant NOW = Instant.parse("2027-01-02T09:00:00Z");
    static final String TOTAL_SQL = "SELECT sum(amount) AS total\nFROM orders";
    static final String BY_REGION_SQL =
            "SELECT c.region, sum(o.amount) AS total FROM orders o JOIN customers c ON c.id = o.customer_id GROUP BY c.region ORDER BY total DESC";
    static final String PAYROLL_SQL = "SELECT team, cost\nFROM payroll\nORDER BY cost DESC";

    private static final TemporaryDatabase DATA = TestDatabaseFactory.createDatabase(readSchemaScript());
    private static final int ACCOUNTANT_COUNT = 12;

    final C chat;
    final ScriptedModelServer model;
    final TemporaryDatabase state;
    /// A member of the finance channel who has no access to the `finance` database.
    final String unauthorizedMember;

    final String financeChannel;

    private final Iterator<String> unusedAccountants;
    private final AtomicInteger nameCounter = new AtomicInteger();
    private final BotFixture bot;

    ConversationFixture(C chat) {
        this.chat = chat;
        List<String> accountants =
                Stream.generate(this::createMember).limit(ACCOUNTANT_COUNT).toList();
        unusedAccountants = accountants.iterator();
        unauthorizedMember = createMember();
        financeChannel = createChannel(Stream.concat(accountants.stream(), Stream.of(unauthorizedMember))
                .toArray(String[]::new));
        bot = new BotFixture(formatDatabaseSections(accountants), chat)
                .withBuiltInKnowledge(
                        "shop",
                        new KnowledgeBase(
                                List.of(),
                                List.of(new VerifiedQuestion(
                                        "All-time takings", TOTAL_SQL, ResultLabels.NONE, "Vera"))));
        model = bot.getModel();
        state = bot.getStateDatabase();
        model.stubReply("total sales", ScriptedModelServer.createSqlReply(TOTAL_SQL));
        model.stubReply("by region", ScriptedModelServer.createSqlReply(BY_REGION_SQL));
        model.stubReply("payroll", ScriptedModelServer.createSqlReply(PAYROLL_SQL));
        bot.setClock(NOW);
        bot.startBot();
    }

    /// Creates a new member, so that tests do not share direct chats.
    String createMember() {
        return createUser(ChatUserRole.MEMBER, ZoneOffset.UTC);
    }

    String createUser(ChatUserRole role, ZoneId zone) {
        return chat.addUser("Person " + nameCounter.incrementAndGet(), role, zone);
    }

    String takeUnusedAccountant() {
        return unusedAccountants.next();
    }

    String createChannel(String... userIds) {
        return chat.addChannel("channel-" + nameCounter.incrementAndGet(), userIds);
    }

    String getLastPrompt() {
        return model.getLastRequest().getPromptText();
    }

    void awaitEmptyInbox() {
        await("the inbox is empty")
                .until(() -> state.queryRows("SELECT 1 FROM inbox WHERE job IS NOT NULL")
                        .isEmpty());
    }

    void restartBotAtTime(Instant now) {
        bot.setClock(now);
        bot.restartBot();
    }

    private String formatDatabaseSections(List<String> accountants) {
        return BotFixture.formatDatabaseSection("shop", DATA) + "hide_tables = [\"payroll\"]\n"
                + BotFixture.formatDatabaseSection("finance", DATA)
                + """
                access = "restricted"
                people = ["%s"]
                channels = ["%s"]
                """.formatted(String.join("\", \"", accountants), financeChannel);
    }

    @Override
    public void close() {
        bot.close();
        chat.close();
    }

    private static String readSchemaScript() {
        try {
            return Files.readString(Path.of("src/test/resources/conversation.sql"));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
