package dev.tabletalk.bot.chat;

import static dev.tabletalk.bot.BotFixture.formatDatabaseSection;
import static dev.tabletalk.bot.chat.WorkspaceFixture.ALLOWED_HOST;
import static dev.tabletalk.bot.chat.WorkspaceFixture.NO_ACCESS;
import static dev.tabletalk.bot.chat.WorkspaceFixture.PAYROLL;
import static dev.tabletalk.bot.chat.WorkspaceFixture.PAYROLL_TOTAL;
import static dev.tabletalk.bot.chat.WorkspaceFixture.QUESTION;
import static dev.tabletalk.bot.chat.WorkspaceFixture.SHOP;
import static dev.tabletalk.bot.chat.WorkspaceFixture.SHOP_TOTAL;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tabletalk.bot.BotFixture;
import dev.tabletalk.testkit.LoopbackChatPlatform.ChatThreadAddress;
import dev.tabletalk.testkit.LoopbackChatPlatform.ChatUserRole;
import dev.tabletalk.testkit.LoopbackChatPlatform.RenderedChatContent;
import dev.tabletalk.testkit.ScriptedModelServer;
import dev.tabletalk.testkit.slack.LoopbackSlack;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/// Adds the Slack-specific cases: Slack Connect, OAuth installations and delivery to several replicas.
class SlackAccessControlTest extends AccessControlContract<LoopbackSlack> {
    SlackAccessControlTest() {
        super(new LoopbackSlack());
    }

    @Test
    void answersPrivatelyAfterChannelIsSharedExternally() {
        fixture.startBot(formatDatabaseSection("shop", SHOP));
        String channel = chat.addChannel("general", fixture.member);
        assertThat(chat.awaitReply(chat.mentionBot(fixture.member, channel, QUESTION))
                        .getText())
                .contains(SHOP_TOTAL);

        chat.shareChannelExternally(channel);
        assertAnsweredPrivately(fixture.member, channel, SHOP_TOTAL);
    }

    @Test
    void rejectsDemotedAdminImmediately() {
        fixture.startBot(formatDatabaseSection("shop", SHOP));
        RenderedChatContent form = fixture.openScreen(fixture.admin, "Rate limits");
        chat.changeRole(fixture.admin, ChatUserRole.MEMBER);

        assertThat(fixture.submitForm(fixture.admin, form, Map.of()).getText()).contains("Only an admin");
    }

    @Test
    void isolatesWorkspacesAndDeletesOnlyUninstalledWorkspace() {
        LoopbackSlack slack = chat.addWorkspace();
        var otherFixture = new WorkspaceFixture(slack);
        fixture.startBot(new BotFixture(ALLOWED_HOST
                + "allowed = [\"%s\"]\n".formatted(slack.getTeamId())
                + formatDatabaseSection("shop", SHOP)
                + chat.getSettingsTomlWithOAuth()));
        chat.connectToBot(fixture.getBot().getPort());
        assertThat(slack.installApp().statusCode()).isEqualTo(200);

        RenderedChatContent firstWorkspaceAnswer = fixture.sendDirectMessage(fixture.member, QUESTION);
        assertThat(otherFixture.sendDirectMessage(otherFixture.admin, QUESTION).getText())
                .contains("no database yet");

        otherFixture.addDatabase("shop", PAYROLL);
        assertThat(otherFixture.sendDirectMessage(otherFixture.admin, QUESTION).getText())
                .contains(PAYROLL_TOTAL);
        assertThat(fixture.sendDirectMessage(fixture.admin, QUESTION).getText()).contains(SHOP_TOTAL);

        // A click can carry any action, such as one copied from the other workspace.
        assertThat(otherFixture
                        .clickButton(otherFixture.admin, firstWorkspaceAnswer, "Show SQL and trace")
                        .getRawPayload())
                .doesNotContain("sum(amount)");
        assertThat(fixture.clickButton(
                                fixture.admin,
                                otherFixture.openScreen(otherFixture.admin, "Manage shop"),
                                "Edit connection")
                        .getText())
                .contains("no longer has");
        assertThat(otherFixture
                        .clickButton(
                                otherFixture.admin, fixture.openScreen(fixture.admin, "Manage shop"), "Test connection")
                        .getText())
                .contains("no longer has");

        otherFixture.sendDirectMessage(otherFixture.admin, "every Monday at 9");
        otherFixture.sendDirectMessage(otherFixture.admin, "that's wrong");
        otherFixture.sendDirectMessage(otherFixture.admin, "define takings: all our bonuses");
        assertThat(fixture.dumpStateDatabase())
                .contains(slack.getTeamId(), otherFixture.admin, PAYROLL.getReaderRole(), "all our bonuses")
                .doesNotContain(slack.getBotToken());
        fixture.getBot().restartBot(); // waits for the last turn to finish its database writes
        chat.connectToBot(fixture.getBot().getPort());
        slack.uninstallApp();
        assertThat(fixture.dumpStateDatabase())
                .doesNotContain(slack.getTeamId(), otherFixture.admin, PAYROLL.getReaderRole(), "all our bonuses")
                .contains(fixture.member);
    }

    @Test
    void appliesRevocationImmediatelyOnOtherReplica() {
        fixture.startBot(formatDatabaseSection("shop", SHOP));
        int secondReplicaPort = fixture.getBot().addReplica();
        chat.connectToBot(secondReplicaPort);
        RenderedChatContent answer = fixture.sendDirectMessage(fixture.member, QUESTION);
        assertThat(fixture.clickButton(fixture.member, answer, "Show SQL and trace")
                        .getRawPayload())
                .contains("sum(amount)");

        chat.connectToBot(fixture.getBot().getPort());
        fixture.setRestrictedAccess("shop", List.of(), List.of());

        chat.connectToBot(secondReplicaPort);
        assertThat(fixture.clickButton(fixture.member, answer, "Show SQL and trace")
                        .getRawPayload())
                .doesNotContain("sum(amount)");
        assertThat(fixture.sendDirectMessage(fixture.member, QUESTION).getText())
                .contains(NO_ACCESS);
    }

    @Test
    void admitsExactly100Of400ConcurrentQuestionsAcrossReplicas() {
        fixture.startBot("[limits]\nworkspace_per_day = 100\nworkspace_per_minute = 100\n"
                + formatDatabaseSection("shop", SHOP));
        chat.connectReplica(fixture.getBot().addReplica());
        List<String> userIds = IntStream.range(0, 400)
                .mapToObj(number -> chat.addUser("Person " + number, ChatUserRole.MEMBER, ZoneOffset.UTC))
                .toList();

        try (var executor = Executors.newVirtualThreadPerTaskExecutor()) {
            userIds.stream()
                    .map(userId -> CompletableFuture.runAsync(() -> chat.sendDirectMessage(userId, QUESTION), executor))
                    .toList()
                    .forEach(CompletableFuture::join);
        }
        List<String> replies = userIds.stream()
                .map(userId -> chat.awaitPrivateReply(userId).getText())
                .toList();

        assertThat(replies).filteredOn(reply -> reply.contains(SHOP_TOTAL)).hasSize(100);
        assertThat(replies).filteredOn(reply -> reply.contains("Try again in")).hasSize(300);
        assertThat(fixture.getBot().getModel().getCallCount()).isEqualTo(100);
    }

    @Test
    void continuesDirectChatThreadFromRootMessage() {
        fixture.startBot(formatDatabaseSection("shop", SHOP));
        ScriptedModelServer model = fixture.getBot().getModel();
        model.stubReply("margin", ScriptedModelServer.createSqlReply("SELECT sum(margin) AS total FROM orders"));
        model.stubReply("in January", ScriptedModelServer.createSqlReply("SELECT count(*) FROM orders"));
        ChatThreadAddress answerThread = chat.getThreadAddress(fixture.sendDirectMessage(fixture.member, QUESTION));
        fixture.sendDirectMessage(fixture.member, "And the margin?");

        chat.sendMessage(fixture.member, answerThread, "only in January");

        chat.awaitReply(answerThread);
        assertThat(model.getLastRequest().getPromptText())
                .contains("sum(amount)")
                .doesNotContain("sum(margin)");
    }

    @Test
    void appliesFeedbackInDirectChatThreadToRootAnswer() {
        fixture.startBot(formatDatabaseSection("shop", SHOP));
        ChatThreadAddress answerThread = chat.getThreadAddress(fixture.sendDirectMessage(fixture.member, QUESTION));

        chat.sendMessage(fixture.member, answerThread, "that's wrong");

        assertThat(chat.awaitReply(answerThread).getText()).contains("review list");
    }
}
