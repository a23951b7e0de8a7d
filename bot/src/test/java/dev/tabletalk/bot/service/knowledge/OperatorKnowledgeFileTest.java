package dev.tabletalk.bot.service.knowledge;

import static dev.tabletalk.bot.BotFixture.formatDatabaseSection;
import static dev.tabletalk.testkit.ScriptedModelServer.createSqlReply;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.read.ListAppender;
import com.fasterxml.jackson.databind.JsonNode;
import dev.tabletalk.bot.BotFixture;
import dev.tabletalk.bot.TestApiClient;
import dev.tabletalk.bot.chat.WorkspaceFixture;
import dev.tabletalk.bot.service.config.OperatorConfigurationException;
import dev.tabletalk.testkit.LoopbackChatPlatform.RenderedChatContent;
import dev.tabletalk.testkit.TemporaryDatabase;
import dev.tabletalk.testkit.TestDatabaseFactory;
import dev.tabletalk.testkit.slack.LoopbackSlack;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.slf4j.LoggerFactory;

/// Tests `databases.ID.knowledge` through chat and the HTTP API.
class OperatorKnowledgeFileTest {
    private static final String QUESTION = "All-time takings";
    private static final String FILE_TEXT = """
            definitions:
              - term: revenue
                meaning: settled invoices less refunds
            verified:
              - question: All-time takings
                sql: SELECT sum(amount) AS takings FROM orders
                verified_by: Vera
            """;

    private final LoopbackSlack slack = new LoopbackSlack();
    private final WorkspaceFixture fixture = new WorkspaceFixture(slack);

    @TempDir
    Path tempDirectory;

    @AfterEach
    void closeFixture() {
        fixture.close();
    }

    @Test
    void reloadsChangedFileAndKeepsLastValidVersion() throws IOException {
        startBot(FILE_TEXT);
        assertThat(fixture.sendDirectMessage(fixture.member, QUESTION).getText())
                .contains("731", "Verified by Vera");
        assertThat(askQuestionViaApi(QUESTION).at("/rows/0/0").asText()).isEqualTo("731");

        writeFile(FILE_TEXT.replace("sum(amount)", "sum(amount - margin)"));
        assertThat(askQuestionViaApi(QUESTION).at("/rows/0/0").asText()).isEqualTo("658");

        var logEvents = new ListAppender<ILoggingEvent>();
        var logger =
                (ch.qos.logback.classic.Logger) LoggerFactory.getLogger("dev.tabletalk.bot.service.knowledge.file");
        logEvents.start();
        logger.addAppender(logEvents);
        writeFile("verified: [");
        assertThat(askQuestionViaApi(QUESTION).at("/rows/0/0").asText()).isEqualTo("658");
        assertThat(fixture.sendDirectMessage(fixture.member, QUESTION).getText())
                .contains("658");
        logger.detachAppender(logEvents);
        assertThat(logEvents.list).singleElement().asString().contains("WARN", "last valid version");

        Files.delete(getFilePath());
        assertThat(askQuestionViaApi(QUESTION).at("/rows/0/0").asText()).isEqualTo("658");

        writeFile(FILE_TEXT);
        assertThat(askQuestionViaApi(QUESTION).at("/rows/0/0").asText()).isEqualTo("731");
        assertThat(fixture.getBot().getModel().getCallCount()).isZero();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "tables: [{name: ordrs, filter: amount > 0}]",
                "tables: [{name: orders, filter: amont > 0}]",
                "tables: [{name: orders, filter: placed_on = 5}]",
                "tables: [{name: orders, filter: amount > 0) OR (true}]",
                "tables: [{name: orders, columns: [{name: amont, unit: USD}]}]",
                "metrics: [{name: total, table: orders, expression: sum(amont)}]",
                "metrics: [{name: a, formula: b + 1}, {name: b, formula: a + 1}]",
                "dimensions: [{name: day, column: orders.placed}]",
                "joins: [{from: orders.buyer, to: customers.id}]"
            })
    void keepsLastValidModelWhenNewOneDoesNotFitDatabase(String invalidSection) throws IOException {
        startBot(FILE_TEXT + "tables: [{name: orders, filter: amount > 100}]");
        assertThat(askQuestionViaApi(QUESTION).at("/rows/0/0").asText()).isEqualTo("700");

        writeFile(FILE_TEXT + invalidSection);
        assertThat(askQuestionViaApi(QUESTION).at("/rows/0/0").asText()).isEqualTo("700");

        writeFile(FILE_TEXT + "tables: [{name: orders, filter: amount < 100}]");
        assertThat(askQuestionViaApi(QUESTION).at("/rows/0/0").asText()).isEqualTo("31");
    }

    @Test
    void answersNothingWhileOnlyVersionHasInvalidFilter() throws IOException {
        startBot(FILE_TEXT + "tables: [{name: ordrs, filter: amount > 100}]");
        assertThat(sendMessageAsAdmin(QUESTION)).doesNotContain("731", "700");
        assertThat(sendMessageAsAdmin("definitions")).contains("settled invoices");

        writeFile(FILE_TEXT + """
                tables: [{name: orders, filter: amount > 100}]
                metrics: [{name: total, table: orders, expression: sum(amont)}]
                """);
        assertThat(sendMessageAsAdmin(QUESTION)).contains("700");
    }

    @Test
    void suspendsChatQuestionWhenFileChangesItsMetric() throws IOException {
        String metrics = "metrics: [{name: turnover, table: orders, expression: sum(amount), description: Old}]";
        startBot(metrics);
        importKnowledge("verified: [{question: Total turnover, sql: SELECT sum(amount) FROM orders}]");

        writeFile(metrics.replace("Old", "Reworded"));
        assertThat(sendMessageAsAdmin("review")).contains("Nothing to review");

        writeFile(metrics.replace("sum(amount)", "sum(amount - margin)"));
        fixture.sendDirectMessage(fixture.member, "verified questions");
        assertThat(slack.awaitPrivateReply(fixture.admin).getText())
                .contains("Total turnover", "The meaning of “turnover” changed");
    }

    @Test
    void letsAdminsOnlyAddToOperatorEntries() throws IOException {
        startBot(FILE_TEXT + """
                tables: [{name: orders, filter: amount < 100}]
                metrics: [{name: net profit, table: orders, expression: sum(margin)}]
                """);
        assertThat(fixture.sendDirectMessage(fixture.admin, "metrics").getButtonLabels())
                .containsExactly("Add metric");
        for (String override : List.of(
                "metrics: [{name: Net_Profit, table: orders, expression: sum(amount)}]",
                "metrics: [{name: net profit, table: orders, expression: sum(amount), channels: [C1]}]",
                "definitions: [{term: net profit, meaning: anything, channels: [C1]}]",
                "metrics: [{name: revenue, table: orders, expression: sum(amount), channels: [C1]}]")) {
            assertThat(submitImport(override)).as(override).contains("Nothing was changed", "knowledge file");
        }

        importKnowledge("tables: [{name: orders, filter: amount > 0, cascade: false}]");

        assertThat(sendMessageAsAdmin(QUESTION))
                .contains("31", "Verified by Vera")
                .doesNotContain("731");
    }

    @Test
    void refusesChatJoinThatReplacesKeyAlongWhichOperatorFilterCascades() throws IOException {
        TemporaryDatabase database = TestDatabaseFactory.createDatabase("""
                CREATE TABLE customers (id int PRIMARY KEY, is_test boolean);
                CREATE TABLE suppliers (id int PRIMARY KEY);
                CREATE TABLE orders (id int PRIMARY KEY, customer_id int);
                INSERT INTO customers VALUES (1, false), (2, true);
                INSERT INTO orders VALUES (1, 1), (2, 2);
                """);
        writeFile("tables: [{name: customers, filter: NOT is_test}]");
        fixture.startBot(formatDatabaseSection("shop", database) + "knowledge = '%s'\n".formatted(getFilePath()));

        assertThat(submitImport("joins: [{from: orders.customer_id, to: suppliers.id}]"))
                .contains("Nothing was imported", "refers to another table");
    }

    @Test
    void warnsWhenFilteredTableHasBeenRenamed() throws IOException {
        TemporaryDatabase database = TestDatabaseFactory.createDatabase(
                "CREATE TABLE orders (amount int); INSERT INTO orders VALUES (700), (31);");
        writeFile(FILE_TEXT + "tables: [{name: orders, filter: amount > 100}]");
        fixture.startBot(formatDatabaseSection("shop", database) + "knowledge = '%s'\n".formatted(getFilePath()));
        assertThat(sendMessageAsAdmin(QUESTION)).contains("700").doesNotContain("renamed");
        fixture.getBot().getModel().stubReply("Sum of sales", createSqlReply("SELECT sum(amount) AS total FROM sales"));

        database.executeSql("ALTER TABLE orders RENAME TO sales");

        await().untilAsserted(() ->
                assertThat(sendMessageAsAdmin("Sum of sales")).contains("731", "orders, which has a filter"));
    }

    @Test
    void failsToStartWithLineAndCauseOfInvalidFile() throws IOException {
        writeFile(FILE_TEXT.replace("meaning:", "meening:"));

        try (var bot = new BotFixture(formatSettings())) {
            assertThatThrownBy(bot::startBot)
                    .isInstanceOf(OperatorConfigurationException.class)
                    .hasMessageContainingAll("shop.yaml", "ine 3", "meening");
        }
    }

    @Test
    void addsChatEntriesWithoutStoringFileEntries() throws IOException {
        startBot(FILE_TEXT);
        sendMessageAsAdmin("define margin: amount less cost");
        importKnowledge(FILE_TEXT);

        assertThat(sendMessageAsAdmin("definitions"))
                .contains("margin: amount less cost", "settled invoices less refunds (from the knowledge file)");
        assertThat(fixture.dumpStateDatabase())
                .contains("amount less cost")
                .doesNotContain("settled invoices", "takings");

        writeFile("definitions: []");
        assertThat(sendMessageAsAdmin("definitions"))
                .contains("amount less cost")
                .doesNotContain("settled invoices");
        assertThat(sendMessageAsAdmin("verified questions")).contains("no verified questions");
    }

    @Test
    void rejectsChatChangesToFileEntries() throws IOException {
        startBot(FILE_TEXT);

        for (String command :
                List.of("define Revenue: all orders", "remove definition revenue", "unverify " + QUESTION)) {
            assertThat(sendMessageAsAdmin(command)).as(command).contains("Nothing was changed", "knowledge file");
        }
        RenderedChatContent questionList = fixture.sendDirectMessage(fixture.admin, "verified questions");
        assertThat(questionList.getText()).contains(QUESTION, "from the knowledge file");
        assertThat(questionList.getButtonLabels()).isEmpty();
    }

    @Test
    void overridesChatDefinitionOnlyWhileFileDefinesTerm() throws IOException {
        startBot("definitions: []");
        sendMessageAsAdmin("define revenue: all orders");

        writeFile(FILE_TEXT);
        sendMessageAsAdmin("define margin: amount less cost");
        assertThat(sendMessageAsAdmin("definitions"))
                .contains("settled invoices")
                .doesNotContain("all orders");

        writeFile("definitions: []");
        assertThat(sendMessageAsAdmin("definitions")).contains("revenue: all orders");
    }

    @ParameterizedTest
    @ValueSource(strings = {"definitions: [{term: revenue, meaning: invoiced orders}]", "definitions: []"})
    void suspendsChatQuestionWhenFileChangesItsDefinition(String changedFile) throws IOException {
        String chatKnowledge = "verified: [{question: Total revenue, sql: SELECT sum(amount) FROM orders}]";
        startBot(FILE_TEXT);
        importKnowledge(chatKnowledge);
        assertThat(sendMessageAsAdmin("verified questions")).contains("Total revenue");

        writeFile(changedFile);
        assertThat(sendMessageAsAdmin("verified questions")).doesNotContain("Total revenue");
        sendMessageAsAdmin("define margin: amount less cost");
        assertThat(sendMessageAsAdmin("review")).contains("Total revenue", "“revenue” changed in the knowledge file");

        importKnowledge(chatKnowledge);
        assertThat(sendMessageAsAdmin("verified questions")).contains("Total revenue");
    }

    @Test
    void suspendsBrokenFileQuestionAskedThroughApiUntilFileChanges() throws IOException {
        writeFile(FILE_TEXT.replace("sum(amount)", "sum(amount) / 0"));
        fixture.startBot(new BotFixture(formatSettings(), slack).withApiWorkspace(slack.getTeamId()));
        slack.openHomeView(fixture.admin);
        fixture.getBot().getModel().stubReply(QUESTION, createSqlReply("SELECT sum(amount) AS takings FROM orders"));

        JsonNode firstAnswer = askQuestionViaApi(QUESTION);
        assertThat(firstAnswer.path("status").asText()).isEqualTo("answered");
        assertThat(firstAnswer.path("verified_by").isNull()).isTrue();
        assertThat(slack.awaitPrivateReply(fixture.admin).getText())
                .contains("suspended", QUESTION, "until the SQL works again");
        assertThat(askQuestionViaApi(QUESTION).path("trace").findValuesAsText("step"))
                .contains("verified", "draft");
        RenderedChatContent reviewQueue = fixture.sendDirectMessage(fixture.admin, "review");
        assertThat(reviewQueue.getText()).contains("is suspended", "knowledge file");
        assertThat(reviewQueue.getButtonLabels()).isEmpty();

        writeFile(FILE_TEXT);
        assertThat(askQuestionViaApi(QUESTION).path("verified_by").asText()).isEqualTo("Vera");
    }

    @Test
    void suspendsBrokenFileQuestionWithoutApiWorkspace() throws IOException {
        startBot(FILE_TEXT.replace("sum(amount)", "sum(amount) / 0"));
        fixture.getBot().getModel().stubReply(QUESTION, createSqlReply("SELECT sum(amount) AS takings FROM orders"));

        assertThat(askQuestionViaApi(QUESTION).path("trace").findValuesAsText("step"))
                .contains("verified", "draft");
        assertThat(fixture.dumpStateDatabase()).contains("Suspended “" + QUESTION);
    }

    @Test
    void revalidatesFileQuestionsOfWorkspaceWithoutStoredKnowledge() throws IOException {
        startBot(FILE_TEXT.replace("sum(amount)", "sum(discount)"));
        slack.openHomeView(fixture.admin);

        runRevalidation();

        assertThat(slack.awaitPrivateReply(fixture.admin).getText()).contains(QUESTION, "a column that is gone");
    }

    @Test
    void restoresFileQuestionOnlyAfterItsSqlSucceeds() throws IOException {
        TemporaryDatabase database = startBotWithSuspendedQuestion();

        runRevalidation();
        assertThat(sendMessageAsAdmin("review")).contains(QUESTION, "is suspended", "once its SQL works");

        database.executeSql("UPDATE orders SET rate = 1");
        runRevalidation();

        assertThat(sendMessageAsAdmin(QUESTION)).contains("731", "Verified by Vera");
        assertThat(
                        fixture.getBot()
                                .getStateDatabase()
                                .queryRows(
                                        "SELECT split_part(text, ' ', 1) FROM audit_log WHERE person_name = 'Tabletalk' ORDER BY id"))
                .map(List::getFirst)
                .containsExactly("Suspended", "Retried", "Restored");
    }

    @Test
    void keepsRepairedFileQuestionSuspendedIfItsDefinitionChanged() throws IOException {
        TemporaryDatabase database = startBotWithSuspendedQuestion();
        sendMessageAsAdmin("define takings: all orders");
        sendMessageAsAdmin("define takings: paid orders");

        database.executeSql("UPDATE orders SET rate = 1");
        runRevalidation();

        assertThat(sendMessageAsAdmin("review"))
                .contains(QUESTION, "The definition of “takings” changed", "once that file has changed");
    }

    @Test
    void suspendsFileQuestionWithRelativePeriodAndFixedDates() throws IOException {
        startBot(
                "verified: [{question: Orders this year, sql: SELECT count(*) FROM orders WHERE placed_on >= '2026-01-01'}]");
        slack.openHomeView(fixture.admin);

        runRevalidation();

        assertThat(slack.awaitPrivateReply(fixture.admin).getText()).contains("Orders this year", "fixed dates");
        assertThat(sendMessageAsAdmin("review")).contains("is suspended", "once that file has changed");
    }

    /// Returns a database in which the file's question has failed with a division by zero.
    private TemporaryDatabase startBotWithSuspendedQuestion() throws IOException {
        TemporaryDatabase database = TestDatabaseFactory.createDatabase(
                "CREATE TABLE orders (amount int, rate int); INSERT INTO orders VALUES (731, 0);");
        writeFile(FILE_TEXT.replace("sum(amount)", "sum(amount / rate)"));
        fixture.startBot(formatDatabaseSection("shop", database) + "knowledge = '%s'\n".formatted(getFilePath()));
        fixture.getBot().getModel().stubReply(QUESTION, createSqlReply("SELECT sum(amount) AS takings FROM orders"));
        assertThat(fixture.sendDirectMessage(fixture.member, QUESTION).getText())
                .doesNotContain("Verified by");
        return database;
    }

    /// Makes the periodic check due, and waits until that run has completed.
    private void runRevalidation() {
        TemporaryDatabase state = fixture.getBot().getStateDatabase();
        String idleTask = "task_name = 'check-verified-queries' AND NOT picked";
        await().until(() -> !state.queryRows(
                        "UPDATE scheduled_tasks SET execution_time = now() WHERE " + idleTask + " RETURNING 1")
                .isEmpty());
        await().until(() -> !state.queryRows(
                        "SELECT 1 FROM scheduled_tasks WHERE execution_time > now() AND " + idleTask)
                .isEmpty());
    }

    private void startBot(String fileText) throws IOException {
        writeFile(fileText);
        fixture.startBot(formatSettings());
    }

    private String formatSettings() {
        return formatDatabaseSection("shop", WorkspaceFixture.SHOP) + "knowledge = '%s'\n".formatted(getFilePath());
    }

    private Path getFilePath() {
        return tempDirectory.resolve("shop.yaml");
    }

    private void writeFile(String text) throws IOException {
        Files.writeString(getFilePath(), text);
    }

    private void importKnowledge(String text) {
        assertThat(submitImport(text)).contains("into shop");
    }

    private String submitImport(String text) {
        return fixture.submitForm(
                        fixture.admin,
                        fixture.openScreen(fixture.admin, "Import knowledge"),
                        Map.of("Knowledge file", text))
                .getText();
    }

    private String sendMessageAsAdmin(String text) {
        return fixture.sendDirectMessage(fixture.admin, text).getText();
    }

    private JsonNode askQuestionViaApi(String question) {
        return new TestApiClient(fixture.getBot().getPort()).askQuestion(question);
    }
}
