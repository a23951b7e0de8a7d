package dev.tabletalk.bot.chat.conversation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.tabletalk.testkit.LoopbackChatPlatform.ChatThreadAddress;
import dev.tabletalk.testkit.LoopbackChatPlatform.ChatUserRole;
import dev.tabletalk.testkit.LoopbackChatPlatform.RenderedChatContent;
import dev.tabletalk.testkit.ScriptedModelServer;
import dev.tabletalk.testkit.ScriptedModelServer.ScriptedTextResponse;
import dev.tabletalk.testkit.slack.LoopbackSlack;
import java.time.ZoneOffset;
import org.junit.jupiter.api.Test;

/// Adds the Slack-specific cases: slash commands, and thread messages that mention nobody.
class SlackConversationTest extends ConversationContract<LoopbackSlack> {
    SlackConversationTest() {
        super(new LoopbackSlack());
    }

    @Test
    void answersFollowUpWithoutMentionAndIgnoresThanks() {
        ChatThreadAddress thread = createAnsweredThread(ana, channel, "total sales");

        chat.sendMessage(ana, thread, "thanks!");
        chat.sendMessage(ben, thread, "and by region?");

        assertThat(chat.awaitReply(thread).getText()).contains("North");
        fixture.awaitEmptyInbox();
        assertThat(chat.getChannelMessages(channel)).hasSize(2);
    }

    @Test
    void ignoresMessagesBetweenUsersUntilNextFollowUpQuestion() {
        ChatThreadAddress thread = createAnsweredThread(ana, channel, "total sales");
        int initialCallCount = model.getCallCount();

        chat.sendMessage(ana, thread, "<@" + ben + "> have a look");
        chat.sendMessage(ben, thread, "what about the refunds?");
        chat.sendMessage(ana, thread, "which refunds?");
        chat.sendMessage(ben, thread, "the December ones");
        fixture.awaitEmptyInbox();
        assertThat(model.getCallCount()).isEqualTo(initialCallCount);
        assertThat(chat.getChannelMessages(channel)).hasSize(1);

        chat.sendMessage(ana, thread, "and by region?");
        assertThat(chat.awaitReply(thread).getText()).contains("North");
        assertThat(fixture.getLastPrompt()).doesNotContain("refunds");
        chat.sendMessage(ben, thread, "what were total sales again?");
        assertThat(chat.awaitReply(thread).getText()).contains("630.25");
    }

    @Test
    void postsSlashCommandQuestionAndAnswersFollowUp() {
        int initialCallCount = model.getCallCount();
        chat.sendSlashCommand(ana, channel, "/ask", "total sales");
        ChatThreadAddress thread = chat.awaitNewThread(channel);
        await("the model has received the question").until(() -> model.getCallCount() > initialCallCount);
        chat.sendMessage(ana, thread, "and by region?");

        assertThat(chat.getChannelMessages(channel).getFirst().getText()).contains("asked: total sales");
        assertThat(chat.awaitReply(thread).getText()).contains("630.25");
        assertThat(chat.awaitReply(thread).getText()).contains("North");
    }

    @Test
    void postsNothingInChannelForPrivateSlashCommand() {
        String accountant = fixture.takeUnusedAccountant();
        String general = fixture.createChannel(accountant, ben);

        chat.sendSlashCommand(accountant, general, "/ask", "finance: payroll");

        assertThat(chat.awaitPrivateReply(accountant).getText()).contains("731");
        assertThat(dumpChannelMessages(general)).isEmpty();
    }

    @Test
    void answersSlashCommandPrivatelyWhenBotCannotPost() {
        chat.sendSlashCommand(ana, chat.addChannelWithoutBot("elsewhere", ana), "/ask", "total sales");

        assertThat(chat.awaitPrivateReply(ana).getText()).contains("asked: total sales");
        assertThat(chat.awaitPrivateReply(ana).getText()).contains("630.25");
    }

    @Test
    void checksAudienceAtPostingTime() {
        model.setFallbackResponder(_ -> {
            chat.shareChannelExternally(channel);
            return new ScriptedTextResponse(ScriptedModelServer.createSqlReply(ConversationFixture.TOTAL_SQL));
        });

        chat.mentionBot(ana, channel, "takings");

        assertThat(chat.awaitPrivateReply(ana).getText()).contains("630.25");
        assertThat(dumpChannelMessages(channel)).doesNotContain("630.25");
    }

    @Test
    void sendsExportToThreadOnlyWhileAudienceIsAllowed() {
        ChatThreadAddress thread = chat.mentionBot(ana, channel, "sales by region");
        RenderedChatContent reply = chat.awaitReply(thread);
        chat.clickButton(ben, reply, EXPORT_BUTTON);
        assertThat(chat.awaitReply(thread).getFileContent()).isPresent();
        fixture.awaitEmptyInbox();

        chat.shareChannelExternally(channel);

        assertThat(clickAndReadResponse(ben, reply, EXPORT_BUTTON)).contains("direct chat");
        assertThat(chat.awaitReply(chat.getDirectChatAddress(ben)).getFileContent())
                .isPresent();
        assertThat(chat.getChannelMessages(channel))
                .filteredOn(renderedChatContent ->
                        renderedChatContent.getFileContent().isPresent())
                .hasSize(1);
    }

    @Test
    void ignoresQuestionToOtherUserDuringClarification() {
        model.enqueueReplies(ScriptedModelServer.createClarificationReply("Which period?", "This year", "All time"));
        ChatThreadAddress thread = createAnsweredThread(ana, channel, "how are we doing");
        int initialCallCount = model.getCallCount();

        chat.sendMessage(ana, thread, "Ben, which do you want?");

        fixture.awaitEmptyInbox();
        assertThat(model.getCallCount()).isEqualTo(initialCallCount);
    }

    @Test
    void ignoresThreadMessagesAfterHelpRequest() {
        ChatThreadAddress thread = chat.mentionBot(ana, channel, "help");
        chat.awaitPrivateReply(ana);

        chat.sendMessage(ben, thread, "which floor is it on?");

        assertThat(dumpChannelMessages(channel)).isEmpty();
    }

    @Test
    void treatsFragmentAsQuestionAfterReset() {
        ChatThreadAddress thread = createAnsweredThread(ana, channel, "total sales");
        askFollowUp(ana, thread, "start over");
        model.enqueueReplies(ScriptedModelServer.createSqlReply(ConversationFixture.TOTAL_SQL));

        chat.sendMessage(ana, thread, "lifetime turnover");

        assertThat(chat.awaitReply(thread).getText()).contains("630.25");
    }

    @Test
    void deniesThreadResetByGuest() {
        ChatThreadAddress thread = createAnsweredThread(ana, channel, "total sales");
        String guest = fixture.createUser(ChatUserRole.GUEST, ZoneOffset.UTC);
        chat.joinChannel(guest, channel);

        chat.sendFollowUp(guest, thread, "start over");
        assertThat(chat.awaitPrivateReply(guest).getText()).contains("do not have access");

        chat.sendMessage(ana, thread, "and by region?");
        chat.awaitPrivateReply(ana);
        assertThat(fixture.getLastPrompt()).contains(ConversationFixture.TOTAL_SQL);
    }

    @Test
    void sendsExportOnceWhenSummaryPostFails() {
        RenderedChatContent reply = askInChannel("sales by region");
        reply.awaitChart();
        chat.getFaultInjector().injectRateLimit("chat.postMessage", 1, 3600);

        chat.clickButton(ana, reply, EXPORT_BUTTON);

        fixture.awaitEmptyInbox();
        assertThat(chat.getChannelMessages(channel))
                .filteredOn(renderedChatContent ->
                        renderedChatContent.getFileContent().isPresent())
                .hasSize(1);
    }
}
