package dev.tabletalk.bot.chat.admin;

import static dev.tabletalk.bot.BotFixture.formatDatabaseSection;
import static dev.tabletalk.bot.chat.WorkspaceFixture.ALLOWED_HOST;
import static dev.tabletalk.bot.chat.WorkspaceFixture.NO_ACCESS;
import static dev.tabletalk.bot.chat.WorkspaceFixture.PAYROLL;
import static dev.tabletalk.bot.chat.WorkspaceFixture.PAYROLL_TOTAL;
import static dev.tabletalk.bot.chat.WorkspaceFixture.QUESTION;
import static dev.tabletalk.bot.chat.WorkspaceFixture.SHOP;
import static dev.tabletalk.bot.chat.WorkspaceFixture.SHOP_TOTAL;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.NamedCsvRecord;
import dev.tabletalk.bot.chat.WorkspaceFixture;
import dev.tabletalk.core.execution.DatabaseLogin;
import dev.tabletalk.testkit.LoopbackChatPlatform;
import dev.tabletalk.testkit.LoopbackChatPlatform.RenderedChatContent;
import dev.tabletalk.testkit.ScriptedModelServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/// Tests of each admin workflow that must pass on every platform.
abstract class WorkspaceAdminContract {
    private static final String PASSWORD =
            DatabaseLogin.parse(PAYROLL.getReaderUrl()).password().plaintext();

    private final LoopbackChatPlatform chat;
    private final WorkspaceFixture fixture;
    private final String admin;
    private final String member;

    WorkspaceAdminContract(LoopbackChatPlatform chat) {
        this.chat = chat;
        fixture = new WorkspaceFixture(chat);
        admin = fixture.admin;
        member = fixture.member;
    }

    @AfterEach
    void closeFixture() {
        fixture.close();
    }

    @Test
    void showsOnlyAccessibleDatabasesInHomeAndHelp() {
        fixture.startBot(formatDatabaseSection("shop", SHOP) + "hide_tables = [\"suppliers\"]\n"
                + formatDatabaseSection("payroll", PAYROLL)
                + "access = \"restricted\"\npeople = [\"%s\"]".formatted(fixture.secondMember));

        for (RenderedChatContent screen :
                List.of(chat.openHomeView(member), fixture.sendDirectMessage(member, "Help?"))) {
            assertThat(screen.getText()).contains("shop holds orders and customers", "Number of orders by month");
            assertThat(screen.getRawPayload()).doesNotContain("payroll", "bonuses", "suppliers", "Administration");
        }
        assertThat(chat.openHomeView(fixture.secondMember).getText()).contains("payroll holds", "bonuses");
        assertThat(chat.openHomeView(fixture.guest).getText())
                .contains("no database to ask about")
                .doesNotContain("shop");

        String channel = chat.addChannel("general", admin, member, fixture.secondMember);
        chat.mentionBot(fixture.secondMember, channel, "help");
        assertThat(chat.awaitPrivateReply(fixture.secondMember).getText()).contains("payroll holds");
        assertThat(chat.getChannelMessages(channel))
                .noneMatch(message -> message.getRawPayload().contains("payroll"));

        assertThat(fixture.sendDirectMessage(admin, "admin").getButtonLabels())
                .contains("Manage payroll", "Rate limits");
        assertThat(fixture.sendDirectMessage(member, "admin").getText())
                .contains(AdministrationFeature.ADMINS_ONLY_MESSAGE);
        assertThat(fixture.getBot().getModel().getCallCount()).isZero();
    }

    @Test
    void supportsAddingTestingEditingAndRemovingDatabase() {
        fixture.startBot(ALLOWED_HOST);
        assertThat(fixture.sendDirectMessage(member, QUESTION).getText()).contains("no database yet");

        RenderedChatContent added = fixture.addDatabase("Pay", PAYROLL);
        assertThat(added.getText()).contains("The connection works", "Restricted to 1 person");
        assertThat(fixture.sendDirectMessage(admin, QUESTION).getText()).contains(PAYROLL_TOTAL);
        assertThat(fixture.sendDirectMessage(member, QUESTION).getText()).contains(NO_ACCESS);

        fixture.getBot().restartBot();
        assertThat(fixture.openScreen(admin, "Manage Pay", "Test connection").getText())
                .contains("works", "2 tables");

        RenderedChatContent form = fixture.openScreen(admin, "Manage Pay", "Edit connection");
        RenderedChatContent renamed = fixture.submitForm(admin, form, Map.of("Name", "Sales"));
        assertThat(renamed.getText()).contains("The connection works");
        assertThat(List.of(
                        added.getRawPayload(),
                        form.getRawPayload(),
                        renamed.getRawPayload(),
                        fixture.dumpStateDatabase()))
                .noneMatch(text -> text.contains(PASSWORD));
        assertThat(fixture.dumpStateDatabase()).contains(PAYROLL.getReaderRole());

        fixture.submitForm(
                admin,
                fixture.openScreen(admin, "Manage Sales", "Edit connection"),
                WorkspaceFixture.buildConnectionFields("Sales", SHOP));
        RenderedChatContent answer = fixture.sendDirectMessage(admin, QUESTION);
        assertThat(answer.getText()).contains(SHOP_TOTAL);

        assertThat(fixture.sendDirectMessage(admin, "define takings: all orders")
                        .getText())
                .contains("From now on");
        assertThat(fixture.openScreen(admin, "Manage Sales", "Remove", "Remove it")
                        .getText())
                .contains("Removed Sales");
        assertThat(fixture.dumpStateDatabase()).doesNotContain("sealedPassword");
        assertThat(fixture.getBot().getStateDatabase().queryRows("SELECT 1 FROM knowledge"))
                .isEmpty();

        // A new database with the same name has a different id, so it gives no access to the removed database's
        // answers.
        fixture.addDatabase("Sales", PAYROLL);
        assertThat(fixture.clickButton(admin, answer, "Show SQL and trace").getRawPayload())
                .doesNotContain("sum(amount)");
    }

    @Test
    void requiresAllowedHostAndReadOnlyLoginInConnectionForm() {
        fixture.startBot(ALLOWED_HOST + formatDatabaseSection("shop", SHOP));
        String host = PAYROLL.getServer().host();
        RenderedChatContent form = fixture.openScreen(admin, "Add a database");
        BiFunction<String, String, String> submitWithField = (field, value) -> {
            Map<String, String> fields = WorkspaceFixture.buildConnectionFields("Pay", PAYROLL);
            fields.put(field, value);
            return fixture.submitForm(admin, form, fields).getText();
        };

        assertThat(submitWithField.apply("Host", "db.invalid")).contains("has not allowed");
        assertThat(submitWithField.apply("Port", "1")).contains("has not allowed");
        for (String invalidHost : List.of(
                host + ",db.invalid", host + ":5432", host + "/x?loggerFile=y", "postgresql://" + host, "a@" + host)) {
            assertThat(submitWithField.apply("Host", invalidHost))
                    .as(invalidHost)
                    .contains("one host name");
        }
        assertThat(submitWithField.apply("Port", PAYROLL.getServer().port() + ",5433"))
                .contains("from 1 to 65535");
        assertThat(submitWithField.apply("Database", PAYROLL.getName() + "?sslmode=disable"))
                .contains("no database named");
        assertThat(submitWithField.apply("User", PAYROLL.getReaderRole() + "\0options\0-c role=postgres"))
                .contains("on one line");
        assertThat(submitWithField.apply("Encryption (TLS)", "Required, with any certificate"))
                .contains("TLS connection");
        assertThat(submitWithField.apply("Name", "SHOP")).contains("Another database has this name");
        assertThat(submitWithField.apply(
                        "Database", fixture.getBot().getStateDatabase().getName()))
                .contains("the bot's own database");

        Map<String, String> superuserFields = WorkspaceFixture.buildConnectionFields("Pay", PAYROLL);
        superuserFields.putAll(Map.of(
                "User",
                PAYROLL.getServer().user(),
                "Password",
                PAYROLL.getServer().password()));
        assertThat(fixture.submitForm(admin, form, superuserFields).getText()).contains("superuser");
        assertThat(chat.openHomeView(admin).getButtonLabels()).doesNotContain("Manage Pay");

        fixture.addDatabase("Pay", PAYROLL);
        RenderedChatContent editForm = fixture.openScreen(admin, "Manage Pay", "Edit connection");
        Map.of(
                        "User",
                        SHOP.getReaderRole(),
                        "Database",
                        SHOP.getName(),
                        "Host",
                        "db.invalid",
                        "Encryption (TLS)",
                        "Required, with any certificate")
                .forEach((field, value) -> assertThat(fixture.submitForm(admin, editForm, Map.of(field, value))
                                .getText())
                        .as(field)
                        .contains("password again"));
    }

    @Test
    void savesConnectionWhenServerIsUnresponsive() throws IOException {
        try (var unresponsiveServer = new ServerSocket(0, 50, InetAddress.getLoopbackAddress())) {
            fixture.startBot("[workspaces]\ndatabase_hosts = [\"127.0.0.1\"]\n");
            Map<String, String> fields = WorkspaceFixture.buildConnectionFields("Slow", SHOP);
            fields.putAll(Map.of("Host", "127.0.0.1", "Port", String.valueOf(unresponsiveServer.getLocalPort())));

            assertThat(fixture.submitForm(admin, fixture.openScreen(admin, "Add a database"), fields)
                            .getText())
                    .contains("has not answered yet");
        }
    }

    @Test
    void refusesNewDatabaseWhenHostAllowListIsEmpty() {
        fixture.startBot("");
        assertThat(fixture.openScreen(admin, "Add a database").getText()).contains("must first allow");
    }

    @Test
    void appliesDataSettingsToNextQuestion() {
        fixture.startBot(ALLOWED_HOST);
        fixture.addDatabase("Shop", SHOP);
        fixture.getBot()
                .getModel()
                .stubReply("margin", ScriptedModelServer.createSqlReply("SELECT sum(margin) AS total FROM orders"));
        assertThat(fixture.sendDirectMessage(admin, "Total margin?").getText()).contains("73");
        assertThat(fixture.openScreen(admin, "Manage Shop", "What is hidden").getText())
                .contains("Hidden by default", "customers.email");

        RenderedChatContent form = fixture.openScreen(admin, "Manage Shop", "Data settings");
        assertThat(fixture.submitForm(admin, form, Map.of("Time zone", "UTC+2", "Columns to show", "a.".repeat(1000)))
                        .getText())
                .contains("Give a zone", "up to 200 characters");
        assertThat(fixture.submitForm(
                                admin, form, Map.of("Hidden columns", "orders.margn", "Hidden tables", "supplier"))
                        .getText())
                .contains("column orders.margn, which this database does not have", "table supplier, which");

        RenderedChatContent saved = fixture.submitForm(
                admin,
                form,
                Map.of(
                        "Sampling", "Off: no stored values",
                        "Hidden tables", " public.suppliers\r\n",
                        "Hidden columns", "Orders.Margin, orders.placed_on",
                        "Columns to show", "customers.email",
                        "Time zone", "america/new york",
                        "Fiscal year starts in", "February"));
        assertThat(saved.getText()).contains("Off", "America/New_York", "February");
        assertThat(fixture.openScreen(admin, "Manage Shop", "What is hidden").getText())
                .contains("public.suppliers (whole table)", "public.orders.margin", "public.orders.placed_on")
                .doesNotContain("email");

        fixture.sendDirectMessage(admin, "start over");
        assertThat(fixture.sendDirectMessage(admin, "Total margin?").getText())
                .contains("not allowed to show")
                .doesNotContain("73");
        assertThat(fixture.getBot().getModel().getLastRequest().getPromptText())
                .contains("February", "email")
                .doesNotContain("suppliers", "placed_on");
    }

    @Test
    void allowsOnlyStricterSettingsOnOperatorDatabase() {
        String listed = chat.addChannel("finance", admin, member);
        String unlisted = chat.addChannel("general", admin, member);
        fixture.startBot(formatDatabaseSection("shop", SHOP) + """
                hide_tables = ["suppliers"]
                allow_columns = ["customers.email"]
                access = "restricted"
                people = ["%s", "%s"]
                channels = ["%s"]
                """.formatted(admin, member, listed));

        assertThat(fixture.openScreen(admin, "Manage shop").getButtonLabels())
                .doesNotContain("Edit connection", "Remove");
        assertThat(fixture.openScreen(admin, "Manage shop", "Access").getRawPayload())
                .doesNotContain("Open: every");
        assertThat(fixture.setRestrictedAccess("shop", List.of(fixture.secondMember), List.of(unlisted))
                        .getText())
                .contains("take people off", "take channels off");

        RenderedChatContent form = fixture.openScreen(admin, "Manage shop", "Data settings");
        assertThat(form.getRawPayload()).doesNotContain("Full:", "Columns to show");
        fixture.submitForm(admin, form, Map.of("Hidden columns", "customers.email"));
        assertThat(fixture.openScreen(admin, "Manage shop", "What is hidden").getText())
                .contains("suppliers", "customers.email");

        assertThat(fixture.sendDirectMessage(member, QUESTION).getText()).contains(SHOP_TOTAL);
        fixture.setRestrictedAccess("shop", List.of(admin), List.of());
        assertThat(fixture.sendDirectMessage(member, QUESTION).getText()).contains(NO_ACCESS);
    }

    @Test
    void rejectsStaleFormThatRestoresRevokedGrant() {
        fixture.startBot(formatDatabaseSection("shop", SHOP));
        fixture.setRestrictedAccess("shop", List.of(member), List.of());
        RenderedChatContent staleForm = fixture.openScreen(admin, "Manage shop", "Access");
        fixture.setRestrictedAccess("shop", List.of(), List.of());

        assertThat(fixture.submitForm(admin, staleForm, Map.of()).getText()).contains("Nothing was saved");
        assertThat(fixture.sendDirectMessage(member, QUESTION).getText()).contains(NO_ACCESS);
    }

    @Test
    void selectsChannelDatabaseThenDefaultDatabaseThenAsksUser() {
        fixture.startBot(formatDatabaseSection("shop", SHOP) + formatDatabaseSection("payroll", PAYROLL));
        String general = chat.addChannel("general", admin, member);
        String peopleChannel = chat.addChannel("people", admin, member);

        assertThat(chat.awaitReply(chat.mentionBot(member, general, QUESTION)).getButtonLabels())
                .containsExactly("shop", "payroll");

        fixture.submitForm(admin, fixture.openScreen(admin, "Default database"), Map.of("Database", "shop"));
        fixture.submitForm(
                admin,
                fixture.openScreen(admin, "Manage payroll", "Default in channels"),
                Map.of("Channels", peopleChannel));
        assertThat(chat.awaitReply(chat.mentionBot(member, general, QUESTION)).getText())
                .contains(SHOP_TOTAL);
        assertThat(chat.awaitReply(chat.mentionBot(member, peopleChannel, QUESTION))
                        .getText())
                .contains(PAYROLL_TOTAL);

        // The default database must not answer, because readers would attribute its figure to this channel's database.
        fixture.setRestrictedAccess("payroll", List.of(admin), List.of(peopleChannel));
        chat.mentionBot(member, peopleChannel, QUESTION);
        assertThat(chat.awaitPrivateReply(member).getText()).contains(NO_ACCESS);
    }

    @Test
    void boundsRateLimitsAndAppliesThemImmediately() {
        fixture.startBot("[limits]\nuser_per_minute = 5\n" + formatDatabaseSection("shop", SHOP));
        String channel = chat.addChannel("general", admin, member);
        String perUserLabel = "Each person, per minute";

        for (String invalidValue : List.of("6", "0", "-1", "two", "1.5", "99999999999999999999")) {
            assertThat(fixture.submitForm(
                                    admin, fixture.openScreen(admin, "Rate limits"), Map.of(perUserLabel, invalidValue))
                            .getText())
                    .as(invalidValue)
                    .contains("from 1 to 5.");
        }
        fixture.submitForm(
                admin,
                fixture.openScreen(admin, "Rate limits"),
                Map.of(perUserLabel, "1", "Whole workspace, per day", "1,000"));
        assertThat(chat.awaitReply(chat.mentionBot(member, channel, QUESTION)).getText())
                .contains(SHOP_TOTAL);

        fixture.getBot().restartBot();
        chat.mentionBot(member, channel, QUESTION);
        assertThat(chat.awaitPrivateReply(member).getText()).containsPattern("Try again in \\d+ seconds?");
        assertThat(fixture.getBot().getModel().getCallCount()).isOne();
        assertThat(chat.getChannelMessages(channel)).hasSize(1);

        fixture.submitForm(admin, fixture.openScreen(admin, "Rate limits"), Map.of(perUserLabel, "2"));
        assertThat(chat.awaitReply(chat.mentionBot(member, channel, QUESTION)).getText())
                .contains(SHOP_TOTAL);
    }

    @Test
    void reportsActivityInUsageScreenAndAuditLog() {
        fixture.startBot(formatDatabaseSection("shop", SHOP));
        String formula = "=HYPERLINK(\"x\"), please";
        fixture.sendDirectMessage(member, QUESTION);
        fixture.sendDirectMessage(fixture.secondMember, formula);
        fixture.sendDirectMessage(fixture.guest, QUESTION);
        fixture.setRestrictedAccess("shop", List.of(member), List.of());

        assertThat(fixture.openScreen(admin, "Usage", "Last 24 hours").getText().replaceAll("[\\s*:]+", " "))
                .contains(
                        "Questions 3",
                        "Answered 1",
                        "Failed 1",
                        "No access 1",
                        "Input tokens 100 (60 cached)",
                        "Output tokens 20",
                        "shop 2 questions",
                        "Model rejected 1");

        fixture.submitForm(admin, fixture.openScreen(admin, "Audit log"), Map.of());
        String csv = new String(chat.awaitPrivateReply(admin).getFileContent().orElseThrow(), UTF_8);
        List<NamedCsvRecord> rows =
                CsvReader.builder().ofNamedCsvRecord(csv).stream().toList();
        assertThat(rows)
                .map(row -> Stream.of("Person", "Database", "Question or action", "Status", "Rows")
                        .map(row::getField)
                        .collect(joining(" | ")))
                .containsExactly(
                        "Member | shop | What is the total? | answered | 1",
                        "Colleague | shop | '" + formula + " | failed | ",
                        "Guest |  | What is the total? | denied | ",
                        "Admin | shop | Set access: restricted; people: " + member + "; channels: none | done | ",
                        "Admin |  | Exported the audit log: Last 30 days | done | ");
        assertThat(rows.getFirst().getField("SQL")).contains("sum(amount)");
        assertThat(rows.getFirst().getField("Channel id")).isNotEmpty();

        fixture.getBot().setClock(Instant.now().plus(Duration.ofDays(91)));
        fixture.getBot().restartBot();
        await("only CHANGE entries remain in audit_log")
                .until(() -> fixture.getBot()
                        .getStateDatabase()
                        .queryRows("SELECT DISTINCT kind FROM audit_log")
                        .equals(List.of(List.of("CHANGE"))));
    }

    @Test
    void requiresPlatformAdminToAppointAndFullMemberAsAppointee() {
        fixture.startBot(formatDatabaseSection("shop", SHOP));
        fixture.appointAdmins(member, fixture.guest, fixture.externalUser);

        assertThat(fixture.submitForm(
                                member, fixture.openScreen(member, "Default database"), Map.of("Database", "shop"))
                        .getText())
                .contains("Saved");
        assertThat(fixture.openScreen(member, "Admins").getText()).contains("own admins and owners can name");
        assertThat(fixture.submitForm(
                                member,
                                fixture.openScreen(admin, "Admins"),
                                Map.of("Named admins", fixture.secondMember))
                        .getText())
                .contains("own admins and owners can name");
        for (String person : List.of(fixture.guest, fixture.externalUser, fixture.secondMember)) {
            assertThat(fixture.clickButton(person, chat.openHomeView(admin), "Usage")
                            .getText())
                    .contains(AdministrationFeature.ADMINS_ONLY_MESSAGE);
        }
    }

    @Test
    void rejectsFormerAdminOnEveryButtonAndForm() {
        fixture.startBot(ALLOWED_HOST);
        fixture.addDatabase("Pay", PAYROLL);
        fixture.appointAdmins(member);
        List<RenderedChatContent> views = Stream.of(
                        "", "Usage", "Manage Pay", "Manage Pay/What is hidden", "Manage Pay/Remove")
                .map(this::openScreenAsMember)
                .toList();
        List<RenderedChatContent> forms = Stream.of(
                        "Default database",
                        "Rate limits",
                        "Audit log",
                        "Manage Pay/Access",
                        "Manage Pay/Data settings",
                        "Manage Pay/Default in channels",
                        "Manage Pay/Edit connection")
                .map(this::openScreenAsMember)
                .toList();
        RenderedChatContent addDatabaseForm = openScreenAsMember("Add a database");
        fixture.appointAdmins();
        String stateQuery = "SELECT revision, (SELECT count(*) FROM audit_log) FROM workspaces";
        var initialState = fixture.getBot().getStateDatabase().queryRows(stateQuery);

        List<RenderedChatContent> responses = new ArrayList<>();
        views.forEach(view ->
                view.getButtonLabels().forEach(label -> responses.add(fixture.clickButton(member, view, label))));
        forms.forEach(form -> responses.add(fixture.submitForm(member, form, Map.of())));
        responses.add(
                fixture.submitForm(member, addDatabaseForm, WorkspaceFixture.buildConnectionFields("Shop", SHOP)));

        assertThat(responses)
                .hasSizeGreaterThan(25)
                .allSatisfy(
                        response -> assertThat(response.getText()).contains(AdministrationFeature.ADMINS_ONLY_MESSAGE));
        assertThat(fixture.getBot().getStateDatabase().queryRows(stateQuery)).isEqualTo(initialState);
    }

    private RenderedChatContent openScreenAsMember(String path) {
        return path.isEmpty()
                ? fixture.sendDirectMessage(member, "admin")
                : fixture.openScreen(member, path.split("/"));
    }
}
