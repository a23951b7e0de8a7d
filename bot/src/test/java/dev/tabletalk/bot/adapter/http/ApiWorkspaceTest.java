package dev.tabletalk.bot.adapter.http;

import static dev.tabletalk.bot.BotFixture.formatDatabaseSection;
import static dev.tabletalk.bot.chat.WorkspaceFixture.PAYROLL;
import static dev.tabletalk.bot.chat.WorkspaceFixture.QUESTION;
import static dev.tabletalk.bot.chat.WorkspaceFixture.SHOP;
import static dev.tabletalk.testkit.ScriptedModelServer.createSqlReply;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tabletalk.bot.BotFixture;
import dev.tabletalk.bot.TestApiClient;
import dev.tabletalk.bot.chat.WorkspaceFixture;
import dev.tabletalk.bot.service.config.OperatorConfigurationException;
import dev.tabletalk.testkit.slack.LoopbackSlack;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/// Tests the API's audit log, askers and `server.api_workspace`.
class ApiWorkspaceTest {
    private final LoopbackSlack slack = new LoopbackSlack();
    private final WorkspaceFixture fixture = new WorkspaceFixture(slack);

    @AfterEach
    void closeFixture() {
        fixture.close();
    }

    @Test
    void auditsEveryCallInOwnWorkspaceByDefault() {
        fixture.startBot("[limits]\nworkspace_per_minute = 2\n" + formatDatabaseSection("shop", SHOP)
                + formatDatabaseSection("board", SHOP) + "access = 'restricted'\n");

        assertThat(postJson(
                                "/api/query",
                                "{'question': '" + QUESTION
                                        + "', 'asker': {'id': 'E17', 'name': 'Ana', 'email': 'ana@example.com', 'groups': ['sales']}}")
                        .body())
                .contains("731");
        postJson("/api/sql", "{'sql': 'DELETE FROM orders', 'asker': {'email': 'ben@example.com'}}");
        assertThat(postJson("/api/sql", "{'sql': 'SELECT 1', 'database_id': 'board'}")
                        .statusCode())
                .isEqualTo(400);
        HttpResponse<String> rateLimited = postJson("/api/sql", "{'sql': 'SELECT 2'}");
        assertThat(rateLimited.statusCode()).isEqualTo(429);
        assertThat(rateLimited.headers().firstValueAsLong("Retry-After").orElseThrow())
                .isBetween(1L, 61L);
        assertThat(postJson("/api/tables", "{'question': 'orders'}").body()).contains("public.orders");
        assertThat(createApiClient().sendGet("/api/databases/shop/profile").statusCode())
                .isEqualTo(200);
        assertThat(createApiClient().sendGet("/api/databases/board/profile").statusCode())
                .isEqualTo(404);

        assertThat(
                        fixture.getBot()
                                .getStateDatabase()
                                .queryRows(
                                        "SELECT concat_ws('|', person, person_name, database, text, status) FROM audit_log WHERE workspace = 'LOCAL:api' AND channel = 'api' ORDER BY id"))
                .map(List::getFirst)
                .containsExactly(
                        "E17|Ana|shop|What is the total?|answered",
                        "ben@example.com||shop|DELETE FROM orders|refused",
                        "|||SELECT 1|denied",
                        "||shop|SELECT 2|rate_limited",
                        "||shop|Listed the tables for: orders|done",
                        "||shop|Read the schema profile|done",
                        "|||Read the schema profile|denied");
    }

    @Test
    void ignoresWorkspaceKnowledgeAndPolicyByDefault() {
        fixture.startBot(formatDatabaseSection("shop", SHOP));
        fixture.sendDirectMessage(fixture.admin, "define total: the sum of all amounts");
        hideMarginColumn();

        createApiClient().askQuestion(QUESTION);

        assertThat(getLastPrompt()).contains("margin").doesNotContain("the sum of all amounts");
        assertThat(exportAuditLog()).doesNotContain(QUESTION);
    }

    @Test
    void usesKnowledgeAndAuditLogOfConfiguredWorkspace() {
        startBotWithApiWorkspace(formatDatabaseSection("shop", SHOP));
        postJson("/api/sql", "{'sql': 'SELECT 17', 'asker': {'id': 'E17', 'name': 'Ana'}}");
        fixture.sendDirectMessage(fixture.admin, "define total: the sum of all amounts");

        assertThat(createApiClient().askQuestion(QUESTION).path("definitions").toString())
                .isEqualTo("[\"total\"]");
        assertThat(exportAuditLog()).contains("Ana,E17,api,shop,SELECT 17,answered", ",,api,shop," + QUESTION);
    }

    @Test
    void overridesStoredKnowledgeWithInlineDefinition() {
        startBotWithApiWorkspace(formatDatabaseSection("shop", SHOP));
        fixture.submitForm(
                fixture.admin, fixture.openScreen(fixture.admin, "Import knowledge"), Map.of("Knowledge file", """
                definitions: [{term: revenue, meaning: all order amounts}]
                verified: [{question: Total revenue, sql: SELECT sum(amount) FROM orders}]
                """));
        String bodyFormat = "{'question': 'Total revenue', 'definitions': {%s}}";

        assertThat(postJson(
                                "/api/query",
                                bodyFormat.formatted("'revenue': 'all order amounts', 'churn': 'lost customers'"))
                        .body())
                .contains("[[\"731\"]]");
        assertThat(fixture.getBot().getModel().getCallCount()).isZero();

        fixture.getBot().getModel().enqueueReplies(createSqlReply("SELECT sum(margin) FROM orders"));
        assertThat(postJson("/api/query", bodyFormat.formatted("'Revenue': 'the sum of margins'"))
                        .body())
                .contains("[[\"73\"]]");
        assertThat(getLastPrompt()).contains("the sum of margins").doesNotContain("all order amounts", "sum(amount)");
    }

    @Test
    void hidesColumnsThatWorkspaceAdminsHid() {
        startBotWithApiWorkspace(formatDatabaseSection("shop", SHOP));
        hideMarginColumn();

        assertThat(createApiClient()
                        .runSql("SELECT margin FROM orders")
                        .at("/problem/code")
                        .asText())
                .isEqualTo("HIDDEN_COLUMN");
        assertThat(createApiClient().sendGet("/api/databases/shop/profile").body())
                .contains("amount")
                .doesNotContain("margin");

        fixture.getBot().getModel().enqueueReplies(createSqlReply("SELECT count(*) FROM orders"));
        postJson(
                "/api/query",
                "{'question': 'How many?', 'definitions': {'hint': 'amounts are in euros'}, 'history': [{'question': 'Best ones', 'sql': 'SELECT id FROM orders WHERE margin > 6543'}, {'question': 'Largest', 'sql': 'SELECT max(amount) FROM orders'}]}");
        assertThat(getLastPrompt())
                .contains("Best ones", "max(amount)", "amounts are in euros")
                .doesNotContain("6543");
    }

    @Test
    void deniesDatabasesThatAreRestrictedAdminAddedOrOfAnotherWorkspace() {
        startBotWithApiWorkspace(WorkspaceFixture.ALLOWED_HOST + formatDatabaseSection("shop", SHOP)
                + formatDatabaseSection("reports", SHOP) + "api = true\n" + formatDatabaseSection("other", SHOP)
                + "workspaces = ['T0OTHER']\n");
        fixture.addDatabase("Payroll", PAYROLL);
        fixture.setOpenAccess("Payroll", List.of(), List.of());
        assertThat(listDatabaseIds()).containsExactly("shop", "reports");

        fixture.setRestrictedAccess("shop", List.of(fixture.admin), List.of());
        fixture.setRestrictedAccess("reports", List.of(fixture.admin), List.of());

        assertThat(listDatabaseIds()).containsExactly("reports");
        assertThat(postJson(
                                "/api/sql",
                                "{'sql': 'SELECT 1', 'database_id': 'shop', 'asker': {'id': '" + fixture.admin + "'}}")
                        .body())
                .contains("database_id names no database");
    }

    @Test
    void failsToStartWhenWorkspaceHasNoDatabase() {
        try (var bot = new BotFixture(formatDatabaseSection("shop", SHOP), slack).withApiWorkspace("T0MISTYPED")) {
            assertThatThrownBy(bot::startBot)
                    .isInstanceOf(OperatorConfigurationException.class)
                    .hasMessageContaining("server.api_workspace names a workspace that has no database");
        }
    }

    @Test
    void rejectsInvalidAsker() {
        fixture.startBot(formatDatabaseSection("shop", SHOP));

        for (String asker : List.of(
                "'ana'",
                "{'mail': 'a@b'}",
                "{'id': 7}",
                "{'id': ' '}",
                "{'id': 'a\\u0000'}",
                "{'name': '" + "n".repeat(257) + "'}",
                "{'email': 'ana'}",
                "{'groups': 'sales'}",
                "{'groups': [null]}",
                "{'groups': [" + "'g', ".repeat(200) + "'g']}")) {
            HttpResponse<String> response = postJson("/api/sql", "{'sql': 'SELECT 1', 'asker': " + asker + "}");
            assertThat(response.statusCode()).as(asker).isEqualTo(400);
            assertThat(response.body()).as(asker).contains("asker");
        }
    }

    private void startBotWithApiWorkspace(String tomlSections) {
        fixture.startBot(new BotFixture(tomlSections, slack).withApiWorkspace(slack.getTeamId()));
    }

    private void hideMarginColumn() {
        fixture.submitForm(
                fixture.admin,
                fixture.openScreen(fixture.admin, "Manage shop", "Data settings"),
                Map.of("Hidden columns", "orders.margin"));
    }

    private String exportAuditLog() {
        fixture.submitForm(fixture.admin, fixture.openScreen(fixture.admin, "Audit log"), Map.of());
        return new String(
                slack.awaitPrivateReply(fixture.admin).getFileContent().orElseThrow(), UTF_8);
    }

    private List<String> listDatabaseIds() {
        return TestApiClient.parseJson(
                        createApiClient().sendGet("/api/databases").body())
                .findValuesAsText("id");
    }

    private String getLastPrompt() {
        return fixture.getBot().getModel().getLastRequest().getPromptText();
    }

    /// Posts `body` with its single quotes replaced by double quotes.
    private HttpResponse<String> postJson(String path, String body) {
        return createApiClient().sendPost(path, body.replace('\'', '"'));
    }

    private TestApiClient createApiClient() {
        return new TestApiClient(fixture.getBot().getPort());
    }
}
