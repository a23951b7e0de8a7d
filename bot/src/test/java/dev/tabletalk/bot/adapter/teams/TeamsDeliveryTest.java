package dev.tabletalk.bot.adapter.teams;

import static dev.tabletalk.bot.chat.WorkspaceFixture.QUESTION;
import static dev.tabletalk.bot.chat.WorkspaceFixture.SHOP;
import static dev.tabletalk.bot.chat.WorkspaceFixture.SHOP_TOTAL;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.tabletalk.bot.BotFixture;
import dev.tabletalk.bot.chat.WorkspaceFixture;
import dev.tabletalk.testkit.LoopbackChatPlatform.ChatThreadAddress;
import dev.tabletalk.testkit.LoopbackChatPlatform.ChatUserRole;
import dev.tabletalk.testkit.LoopbackChatPlatform.RenderedChatContent;
import dev.tabletalk.testkit.ScriptedModelServer;
import dev.tabletalk.testkit.ScriptedModelServer.ScriptedResponse;
import dev.tabletalk.testkit.ScriptedModelServer.ScriptedTextResponse;
import dev.tabletalk.testkit.teams.LoopbackTeams;
import dev.tabletalk.testkit.teams.LoopbackTeams.TeamsReplyEvent;
import dev.tabletalk.testkit.teams.TeamsApiOperation;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/// Tests Teams-specific delivery. Activities alternate between two replicas, so no test can depend on one replica's
/// in-memory state.
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class TeamsDeliveryTest {
    private static final String EXPORT_BUTTON = "Export CSV";

    private final LoopbackTeams teams = new LoopbackTeams();
    private final WorkspaceFixture workspaceFixture = new WorkspaceFixture(teams);
    private final ScriptedModelServer model;
    private String ana = "";
    private String channel = "";

    TeamsDeliveryTest() {
        workspaceFixture.startBot(BotFixture.formatDatabaseSection("shop", SHOP));
        teams.connectReplica(workspaceFixture.getBot().addReplica());
        model = workspaceFixture.getBot().getModel();
    }

    @BeforeEach
    void createUserAndChannel() {
        teams.getFaultInjector().clearFaults();
        ana = teams.addUser("Ana", ChatUserRole.MEMBER, ZoneOffset.UTC);
        channel = teams.addChannel("general", ana);
    }

    @AfterAll
    void stopServers() {
        workspaceFixture.close();
    }

    @Test
    void showsProgressCardUntilAnswerReplacesIt() {
        var modelResponse = new CompletableFuture<ScriptedResponse>();
        var replyEvents = new CopyOnWriteArrayList<TeamsReplyEvent>();
        teams.setReplyListener(replyEvents::add);
        model.setFallbackResponder(_ -> modelResponse.join());

        ChatThreadAddress thread = teams.mentionBot(ana, channel, "Something slow");
        await("the progress card is shown").until(() -> teams.countProgressCards(channel) == 1);
        modelResponse.complete(
                new ScriptedTextResponse(ScriptedModelServer.createSqlReply("SELECT sum(amount) FROM orders")));

        assertThat(teams.awaitReply(thread).getText()).contains(SHOP_TOTAL);
        assertThat(teams.countProgressCards(channel)).isZero();
        assertThat(replyEvents).extracting(TeamsReplyEvent::address).containsExactly(thread);
    }

    @ParameterizedTest
    @ValueSource(ints = {412, 429, 502, 504})
    void retriesRetryableStatuses(int status) {
        teams.getFaultInjector().failNextCalls(TeamsApiOperation.SEND, 1, status);
        teams.getFaultInjector().failNextCalls(TeamsApiOperation.REPLACE, 1, status);

        assertAnsweredOnce();
        assertThat(teams.countProgressCards(channel)).isZero();
    }

    @Test
    void sendsAnswerOnceAfterLostResponse() {
        teams.getFaultInjector().dropNextResponse(TeamsApiOperation.SEND);
        teams.getFaultInjector().dropNextResponse(TeamsApiOperation.REPLACE);

        assertAnsweredOnce();
    }

    @Test
    void recoversFromRateLimitRevokedTokenAndDeletedCard() {
        teams.revokeBotToken();
        teams.getFaultInjector().rateLimitNextCalls(TeamsApiOperation.SEND, 3, 0);
        teams.getFaultInjector().failNextCalls(TeamsApiOperation.REPLACE, 1, 404);

        assertAnsweredOnce();
    }

    @Test
    void sendsAnswerPrivatelyWhenChannelIsForbidden() {
        teams.getFaultInjector().failNextCalls(TeamsApiOperation.REPLACE, 1, 403);

        teams.mentionBot(ana, channel, QUESTION);

        assertThat(teams.awaitPrivateReply(ana).getText()).contains(SHOP_TOTAL);
    }

    @Test
    void truncatesOversizedCardWithNotice() {
        model.stubReply(
                "each number",
                ScriptedModelServer.createSqlReply(
                        "SELECT 'Number ' || n AS name, n * 7 AS amount FROM generate_series(1, 20) AS n ORDER BY 2 DESC"));
        RenderedChatContent fullReply = teams.awaitReply(teams.mentionBot(ana, channel, "each number"));
        assertThat(fullReply.getTable()).hasSize(21);
        assertThat(fullReply.awaitChart()).isNotEmpty();

        teams.getFaultInjector().limitMessageSize(6_500);
        RenderedChatContent truncatedReply = teams.awaitReply(teams.mentionBot(ana, channel, "each number"));

        assertThat(truncatedReply.getText())
                .contains(
                        "Number 20",
                        "chart did not fit",
                        "Showing " + (truncatedReply.getTable().size() - 1) + " of 20 rows");
        assertThat(truncatedReply.getButtonLabels()).isEqualTo(fullReply.getButtonLabels());
    }

    @Test
    void showsSqlOnlyInDirectChat() {
        RenderedChatContent answer = teams.awaitReply(teams.mentionBot(ana, channel, QUESTION));

        assertThat(teams.clickButton(ana, answer, "Show SQL and trace")
                        .orElseThrow()
                        .getText())
                .contains("sum(amount)");

        assertThat(teams.getChannelMessages(channel))
                .singleElement()
                .satisfies(renderedChatContent -> assertThat(renderedChatContent.getRawPayload())
                        .isEqualTo(answer.getRawPayload())
                        .doesNotContain("sum(amount)"));
    }

    @Test
    void answersClickAfterResponseTimeout() {
        RenderedChatContent answer = teams.awaitReply(teams.mentionBot(ana, channel, QUESTION));
        teams.getFaultInjector().rateLimitNextCalls(TeamsApiOperation.SEND, 1, 5);

        assertThat(teams.clickButton(ana, answer, "Show SQL and trace")
                        .orElseThrow()
                        .getText())
                .contains("sum(amount)");
    }

    @Test
    void replacesCancelledFormWithStatusLine() {
        teams.clickButton(
                workspaceFixture.admin, workspaceFixture.openScreen(workspaceFixture.admin, "Rate limits"), "Cancel");

        assertThat(teams.getChannelMessages(
                                teams.getDirectChat(workspaceFixture.admin).channel())
                        .getLast()
                        .getText())
                .isEqualTo("Rate limits: cancelled.");
    }

    @Test
    void sendsInstallInstructionsWhenDirectChatIsBlocked() {
        RenderedChatContent answer = teams.awaitReply(teams.mentionBot(ana, channel, QUESTION));
        teams.blockBot(ana);

        assertThat(teams.clickButton(ana, answer, "Show SQL and trace")
                        .orElseThrow()
                        .getText())
                .contains("Add the Tabletalk app");
        assertThat(teams.awaitReply(teams.mentionBot(ana, channel, "help")).getText())
                .contains("Add the Tabletalk app")
                .doesNotContain("orders");
    }

    @Test
    void uploadsMultiChunkFileAndDeletesStoredCopy() {
        model.stubReply(
                "padding",
                ScriptedModelServer.createSqlReply(
                        "SELECT n, '%s' AS padding FROM generate_series(1, 20000) AS n".formatted("x".repeat(300))));
        RenderedChatContent answer = teams.awaitReply(teams.mentionBot(ana, channel, "padding"));

        assertThat(teams.clickButton(ana, answer, EXPORT_BUTTON).orElseThrow().getText())
                .contains("direct chat");

        assertThat(new String(teams.awaitPrivateReply(ana).getFileContent().orElseThrow(), UTF_8))
                .hasLineCount(20_001)
                .endsWith("\n20000," + "x".repeat(300) + "\r\n");
        await("the file is deleted").until(() -> countStoredFiles() == 0);
    }

    @Test
    void uploadsFileOnlyForOwnerAndRetainsItAfterFailure() {
        RenderedChatContent consentCard = requestExport();
        int uploadCount = teams.getCallCounts().getOrDefault(TeamsApiOperation.UPLOAD, 0);

        String ben = teams.addUser("Ben", ChatUserRole.MEMBER, ZoneOffset.UTC);
        teams.acceptFile(ben, consentCard, Optional.empty());
        assertThat(teams.awaitPrivateReply(ben).getText()).contains("no longer have that file");
        try (var otherServer = new LoopbackTeams()) {
            teams.acceptFile(ana, consentCard, Optional.of(otherServer.getServiceUrl() + "onedrive/1"));
            assertThat(teams.awaitPrivateReply(ana).getText()).contains("couldn't save that file");
            assertThat(otherServer.getCallCounts()).isEmpty();
        }
        assertThat(teams.getCallCounts().getOrDefault(TeamsApiOperation.UPLOAD, 0))
                .isEqualTo(uploadCount);

        assertThat(new String(consentCard.getFileContent().orElseThrow(), UTF_8))
                .contains(SHOP_TOTAL);
    }

    @Test
    void deletesDeclinedAndExpiredFiles() {
        teams.declineFile(ana, requestExport());
        await("the declined file is deleted").until(() -> countStoredFiles() == 0);

        RenderedChatContent consentCard = requestExport();
        workspaceFixture.getBot().setClock(Instant.now().plus(Duration.ofMinutes(61)));
        teams.acceptFile(ana, consentCard, Optional.empty());
        assertThat(teams.awaitPrivateReply(ana).getText()).contains("export it again");

        assertThat(countStoredFiles()).isOne();
        teams.connectReplica(workspaceFixture.getBot().addReplica());
        await("the expired file is deleted").until(() -> countStoredFiles() == 0);
    }

    @Test
    void resolvesUsersByEmailAndChannelsByLink() {
        String cy = teams.addUser("Cy Young", ChatUserRole.MEMBER, ZoneOffset.UTC);
        teams.joinChannel(cy, channel);
        await("the roster is read")
                .until(() -> workspaceFixture.dumpStateDatabase().contains(teams.getEmail(cy)));
        RenderedChatContent form = workspaceFixture.openScreen(workspaceFixture.admin, "Manage shop", "Access");
        assertThat(form.getRawPayload()).contains("Cy Young (cy.young@example.com)", "Company › general");
        String link =
                "https://teams.microsoft.com/l/channel/19%3Aa-B_1%40thread.tacv2/Sales%20Team?groupId=1&tenantId=2";

        RenderedChatContent rejectedForm = teams.submitForm(
                        workspaceFixture.admin,
                        form,
                        Map.of("People", List.of("nobody@example.com"), "Channels", List.of(link)))
                .orElseThrow();
        assertThat(rejectedForm.getText()).contains("I don't know who “nobody@example.com” is");

        teams.submitForm(
                workspaceFixture.admin,
                rejectedForm,
                Map.of("People", List.of(ana, "Young, Cy <CY.Young@example.com>")));
        assertThat(workspaceFixture.dumpStateDatabase())
                .contains("people: " + ana + ", " + cy + "; channels: 19:a-B_1@thread.tacv2");
    }

    private RenderedChatContent requestExport() {
        teams.clickButton(ana, workspaceFixture.sendDirectMessage(ana, QUESTION), EXPORT_BUTTON);
        RenderedChatContent consentCard = teams.awaitPrivateReply(ana);
        assertThat(teams.awaitPrivateReply(ana).getText()).contains("Exported 1 row");
        return consentCard;
    }

    private int countStoredFiles() {
        return workspaceFixture
                .getBot()
                .getStateDatabase()
                .queryRows("SELECT 1 FROM teams_files WHERE chat = '"
                        + teams.getDirectChat(ana).channel() + "'")
                .size();
    }

    private void assertAnsweredOnce() {
        int modelCallCount = model.getCallCount();

        assertThat(teams.awaitReply(teams.mentionBot(ana, channel, QUESTION)).getText())
                .contains(SHOP_TOTAL);

        await("the inbox is empty")
                .until(() -> workspaceFixture
                        .getBot()
                        .getStateDatabase()
                        .queryRows("SELECT 1 FROM inbox WHERE job IS NOT NULL")
                        .isEmpty());
        assertThat(teams.getChannelMessages(channel)).hasSize(1);
        assertThat(model.getCallCount()).isEqualTo(modelCallCount + 1);
    }
}
