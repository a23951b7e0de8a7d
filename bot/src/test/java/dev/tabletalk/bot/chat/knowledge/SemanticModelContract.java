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
import dev.tabletalk.testkit.TemporaryDatabase;
import dev.tabletalk.testkit.TestDatabaseFactory;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/// Management of the semantic model in chat, which every platform must support.
abstract class SemanticModelContract {
    private static final TemporaryDatabase SHOP = TestDatabaseFactory.createDatabase("""
            CREATE TABLE customers (id int PRIMARY KEY, region text, is_test boolean, password_hash text);
            CREATE TABLE orders (
                id int PRIMARY KEY, customer_id int REFERENCES customers, placed_on date, amount int, refunded int);
            CREATE TABLE suppliers (id int PRIMARY KEY);
            INSERT INTO customers VALUES (1, 'North', false, 'a'), (2, 'South', false, 'b'), (3, 'South', true, 'c');
            INSERT INTO orders VALUES (1, 1, '2026-12-05', 700, 55), (2, 2, '2026-12-20', 31, 0), (3, 3, '2027-01-01', 244, 12);
            """);
    private static final String MODEL_FILE = """
            instructions:
              - Amounts are in euros.
            tables:
              - name: orders
                description: One row per order.
                columns:
                  - {name: amount, unit: EUR}
            metrics:
              - {name: revenue, table: orders, expression: sum(amount), time: placed_on, synonyms: [takings]}
              - {name: refunds, table: orders, expression: sum(refunded), time: placed_on}
              - {name: loss ratio, formula: refunds / revenue}
            dimensions:
              - {name: region, column: customers.region}
            verified:
              - {question: Our takings, sql: SELECT sum(amount) AS total FROM orders, verified_by: Vera}
              - {question: Our loss ratio, sql: SELECT sum(refunded) * 1.0 / sum(amount) FROM orders, verified_by: Vera}
              - {question: Number of suppliers, sql: SELECT count(*) FROM suppliers, verified_by: Vera}
            """;

    private final LoopbackChatPlatform chat;
    private final WorkspaceFixture fixture;
    private final String admin;

    SemanticModelContract(LoopbackChatPlatform chat) {
        this.chat = chat;
        fixture = new WorkspaceFixture(chat);
        admin = fixture.admin;
        fixture.startBot(formatDatabaseSection("shop", SHOP));
    }

    @AfterEach
    void stopBot() {
        fixture.close();
    }

    @Test
    void previewsSavesEditsAndDeletesMetric() {
        RenderedChatContent form = fixture.submitForm(
                admin,
                fixture.openScreen(admin, "Metrics and filters", "Metrics", "Add metric"),
                Map.of("Name", "revenue", "Table", "orders", "Expression", "sum(amont)"));
        assertThat(form.getText()).contains("amont");
        RenderedChatContent preview = fixture.submitForm(
                admin, form, Map.of("Name", "revenue", "Table", "orders", "Expression", "sum(amount)"));
        assertThat(preview.getText()).contains("Nothing is saved yet", "975");
        assertThat(sendAsAdmin("metrics").getText()).contains("0 metrics");

        fixture.clickButton(admin, preview, "Save");
        fixture.getBot().restartBot();

        assertThat(fixture.sendDirectMessage(fixture.member, "metrics").getText())
                .contains("revenue")
                .doesNotContain("sum(");
        RenderedChatContent staleList = sendAsAdmin("metrics");
        preview = fixture.submitForm(
                admin, fixture.clickButton(admin, staleList, "Edit"), Map.of("Expression", "sum(amount - refunded)"));
        assertThat(preview.getText()).contains("908", "This replaces");
        fixture.clickButton(admin, preview, "Save");
        assertThat(fixture.clickButton(admin, staleList, "Delete").getText()).contains("Nothing was changed");

        fixture.clickButton(admin, fixture.clickButton(admin, sendAsAdmin("metrics"), "Delete"), "Delete it");
        assertThat(sendAsAdmin("metrics").getText()).contains("0 metrics");
        assertThat(fixture.getBot()
                        .getStateDatabase()
                        .queryRows("SELECT text FROM audit_log")
                        .toString())
                .contains("Previewed the metric", "Added the metric", "Changed the metric", "Deleted the metric");
    }

    @Test
    void previewsRowCountsOfFilterAndSuspendsQuestionsThatItAffects() {
        importFile(MODEL_FILE);
        for (String invalidCondition : List.of("password_hash = 'a'", "is_test = 5", "true) OR (true")) {
            assertThat(previewEntry("table filter", Map.of("Table", "customers", "Rows to keep", invalidCondition))
                            .getText())
                    .as(invalidCondition)
                    .doesNotContain("Nothing is saved yet");
        }

        RenderedChatContent preview =
                previewEntry("table filter", Map.of("Table", "customers", "Rows to keep", "NOT is_test"));
        assertThat(preview.getText()).contains("2 rows with this filter, and 3 without it");
        assertThat(fixture.clickButton(admin, preview, "Save").getText())
                .contains("suspended 2 verified answers", "Our takings", "The filter on “customers” changed")
                .doesNotContain("suppliers");

        assertThat(fixture.sendDirectMessage(fixture.member, WorkspaceFixture.QUESTION)
                        .getText())
                .contains("731");
    }

    @Test
    void savesDimensionDescriptionAndInstruction() {
        RenderedChatContent preview =
                previewEntry("dimension", Map.of("Name", "area", "Table", "customers", "Column", "region"));
        assertThat(preview.getText()).contains("North", "South");
        fixture.clickButton(admin, preview, "Save");
        fixture.clickButton(
                admin,
                previewEntry("description", Map.of("Table", "orders", "Column", "amount", "Description", "Before tax")),
                "Save");
        fixture.clickButton(admin, previewEntry("instruction", Map.of("Instruction", "Weeks end on Friday.")), "Save");

        assertThat(sendAsAdmin("dimensions").getText()).contains("area", "customers.region");
        assertThat(sendAsAdmin("instructions").getText()).contains("Weeks end on Friday.");
        assertThat(sendAsAdmin("descriptions").getButtonLabels()).contains("Edit", "Delete");
        fixture.sendDirectMessage(fixture.member, WorkspaceFixture.QUESTION);
        assertThat(fixture.getBot().getModel().getLastRequest().getPromptText()).contains("Before tax");
    }

    @Test
    void suspendsQuestionsOfChangedMetricAndOfItsFormulas() {
        importFile(MODEL_FILE);

        assertThat(importFile("metrics: [{name: refunds, table: orders, expression: sum(refunded) + 1}]"))
                .contains("suspended 1 verified answer", "Our loss ratio");
        assertThat(importFile("metrics: [{name: revenue, table: orders, expression: sum(amount) + 1}]"))
                .contains("suspended 1 verified answer", "Our takings");
        fixture.getBot()
                .getModel()
                .stubReply("Our takings", createSqlReply("SELECT sum(amount) + 1 AS total FROM orders"));
        assertThat(sendAsAdmin("Our takings").getText()).contains("976", "not the verified answer");

        assertThat(importFile(MODEL_FILE)).doesNotContain("suspended");
        assertThat(sendAsAdmin("review").getText()).contains("Nothing to review");
    }

    @Test
    void refusesChangeThatBreaksAnotherEntry() {
        importFile(MODEL_FILE);

        assertThat(previewEntry("metric", Map.of("Name", "revenue", "Formula", "\"loss ratio\" * 2"))
                        .getText())
                .doesNotContain("Nothing is saved yet");
        assertThat(importFile("joins: [{from: orders.buyer, to: customers.id}]"))
                .contains("Line 1", "buyer");
        assertThat(importFile(MODEL_FILE.replace("customers.region", "customers.regoin")))
                .contains("Nothing was imported. Line 13", "regoin");
    }

    @Test
    void refusesDeletionOfMetricThatFormulaUses() {
        importFile("""
                metrics:
                  - {name: doubled, formula: revenue * 2}
                  - {name: revenue, table: orders, expression: sum(amount)}
                """);
        RenderedChatContent confirmation = fixture.clickButton(admin, sendAsAdmin("metrics"), "Delete");
        assertThat(confirmation.getText()).contains("“revenue”");

        assertThat(fixture.clickButton(admin, confirmation, "Delete it").getText())
                .contains("Nothing was changed", "“doubled” would not work");
    }

    @Test
    void editsOneOfTwoDimensionsOfSameName() {
        importFile("dimensions: [{name: code, column: orders.id}, {name: code, column: suppliers.id}]");
        RenderedChatContent form = fixture.clickButton(admin, sendAsAdmin("dimensions"), "Edit");

        fixture.clickButton(admin, fixture.submitForm(admin, form, Map.of("Synonyms", "number, key")), "Save");

        assertThat(sendAsAdmin("dimensions").getText()).contains("orders.id", "suppliers.id", "[number, key]");
    }

    @Test
    void exportsImportedModel() {
        assertThat(importFile(MODEL_FILE)).contains("Imported 3 metrics, 1 dimension, 2 descriptions, 1 instruction");

        chat.sendDirectMessage(admin, "export knowledge");

        byte[] exportedBytes = Stream.generate(
                        () -> chat.awaitPrivateReply(admin).getFileContent())
                .flatMap(Optional::stream)
                .findFirst()
                .orElseThrow();
        assertThat(KnowledgeFileCodec.parseKnowledge(new String(exportedBytes, UTF_8)))
                .isEqualTo(KnowledgeFileCodec.parseKnowledge(MODEL_FILE));
    }

    @Test
    void appliesScopedMeaningOnlyInItsChannel() {
        String financeChannel = chat.addChannel("finance", admin, fixture.member);
        String salesChannel = chat.addChannel("sales", admin, fixture.member);
        importFile(MODEL_FILE);
        RenderedChatContent preview = chat.submitForm(
                        admin,
                        fixture.clickButton(admin, sendAsAdmin("scoped definitions"), "Add scoped definition"),
                        Map.of(
                                "Term", List.of("revenue"),
                                "Meaning", List.of("invoiced less refunded"),
                                "Channels", List.of(financeChannel)))
                .orElseThrow();
        assertThat(fixture.clickButton(admin, preview, "Save").getText()).doesNotContain("suspended");

        assertThat(askInChannel(salesChannel, "Our takings").getText()).contains("975", "Verified by Vera");
        assertThat(askInChannel(financeChannel, "define revenue").getText()).contains("invoiced less refunded");
        fixture.getBot()
                .getModel()
                .stubReply("Our takings", createSqlReply("SELECT sum(amount - refunded) AS total FROM orders"));
        RenderedChatContent financeAnswer = askInChannel(financeChannel, "Our takings");
        assertThat(financeAnswer.getText()).contains("908").doesNotContain("Verified");

        fixture.clickButton(fixture.member, financeAnswer, "Right");
        assertThat(fixture.openScreen(admin, "Review", "Approve").getText()).contains("has its own meaning");
    }

    @Test
    void suggestsMetricQuestionsAndCompilesScopedMetricInItsChannel() {
        String financeChannel = chat.addChannel("finance", admin, fixture.member);
        String salesChannel = chat.addChannel("sales", admin, fixture.member);
        importFile(MODEL_FILE);
        importFile("metrics: [{name: revenue, table: orders, expression: sum(amount - refunded), channels: ['%s']}]"
                .formatted(financeChannel));

        assertThat(chat.openHomeView(fixture.member).getText()).containsPattern("(?i)• [^\n]*revenue");
        assertThat(askInChannel(financeChannel, "Total revenue").getText()).contains("908");
        assertThat(askInChannel(salesChannel, "Total revenue").getText()).contains("975");
        assertThat(fixture.getBot().getModel().getCallCount()).isZero();
    }

    @Test
    void schedulesScopedMetricForDirectChatWithMeaningOfItsChannel() {
        String financeChannel = chat.addChannel("finance", admin, fixture.member);
        importFile(MODEL_FILE);
        importFile("metrics: [{name: revenue, table: orders, expression: sum(amount - refunded), channels: ['%s']}]"
                .formatted(financeChannel));
        ChatThreadAddress thread = chat.mentionBot(fixture.member, financeChannel, "Total revenue");
        chat.awaitReply(thread);

        chat.sendFollowUp(fixture.member, thread, "send this privately every day at 9");
        await().until(() -> !fixture.getBot()
                .getStateDatabase()
                .queryRows("SELECT 1 FROM schedules")
                .isEmpty());
        fixture.getBot().setClock(Instant.now().plus(Duration.ofHours(24)));

        assertThat(Stream.generate(() -> chat.awaitPrivateReply(fixture.member).getText())
                        .filter(text -> text.contains("Scheduled report"))
                        .findFirst()
                        .orElseThrow())
                .contains("908");
    }

    @Test
    void deniesChangesToNonAdmins() {
        assertThat(fixture.sendDirectMessage(fixture.member, "table filters").getText())
                .contains("Only an admin");
        fixture.appointAdmins(fixture.member);
        RenderedChatContent list = fixture.sendDirectMessage(fixture.member, "metrics");
        fixture.appointAdmins();

        assertThat(fixture.clickButton(fixture.member, list, "Add metric").getText())
                .contains("Only an admin");
    }

    private RenderedChatContent previewEntry(String noun, Map<String, String> values) {
        return fixture.submitForm(admin, fixture.clickButton(admin, sendAsAdmin(noun + "s"), "Add " + noun), values);
    }

    private RenderedChatContent sendAsAdmin(String text) {
        return fixture.sendDirectMessage(admin, text);
    }

    private RenderedChatContent askInChannel(String channel, String text) {
        return chat.awaitReply(chat.mentionBot(fixture.member, channel, text));
    }

    private String importFile(String text) {
        chat.sendAttachment(admin, "import knowledge", "knowledge.yaml", text.getBytes(UTF_8));
        return chat.awaitPrivateReply(admin).getText();
    }
}
