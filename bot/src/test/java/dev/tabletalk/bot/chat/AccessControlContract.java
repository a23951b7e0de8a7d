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

import dev.tabletalk.testkit.LoopbackChatPlatform;
import dev.tabletalk.testkit.LoopbackChatPlatform.ChatThreadAddress;
import dev.tabletalk.testkit.LoopbackChatPlatform.RenderedChatContent;
import dev.tabletalk.testkit.ScriptedModelServer;
import dev.tabletalk.testkit.ScriptedModelServer.ScriptedTextResponse;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/// Tests that must pass on every platform: which users get an answer, and where it is posted.
abstract class AccessControlContract<C extends LoopbackChatPlatform> {
    final C chat;
    final WorkspaceFixture fixture;

    AccessControlContract(C chat) {
        this.chat = chat;
        fixture = new WorkspaceFixture(chat);
    }

    @AfterEach
    void closeFixture() {
        fixture.close();
    }

    @Test
    void deniesGuestsAndExternalUsersUntilListed() {
        fixture.startBot(ALLOWED_HOST);
        fixture.addDatabase("Shop", SHOP);
        fixture.setOpenAccess("Shop", List.of(), List.of());
        assertThat(fixture.sendDirectMessage(fixture.member, QUESTION).getText())
                .contains(SHOP_TOTAL);

        assertThat(fixture.sendDirectMessage(fixture.guest, QUESTION).getText()).contains(NO_ACCESS);
        assertThat(fixture.sendDirectMessage(fixture.externalUser, QUESTION).getText())
                .contains(NO_ACCESS);
        assertThat(fixture.getBot().getModel().getCallCount()).isOne();

        fixture.setOpenAccess("Shop", List.of(fixture.guest, fixture.externalUser), List.of());
        assertThat(fixture.sendDirectMessage(fixture.guest, QUESTION).getText()).contains(SHOP_TOTAL);
        assertThat(fixture.sendDirectMessage(fixture.externalUser, QUESTION).getText())
                .contains(SHOP_TOTAL);
    }

    @Test
    void answersPrivatelyUntilChannelWithGuestIsListed() {
        fixture.startBot(ALLOWED_HOST);
        fixture.addDatabase("Shop", SHOP);
        fixture.setOpenAccess("Shop", List.of(), List.of());
        String channel = chat.addChannel("agency", fixture.member, fixture.guest);

        assertAnsweredPrivately(fixture.member, channel, SHOP_TOTAL);

        fixture.setOpenAccess("Shop", List.of(), List.of(channel));
        ChatThreadAddress thread = chat.mentionBot(fixture.member, channel, QUESTION);
        RenderedChatContent answer = chat.awaitReply(thread);
        assertThat(answer.getText()).contains(SHOP_TOTAL);

        // Read access to the channel does not allow the guest to ask questions or open the SQL.
        chat.sendFollowUp(fixture.guest, thread, "and by region?");
        assertThat(chat.awaitPrivateReply(fixture.guest).getText()).contains(NO_ACCESS);
        assertThat(fixture.clickButton(fixture.guest, answer, "Show SQL and trace")
                        .getRawPayload())
                .doesNotContain("sum(amount)");
    }

    @Test
    void preventsAdminFromOpeningOperatorDatabaseToGuests() {
        fixture.startBot(formatDatabaseSection("shop", SHOP));
        String channel = chat.addChannel("agency", fixture.member, fixture.guest);
        fixture.setOpenAccess("shop", List.of(fixture.guest), List.of(channel));

        assertThat(fixture.sendDirectMessage(fixture.guest, QUESTION).getText()).contains(NO_ACCESS);
        assertAnsweredPrivately(fixture.member, channel, SHOP_TOTAL);
    }

    @Test
    void limitsRestrictedDatabaseToListedUsersAndChannels() {
        String listed = chat.addChannel("people", fixture.member, fixture.secondMember);
        String unlisted = chat.addChannel("general", fixture.member, fixture.secondMember);
        fixture.startBot(formatDatabaseSection("payroll", PAYROLL)
                + "access = \"restricted\"\npeople = [\"%s\"]\nchannels = [\"%s\"]".formatted(fixture.member, listed));

        assertThat(chat.awaitReply(chat.mentionBot(fixture.member, listed, QUESTION))
                        .getText())
                .contains(PAYROLL_TOTAL);
        assertAnsweredPrivately(fixture.member, unlisted, PAYROLL_TOTAL);

        chat.mentionBot(fixture.secondMember, listed, QUESTION);
        assertThat(chat.awaitPrivateReply(fixture.secondMember).getText()).contains(NO_ACCESS);
        assertThat(fixture.sendDirectMessage(fixture.admin, QUESTION).getText()).contains(NO_ACCESS);
    }

    @Test
    void discardsAnswerWhenGrantIsRevokedDuringModelCall() {
        fixture.startBot(formatDatabaseSection("shop", SHOP));
        RenderedChatContent earlierAnswer = fixture.sendDirectMessage(fixture.member, QUESTION);
        fixture.getBot().getModel().setFallbackResponder(_ -> {
            fixture.setRestrictedAccess("shop", List.of(), List.of());
            return new ScriptedTextResponse(ScriptedModelServer.createSqlReply("SELECT sum(amount) FROM orders"));
        });

        assertThat(fixture.sendDirectMessage(fixture.member, "How much in all?").getText())
                .contains(NO_ACCESS);
        assertThat(fixture.clickButton(fixture.member, earlierAnswer, "Show SQL and trace")
                        .getRawPayload())
                .doesNotContain("sum(amount)");
    }

    void assertAnsweredPrivately(String userId, String channel, String expectedTotal) {
        int initialMessageCount = chat.getChannelMessages(channel).size();
        chat.mentionBot(userId, channel, QUESTION);
        assertThat(chat.awaitPrivateReply(userId).getText()).contains(expectedTotal);
        assertThat(chat.getChannelMessages(channel).stream().skip(initialMessageCount))
                .allSatisfy(message -> {
                    assertThat(message.getText()).doesNotContain(expectedTotal, "orders");
                    assertThat(message.getButtonLabels()).isEmpty();
                    assertThat(message.getTable()).isEmpty();
                    assertThat(message.getFileContent()).isEmpty();
                });
    }

    @Test
    void excludesNewlyHiddenColumnFromTraceAndPromptHistory() {
        fixture.startBot(formatDatabaseSection("shop", SHOP));
        fixture.getBot()
                .getModel()
                .stubReply("profit", ScriptedModelServer.createSqlReply("SELECT sum(margin) AS total FROM orders"));
        RenderedChatContent answer = fixture.sendDirectMessage(fixture.member, "Our profit?");

        hideMarginColumn();

        assertThat(fixture.clickButton(fixture.member, answer, "Show SQL and trace")
                        .getRawPayload())
                .contains("no longer allowed")
                .doesNotContain("margin");
        fixture.sendDirectMessage(fixture.member, QUESTION);
        assertThat(fixture.getBot().getModel().getLastRequest().getPromptText())
                .contains("Our profit?")
                .doesNotContain("margin");
    }

    @Test
    void retriesInFlightQuestionWhenColumnIsHidden() {
        fixture.startBot(formatDatabaseSection("shop", SHOP));
        var hidden = new AtomicBoolean();
        fixture.getBot().getModel().setFallbackResponder(_ -> {
            if (!hidden.getAndSet(true)) {
                hideMarginColumn();
            }
            return new ScriptedTextResponse(
                    ScriptedModelServer.createSqlReply("SELECT sum(margin) AS total FROM orders"));
        });

        assertThat(fixture.sendDirectMessage(fixture.member, "Our profit?").getText())
                .contains("not allowed to show")
                .doesNotContain("73");
    }

    private void hideMarginColumn() {
        fixture.submitForm(
                fixture.admin,
                fixture.openScreen(fixture.admin, "Manage shop", "Data settings"),
                Map.of("Hidden columns", "orders.margin"));
    }
}
