package dev.tabletalk.bot.chat.knowledge;

import static dev.tabletalk.bot.BotFixture.formatDatabaseSection;
import static dev.tabletalk.testkit.ScriptedModelServer.createSqlReply;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.tabletalk.bot.chat.WorkspaceFixture;
import dev.tabletalk.bot.service.knowledge.file.KnowledgeFileCodec;
import dev.tabletalk.testkit.LoopbackChatPlatform;
import dev.tabletalk.testkit.LoopbackChatPlatform.ChatThreadAddress;
import dev.tabletalk.testkit.LoopbackChatPlatform.RenderedChatContent;
import dev.tabletalk.testkit.ScriptedModelServer;
import dev.tabletalk.testkit.TemporaryDatabase;
import dev.tabletalk.testkit.TestDatabaseFactory;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/// Knowledge management behavior that every platform must support.
abstract class KnowledgeBaseContract {
    private static final String SCHEMA_SQL = """
            CREATE TABLE orders (id int PRIMARY KEY, customer text, placed_on date, amount int, refunded int);
            INSERT INTO orders VALUES
                (1, 'Globex Corporation', '2026-12-05', 700, 55), (2, 'Initech', '2026-12-20', 31, 0), (3, 'Initech', '2027-01-10', 244, 12);
            """;
    private static final TemporaryDatabase SHOP = TestDatabaseFactory.createDatabase(SCHEMA_SQL);
    private static final Instant JANUARY = Instant.parse("2027-01-25T12:00:00Z");
    private static final Instant FEBRUARY = Instant.parse("2027-02-03T12:00:00Z");

    private static final String QUESTION = "What was revenue last month?";
    private static final String LAST_MONTH_SQL_SUFFIX =
            " AS revenue FROM orders WHERE placed_on >= date_trunc('month', CURRENT_DATE) - interval '1 month' AND placed_on < date_trunc('month', CURRENT_DATE)";
    private static final String GROSS_REVENUE_SQL = "SELECT sum(amount)" + LAST_MONTH_SQL_SUFFIX;
    private static final String NET_REVENUE_SQL = "SELECT sum(amount - refunded)" + LAST_MONTH_SQL_SUFFIX;
    private static final String SAVE_BUTTON = "Save as verified";
    private static final String ADMINS_ONLY = "Only an admin";

    private final LoopbackChatPlatform chat;
    private final WorkspaceFixture workspaceFixture;
    private final String admin;
    private final String member;
    private final String colleague;
    private final String generalChannel;

    KnowledgeBaseContract(LoopbackChatPlatform chat) {
        this.chat = chat;
        workspaceFixture = new WorkspaceFixture(chat);
        admin = workspaceFixture.admin;
        member = workspaceFixture.member;
        colleague = workspaceFixture.secondMember;
        generalChannel = chat.addChannel("general", admin, member, colleague);
    }

    @AfterEach
    void stopBot() {
        workspaceFixture.close();
    }

    @Test
    void servesDefinitionAndCorrectedAnswerAfterRestart() {
        startBot(formatDatabaseSection("shop", SHOP));
        assertThat(askInChannel(admin, "Define “revenue” as paid orders less refunds")
                        .getText())
                .contains("“revenue” on shop means: paid orders less refunds");
        ChatThreadAddress thread = chat.mentionBot(member, generalChannel, QUESTION);
        assertThat(chat.awaitReply(thread).getText()).contains("731", "Definitions used: revenue");
        getModel().enqueueReplies(createSqlReply(NET_REVENUE_SQL));
        chat.sendFollowUp(member, thread, "Wrong: leave out refunds");
        assertThat(chat.awaitReply(thread).getText()).contains("676");

        RenderedChatContent reviewQueue = workspaceFixture.sendDirectMessage(admin, "review");
        assertThat(reviewQueue.getText()).contains(QUESTION, "Member says it is wrong: leave out refunds");
        RenderedChatContent preview = workspaceFixture.clickButton(admin, reviewQueue, "Approve the follow-up");
        assertThat(preview.getText()).contains("676", "Nothing is saved yet");
        workspaceFixture.clickButton(admin, preview, SAVE_BUTTON);
        workspaceFixture.getBot().restartBot();

        int modelCallCount = getModel().getCallCount();
        assertThat(askInChannel(colleague, "what was revenue last month").getText())
                .contains("676", "Verified by Admin");
        workspaceFixture.getBot().setClock(FEBRUARY);
        assertThat(askInChannel(colleague, QUESTION).getText()).contains("232", "Verified by Admin");
        assertThat(getModel().getCallCount()).isEqualTo(modelCallCount);

        for (String similarQuestion : List.of(
                "What was revenue last year?",
                "What was not revenue last month?",
                "What was Initech revenue last month?")) {
            getModel().enqueueReplies(createSqlReply("SELECT sum(amount) AS revenue FROM orders"));
            assertThat(askInChannel(colleague, similarQuestion).getText())
                    .contains("975")
                    .doesNotContain("Verified");
            assertThat(getModel().getLastRequest().getPromptText())
                    .contains("paid orders less refunds", "amount - refunded");
        }
        assertThat(readAuditLog())
                .contains("Defined “revenue”", "Marked the answer", "Previewed", "Corrected “" + QUESTION);
    }

    @Test
    void pausesSchedulesWithCorrectedSqlRegardlessOfQuestion() {
        startBot(formatDatabaseSection("shop", SHOP));
        getModel()
                .enqueueReplies(
                        createSqlReply(GROSS_REVENUE_SQL), createSqlReply("SELECT count(*) AS orders FROM orders"));
        workspaceFixture.sendDirectMessage(colleague, "Takings in the month just gone");
        workspaceFixture.sendDirectMessage(colleague, "every Monday at 9");
        workspaceFixture.sendDirectMessage(colleague, "Number of orders");
        workspaceFixture.sendDirectMessage(colleague, "every Monday at 9");
        workspaceFixture.sendDirectMessage(member, QUESTION);
        getModel().enqueueReplies(createSqlReply(NET_REVENUE_SQL));
        workspaceFixture.sendDirectMessage(member, "Wrong: leave out refunds");

        RenderedChatContent preview = workspaceFixture.clickButton(
                admin, workspaceFixture.sendDirectMessage(admin, "review"), "Approve the follow-up");

        assertThat(workspaceFixture.clickButton(admin, preview, SAVE_BUTTON).getText())
                .contains("paused 1 schedule");
        assertThat(chat.awaitPrivateReply(colleague).getText()).contains("paused", "Takings in the month just gone");
        assertThat(workspaceFixture
                        .getBot()
                        .getStateDatabase()
                        .queryRows("SELECT number FROM schedules WHERE due_at IS NULL"))
                .containsExactly(List.of("1"));
    }

    @Test
    void postsCorrectionOncePerAuthorizedThreadWithOriginalDates() {
        startBot(formatDatabaseSection("shop", SHOP));
        ChatThreadAddress januaryThread = chat.mentionBot(member, generalChannel, QUESTION);
        RenderedChatContent form = workspaceFixture.clickButton(member, chat.awaitReply(januaryThread), "Wrong");
        workspaceFixture.submitForm(member, form, Map.of("Comment", "Refunds are in it"));
        workspaceFixture.getBot().setClock(FEBRUARY);
        String teamChannel = chat.addChannel("team", admin, member, colleague);
        ChatThreadAddress februaryThread = chat.mentionBot(admin, teamChannel, QUESTION);
        assertThat(chat.awaitReply(februaryThread).getText()).contains("244");
        assertThat(workspaceFixture.sendDirectMessage(colleague, QUESTION).getText())
                .contains("244");

        RenderedChatContent reviewQueue = workspaceFixture.openScreen(admin, "Review");
        assertThat(reviewQueue.getText()).contains("Refunds are in it");
        RenderedChatContent editor = workspaceFixture.clickButton(admin, reviewQueue, "Correct");
        for (Map.Entry<String, String> invalidSqlCase : Map.of(
                        "SELECT sum(amout) FROM orders", "amout",
                        "SELECT sum(amount) FROM orders WHERE placed_on BETWEEN '2027-01-01' AND '2027-01-31'",
                                "would go stale")
                .entrySet()) {
            editor = workspaceFixture.submitForm(admin, editor, Map.of("SQL", invalidSqlCase.getKey()));
            assertThat(editor.getText()).contains(invalidSqlCase.getValue());
        }
        RenderedChatContent preview =
                workspaceFixture.submitForm(admin, editor, Map.of("SQL", "```sql\n" + NET_REVENUE_SQL + ";\n```"));
        assertThat(preview.getText()).contains("232");
        assertThat(workspaceFixture.clickButton(admin, preview, SAVE_BUTTON).getText())
                .contains("3 answers", "Member, 25 January 2027", "Colleague, 3 February 2027");

        workspaceFixture.setRestrictedAccess("shop", List.of(admin, member), List.of(generalChannel));
        RenderedChatContent offer = workspaceFixture.clickButton(
                admin, workspaceFixture.sendDirectMessage(admin, "review"), "See who got it");
        chat.clickButton(admin, offer, "Post the correction");

        assertThat(chat.awaitReply(januaryThread).getText()).contains("Correction", "676", "Verified by Admin");
        assertThat(chat.awaitPrivateReply(admin).getText()).contains("Correction", "232");
        assertThat(chat.awaitPrivateReply(admin).getText()).contains("Corrected 2 answers", "Left out 1");
        assertThat(chat.getChannelMessages(teamChannel))
                .noneMatch(message -> message.getText().contains("Correction"));
        assertThat(workspaceFixture.sendDirectMessage(admin, "review").getText())
                .contains("Nothing to review");

        RenderedChatContent reopenedForm = workspaceFixture.clickButton(
                admin, workspaceFixture.sendDirectMessage(admin, "verified questions"), "Correct");
        assertThat(workspaceFixture
                        .clickButton(
                                admin,
                                workspaceFixture.submitForm(admin, reopenedForm, Map.of("SQL", NET_REVENUE_SQL)),
                                SAVE_BUTTON)
                        .getButtonLabels())
                .isEmpty();
        assertThat(chat.getChannelMessages(generalChannel))
                .filteredOn(message -> message.getText().contains("Correction"))
                .hasSize(1);
    }

    @Test
    void requiresStandaloneQuestionAndRedactsStoredValuesInExample() {
        startBot(formatDatabaseSection("shop", SHOP) + "sampling = \"off\"\n");
        ChatThreadAddress thread = chat.mentionBot(member, generalChannel, QUESTION);
        chat.awaitReply(thread);
        getModel().enqueueReplies(createSqlReply(GROSS_REVENUE_SQL + " AND customer = 'globex corporation'"));
        chat.sendFollowUp(member, thread, "only globex corporation");
        assertThat(workspaceFixture
                        .clickButton(member, chat.awaitReply(thread), "Right")
                        .getText())
                .contains("Thank you");

        RenderedChatContent form = workspaceFixture.openScreen(admin, "Review", "Approve");
        form = workspaceFixture.submitForm(admin, form, Map.of("Question", "Only Globex Corporation?"));
        assertThat(form.getText()).contains("stands alone");
        RenderedChatContent preview =
                workspaceFixture.submitForm(admin, form, Map.of("Question", "Revenue from globex last month"));
        assertThat(preview.getText()).contains("700", "'Globex Corporation'");
        workspaceFixture.clickButton(admin, preview, SAVE_BUTTON);

        ChatThreadAddress verifiedThread = chat.mentionBot(colleague, generalChannel, "Revenue from globex last month");
        assertThat(chat.awaitReply(verifiedThread).getText()).contains("700", "Verified by Admin");
        getModel().enqueueReplies(createSqlReply(GROSS_REVENUE_SQL));
        chat.sendFollowUp(colleague, verifiedThread, "and revenue from everyone last month?");
        chat.awaitReply(verifiedThread);
        assertThat(getModel().getLastRequest().getPromptText())
                .contains("Approved queries", "'globex corporation'")
                .doesNotContain("Globex Corporation");
    }

    @Test
    void suspendsVerifiedAnswerAndNotifiesOnceOnDefinitionOrSchemaChange() {
        TemporaryDatabase mutableDatabase = TestDatabaseFactory.createDatabase(SCHEMA_SQL);
        startBot(formatDatabaseSection("shop", mutableDatabase));
        importFile(buildKnowledgeFile("paid orders less refunds", NET_REVENUE_SQL));
        assertThat(workspaceFixture
                        .sendDirectMessage(admin, "change the definition of revenue to all orders")
                        .getText())
                .contains("suspended 1 verified answer", QUESTION);
        assertThat(askInChannel(member, QUESTION).getText()).contains("731").doesNotContain("Verified");
        workspaceFixture.clickButton(admin, workspaceFixture.openScreen(admin, "Review", "Approve"), SAVE_BUTTON);
        assertThat(askInChannel(member, QUESTION).getText()).contains("676", "Verified by Admin");

        mutableDatabase.executeSql("ALTER TABLE orders RENAME refunded TO given_back");
        assertThat(askInChannel(member, QUESTION).getText()).contains("731").doesNotContain("Verified");
        assertThat(chat.awaitPrivateReply(admin).getText()).contains("suspended", QUESTION);
        assertThat(askInChannel(member, QUESTION).getText()).contains("731");
        assertThat(workspaceFixture
                        .sendDirectMessage(admin, "remove definition revenue")
                        .getText())
                .contains("I have removed", "until an admin has approved again");

        assertThat(workspaceFixture.openScreen(admin, "Review", "Unverify").getText())
                .contains("no longer verified");
        assertThat(workspaceFixture.openScreen(admin, "Review").getText()).contains("Nothing to review");
    }

    @Test
    void servesVerifiedAnswerAgainAsSoonAsItsViewReturns() {
        String viewSql = "CREATE VIEW net_orders AS SELECT placed_on, amount - refunded AS amount FROM orders;";
        TemporaryDatabase mutableDatabase = TestDatabaseFactory.createDatabase(SCHEMA_SQL + viewSql);
        startBot(formatDatabaseSection("shop", mutableDatabase));
        importFile(buildKnowledgeFile("net orders", GROSS_REVENUE_SQL.replace("FROM orders", "FROM net_orders")));

        mutableDatabase.executeSql("ALTER VIEW net_orders RENAME TO net_orders_old");
        assertThat(askInChannel(member, QUESTION).getText()).contains("731").doesNotContain("Verified by");
        assertThat(chat.awaitPrivateReply(admin).getText()).contains(QUESTION, "until the SQL works again");
        mutableDatabase.executeSql("ALTER VIEW net_orders_old RENAME TO net_orders");

        await().untilAsserted(() ->
                assertThat(askInChannel(member, QUESTION).getText()).contains("676", "Verified by Finance"));
    }

    @Test
    void detectsBrokenVerifiedQueryDuringRevalidation() {
        TemporaryDatabase mutableDatabase = TestDatabaseFactory.createDatabase(SCHEMA_SQL);
        startBot(formatDatabaseSection("shop", mutableDatabase));
        importFile(buildKnowledgeFile("paid orders less refunds", NET_REVENUE_SQL));
        mutableDatabase.executeSql("ALTER TABLE orders DROP refunded");
        workspaceFixture.getBot().stopReplicas();
        workspaceFixture
                .getBot()
                .getStateDatabase()
                .executeSql(
                        "UPDATE scheduled_tasks SET execution_time = now() WHERE task_name = 'check-verified-queries'");
        workspaceFixture.getBot().startBot();

        assertThat(chat.awaitPrivateReply(admin).getText()).contains(QUESTION, "a column that is gone");
    }

    @Test
    void exportsKnowledgePrivatelyAndRejectsInvalidImport() {
        startBot(formatDatabaseSection("shop", SHOP));
        String validFile = buildKnowledgeFile("paid orders less refunds", NET_REVENUE_SQL);
        assertThat(importFile(buildKnowledgeFile("all orders", "DELETE FROM orders"))
                        .getText())
                .contains("Nothing was imported. Line 6");
        assertThat(workspaceFixture.sendDirectMessage(member, "definitions").getText())
                .contains("no definitions");

        RenderedChatContent form = workspaceFixture.submitForm(
                admin,
                workspaceFixture.openScreen(admin, "Import knowledge"),
                Map.of("Knowledge file", validFile.replace("meaning", "means")));
        assertThat(form.getText()).contains("Line 3: unknown key \"means\"");
        assertThat(workspaceFixture
                        .submitForm(admin, form, Map.of("Knowledge file", validFile))
                        .getText())
                .contains("Imported 1 definition and 1 verified question");
        assertThat(askInChannel(member, QUESTION).getText()).contains("676", "Verified by Finance");

        chat.mentionBot(admin, generalChannel, "export knowledge");
        byte[] exportedBytes = Stream.generate(
                        () -> chat.awaitPrivateReply(admin).getFileContent())
                .flatMap(Optional::stream)
                .findFirst()
                .orElseThrow();
        assertThat(KnowledgeFileCodec.parseKnowledge(new String(exportedBytes, UTF_8)))
                .isEqualTo(KnowledgeFileCodec.parseKnowledge(validFile));
        assertThat(chat.getChannelMessages(generalChannel))
                .noneMatch(message -> message.getRawPayload().contains("knowledge.yaml"));
    }

    @Test
    void deniesAdminActionsToNonAdmins() {
        startBot(formatDatabaseSection("shop", SHOP));
        importFile(buildKnowledgeFile("paid orders less refunds", NET_REVENUE_SQL));
        for (String command : List.of(
                "define revenue: anything",
                "remove definition revenue",
                "unverify " + QUESTION,
                "review",
                "export knowledge",
                "import knowledge")) {
            assertThat(workspaceFixture.sendDirectMessage(member, command).getText())
                    .as(command)
                    .contains(ADMINS_ONLY);
        }
        assertThat(workspaceFixture
                        .sendDirectMessage(member, "list definitions")
                        .getText())
                .contains("revenue: paid orders less refunds");
        assertThat(workspaceFixture
                        .sendDirectMessage(member, "verified questions")
                        .getButtonLabels())
                .isEmpty();
        assertThat(chat.openHomeView(member).getButtonLabels())
                .contains("Definitions")
                .doesNotContain("Review", "Export knowledge", "Import knowledge");
        assertThat(workspaceFixture
                        .sendDirectMessage(workspaceFixture.guest, "definitions")
                        .getText())
                .contains(WorkspaceFixture.NO_ACCESS);

        workspaceFixture.clickButton(member, askInChannel(member, QUESTION), "Right");
        assertThat(workspaceFixture.sendDirectMessage(admin, "review").getText())
                .contains("Nothing to review");
        workspaceFixture.clickButton(member, askInChannel(member, QUESTION), "Wrong");
        workspaceFixture.appointAdmins(colleague);
        RenderedChatContent review = workspaceFixture.sendDirectMessage(colleague, "review");
        RenderedChatContent verified = workspaceFixture.sendDirectMessage(colleague, "verified questions");
        RenderedChatContent help = workspaceFixture.sendDirectMessage(colleague, "help");
        RenderedChatContent preview = workspaceFixture.clickButton(colleague, review, "Approve");
        workspaceFixture.appointAdmins();
        assertThat(workspaceFixture.clickButton(colleague, preview, SAVE_BUTTON).getText())
                .contains(ADMINS_ONLY);
        Map.of(
                        "Approve",
                        review,
                        "Correct",
                        review,
                        "Dismiss",
                        review,
                        "Unverify",
                        verified,
                        "Review",
                        help,
                        "Export knowledge",
                        help,
                        "Import knowledge",
                        help)
                .forEach((label, screen) -> assertThat(workspaceFixture
                                .clickButton(colleague, screen, label)
                                .getText())
                        .as(label)
                        .contains(ADMINS_ONLY));
        assertThat(askInChannel(member, QUESTION).getText()).contains("Verified by Finance");
        assertThat(workspaceFixture.openScreen(admin, "Review", "Dismiss").getText())
                .contains("Nothing to review");
    }

    @Test
    void hidesRestrictedDatabaseKnowledgeFromUnauthorizedUsers() {
        startBot(formatDatabaseSection("shop", SHOP)
                + formatDatabaseSection("payroll", WorkspaceFixture.PAYROLL)
                + "access = \"restricted\"\npeople = [\"%s\"]\n".formatted(admin));
        assertThat(workspaceFixture
                        .sendDirectMessage(admin, "define bonus: a secret sum")
                        .getText())
                .contains("Which database");
        chat.mentionBot(admin, generalChannel, "payroll: define bonus: a secret sum");
        assertThat(chat.awaitPrivateReply(admin).getText()).contains("on payroll means");
        chat.awaitPrivateReply(admin);
        assertThat(chat.getChannelMessages(generalChannel))
                .noneMatch(message -> message.getRawPayload().contains("secret"));

        getModel().stubReply(WorkspaceFixture.QUESTION, createSqlReply("SELECT sum(amount) AS total FROM orders"));
        assertThat(workspaceFixture
                        .sendDirectMessage(admin, "payroll: " + WorkspaceFixture.QUESTION)
                        .getText())
                .contains(WorkspaceFixture.PAYROLL_TOTAL);
        assertThat(workspaceFixture.sendDirectMessage(admin, "that's wrong").getText())
                .contains("review list");
        assertThat(workspaceFixture.sendDirectMessage(admin, "review").getText())
                .contains("1 answer to review on payroll");

        assertThat(workspaceFixture.sendDirectMessage(member, "definitions").getRawPayload())
                .doesNotContain("secret", "payroll");
        getModel().enqueueReplies(createSqlReply(GROSS_REVENUE_SQL));
        assertThat(askInChannel(member, "Define bonus as 5% of amount and show it by month")
                        .getText())
                .contains("731");
        assertThat(getModel().getLastRequest().getPromptText()).doesNotContain("secret");
        workspaceFixture.appointAdmins(colleague);
        assertThat(workspaceFixture.sendDirectMessage(colleague, "review").getText())
                .isEqualTo("Nothing to review on shop.");
        assertThat(workspaceFixture.openScreen(colleague, "Definitions").getRawPayload())
                .doesNotContain("secret", "payroll");
    }

    private void startBot(String databaseSettings) {
        workspaceFixture.startBot(databaseSettings);
        workspaceFixture.getBot().setClock(JANUARY);
        getModel().stubReply(QUESTION, createSqlReply(GROSS_REVENUE_SQL));
    }

    private ScriptedModelServer getModel() {
        return workspaceFixture.getBot().getModel();
    }

    private RenderedChatContent askInChannel(String person, String text) {
        return chat.awaitReply(chat.mentionBot(person, generalChannel, text));
    }

    private RenderedChatContent importFile(String text) {
        chat.sendAttachment(admin, "import knowledge", "knowledge.yaml", text.getBytes(UTF_8));
        return chat.awaitPrivateReply(admin);
    }

    private String readAuditLog() {
        return workspaceFixture
                .getBot()
                .getStateDatabase()
                .queryRows("SELECT text FROM audit_log")
                .toString();
    }

    private static String buildKnowledgeFile(String meaning, String sql) {
        return """
                definitions:
                  - term: revenue
                    meaning: %s
                verified:
                  - question: %s
                    sql: %s
                    verified_by: Finance
                """.formatted(meaning, QUESTION, sql);
    }
}
