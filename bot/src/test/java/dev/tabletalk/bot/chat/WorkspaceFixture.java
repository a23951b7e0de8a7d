package dev.tabletalk.bot.chat;

import static java.util.Objects.requireNonNull;

import dev.tabletalk.bot.BotFixture;
import dev.tabletalk.core.execution.DatabaseLogin;
import dev.tabletalk.testkit.LoopbackChatPlatform;
import dev.tabletalk.testkit.LoopbackChatPlatform.ChatUserRole;
import dev.tabletalk.testkit.LoopbackChatPlatform.RenderedChatContent;
import dev.tabletalk.testkit.ScriptedModelServer;
import dev.tabletalk.testkit.TemporaryDatabase;
import dev.tabletalk.testkit.TestDatabaseFactory;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// A workspace with one user of each role and a running bot, with helper methods for the access and administration
/// tests.
public final class WorkspaceFixture implements AutoCloseable {
    public static final String QUESTION = "What is the total?";
    public static final String SHOP_TOTAL = "731";
    public static final String PAYROLL_TOTAL = "864";
    public static final String NO_ACCESS = "do not have access";

    /// The same query runs on `SHOP` and `PAYROLL`, so the total identifies which database answered.
    public static final TemporaryDatabase SHOP = TestDatabaseFactory.createDatabase("""
            CREATE TABLE orders (id int PRIMARY KEY, placed_on date, amount int, margin int);
            CREATE TABLE customers (id int PRIMARY KEY, email text);
            CREATE TABLE suppliers (id int PRIMARY KEY);
            INSERT INTO orders VALUES (1, '2026-01-05', 700, 70), (2, '2026-02-05', 31, 3);
            INSERT INTO customers VALUES (1, 'buyer@example.com');
            """);

    public static final TemporaryDatabase PAYROLL = TestDatabaseFactory.createDatabase("""
            CREATE TABLE orders (id int PRIMARY KEY, amount int);
            CREATE TABLE bonuses (id int PRIMARY KEY);
            INSERT INTO orders VALUES (1, 864);
            """);
    public static final String ALLOWED_HOST = "[workspaces]\ndatabase_hosts = [\"%s:%d\"]\n"
            .formatted(SHOP.getServer().host(), SHOP.getServer().port());

    public final LoopbackChatPlatform chat;
    public final String admin;
    public final String member;
    public final String secondMember;
    public final String guest;
    public final String externalUser;
    private @Nullable BotFixture bot;

    public WorkspaceFixture(LoopbackChatPlatform chat) {
        this.chat = chat;
        admin = chat.addUser("Admin", ChatUserRole.ADMIN, ZoneOffset.UTC);
        member = chat.addUser("Member", ChatUserRole.MEMBER, ZoneOffset.UTC);
        secondMember = chat.addUser("Colleague", ChatUserRole.MEMBER, ZoneOffset.UTC);
        guest = chat.addUser("Guest", ChatUserRole.GUEST, ZoneOffset.UTC);
        externalUser = chat.addUser("Outsider", ChatUserRole.OUTSIDER, ZoneOffset.UTC);
    }

    public void startBot(String tomlSections) {
        startBot(new BotFixture(tomlSections, chat));
    }

    public void startBot(BotFixture unstartedBot) {
        bot = unstartedBot.startBot();
        bot.getModel()
                .stubReply(QUESTION, ScriptedModelServer.createSqlReply("SELECT sum(amount) AS total FROM orders"));
    }

    public BotFixture getBot() {
        return requireNonNull(bot);
    }

    /// Sends `text` in the direct chat of `userId` and returns the bot's reply.
    public RenderedChatContent sendDirectMessage(String userId, String text) {
        chat.sendDirectMessage(userId, text);
        return chat.awaitPrivateReply(userId);
    }

    /// Opens the Home view, clicks the buttons with `labels` in order, and returns the last screen.
    public RenderedChatContent openScreen(String userId, String... labels) {
        RenderedChatContent screen = chat.openHomeView(userId);
        for (String label : labels) {
            screen = clickButton(userId, screen, label);
        }
        return screen;
    }

    public RenderedChatContent clickButton(String userId, RenderedChatContent screen, String label) {
        return chat.clickButton(userId, screen, label).orElseThrow();
    }

    public RenderedChatContent submitForm(String userId, RenderedChatContent form, Map<String, String> values) {
        Map<String, List<String>> lists = new HashMap<>();
        values.forEach((label, value) -> lists.put(label, List.of(value)));
        return chat.submitForm(userId, form, lists).orElseThrow();
    }

    /// Returns the connection form's values for `database`, in a mutable map.
    public static Map<String, String> buildConnectionFields(String name, TemporaryDatabase database) {
        DatabaseLogin login = DatabaseLogin.parse(database.getReaderUrl());
        return new HashMap<>(Map.of(
                "Name",
                name,
                "Host",
                login.addresses().getFirst().host(),
                "Port",
                String.valueOf(login.addresses().getFirst().port()),
                "Database",
                login.database(),
                "User",
                login.user(),
                "Password",
                login.password().plaintext(),
                "Encryption (TLS)",
                "Off"));
    }

    public RenderedChatContent addDatabase(String name, TemporaryDatabase database) {
        return submitForm(admin, openScreen(admin, "Add a database"), buildConnectionFields(name, database));
    }

    public RenderedChatContent setRestrictedAccess(String database, List<String> userIds, List<String> channels) {
        return submitAccessForm(database, "Restricted: only the people below", userIds, channels);
    }

    public RenderedChatContent setOpenAccess(String database, List<String> userIds, List<String> channels) {
        return submitAccessForm(database, "Open: every full member", userIds, channels);
    }

    public RenderedChatContent appointAdmins(String... userIds) {
        return chat.submitForm(admin, openScreen(admin, "Admins"), Map.of("Named admins", List.of(userIds)))
                .orElseThrow();
    }

    /// Returns every row of every table in the state database, as text.
    public String dumpStateDatabase() {
        return getBot().getStateDatabase().queryRows("""
                SELECT query_to_xml(format('SELECT t::text FROM %I t', tablename), false, false, '')::text
                FROM pg_tables WHERE schemaname = 'public'
                """).toString();
    }

    private RenderedChatContent submitAccessForm(
            String database, String mode, List<String> userIds, List<String> channels) {
        RenderedChatContent form = openScreen(admin, "Manage " + database, "Access");
        return chat.submitForm(
                        admin, form, Map.of("Who may ask", List.of(mode), "People", userIds, "Channels", channels))
                .orElseThrow();
    }

    @Override
    public void close() {
        if (bot != null) {
            bot.close();
        }
        chat.close();
    }
}
